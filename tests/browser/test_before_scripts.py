"""On a slow line a page shows before its scripts have come. What is done on it meanwhile takes effect, and once."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_files import as_file
from tests.support.graphs import CHAT, document, node
from tests.support.server import PASSWORD

pytestmark = pytest.mark.slow


def reload_slowly(user):
    """Returns a function that lets the scripts come."""
    release = user.hold("**/js/lib/dom*.js")
    user.page.reload(wait_until="commit")
    return release


def reload_without_scripts(user):
    user.page.route("**/js/lib/dom*.js", lambda route: route.abort())
    user.page.reload()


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


@pytest.mark.parametrize(
    ("keys", "left"), [("1 Shift+Enter 2", "1\n2"), ("1 Enter 2", "12"), ("Enter", "A saved draft")]
)
def test_a_message_that_is_not_finished_is_not_sent(user, keys, left):
    page = user.open_graph()
    page.fill("[name=message]", "A saved draft")
    release = reload_slowly(user)
    page.click("[name=message]")
    user.press(*keys.split())
    release()
    page.wait_for_load_state()
    expect(page.locator("[name=message]")).to_have_value(left)
    expect(page.locator(".turn")).to_have_count(0)


def test_a_message_goes_with_its_files_and_with_the_variable_as_it_was_typed(user):
    start = node("entry", variables=[{"name": "city"}])
    page = user.open_graph(start=start, reply=node("llm_response", prompt="In {{ vars.city }}"))
    page.fill("[data-variable]", "Oslo")
    release = reload_slowly(user)
    page.fill("[data-variable]", "Paris")
    for name in ("a.txt", "b.txt"):
        page.set_input_files("#chooser", as_file(name, b"Text"))
    user.say("Hi")
    release()
    expect(user.answer).to_contain_text("In Paris")
    expect(page.locator(".turn .attached")).to_contain_text(re.compile("a.txt.*b.txt", re.DOTALL))


def test_a_message_meant_for_a_new_conversation_does_not_go_to_the_old_one(user):
    page = user.open_graph()
    user.ask("Old")
    release = reload_slowly(user)
    page.get_by_label("New conversation").click()
    user.say("New")
    release()
    expect(page.locator(".turn")).to_have_count(0)
    expect(page.locator("[name=message]")).to_have_value("New")


def test_a_search_is_made(user):
    page = user.open_graph()
    page.goto("/")
    release = reload_slowly(user)
    page.fill("[name=q]", "no such graph")
    release()
    expect(page.locator("#graphs")).to_contain_text("No graph has such a name.")


def test_a_plain_form_does_not_wait(visit, site):
    visitor = visit(site.url)
    visitor.page.goto("/accounts/login/")
    reload_slowly(visitor)
    visitor.page.fill("[name=username]", "ada")
    visitor.page.fill("[type=password]", PASSWORD)
    visitor.press("Enter")
    expect(visitor.page.locator("h1")).to_have_text("Graphs")


def test_a_button_pressed_twice_acts_once(user):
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


@pytest.mark.parametrize("scripts", ["late", "lost"])
def test_delete_asks_first(user, scripts):
    page = user.open_graph()
    page.goto(tests := f"{page.url}tests/")
    page.set_input_files("[name=file]", {"name": "cases.csv", "mimeType": "text/csv", "buffer": b"message\nDoomed\n"})
    expect(page.locator("#cases")).to_contain_text("Doomed")
    (reload_slowly if scripts == "late" else reload_without_scripts)(user)
    answers = ["dismiss", "accept"]
    page.on("dialog", lambda dialog: getattr(dialog, answers.pop(0))())
    page.get_by_role("button", name="Delete all").click()
    assert "Doomed" in page.request.get(tests).text()
    with page.expect_navigation(wait_until="commit"):
        page.get_by_role("button", name="Delete all").click()
    assert (answers, "Doomed" in page.request.get(tests).text()) == ([], False)


def test_send_stays_on_the_page_if_the_scripts_never_come(user):
    page = user.open_graph()
    url = page.url
    reload_without_scripts(user)
    page.fill("[name=message]", "Kept")
    page.click("#send")
    assert (page.url, page.input_value("[name=message]")) == (url, "Kept")
