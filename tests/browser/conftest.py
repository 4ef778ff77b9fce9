import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.pages import Visitor
from tests.support.server import unavailable

expect.set_options(timeout=15_000)


# Not for the whole session: while Playwright runs, its event loop keeps async tests and the ORM from working.
@pytest.fixture(scope="package")
def chromium():
    # The first needs half the processor time of the others.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        except Error:
            unavailable("No Chromium. Put one on PATH, or run: .venv/bin/playwright install chromium")
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def site(new_site):
    """One server for all browser tests."""
    installation = new_site()
    installation.sessions = {}
    installation.homes = {}
    yield installation
    installation.close()


@pytest.fixture
def visit(chromium):
    """Opens a browser of its own on a server. A script's error or a breach of the content policy fails the test."""
    visitors = []

    def open_browser(url, **options):
        visitors.append(
            Visitor(chromium.new_context(base_url=url, **{"viewport": {"width": 1500, "height": 900}} | options))
        )
        return visitors[-1]

    yield open_browser
    for visitor in visitors:
        visitor.context.close()
    assert not [fault for visitor in visitors for fault in visitor.faults]


@pytest.fixture
def member(visit, site, provider):
    present = set()

    def sign_in(name, **options):
        visitor = visit(site.url, storage_state=site.sessions.get(name), **options)
        if name not in site.sessions:
            visitor.sign_in(name)
            site.sessions[name] = visitor.context.storage_state()
            site.homes[name] = visitor.page.url
        elif name not in present:
            visitor.context.request.get(site.homes[name])  # an earlier test may have left them in another team
        present.add(name)
        return visitor

    return sign_in


@pytest.fixture
def user(member):
    return member("ada")
