import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_back_to_a_searched_list_shows_the_word_and_only_its_rows(user):
    for name in ("Needle in a list", "Haystack"):
        page = user.open_graph(name=name)
    page.goto("/")
    rows = page.locator("#graphs a.name")
    page.fill("[name=q]", "needle in")
    expect(rows).to_have_text(["Needle in a list"])
    rows.click()
    page.wait_for_selector("#canvas[data-ready]")
    page.go_back()
    expect(page.locator("[name=q]")).to_have_value("needle in")
    expect(rows).to_have_text(["Needle in a list"])
