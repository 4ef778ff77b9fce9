"""A step that gives less than it was asked for says so."""

import pytest
from aiohttp import web

from tests.documents.pages import drawn
from tests.support.graphs import CHAT, node
from tests.support.provider import tool_call
from tests.support.running import Talk, constant, run, run_step

LOOP = "k.data>each.input each.item>it.input it.output>each.next each.output>out.input"
AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input calc.extension>agent.extensions"


def divide(items, on_error):
    each, code = node("for_each", on_error=on_error, concurrency=4), node("code", code="4 // input")
    return run(LOOP, start=node("entry"), k=constant(items), each=each, it=code)


@pytest.mark.parametrize(("on_error", "value"), [("skip", [4, 2]), ("null", [4, None, 2, None])])
async def test_a_loop_that_goes_on_counts_its_failed_items_and_gives_the_first_cause(on_error, value):
    turn = await divide([1, 0, 2, "x"], on_error)
    [remark] = turn.of("note", in_chat=True)
    assert (turn.value, remark["text"].partition(": ")[2]) == (value, "2 of 4. The first is number 2.")
    assert "ZeroDivisionError" in remark["cause"]


async def test_a_loop_in_which_nothing_fails_makes_no_remark():
    assert (await divide([1, 2], "skip")).of("note") == []


@pytest.mark.parametrize(("limit", "advice"), [(2, "Raise “Max steps”."), (200, "to sub-agents.")])
async def test_an_agent_is_told_to_raise_its_limit_only_if_it_can(provider, limit, advice):
    provider.respond = lambda body: (tool_call("calculator", {"expression": "1"}),)
    nodes = {"agent": node("ai_agent", max_steps=limit), "calc": node("tool_calculator")}
    turn = await Talk(f"{AGENT} agent.error>out.input", **nodes).say()
    assert turn.of("node_failed")[0]["error"].endswith(advice)


REASONING = {"reasoning": "Let me see."}


@pytest.mark.parametrize("blank", [[REASONING], ["<think>Let me see.</think>", "\n"], [""]])
async def test_a_model_that_writes_no_answer_is_asked_once_more(provider, blank):
    provider.script(*blank)
    provider.script("Four")
    turn = await run()
    assert (turn.answer, len(provider.requests), turn.of("note", in_chat=True)) == ("Four", 2, [])


@pytest.mark.parametrize("wires", [f"{CHAT} past.data>reply.history", f"{AGENT} mind.memory>agent.memory"])
async def test_reasoning_alone_twice_fails_the_step_and_the_question_is_not_forgotten(provider, wires):
    provider.script(REASONING)
    provider.script(REASONING)
    talk = Talk(wires, calc=node("tool_calculator"), mind=node("buffer_memory"))
    assert "only reasoned" in (await talk.say("first")).error
    await talk.say("second")
    assert (len(provider.requests), provider.requests[-1]["messages"][0]["content"]) == (3, "first")


async def test_a_model_that_stays_silent_without_reasoning_is_remarked_on(provider):
    provider.respond = lambda body: [""]
    turn = await run()
    assert (turn.status, [note["text"] for note in turn.of("note", in_chat=True)]) == (
        "ok",
        ["The model wrote nothing."],
    )


async def test_a_reply_that_is_all_within_a_caught_tag_is_an_answer(provider):
    provider.script("<plan>Wait</plan>")
    turn = await run(reply=node("llm_response", catch=["plan"]))
    assert (turn.status, len(provider.requests)) == ("ok", 1)


async def test_a_fetched_file_with_unread_pages_is_remarked_on_and_named_only_in_the_cause(site):
    signed = drawn(lambda page: page.write(text="One"), lambda page: page.ink_annotation([(30, 30), (60, 50)]))
    site.reply = lambda: web.Response(body=signed, content_type="application/pdf")
    [remark] = (await run_step(node("http_request", url=f"{site.url}/payroll.pdf"))).of("note", in_chat=True)
    assert ("payroll" in remark["text"], "payroll" in remark["cause"]) == (False, True)
