"""Answering a run's questions, and changing conversations while an answer streams."""

import pytest
from playwright.sync_api import expect

from tests.support.graphs import node
from tests.support.provider import Pause

pytestmark = pytest.mark.slow

ASKS = "start.output>a.input a.output>say.input say.output>out.input"
SAY = node("template", template="[{{ input }}]")


def test_an_answer_is_typed_and_sent_with_no_click(user):
    page = user.open_graph(ASKS, a=node("ask"), say=SAY)
    user.say("Sure?")
    expect(page.get_by_label("Your answer")).to_be_focused()
    page.keyboard.type("yes")
    user.press("Shift+Enter", "Enter")
    expect(user.answer).to_have_text("[yes]")
    expect(page.locator("[name=message]")).to_be_focused()


def test_a_refused_answer_is_asked_for_again_in_the_same_place(user):
    page = user.open_graph(ASKS, a=node("ask", fields=[{"name": "age", "type": "number"}]), say=SAY)
    user.say("How old?")
    page.locator("[data-answer]").fill("old")
    user.press("Enter")
    expect(page.locator(".approval [role=alert]")).to_contain_text("must be a number")
    expect(page.locator(".approval")).to_have_count(1)
    expect(page.locator("[data-answer]")).to_be_focused()
    page.locator("[data-answer]").fill("30")
    user.press("Enter")
    expect(user.answer).to_have_text('[{"age": 30}]')
    expect(page.locator(".approval dd")).to_have_text(["30"])


def test_the_menu_of_conversations_does_not_disturb_an_answer_that_streams(user, provider):
    page = user.open_graph()
    title, rows = page.locator("#conversation-title"), page.locator("#conversations > .row")
    user.ask("first")
    page.get_by_label("New conversation").click()
    expect(page.locator(".turn")).to_have_count(0)
    provider.script("One", later := Pause(), " two", last := Pause(), " three")
    user.say("second")
    expect(user.answer).to_have_text("One")

    title.click()
    page.once("dialog", lambda dialog: dialog.accept())
    rows.last.get_by_label("Delete").click()
    expect(rows.locator("> .clip")).to_have_text(["second"])

    rows.first.locator("summary").click()
    page.keyboard.type("   ")
    user.press("Enter")
    expect(rows.locator("input:invalid")).to_have_count(1)
    expect(title).to_have_text("second")

    # The panel is loaded again, and a token overtakes the page's request for the whole turn.
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) {
            if (JSON.parse(text).type !== "open") return send.call(this, text);
            document.body.addEventListener("socket:run", () => send.call(this, text), { once: true });
        };
    }""")
    rows.first.locator("> .clip").dispatch_event("click")
    expect(user.answer).to_have_count(0)
    later.set()
    expect(user.answer).to_have_text("One two")
    last.set()
    expect(user.answer).to_have_text("One two three")
