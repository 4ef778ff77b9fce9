"""On a slow line a page shows before its scripts have come. What is done on it meanwhile takes effect, and once."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, document


def reload_slowly(user):
    """Returns a function that lets the scripts come."""
    release = user.hold("**/js/lib/dom*.js")
    user.page.reload(wait_until="commit")
    return release


@pytest.mark.parametrize(("control", "key"), [("[name=message]", "Enter"), ("#send", "Space")])
def test_a_message_is_sent(user, control, key):
    page = user.open_graph()
    release = reload_slowly(user)
    page.fill("[name=message]", "Early")
    page.press(control, key)
    page.press(control, key)
    release()
    expect(user.answer).to_have_text("echo: Early")
    expect(page.locator(".turn")).to_have_count(1)
    expect(page.locator("[name=message]")).to_have_value("")


def test_a_message_that_is_only_typed_is_kept_and_not_sent(user):
    page = user.open_graph()
    release = reload_slowly(user)
    page.fill("[name=message]", "One")
    user.press("Shift+Enter", "2")
    release()
    page.wait_for_selector("#canvas[data-ready]")
    user.reload()
    expect(page.locator("[name=message]")).to_have_value("One\n2")
    expect(page.locator(".turn")).to_have_count(0)


def test_a_button_that_is_pressed_again_in_impatience_acts_once(user):
    page = user.open_graph()
    release = reload_slowly(user)
    for _ in range(3):
        page.click("[data-type=delay]")
    release()
    expect(user.node("delay")).to_be_visible()
    assert [each["type"] for each in user.exported().values()].count("delay") == 1


def test_a_chosen_file_is_taken(user):
    page = user.page
    page.goto("/")
    release = reload_slowly(user)
    content = json.dumps(document(CHAT)).encode()
    page.set_input_files("[name=file]", {"name": "graph.json", "mimeType": "application/json", "buffer": content})
    release()
    expect(user.node("start")).to_be_visible()


def test_delete_asks_first(user):
    page = user.page
    page.goto("/")
    page.click("[popovertarget=teams-menu]")
    page.get_by_role("link", name="New team").click()
    page.fill("[name=name]", "Brief")
    with page.expect_navigation():
        user.press("Enter")
    page.get_by_role("link", name="Members").click()
    page.wait_for_url("**/members/")
    release = reload_slowly(user)
    page.get_by_label("To delete the team").fill("Brief")
    page.get_by_role("button", name="Delete the team").click()
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message) or dialog.accept())
    with page.expect_navigation():
        release()
    assert len(questions) == 1


def test_send_stays_on_the_page_if_the_scripts_never_come(user):
    page = user.open_graph()
    url = page.url
    page.route("**/js/lib/dom*.js", lambda route: route.abort())
    page.reload()
    page.fill("[name=message]", "Kept")
    page.click("#send")
    assert (page.url, page.input_value("[name=message]")) == (url, "Kept")
