"""Typed variables, and values that outlast a step."""

import pytest

from graphs.engine.replay import Replay
from graphs.engine.run import Durability, Run, RunInput
from tests.support.graphs import node
from tests.support.running import FAILS, Talk, World, plan, text, when

SHOW = "start.output>show.input show.output>out.input"
COUNT = "start.output>add.input add.output>show.input show.output>out.input"
ADD = node("set_state", values=[{"name": "count", "expression": "state.count + 1"}])
SHOWN = text("{{ state.count }}")


def counting(scope="conversation"):
    return node("entry", state=[{"name": "count", "default": 0, "scope": scope}])


def with_field(given, **field):
    start = node("entry", variables=[{"name": "x", **field}])
    return Talk(SHOW, start=start, show=node("expression", expression="[vars.x]")).say(variables=given)


@pytest.mark.parametrize(
    ("field", "given", "value"),
    [
        ({"type": "text"}, 12, "12"),
        ({"type": "number"}, " 2,5 ", 2.5),
        ({"type": "number", "default": "7"}, "", 7),
        ({"type": "boolean"}, "False", False),
        ({"type": "boolean"}, None, False),
        ({"type": "choice", "options": [1, "two words"]}, "1", "1"),
        ({"type": "json"}, '{"a": 1}', {"a": 1}),
        ({"type": "json", "default": "text"}, None, "text"),
        ({"default": "d"}, "", ""),
    ],
)
async def test_a_variable_has_its_declared_type(field, given, value):
    assert (await with_field({"x": given}, **field)).output("show") == [value]


@pytest.mark.parametrize(
    ("field", "given", "sentence"),
    [
        ({"required": True, "label": "Topic"}, " ", "“Topic (x)” must be filled in."),
        ({"type": "number"}, "1,000", "“x” must be a number"),
        ({"type": "number"}, True, "“x” must be a number"),
        ({"type": "boolean"}, "maybe", "“x” must be true or false"),
        ({"type": "choice", "options": ["a", "b"]}, "c", "“x” must be one of a, b"),
        ({"type": "json"}, "{a}", "“x” is not valid JSON"),
    ],
)
async def test_a_wrong_variable_fails_the_run_before_any_step(field, given, sentence):
    turn = await with_field({"x": given}, **field)
    assert (turn.error.startswith(sentence), turn.places("node_started")) == (True, ["start"])


@pytest.mark.parametrize(("scope", "answers"), [("conversation", ["1", "2"]), ("run", ["1", "1"])])
async def test_state_lasts_as_long_as_its_scope(scope, answers):
    talk = Talk(COUNT, start=counting(scope), add=ADD, show=SHOWN)
    assert [(await talk.say()).answer for _turn in answers] == answers


async def test_a_run_that_fails_keeps_no_change():
    wires = f"{COUNT} show.output>c.input c.true>boom.input"
    talk = Talk(wires, start=counting(), add=ADD, show=SHOWN, c=when("message == 'fail'"), boom=FAILS)
    assert [(await talk.say(message)).output("show") for message in ("a", "fail", "b")] == ["1", "2", "2"]


async def test_rows_are_set_in_order_and_the_trace_has_the_change():
    rows = [{"name": "count", "expression": "5"}, {"name": "count", "expression": "state.count * 2"}]
    turn = await Talk(COUNT, start=counting(), add=node("set_state", values=rows), show=SHOWN).say()
    assert [(each["at"], each.get("before"), each["values"]) for each in turn.of("state")] == [
        ("start", None, {"count": 0}),
        ("add", {"count": 0}, {"count": 10}),
    ]


async def test_passes_that_run_at_once_lose_no_change():
    wires = "start.output>loop.input loop.item>add.input loop.output>show.input show.output>out.input"
    loop = node("for_each", items="range(20) | list", concurrency=10)
    assert (await Talk(wires, start=counting(), loop=loop, add=ADD, show=SHOWN).say()).answer == "20"


async def test_a_called_graph_has_its_own_state_for_each_step_that_calls_it():
    world = World({"counter": plan(COUNT, start=counting(), add=ADD, show=SHOWN)})
    wires = "start.output>a.input a.output>b.input b.output>show.input show.output>out.input"
    calls = dict.fromkeys("ab", node("subgraph", graph="counter"))
    talk = Talk(wires, world, start=counting(), **calls, show=text("{{ steps.a }}{{ steps.b }}{{ state.count }}"))
    assert [(await talk.say()).answer for _turn in range(2)] == ["110", "220"]


def test_setting_what_is_not_declared_is_reported_with_its_fix():
    misspelt = node("set_state", values=[{"name": "cuont", "expression": "1"}])
    [problem] = plan(COUNT, start=counting(), add=misspelt, show=SHOWN).problems
    assert problem.mended_settings == {"values": [{"name": "count", "expression": "1"}]}


@pytest.mark.parametrize("called", [False, True], ids=["at the top", "in a called graph"])
async def test_a_run_that_resumes_at_any_event_agrees_with_itself(called):
    wires = "start.output>add.input add.output>more.input more.output>show.input show.output>out.input"
    nodes = {"start": counting(), "add": ADD, "more": ADD, "show": SHOWN}
    world = World({"counter": plan(wires, **nodes)})
    talk = Talk(SHOW, world, show=node("subgraph", graph="counter")) if called else Talk(wires, **nodes)
    events = (await talk.say()).events
    stored, talk.records = talk.records, []

    async def commit():
        pass

    for cut in range(len(events)):
        durability = Durability(Replay(events[:cut]), commit, can_ask=False, can_ask_about_tools=False)
        outcome = await Run(talk.plan, RunInput("hi"), talk, world, lambda event: None, durability).execute()
        assert (outcome.finished["answer"], outcome.memory) == ("2", stored), cut


async def test_a_while_loop_sees_what_its_body_has_set():
    wires = "start.output>loop.input loop.body>add.event loop.output>show.input show.output>out.input"
    nodes = {
        "start": node("entry", state=[{"name": "n", "default": 0}]),
        "loop": node("while_loop", condition="state.n < 3"),
        "add": node("set_state", values=[{"name": "n", "expression": "state.n + 1"}]),
    }
    assert (await Talk(wires, **nodes, show=text("{{ state.n }}")).say()).answer == "3"
