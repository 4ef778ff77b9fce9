import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.graphs import node
from tests.support.pages import wait_for
from tests.support.provider import Pause, Refuse, tool_call

pytestmark = pytest.mark.slow

BRANCHES = (
    "start.output>check.input check.true>agent.input check.false>other.input model.llm>agent.llm "
    "sum.extension>agent.extensions agent.output>out.input other.output>out.input"
)


def open_branches(user):
    return user.open_graph(
        BRANCHES,
        check=node("condition", expression="'sum' in input"),
        other=node("template"),
        sum=node("tool_calculator"),
    )


def test_the_canvas_and_the_list_of_runs_are_live(user, provider):
    page = open_branches(user)
    provider.script("Four", rest := Pause(), ".")
    user.say("a sum")
    for key, state in (("check", "done"), ("agent", "running"), ("other", "skipped")):
        expect(user.node(key)).to_have_attribute("data-state", state)
    expect(page.locator("[data-flowing]")).to_have_attribute("data-wire", "agent.output->out.input")
    assert page.locator("[data-flowing] .flow").evaluate("path => path.getAnimations().length") == 1
    page.get_by_role("button", name="Runs").click()
    expect(page.locator(".run-row .state")).to_have_text(["running"])
    page.click(".run-row")
    expect(page.locator("[data-step=agent] .state")).to_have_text("running")
    rest.set()
    expect(user.node("agent")).to_have_attribute("data-state", "done")
    expect(page.locator("[data-step=agent] .state")).to_have_text("done")
    expect(page.locator("[data-flowing]")).to_have_count(0)

    page.locator("#drawer").get_by_label("Runs").click()
    provider.script(Refuse(400))
    user.say("another sum")
    expect(user.node("agent")).to_have_attribute("data-state", "failed")
    expect(page.locator(".run-row .state")).to_have_text(["failed", "done"])
    page.locator(".run-row").last.click()
    expect(user.node("agent")).to_have_attribute("data-state", "done")


def test_a_trace_explains_the_run_and_a_step_runs_again(user, provider):
    page = open_branches(user)
    provider.script(tool_call("calculator", {"expression": "6 * 7"}))
    user.ask("a sum")
    user.select("check.true->agent.input")
    expect(page.locator("#crossed pre")).to_have_text("a sum")
    user.select("check.false->other.input")
    expect(page.locator("#crossed")).to_contain_text("No value crossed")

    trace = page.get_by_role("button", name="Trace")
    trace.press("Enter")
    expect(page.locator("#drawer")).to_be_focused()
    expect(page.locator("[data-step=other] .reason")).to_contain_text("“Condition” gave nothing")
    step = page.locator("[data-step=agent]")
    expect(step).to_contain_text("36 tok.")
    step.locator("summary").click()
    expect(step.locator(".value")).to_contain_text(["a sum", "tool said: 42"])
    expect(step.locator(".fold")).to_contain_text(['"content": "a sum"', "6 * 7", '"role": "tool"'])

    page.fill("#setting-instructions", "Be brief.")  # opening the step selected its node
    step.get_by_role("button", name="Run this step again").click()
    expect(step.locator(".again")).to_contain_text("echo: a sum")
    assert provider.requests[-1]["messages"][0]["content"] == "Be brief."
    expect(page.locator(".turn")).to_have_count(1)

    step.locator("summary").first.press("Escape")
    expect(page.locator("#drawer")).to_be_hidden()
    expect(trace).to_be_focused()


def test_a_value_that_a_trace_cuts_is_whole_in_the_download(user, provider):
    page, question = user.open_graph(), "слово " * 10_000 + "конец"
    provider.script("Read.")
    user.ask(question)
    page.get_by_role("button", name="Trace").click()
    page.click("[data-step=reply] summary")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this step").click()
    whole = json.loads(download.value.path().read_bytes())
    assert (whole["inputs"]["input"], whole["outputs"]["output"]) == (question, "Read.")
    assert question in str(whole["calls"])


def test_a_step_runs_again_only_once_its_settings_are_saved(user):
    page = user.open_graph("start.output>text.input text.output>out.input", text=node("template"))
    user.ask("go")
    page.get_by_role("button", name="Trace").click()
    page.click("[data-step=text] summary")
    held = []
    page.route("**/edit/*", lambda route: held.append(route))
    page.fill("#setting-template", "{{ input }} anew")
    again = page.get_by_role("button", name="Run this step again")
    again.click()
    expect(page.locator("#save-state")).to_have_attribute("data-state", "saving")
    expect(again).to_be_disabled()
    wait_for(page, lambda: held)
    held[0].continue_()
    expect(page.locator(".again")).to_contain_text("go anew")
    expect(again).to_be_enabled()


def test_a_loop_is_traced_pass_by_pass(user):
    page = user.open_graph(
        "start.output>loop.input loop.value>more.input more.output>loop.next loop.output>out.input",
        loop=node("while_loop", condition="index < 2"),
        more=node("template", template="{{ input }}!"),
    )
    user.ask("go")
    page.get_by_role("button", name="Trace").click()
    expect(page.locator(".step-name")).to_contain_text(
        ["Entry", "While loop", "Pass 1", "Template", "Pass 2", "Template"]
    )
    user.select("more.output->loop.next")
    expect(page.locator("#crossed pre")).to_have_text(["go!", "go!!"])
    user.ask("stop")
    expect(page.locator("#crossed pre").first).to_have_text(re.compile("^stop"))


def test_a_run_that_waits_for_a_person_is_listed_as_waiting(user):
    page = user.open_graph("start.output>ask.input ask.approved>out.input", ask=node("approval"))
    user.say("send it")
    expect(page.locator(".turn[aria-busy=false] .approval")).to_be_visible()
    page.get_by_role("button", name="Runs").click()
    expect(page.locator(".run-row .state")).to_have_text("waiting")
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.locator(".run-row .state")).to_have_text("done")


def test_a_step_that_is_run_again_asks_before_its_tool_and_shows_its_work_in_order(user, provider):
    wires = "start.output>agent.input model.llm>agent.llm sum.extension>agent.extensions agent.output>out.input"
    page = user.open_graph(wires, sum=node("tool_calculator", needs_approval=True))
    user.ask("hello")
    page.get_by_role("button", name="Trace").click()
    page.click("[data-step=agent] > summary")
    provider.script({"reasoning": "I must add."}, tool_call("calculator", {"expression": "6*7"}))
    page.get_by_role("button", name="Run this step again").click()
    page.locator(".again").get_by_role("button", name="Approve").click()
    work = page.locator(".again .fold")
    expect(work.locator("summary b")).to_have_text(["Model request", "calculator", "Model request"])
    expect(work.first).to_contain_text("I must add.")
    expect(work.last).to_contain_text("tool said: 42")
    assert len(provider.requests) == 3
