"""Publishing's pages, and the graph's tabs, in narrow places."""

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, node

pytestmark = pytest.mark.slow

LINES_OF_WORDS = """label => [...label.textContent.matchAll(/\\S+/g)].map(word => {
  const range = new Range();
  range.setStart(label.firstChild, word.index);
  range.setEnd(label.firstChild, word.index + word[0].length);
  return range.getClientRects().length;
})"""


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_phone_shows_when_a_version_was_published_and_no_tab_stands_alone(member, language):
    page = member("ada", locale=language).open_graph()
    page.goto(f"{page.url}publication/")
    page.click(".heading .primary")
    page.set_viewport_size({"width": 375, "height": 667})
    expect(page.locator("#releases time")).to_be_visible()
    tops = page.locator(".tabs a").evaluate_all("tabs => tabs.map(tab => tab.offsetTop)")
    assert min(map(tops.count, tops)) > 1
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_no_label_of_a_row_breaks_within_a_russian_word(member):
    user = member("ada", locale="ru", viewport={"width": 1280, "height": 800})
    page = user.open_graph(CHAT, start=node("entry", variables=[{"name": "city"}], state=[{"name": "seen"}]))
    user.select("start")
    expect(page.locator(".cell > span", has_text="По умолчанию").first).to_be_visible()
    for label in page.locator(".cell > span:visible").all():
        assert set(label.evaluate(LINES_OF_WORDS)) == {1}, label.inner_text()
