import re

from playwright.sync_api import expect

from tests.support.graphs import CHAT, node
from tests.support.provider import Pause, tool_call


def test_conversations_are_started_renamed_reopened_and_deleted(user):
    page = user.open_graph()
    title, rows = page.locator("#conversation-title"), page.locator("#conversations > .row")
    user.ask("first")
    page.get_by_label("New conversation").click()
    expect(page.locator(".turn")).to_have_count(0)
    user.ask("second")

    title.click()
    expect(rows.first).to_have_attribute("aria-current", "true")
    rows.first.locator("summary").click()
    page.keyboard.type("Plans")
    user.press("Enter")
    expect(rows.locator("> .clip")).to_have_text(["Plans", "first"])
    expect(title).to_have_text("Plans")
    rows.get_by_role("button", name="first").click()
    expect(user.answer).to_have_text("echo: first")
    user.reload()
    expect(title).to_have_text("first")

    title.click()
    page.once("dialog", lambda dialog: dialog.accept())
    rows.first.get_by_label("Delete").click()
    expect(user.answer).to_have_text("echo: second")


def test_stop_retry_and_copy(member, provider):
    user = member("ada", permissions=["clipboard-read"])
    page = user.open_graph()
    provider.script("Half", Pause())
    user.say("tell me")
    expect(user.answer).to_have_text("Half")
    page.fill("[name=message]", "a draft")
    page.get_by_label("Stop").click()
    expect(page.locator(".turn[data-status=stopped] [data-cut]")).to_have_text("Half")

    provider.script("**Whole**")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".turn")).to_have_count(1)
    expect(page.locator(".turn[data-status=ok] .turn-tools")).to_contain_text(re.compile(r"\d m?s\s+· 11 → 7"))
    expect(page.locator("[name=message]")).to_have_value("a draft")
    page.locator(".turn").get_by_label("Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == "**Whole**"


def test_a_message_that_waits_for_an_edit_can_be_stopped(user, provider):
    page = user.open_graph()
    page.route("**/edit/*", lambda route: None)  # the edit is never answered
    user.press("l")
    user.say("not yet")
    page.get_by_label("Stop").click()
    expect(page.locator(".turn")).to_have_count(0)
    expect(page.locator("[name=message]")).to_have_value("not yet")
    assert not provider.requests


def test_variables_reach_the_graph_and_only_a_plain_enter_sends(user):
    page = user.open_graph(
        "start.output>greet.input start.data>greet.data greet.output>out.input",
        start=node("entry", variables=[{"name": "city", "default": "Oslo"}]),
        greet=node("template", template="{{ input }} in {{ data.variables.city }}"),
    )
    box = page.locator("[name=message]")
    box.fill("雨")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    box.press("Shift+Enter")
    expect(box).to_have_value("雨\n")
    expect(page.locator(".turn")).to_have_count(0)

    user.ask("Rain")
    expect(user.answer).to_have_text("Rain in Oslo")
    page.get_by_label("city").fill("Riga")
    user.select("greet")
    user.press("ArrowDown")  # an edit redraws the fields, and must leave what was typed
    user.ask("Snow")
    expect(user.answer).to_have_text("Snow in Riga")


def test_thinking_and_tool_calls_fold_beside_the_answer(user, provider):
    page = user.open_graph(
        CHAT.replace("reply", "agent") + " agent.thinking>out.input sum.extension>agent.extensions",
        sum=node("tool_calculator"),
    )
    provider.script(
        {"reasoning_content": "I should add."}, call := Pause(), tool_call("calculator", {"expression": "2+3"})
    )
    user.say("add")
    section, tool = page.locator("[data-kind=section]"), page.locator("[data-tool=calculator]")
    expect(section.locator(".prose")).to_have_text("I should add.", use_inner_text=True)
    section.locator("summary").click()
    call.set()
    expect(page.locator(".turn[data-status=ok]")).to_contain_text("tool said: 5")
    expect(section.locator(".prose")).to_be_hidden()
    tool.locator("summary").click()
    expect(tool.locator("pre").last).to_have_text("5", use_inner_text=True)


def test_markdown_streams_without_taking_the_scroll_or_a_selection(user, provider):
    page = user.open_graph()
    lines, pauses = "".join(f"Line {number}.\n\n" for number in range(60)), [Pause() for _ in range(4)]
    table, code = "| a | b |\n|---|---|\n| 1 | 2 |\n\n", "```python\ndef f():\n    pass\n```\n\n"
    provider.script(
        lines, pauses[0], table, pauses[1], code, "Keep these words", pauses[2], " **too**", pauses[3], lines
    )
    user.say("write")
    log = page.locator("#log")
    expect(user.answer.locator("p", has_text="Line 59.")).to_be_in_viewport()
    expect(user.answer.locator("p")).to_have_count(60)

    log.evaluate("log => new Promise(done => { log.onscroll = done; log.scrollTop = 100; })")
    user.answer.locator("p").first.evaluate("first => (window.first = first)")
    pauses[0].set()
    expect(user.answer.locator("td")).to_have_text(["1", "2"])
    pauses[1].set()
    expect(user.answer.locator("pre .code-k").first).to_have_text("def")
    assert log.evaluate("log => log.scrollTop") == 100

    last = user.answer.locator("> .prose > p").last
    expect(last).to_have_text("Keep these words")
    last.evaluate("last => getSelection().setBaseAndExtent(last.firstChild, 5, last.firstChild, 10)")
    pauses[2].set()
    expect(user.answer.locator("strong")).to_have_text("too")
    pauses[3].set()
    expect(page.locator(".turn[data-status=ok]")).to_be_attached()
    assert page.evaluate("getSelection().toString()") == "these"
    assert page.evaluate("first.isConnected")
    assert log.evaluate("log => log.scrollTop") == 100


def test_an_answer_is_shown_as_written_and_loads_nothing(user, provider):
    page = user.open_graph()
    written = '$29 and $199 <b hx-get="/healthz" hx-trigger="load">bold</b> <img src=/healthz> <script>ran = 1</script>'
    provider.script(written, f"\n\n![a chart]({provider.origin}/chart.png)", end := Pause())
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    user.say("<i>prices</i>")
    for status in ("running", "ok"):
        expect(page.locator(f".turn[data-status={status}] .prose p").first).to_have_text(written)
        expect(user.answer.get_by_role("link")).to_contain_text("a chart")
        expect(user.answer.locator("img, script, [hx-get]")).to_have_count(0)
        end.set()
    expect(page.locator(".question")).to_have_text("<i>prices</i>")
    assert not [url for url in requested if "/static/" not in url]  # the tab's icon may come late


def test_the_tools_under_an_answer_fit_a_small_screen_in_russian(member):
    user = member("ada", locale="ru-RU", viewport={"width": 1280, "height": 800})
    page = user.open_graph()
    user.ask("привет")
    tools = page.locator(".turn-tools")
    expect(tools).to_contain_text("Повторить")
    assert tools.evaluate("row => row.scrollWidth - row.clientWidth") == 0
