"""A person sees what an agent keeps about them, and deletes it."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_improving import publish_with_a_link
from tests.chat.test_facts import WIRES, scripted
from tests.support.graphs import node

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("place", ["chat page", "public link", "editor"])
def test_a_fact_is_shown_and_deleted(user, visit, site, provider, place):
    provider.respond = scripted
    editor = user.open_graph(WIRES, mind=node("tool_remember")).url
    if place != "editor":
        link = publish_with_a_link(user.page)
        user = visit(site.url) if place == "public link" else user
        user.page.goto(link if place == "public link" else f"{editor}chat/")
    page = user.page
    for fact in ("Likes tea", "Lives in Oslo", "Has a cat"):
        user.ask(f'{{"fact": "{fact}"}}')
    opener = page.locator(".conversation-title") if place == "editor" else page.get_by_label("What it remembers")
    opener.click()
    expect(page.locator(".kept-facts li")).to_have_text(["Likes tea", "Lives in Oslo", "Has a cat"])
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Delete: Likes tea").click()
    expect(page.locator(".kept-facts li")).to_have_text(["Lives in Oslo", "Has a cat"])
    expect(page.locator(".kept-facts")).to_be_focused()
    user.press("Escape")
    user.ask("What do you know?")
    expect(user.answer).to_have_text("Lives in Oslo / Has a cat")
    opener.click()
    page.get_by_role("button", name="Delete all").click()
    expect(page.locator(".kept-facts li")).to_have_text(["Nothing is kept about you."])
