"""At its limit of steps an agent answers with what it has."""

import pytest

from graphs.asking.last_step import LAST_CALL
from graphs.nodes.sub_agent import MAY_BE_INCOMPLETE
from graphs.providers.connection import Connection
from tests.nodes.test_agents import AGENT, CALCULATOR, SUM, WITH_TOOL
from tests.providers.test_hosted import each_provider, world_of
from tests.support.graphs import node
from tests.support.provider import Refuse, tool_call
from tests.support.running import Talk, World, run, text

THREE_STEPS = node("ai_agent", max_steps=3)
WRITTEN = '<tool_call>\n{"name": "calculator", "arguments": {}}\n</tool_call>'
REMARK = "The agent reached its limit of steps (3), so it answered with what it had found."


def calls_while_it_may(body):
    return ("Five so far",) if body.get("tool_choice") == "none" or "tools" not in body else (SUM,)


def remarks(turn):
    return [note["text"] for note in turn.of("note", in_chat=True)]


async def test_the_last_request_forbids_tools_and_its_reply_is_the_answer(provider):
    provider.respond = calls_while_it_may
    talk = Talk(f"{WITH_TOOL} mind.memory>agent.memory", tool=CALCULATOR, agent=THREE_STEPS, mind=node("buffer_memory"))
    turn = await talk.say()
    assert (turn.answer, remarks(turn)) == ("Five so far", [REMARK])
    assert [body.get("tool_choice") for body in provider.requests] == [None, None, "none"]
    assert provider.requests[-1]["messages"][-1]["content"] == f"5\n\n{LAST_CALL}"
    assert LAST_CALL not in str(talk.records)


@each_provider
async def test_each_provider_takes_that_request(provider, case):
    hosted = case.stand_in(provider)
    wires = f"{WITH_TOOL} clock.extension>agent.extensions"
    nodes = {"tool": CALCULATOR, "clock": node("tool_datetime"), "agent": node("ai_agent", max_steps=2)}
    turn = await run(wires, world=world_of(case, provider), model=node("llm", reasoning="low"), **nodes)
    assert (turn.answer[:8], hosted.refused, len(provider.requests)) == ("It is 42", [], 2)


async def test_a_wired_error_fires_instead(provider):
    provider.respond = calls_while_it_may
    wires = f"{WITH_TOOL} agent.error>sorry.input sorry.output>out.input"
    turn = await run(wires, tool=CALCULATOR, agent=THREE_STEPS, sorry=text("{{ input }}"))
    assert ("limit of 3 steps" in turn.answer, remarks(turn), len(provider.requests)) == (True, [], 3)


async def test_an_agent_with_no_tools_has_reached_no_limit(provider):
    turn = await run(AGENT, agent=node("ai_agent", max_steps=1))
    assert (turn.answer, remarks(turn), "tool_choice" in provider.requests[0]) == ("echo: hi", [], False)


@pytest.mark.parametrize(
    "reply",
    [("Let me see.", SUM), (WRITTEN,), (Refuse(400, "Unknown parameter: tool_choice"),)],
    ids=["ignores", "passes a call on as text", "refuses"],
)
async def test_a_server_that_takes_no_such_order_is_shown_no_tools(provider, reply):
    provider.respond = lambda body: reply if "tool_choice" in body else calls_while_it_may(body)
    turn = await run(WITH_TOOL, tool=CALCULATOR, agent=THREE_STEPS)
    assert (turn.parts, len(turn.of("tool_called"))) == ([("answer", "Five so far")], 2)


@pytest.mark.parametrize("last", [SUM, WRITTEN])
async def test_a_model_that_calls_whatever_it_is_told_fails_the_step(provider, last):
    provider.respond = lambda body: (SUM if len(provider.requests) < 3 else last,)
    turn = await run(WITH_TOOL, tool=CALCULATOR, agent=THREE_STEPS)
    assert ("went on calling tools" in turn.error, len(turn.of("tool_called"))) == (True, 2)
    assert provider.requests[-1]["messages"] == [{"role": "user", "content": "<result>\n5\n</result>\n\n" * 2 + "hi"}]


async def test_a_connection_that_forces_calls_does_not_force_the_last(provider):
    provider.respond = calls_while_it_may
    forcing = Connection("it", "compatible", provider.url, model="m", body_fields={"tool_choice": "required"})
    await run(WITH_TOOL, world=World(connections={"default": forcing}), tool=CALCULATOR, agent=THREE_STEPS)
    assert [body["tool_choice"] for body in provider.requests] == ["required", "required", "none"]


async def test_a_sub_agent_hands_back_what_it_has_and_says_so(provider):
    for reply in (tool_call("assistant", {"task": "Add"}), SUM, "Five"):
        provider.script(reply)
    wires = f"{WITH_TOOL} model.llm>tool.llm calc.extension>tool.tools"
    turn = await run(wires, tool=node("sub_agent", max_steps=2), calc=CALCULATOR)
    assert turn.answer == f"tool said: Five\n\n{MAY_BE_INCOMPLETE}"
    assert remarks(turn) == ["A sub-agent reached its limit of steps (2), so its part may be incomplete."]
