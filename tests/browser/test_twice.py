"""A second click, a reload, a lost connection or a second tab does no harm."""

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, node
from tests.support.provider import Pause, Refuse, tool_call

pytestmark = pytest.mark.slow

AGENT = "start.output>agent.input model.llm>agent.llm sum.extension>agent.extensions agent.output>out.input"
ASKING = node("tool_calculator", needs_approval=True)
SUM = tool_call("calculator", {"expression": "6*7"})


def test_a_double_click_on_send_does_not_stop_the_answer(user, provider):
    page = user.open_graph()
    provider.script("Half", rest := Pause(), " and the rest")
    page.fill("[name=message]", "hello")
    page.locator("#send").dblclick(delay=60)
    expect(user.answer).to_have_text("Half")
    rest.set()
    expect(page.locator(".turn")).to_have_attribute("data-status", "ok")


def test_a_double_click_adds_one_node_and_offline_an_outline_shows_it(user):
    line = user.with_a_line()
    page = user.open_graph("start.output>reply.input reply.output>out.input")
    page.click("#problem-count")
    page.get_by_role("button", name="Add “LLM”").dblclick()
    expect(user.node("llm")).to_be_in_viewport()
    expect(page.locator("#canvas")).to_be_focused()
    line(False)
    page.locator("[data-type=delay]").dblclick()
    expect(page.locator(".coming")).to_have_text("Delay")
    line(True)
    assert set(user.exported()) == {"start", "reply", "out", "llm", "delay"}


def test_a_double_click_makes_one_graph_whose_nodes_go_from_left_to_right(user):
    page = user.page
    page.goto("/")
    before = page.locator("#graphs a.name").count()
    page.get_by_role("link", name="New graph").click()
    page.get_by_role("button", name="Empty canvas").dblclick()
    page.wait_for_selector("#canvas[data-ready]")
    for title in ("Entry", "Exit"):
        user.press("a")
        user.pick(title)
    expect(user.node("exit")).to_be_visible()
    (left, top), (right, same_top) = user.places().values()
    assert (left < right, top) == (True, same_top)
    page.goto("/")
    expect(page.locator("#graphs a.name")).to_have_count(min(before + 1, 50))


def test_approve_and_stop_pressed_offline_take_effect_on_return(user, provider):
    line = user.with_a_line()
    page = user.open_graph(AGENT, sum=ASKING)
    provider.script(SUM)
    provider.script("It is", Pause())
    user.say("a sum")
    expect(page.locator("[data-decide=approve]")).to_be_visible()
    user.say("too early")
    expect(page.locator("#refusal")).to_contain_text("Answer the question above")
    for button, status in (("[data-decide=approve]", "running"), ("#stop", "stopped")):
        line(False)
        expect(page.locator(".offline")).to_be_visible()
        page.click(button)
        line(True)
        expect(user.answer).to_have_text("It is")
        expect(page.locator(".turn")).to_have_attribute("data-status", status)
    expect(page.locator("[name=message]")).to_have_value("too early")


def test_a_message_that_is_too_long_stays_in_its_box(user):
    page = user.open_graph()
    page.locator("[name=message]").evaluate("box => { box.value = 'word\\n'.repeat(50_000) }")
    page.click("#send")
    expect(page.locator("#refusal")).to_contain_text("longer than the limit")
    assert len(page.input_value("[name=message]")) == 250_000
    user.ask("short")


def test_a_variable_outlasts_a_reload_with_its_line_breaks(user):
    entry = node("entry", variables=[{"name": "tone", "default": "plain"}])
    wires = "start.output>show.input start.data>show.data show.output>out.input"
    page = user.open_graph(wires, start=entry, show=node("template", template="`{{ data.variables.tone | tojson }}`"))
    page.fill("[data-variable=tone]", "dry\nbrief")
    user.reload()
    user.ask("hi")
    expect(user.answer).to_have_text('"dry\\nbrief"')
    page.fill("[data-variable=tone]", "")
    page.get_by_role("button", name="Retry").click()
    expect(user.answer).to_have_text('"plain"')


def test_a_failed_retry_gives_the_answer_back_with_its_code_and_folded_thinking(member, provider):
    user = member("ada", permissions=["clipboard-read"])
    page = user.open_graph(f"{CHAT} reply.thinking>aside.input", aside=node("extra_section"))
    provider.script({"reasoning": "Hm."}, rest := Pause(), "```python\nprint(1)\n```")
    user.say("code")
    expect(page.locator("[data-kind=section] .prose")).to_be_visible()
    rest.set()
    expect(page.locator("[data-kind=section] .prose")).to_be_hidden()
    provider.script(Refuse(400))
    page.get_by_role("button", name="Retry").click()
    page.get_by_role("button", name="Bring back the earlier answer").click()
    page.get_by_label("Copy the code").click()
    assert page.evaluate("navigator.clipboard.readText()") == "print(1)\n"
    expect(page.locator(".turn")).to_have_count(1)


def test_a_tab_is_told_that_its_conversation_and_then_its_graph_were_deleted(user, member, provider):
    page, other = user.open_graph(), member("ada").page
    user.ask("first")
    other.goto(page.url)
    other.click("#conversation-title")
    other.once("dialog", lambda dialog: dialog.accept())
    other.locator("#conversations").get_by_label("Delete").click()
    expect(page.locator("#refusal")).to_contain_text("has been deleted")
    user.ask("second")
    expect(page.locator(".question")).to_have_text(["second"])
    provider.script("Half", Pause())
    user.say("third")
    expect(user.node("reply")).to_have_attribute("data-state", "running")
    other.click("[popovertarget=graph-menu]")
    other.locator("#graph-menu").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("This graph has been deleted.")).to_be_visible()
    expect(page.locator("[data-state=running], .turn .waiting, #stop:visible")).to_have_count(0)
    user.say("fourth")
    expect(page.locator("#refusal")).to_contain_text("Nothing more can be sent")


def test_an_edit_waits_for_a_server_that_cannot_save_and_says_so(user):
    page = user.open_graph()
    page.route("**/edit/*", lambda route: route.fulfill(status=503))
    page.locator("[data-type=delay]").click()
    expect(page.get_by_text("The server cannot save just now.")).to_be_visible()
    page.unroute_all()
    expect(user.node("delay")).to_be_visible()


def test_a_file_that_is_too_large_to_import_is_not_sent(user, tmp_path):
    with (path := tmp_path / "graph.json").open("wb") as file:
        file.truncate(210_000_000)
    user.page.goto("/")
    user.page.set_input_files("[name=file]", path)
    expect(user.page.get_by_text("The file is larger than the limit of 20 MB.")).to_be_visible()


def test_the_chat_page_recovers_a_pending_approval_and_detects_closure(user, member, provider):
    page, reader = user.open_graph(AGENT, sum=ASKING), member("ada")
    url, line = page.url, reader.with_a_line()
    page.goto(f"{url}publication/")
    page.get_by_role("button", name="Publish").click()
    expect(page.locator("h1")).to_have_text("Published")
    reader.page.goto(f"{url}chat/")
    provider.script(SUM)
    reader.say("a sum")
    expect(reader.page.locator(".approval")).to_be_visible()
    reader.page.get_by_label("New conversation").click()
    reader.page.get_by_label("Earlier conversations").click()
    reader.page.get_by_role("button", name="a sum").click()
    reader.page.get_by_role("button", name="Approve").click()
    expect(reader.answer).to_have_text("tool said: 42")

    line(False)
    page.get_by_role("button", name="Unpublish").click()
    expect(page.locator("h1")).to_contain_text("Unpublish")
    page.get_by_role("button", name="Unpublish").click()
    expect(page.locator("h1")).to_have_text("Not published")
    line(True)
    expect(reader.page.get_by_text("This chat has been closed.")).to_be_visible()


def test_back_shows_the_list_as_it_now_is(user):
    page = user.open_graph()
    page.fill("#graph-name", "Renamed before going back")
    user.press("Enter")
    expect(page).to_have_title("Renamed before going back · Provod")
    page.go_back()
    expect(page.locator("#graphs")).to_contain_text("Renamed before going back")
