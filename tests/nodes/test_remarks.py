"""A step that gives less than it was asked for says so."""

import pytest

from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.running import Talk, constant, run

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
    turn = await Talk(AGENT, agent=node("ai_agent", max_steps=limit), calc=node("tool_calculator")).say()
    assert turn.error.endswith(advice)
