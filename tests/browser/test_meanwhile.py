"""What arrives by itself, or late, leaves alone what the user is in the middle of, and is not lost."""

import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.test_at_work import publish
from tests.browser.test_authoring import FIELDS, SHOW, open_published
from tests.browser.test_improving import add_case
from tests.support.graphs import node
from tests.support.pages import wait_for
from tests.support.provider import Pause
from tests.support.running import text

pytestmark = pytest.mark.slow


def hold_answer(page, pattern, act):
    """The server answers the request that `act` makes. Returns a function that lets this answer reach the page."""
    held = []
    page.route(pattern, lambda route: route.continue_() if held else held.append((route, route.fetch())))
    act()
    wait_for(page, lambda: held)
    route, response = held[0]
    return lambda: route.fulfill(response=response)


def wait_for_a_poll(page):
    page.evaluate("new Promise(done => addEventListener('htmx:afterSettle', () => done(), {once: true}))")


@pytest.fixture
def refused_form(user):
    """A form's field that holds “many” and has the cursor, and a function that has the page load its fields again."""
    page = user.open_graph(SHOW, start=node("entry", variables=FIELDS[2:], form=True), show=text("Done"))
    open_published(user)
    release = user.hold(page.url)
    field = page.locator("#variables").get_by_label("count")
    field.press_sequentially("many")
    page.locator("#run-form").click()
    expect(page.locator("#refusal")).to_be_visible()
    field.focus()

    def load_again():
        field.evaluate("field => field.setAttribute('data-old', '')")
        release()
        expect(field).not_to_have_attribute("data-old", "")

    return field, load_again


def test_a_selection_outlasts_a_refresh_of_the_form(user, refused_form):
    field, load_again = refused_form
    user.press("Control+a")
    load_again()
    user.press("3")
    expect(field).to_have_value("3")


def test_undo_outlasts_a_refresh_of_the_form(user, refused_form):
    field, load_again = refused_form
    user.press("Control+a", "3")
    load_again()
    user.press("Control+z")
    expect(field).to_have_value("many")


def test_a_half_composed_word_outlasts_a_refresh_of_the_form(user, refused_form):
    field, load_again = refused_form
    user.press("Control+a", "Delete")
    browser = user.context.new_cdp_session(user.page)
    browser.send("Input.imeSetComposition", {"text": "san", "selectionStart": 3, "selectionEnd": 3})
    load_again()
    user.page.keyboard.insert_text("三")
    expect(field).to_have_value("三")


@pytest.mark.parametrize("button", ["Runs", "New conversation"])
def test_a_late_panel_leaves_the_cursor_where_it_has_gone_since(user, button):
    page = user.open_graph()
    release = user.hold(re.compile("/(runs|conversations)/"))
    page.get_by_role("button", name=button).click()
    page.click("#graph-name")
    page.evaluate("addEventListener('htmx:afterSettle', () => document.body.dataset.loaded = '')")
    release()
    expect(page.locator("body")).to_have_attribute("data-loaded", "")
    expect(page.locator("#graph-name")).to_be_focused()


def test_what_is_loaded_works_as_soon_as_it_shows(user):
    page = user.open_graph()
    user.ask("hello")
    page.evaluate("""new MutationObserver(() => document.querySelector(".run-row")?.click())
        .observe(document.querySelector("#drawer"), {childList: true})""")
    page.get_by_role("button", name="Runs").click()
    expect(page.locator("[data-step=reply]")).to_be_visible()


def test_a_list_that_was_on_its_way_when_the_run_ended_catches_up(user, provider):
    page = user.open_graph()
    provider.script("Four", rest := Pause(), ".")
    user.say("a sum")
    expect(user.answer).to_have_text("Four")
    deliver = hold_answer(page, "**/runs/", page.get_by_role("button", name="Runs").click)
    rest.set()
    expect(page.locator(".turn[data-status=ok]")).to_be_visible()
    deliver()
    expect(page.locator(".run-row .state")).to_have_text("done")


@pytest.mark.parametrize("then", ["opens a trace", "closes the drawer"])
def test_the_lists_own_refresh_gives_way_to_the_user(user, then):
    page = user.open_graph()
    user.ask("first")
    page.get_by_role("button", name="Runs").click()
    expect(page.locator(".run-row")).to_have_count(1)
    user.hold("**/runs/")
    with page.expect_request("**/runs/"):
        user.ask("second")
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/runs/")):
        page.click(".run-row") if then == "opens a trace" else page.press("#drawer", "Escape")
    expect(page.locator(".run-row")).to_have_count(0)


def test_an_open_step_stays_open_when_its_run_ends(user, provider):
    page = user.open_graph()
    provider.script("Four", rest := Pause(), ".")
    user.say("a sum")
    expect(user.answer).to_have_text("Four")
    page.get_by_role("button", name="Runs").click()
    page.click(".run-row")
    step = page.locator("[data-step=reply]")
    step.locator("> summary").click()
    rest.set()
    expect(step.locator("> summary .state")).to_have_text("done")
    expect(step.locator(".step-body")).to_contain_text("Four.")


def test_the_menu_of_conversations_offers_no_rows_that_are_about_to_be_replaced(user):
    page = user.open_graph()
    user.ask("first")
    page.click("#conversation-title")
    expect(page.locator("#conversations > .row")).to_have_count(1)
    user.press("Escape")
    release = user.hold("**/conversations/")
    page.click("#conversation-title")
    expect(page.locator("#conversations > .row")).to_have_count(0)
    release()
    expect(page.locator("#conversations > .row")).to_have_count(1)


def run_by_a_schedule(page):
    publish(page)
    page.get_by_role("link", name="Triggers").click()
    page.get_by_role("link", name="New schedule").click()
    far_off = date.today() + timedelta(days=180)  # it stays on the shared server
    page.fill("[name=cron]", f"7 9 1 {far_off.month} *")
    expect(page.locator("#when")).to_contain_text("At 09:07")  # a long one may outgrow its room
    page.fill("[name=message]", "Report")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("button", name="Run it now").click()


def test_the_page_of_a_triggered_run_keeps_the_cursor_while_it_runs(user, provider):
    page = user.open_graph()
    provider.script("Four", rest := Pause(), ".")
    run_by_a_schedule(page)
    expect(page.locator("#triggered .state")).to_have_text("running")
    for part in (page.locator("#triggered pre"), page.locator("#triggered").get_by_role("link", name="Triggers")):
        part.focus()
        wait_for_a_poll(page)
        expect(part).to_be_focused()
    rest.set()
    expect(page.locator("[data-step=reply] .state")).to_have_text("done")


def test_refreshing_the_drafts_test_results_keeps_the_focus(user, provider):
    user.control_the_clock()
    page = user.open_graph()
    editor = page.url
    publish(page)
    page.goto(f"{editor}tests/")
    add_case(page, "A sum", "Four.")
    page.goto(editor)
    user.select("reply")
    page.fill("#setting-instructions", "Be brief.")
    page.locator("#setting-instructions").blur()
    user.wait_until_saved()
    provider.script("Four", rest := Pause(), ".")
    page.goto(f"{editor}publication/")
    page.get_by_role("button", name="Run the tests").click()
    link = page.locator("#standing").get_by_role("link").first
    link.focus()
    wait_for_a_poll(page)
    expect(link).to_be_focused()
    rest.set()
    expect(page.get_by_role("button", name="Test both again")).to_be_visible()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    user.pause(2500)
    page.evaluate("fetch('/healthz')")  # any poll would have been sent before this
    assert not [url for url in requests if "standing" in url]


def test_a_tick_in_the_inbox_outlasts_a_reload(user):
    fields = [{"name": "urgent", "type": "boolean"}]
    page = user.open_graph(SHOW, show=node("ask", question="Is it urgent?", fields=fields))
    run_by_a_schedule(page)
    page.locator("#triggered").get_by_role("link", name="Inbox").click()
    page.wait_for_url("**/inbox/")
    question = page.locator(".approval", has_text="Is it urgent?")
    question.get_by_label("urgent").check()
    page.reload()
    expect(question.get_by_label("urgent")).to_be_checked()
    question.get_by_role("button", name="Send the answer").click()
    expect(question).to_have_count(0)


def test_the_editor_is_not_ready_before_its_last_script(user):
    page = user.open_graph()
    release = user.hold("**/htmx*.js")
    page.reload(wait_until="commit")
    page.wait_for_selector("[data-wire] [d]", state="attached")
    expect(user.node("reply")).to_be_hidden()
    release()
    user.select("reply")
