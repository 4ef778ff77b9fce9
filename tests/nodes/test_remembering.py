"""What memory holds after one agent has failed and another has taken its turn over."""

import pytest

from graphs.engine.unfinished import UNFINISHED
from tests.nodes.test_lineage import replayed
from tests.support.graphs import CHAT, node
from tests.support.provider import Refuse, tool_call
from tests.support.running import Talk, constant, wait

FIRST = "start.output>agent.input model.llm>agent.llm mind.memory>agent.memory agent.output>out.input "
SPARE = "model.llm>spare.llm mind.memory>spare.memory spare.output>out.input calc.extension>agent.extensions "
DOWN = Refuse(400, "The model is down for repairs until Monday morning")


def two_agents(wires, memory=None, **settings):
    nodes = {"spare": node("ai_agent", **settings), "calc": node("tool_calculator"), "pause": wait()}
    return Talk(FIRST + SPARE + wires, mind=memory or node("buffer_memory"), **nodes)


def contents(request):
    return [message["content"] for message in request["messages"]]


@pytest.mark.parametrize(
    ("wires", "settings"),
    [
        ("agent.error>spare.input", {}),
        ("agent.error>spare.input", {"prompt": "{{ message }}"}),
        ("agent.error>spare.event", {}),
        ("agent.error>spare.event start.output>spare.input", {}),
        ("agent.error>pause.input pause.output>spare.event start.output>spare.input", {}),
    ],
)
async def test_the_answer_of_an_agent_that_takes_over_is_remembered_once(provider, wires, settings):
    provider.script(DOWN)
    provider.script("Paris")
    talk = two_agents(wires, **settings)
    turn = await talk.say("Capital?")
    assert contents(provider.requests[1]).count("Capital?") == 1
    assert talk.messages[-1]["content"] == "Paris"
    resumed, _events = await replayed(two_agents(wires, **settings), turn.events)
    assert (resumed.memory, resumed.remembered_answer) == (talk.records, "Paris")
    await talk.say("Sure?")
    assert contents(provider.requests[2]) == ["Capital?", "Paris", "Sure?"]


async def test_it_sees_the_tool_calls_of_the_failed_agent_and_they_stay_in_memory(provider):
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    provider.script(DOWN)
    provider.script("It is 42")
    talk = two_agents("agent.error>spare.event start.output>spare.input")
    await talk.say("6*7?")
    await talk.say("Sure?")
    assert "42" in contents(provider.requests[2])
    assert contents(provider.requests[3]) == ["6*7?", "", "42", "It is 42", "Sure?"]


async def test_the_failed_turn_takes_no_place_in_a_window(provider):
    talk = two_agents("agent.error>spare.event start.output>spare.input", node("window_memory", turns=1))
    await talk.say("a")
    provider.script(DOWN)
    await talk.say("b")
    assert contents(provider.requests[-1]) == ["a", "echo: a", "b"]


@pytest.mark.parametrize("second_reply", [None, DOWN], ids=["repeats the error", "fails too"])
async def test_no_error_enters_memory_through_the_second_agent(provider, second_reply):
    provider.script(DOWN)
    if second_reply:
        provider.script(second_reply)
    talk = two_agents("agent.error>spare.input")
    await talk.say("a")
    await talk.say("b")
    assert contents(provider.requests[-1]) == ["a", UNFINISHED, "b"]


async def test_a_later_pass_does_not_take_over_from_an_earlier_one(provider):
    provider.script(DOWN)
    wires = FIRST.replace("start.output", "each.item") + "k.data>each.input"
    nodes = {"each": node("for_each", on_error="skip"), "k": constant(["a", "b"]), "mind": node("buffer_memory")}
    await Talk(wires, start=node("entry"), **nodes).say()
    assert contents(provider.requests[-1]) == ["a", UNFINISHED, "b"]


async def test_a_reply_that_an_error_only_started_is_in_the_history(provider):
    provider.script(DOWN)
    wires = f"{CHAT} reply.error>spare.input model.llm>spare.llm spare.output>out.input"
    talk = Talk(wires, spare=node("llm_response", prompt="{{ message }}"))
    await talk.say("a")
    assert talk.messages[-1]["content"] == "echo: a"


async def test_an_empty_summary_replaces_no_turns(provider):
    provider.respond = lambda body: [""] if body["model"] == "scribe" else None
    talk = Talk(FIRST + "scribe.llm>mind.llm", mind=node("summary_memory", turns=0), scribe=node("llm", model="scribe"))
    await talk.say("a")
    await talk.say("b")
    assert contents(provider.requests[-1]) == ["a", "echo: a", "b"]
