"""Signing in to a connection through Provod's pages, with Django's test client as the browser."""

import html
import re
from urllib.parse import urlsplit

from django.test import Client

from graphs.infra.database import in_database


def text_of(response):
    return html.unescape(response.content.decode())


def destination_of(response):
    """Where the page that leaves for an authorization server leads."""
    assert "Refresh" in response, text_of(response)
    return response["Refresh"].removeprefix("0; url=")


def browser_of(user=None):
    client = Client(headers={"host": "localhost"})
    if user:
        client.force_login(user)
    return client


def follow_link(browser, service, link, who):
    """The page on which it ends."""
    path = urlsplit(link).path
    return browser.get(service.consent(destination_of(browser.post(path)), who), follow=True)


async def sign_in_by(link, service, user, who=""):
    """The text of the last page."""
    return text_of(await in_database(lambda: follow_link(browser_of(user), service, link, who or user.username)))


def code_in(page):
    return re.search(r'data-copy="([A-Z0-9-]+)"', page)[1]
