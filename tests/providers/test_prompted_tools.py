"""The questions by which a model with no form for tools is led to a call. Here a script gives the answers."""

import json
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from graphs.providers import builtin
from graphs.providers.builtin.supervisor import Served
from tests.support.graphs import node
from tests.support.provider import Refuse
from tests.support.running import Talk

WIRES = (
    "start.output>agent.input model.llm>agent.llm calc.extension>agent.extensions clock.extension>agent.extensions "
    "notes.memory>agent.memory agent.output>out.input"
)
TASK, CALCULATOR = {"kind": "task"}, {"tool": "calculator"}


@pytest.fixture
def talk(provider, monkeypatch):
    @asynccontextmanager
    async def serving(connection, model, progress):
        yield Served(replace(connection, base_url=provider.url, model="small"), knows_tools=False)

    def say(message, *answers):
        for answer in answers:
            provider.script(json.dumps(answer) if isinstance(answer, dict) else answer)
        return conversation.say(message)

    monkeypatch.setattr(builtin.CHAT, "serving", serving)
    tools = {"calc": node("tool_calculator"), "clock": node("tool_datetime"), "notes": node("buffer_memory")}
    conversation = Talk(WIRES, model=node("llm", connection="builtin"), **tools)
    return say


def calls(turn):
    return [(each["name"], each["arguments"]) for each in turn.of("tool_called")]


async def test_a_call_is_made_once_and_only_the_answer_streams(talk, provider):
    turn = await talk("6*7?", TASK, CALCULATOR, {"expression": "6*7"}, CALCULATOR, "It is 42.")
    assert (calls(turn), turn.tokens()) == ([("calculator", {"expression": "6*7"})], ["It is 42."])
    assert [each["input_tokens"] for each in turn.of("model_call")] == [33, 22]

    await talk("Thanks", {"kind": "small talk"}, "Welcome.")
    last = provider.requests[-1]
    assert ([each["role"] for each in last["messages"]], "tools" in last) == (["user", "assistant", "user"], False)
    assert "Result from calculator: 42" in last["messages"][0]["content"]


async def test_a_task_that_no_tool_fits_is_answered(talk):
    assert calls(await talk("Who was Homer?", TASK, {"tool": "general"}, "A poet.")) == []


async def test_a_call_that_failed_may_be_mended(talk):
    wrong, right = {"expression": "six"}, {"expression": "6"}
    turn = await talk("Six?", TASK, CALCULATOR, wrong, CALCULATOR, right, CALCULATOR, "6")
    assert calls(turn) == [("calculator", wrong), ("calculator", right)]


@pytest.mark.parametrize(("message", "kept"), [("Time in Tokyo?", {"timezone": "Asia/Tokyo"}), ("Time?", {})])
async def test_an_optional_argument_that_was_made_up_is_dropped(talk, message, kept):
    turn = await talk(message, TASK, {"tool": "datetime"}, {"timezone": "Asia/Tokyo"}, {"tool": "datetime"}, "Noon.")
    assert calls(turn) == [("datetime", kept)]


async def test_a_schema_that_makes_no_grammar_does_not_stop_the_call(talk):
    turn = await talk("1?", TASK, CALCULATOR, Refuse(400, "bad grammar"), {"expression": "1"}, CALCULATOR, "1")
    assert calls(turn) == [("calculator", {"expression": "1"})]


async def test_arguments_that_never_end_are_told_of(talk):
    turn = await talk("1?", TASK, CALCULATOR, '{"expression": "1+1+1', "One.")
    assert (turn.answer, "did not finish a tool call" in turn.of("note")[0]["text"]) == ("One.", True)


@pytest.mark.parametrize("copied", ["string", "Such as (2 + 3) * 4 ^ 2."])
async def test_an_argument_that_was_copied_from_its_schema_becomes_the_message(talk, copied):
    turn = await talk("6*7", TASK, CALCULATOR, {"expression": copied}, CALCULATOR, "42")
    assert calls(turn) == [("calculator", {"expression": "6*7"})]
