import asyncio

from graphs.engine.unfinished import UNFINISHED
from tests.support.graphs import CHAT, node
from tests.support.provider import Refuse, tool_call
from tests.support.running import FAILS, Talk, constant, when

AGENT = "start.output>agent.input model.llm>agent.llm mem.memory>agent.memory agent.output>out.input "
BUFFER = node("buffer_memory")
TOO_LONG = Refuse(400, "This model's maximum context length is 8 tokens")


def contents(request):
    return [message["content"] for message in request["messages"]]


async def say_all(talk, *messages):
    return [await talk.say(message) for message in messages][-1]


async def test_a_buffer_keeps_every_turn(provider):
    await say_all(Talk(AGENT, mem=BUFFER), "a", "b", "c")
    assert contents(provider.requests[-1]) == ["a", "echo: a", "b", "echo: b", "c"]


async def test_a_window_never_parts_a_call_from_its_result(provider):
    call = tool_call("calculator", {"expression": "1+1"})
    provider.respond = lambda body: (call,) if body["messages"][-1]["role"] == "user" else None
    wires = AGENT + "calc.extension>agent.extensions"
    await say_all(Talk(wires, mem=node("window_memory", turns=1), calc=node("tool_calculator")), "a", "b", "c")
    assert contents(provider.requests[-2]) == ["b", "", "2", "tool said: 2", "c"]
    assert provider.requests[-2]["messages"][1]["tool_calls"][0]["id"] == "call_1"


async def test_a_window_of_none_remembers_nothing(provider):
    await say_all(Talk(AGENT, mem=node("window_memory", turns=0)), "a", "b")
    assert contents(provider.requests[-1]) == ["b"]


async def test_a_summary_is_extended_not_rebuilt(provider):
    summaries = iter(["S1", "S2"])
    provider.respond = lambda body: (next(summaries),) if body["model"] == "scribe" else None
    talk = Talk(AGENT + "scribe.llm>mem.llm", mem=node("summary_memory", turns=1), scribe=node("llm", model="scribe"))
    await say_all(talk, "one", "two", "three", "four")
    asked = [contents(request)[-1] for request in provider.requests if request["model"] == "scribe"]
    assert asked[1:] == ["Summary so far:\nS1\n\nNew messages:\nuser: two\nassistant: echo: two\n"]
    assert contents(provider.requests[-1]) == [
        "Summary of the conversation so far:\nS2",
        "three",
        "echo: three",
        "four",
    ]


async def test_two_conversations_at_once_never_mix(provider):
    await asyncio.gather(*(say_all(Talk(AGENT, mem=BUFFER), f"{name}1", f"{name}2") for name in "xy"))
    assert sorted(contents(request) for request in provider.requests if len(request["messages"]) > 1) == [
        ["x1", "echo: x1", "x2"],
        ["y1", "echo: y1", "y2"],
    ]


async def test_a_later_pass_remembers_an_earlier_one(provider):
    wires = AGENT.replace("start.output", "each.item") + "k.data>each.input"
    await Talk(wires, start=node("entry"), mem=BUFFER, each=node("for_each"), k=constant(["a", "b"])).say()
    assert contents(provider.requests[-1]) == ["a", "echo: a", "b"]


async def test_an_answer_that_a_gate_kept_back_is_forgotten(provider):
    talk = Talk(AGENT + "start.output>check.input check.true>out.event", mem=BUFFER, check=when("input != 'bad'"))
    await say_all(talk, "a", "bad", "c")
    assert contents(provider.requests[-1]) == ["a", "echo: a", "c"]


async def test_thinking_that_a_gate_kept_back_costs_no_memory(provider):
    wires = AGENT.replace("out.input", "t.input") + (
        "t.output>out.input agent.thinking>aside.input start.output>no.input no.true>aside.event"
    )
    shout = node("template", template="{{ input | upper }}")
    talk = Talk(wires, mem=BUFFER, t=shout, aside=node("extra_section"), no=when("false"))
    provider.script({"reasoning": "hmm"}, "fine")
    await say_all(talk, "a", "b")
    assert contents(provider.requests[-1]) == ["a", "fine", "b"]


async def test_a_failed_turn_is_remembered_without_its_error(provider):
    provider.script(Refuse(400))
    await say_all(Talk(AGENT + "agent.error>out.input", mem=BUFFER), "a", "b")
    assert contents(provider.requests[-1]) == ["a", UNFINISHED, "b"]


async def test_an_error_given_to_an_agent_is_not_remembered(provider):
    talk = Talk(AGENT.replace("start.output", "bad.error") + "start.output>bad.input", mem=BUFFER, bad=FAILS)
    assert ((await talk.say()).status, talk.records) == ("ok", [])


async def test_a_conversation_that_outgrows_the_context_drops_its_oldest_turns(provider):
    provider.respond = lambda body: (TOO_LONG,) if len(body["messages"]) > 3 else None
    for talk in (Talk(AGENT, mem=BUFFER), Talk(CHAT + " past.data>reply.history")):
        turn = await say_all(talk, "a", "b", "c", "d")
        assert (turn.answer, contents(provider.requests[-1])) == ("echo: d", ["c", "echo: c", "d"])
        assert "outgrew the model's context" in turn.of("note")[0]["text"]


async def test_a_message_that_alone_is_too_long_fails_plainly(provider):
    provider.script(TOO_LONG)
    assert (await Talk().say()).error.startswith("“LLM response” failed: The request is longer than the model can read")
