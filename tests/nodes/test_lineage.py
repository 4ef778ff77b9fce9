"""What is remembered, and which tool calls show, goes by where a value came from and never by its text."""

import pytest

from chat.journal.transcript import Transcript
from graphs.asking.prompt import FAILED_CALL
from graphs.engine.replay import Replay
from graphs.engine.run import Durability, Run, RunInput
from graphs.engine.unfinished import UNFINISHED
from tests.support.graphs import node
from tests.support.provider import Pause, tool_call
from tests.support.running import FAILS, Talk, World, constant, plan, text, wait, when

THINKS = "model.llm>agent.llm mem.memory>agent.memory "
AGENT = "start.output>agent.input " + THINKS
GATED = AGENT + "agent.output>out.input agent.output>check.input check.true>out.event "
BUFFER = node("buffer_memory")
EXIT = node("exit")


def remembered(talk):
    return [record["messages"][-1]["content"] for _key, record in talk.records if "messages" in record]


def history(talk):
    return talk.messages[-1]["content"]


async def test_a_gated_reply_is_forgotten_though_its_text_is_in_the_refusal(provider):
    provider.script("No")
    wires = GATED + "check.false>sorry.input sorry.output>other.input"
    talk = Talk(wires, mem=BUFFER, check=when("false"), sorry=text("Not allowed."), other=EXIT)
    assert ((await talk.say()).answer, remembered(talk)) == ("Not allowed.", [])


async def test_a_gated_reply_is_forgotten_though_a_verdict_on_it_is_shown(provider):
    wires = GATED + "check.false>reply.input model.llm>reply.llm reply.output>other.input"
    talk = Talk(wires, mem=BUFFER, check=when("false"), other=EXIT)
    assert ((await talk.say()).answer, remembered(talk)) == ("echo: echo: hi", [])


async def test_a_reply_that_is_shown_by_another_way_is_remembered(provider):
    talk = Talk(GATED + "check.false>other.input", mem=BUFFER, check=when("false"), other=EXIT)
    assert ((await talk.say()).answer, remembered(talk)) == ("echo: hi", ["echo: hi"])


async def test_a_shown_reply_is_remembered_though_a_remark_on_it_is_gated(provider):
    wires = AGENT + "agent.output>loud.input loud.output>out.input agent.output>reply.input model.llm>reply.llm "
    wires += "reply.output>other.input start.output>check.input check.true>other.event"
    talk = Talk(wires, mem=BUFFER, loud=text("{{ input }}!"), check=when("false"), other=EXIT)
    assert ((await talk.say()).answer, remembered(talk)) == ("echo: hi!", ["echo: hi"])


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        ("{% if 'echo' in input %}Blocked.{% else %}{{ input }}{% endif %}", []),
        ("Refused: {{ input | length }} characters.", []),
        ("Unchecked: {{ input }}", ["echo: hi"]),
    ],
)
async def test_a_template_shows_a_reply_only_if_it_prints_it(provider, verdict, expected):
    wires = AGENT + "agent.output>signed.input signed.output>out.input agent.output>check.input check.true>out.event "
    wires += "check.false>verdict.input verdict.output>other.input"
    talk = Talk(
        wires, mem=BUFFER, signed=text("{{ input }} (bot)"), check=when("false"), verdict=text(verdict), other=EXIT
    )
    turn = await talk.say()
    assert remembered(talk) == expected
    assert len((await replayed(talk, turn.events))[0].memory) == len(expected)


async def test_each_pass_is_remembered_or_not_by_its_own_gate(provider):
    provider.respond = lambda body: ["the same"]
    wires = THINKS + "k.data>each.input each.item>agent.input agent.output>out.input "
    wires += "each.item>check.input check.true>out.event"
    talk = Talk(
        wires,
        start=node("entry"),
        mem=BUFFER,
        each=node("for_each"),
        k=constant(["a", "bad", "c"]),
        check=when("input != 'bad'"),
    )
    await talk.say()
    assert [record["messages"][0]["content"] for _key, record in talk.records] == ["a", "c"]


@pytest.mark.parametrize(("items", "summaries"), [(["bad", "b", "c"], 0), (["a", "b", "c"], 1)])
async def test_a_summary_made_in_a_loop_goes_with_the_gated_turn_that_it_holds(provider, items, summaries):
    wires = THINKS + "model.llm>mem.llm k.data>each.input each.item>agent.input agent.output>out.input "
    wires += "each.item>check.input check.true>out.event"
    nodes = {"mem": node("summary_memory", turns=1), "each": node("for_each"), "check": when("input != 'bad'")}
    talk = Talk(wires, start=node("entry"), k=constant(items), **nodes)
    await talk.say()
    assert "bad" not in str(talk.records)
    assert sum("summary" in record for _key, record in talk.records) == summaries


@pytest.mark.parametrize(("verdict", "expected"), [("true", ["echo: hi"]), ("false", [])])
async def test_a_callers_gate_holds_for_the_memory_of_the_graph_that_it_calls(provider, verdict, expected):
    world = World({"helper": plan(AGENT + "agent.output>out.input", mem=BUFFER)})
    wires = "start.output>sub.input sub.output>out.input start.output>check.input check.true>out.event"
    talk = Talk(wires, world, sub=node("subgraph", graph="helper"), check=when(verdict))
    await talk.say()
    assert remembered(talk) == expected


async def test_an_error_stays_out_of_history_however_it_was_reworded():
    wires = "start.output>bad.input bad.error>t.input t.output>out.input start.output>out.input"
    talk = Talk(wires, bad=FAILS, t=text("{{ input | upper }}"))
    assert "FAILED" in (await talk.say()).answer
    assert history(talk) == "hi"


@pytest.mark.parametrize("apology", ["Try later.", "{% if input %}Try later.{% endif %}"])
async def test_an_answer_that_an_error_only_started_is_history(apology):
    talk = Talk("start.output>bad.input bad.error>t.input t.output>out.input", bad=FAILS, t=text(apology))
    await talk.say()
    assert history(talk) == "Try later."


async def test_an_answer_that_happens_to_read_like_an_error_is_remembered(provider):
    wires = AGENT + "agent.output>out.input k.data>bad.input bad.error>aside.input"
    talk = Talk(wires, mem=BUFFER, k=constant(1), bad=FAILS, aside=node("extra_section"))
    [error] = (await talk.say()).of("node_failed")
    await talk.say(error["error"])
    assert history(talk) == remembered(talk)[-1] == f"echo: {error['error']}"


async def test_a_loop_that_gets_past_an_error_is_history():
    wires = "start.output>loop.input loop.index>first.input first.true>bad.input bad.error>loop.next "
    wires += "first.false>good.input good.output>loop.next loop.output>out.input"
    nodes = {"loop": node("while_loop", condition="index < 2"), "first": when("input == 0"), "good": text("fine")}
    talk = Talk(wires, bad=FAILS, **nodes)
    await talk.say()
    assert history(talk) == "fine"


async def test_an_error_is_followed_out_of_a_loop_and_through_a_called_graph():
    world = World({"helper": plan("start.output>t.input t.output>out.input", t=text("{{ input | upper }}"))})
    wires = "k.data>each.input each.item>bad.input bad.error>each.next each.output>sub.input sub.output>out.input"
    nodes = {"each": node("for_each"), "sub": node("subgraph", graph="helper")}
    talk = Talk(wires, world, start=node("entry"), k=constant([1]), bad=FAILS, **nodes)
    assert ("FAILED" in (await talk.say()).answer, history(talk)) == (True, UNFINISHED)


async def replayed(talk, events):
    """The outcome of a run that resumes from these events, and what it adds to them."""

    async def commit():
        pass

    added = []
    durability = Durability(Replay(events), commit, can_ask=False, can_ask_about_tools=False)
    return await Run(talk.plan, RunInput("hi"), talk, talk.world, added.append, durability).execute(), added


async def test_a_resumed_run_knows_that_the_value_which_came_first_was_an_error():
    wires = "start.output>slow.input slow.output>join.input start.output>bad.input bad.error>join.input "
    talk = Talk(wires + "join.output>out.input", slow=wait(0.05), bad=FAILS, join=node("merge", mode="first"))
    turn = await talk.say()
    unfinished = [event for event in turn.events if (event["event"], event.get("at")) != ("node_finished", "join")]
    for events in (turn.events, unfinished):
        outcome, _added = await replayed(talk, events)
        assert ("failed" in outcome.finished["answer"], outcome.remembered_answer) == (True, UNFINISHED)


TOOLS = {"mem": BUFFER, "calc": node("tool_calculator")}
CALC = "calc.extension>agent.extensions "
SUM = tool_call("calculator", {"expression": "6*7"})


def shown_calls(events):
    transcript = Transcript()
    for event in events:
        transcript.apply(event)
    return [(item.title, item.text) for item in transcript.in_order() if item.kind == "tool"]


@pytest.mark.parametrize(("verdict", "expected"), [("true", [("calculator", "42")]), ("false", [])])
async def test_tool_calls_wait_behind_the_gate_with_their_answer(provider, verdict, expected):
    provider.script(SUM)
    provider.script(answer := Pause(), "42")
    wires = GATED + CALC + "check.false>sorry.input sorry.output>other.input"
    turn = Talk(wires, check=when(verdict), sorry=text("No."), other=EXIT, **TOOLS).say()
    await turn.until("tool_returned")
    assert shown_calls(turn.events) == []
    answer.set()
    assert shown_calls((await turn).events) == expected


async def test_tool_calls_show_as_soon_as_a_gate_beside_the_agent_opens(provider):
    verdict, answer = Pause(), Pause()

    def respond(body):
        if "tools" not in body:
            return [verdict, "fine"]
        return [answer, "42"] if body["messages"][-1]["role"] == "tool" else [SUM]

    provider.respond = respond
    wires = AGENT + CALC + "agent.output>out.input start.output>reply.input model.llm>reply.llm reply.output>out.event"
    turn = Talk(wires, **TOOLS).say()
    await turn.until("tool_returned")
    assert shown_calls(turn.events) == []
    verdict.set()
    await turn.until("node_finished", at="reply")
    assert shown_calls(turn.events) == [("calculator", "42")]
    answer.set()
    await turn


async def test_tool_calls_show_when_their_answer_goes_round_the_gate(provider):
    provider.script(SUM)
    turn = await Talk(GATED + CALC + "check.false>other.input", check=when("false"), other=EXIT, **TOOLS).say()
    assert shown_calls(turn.events) == [("calculator", "42")]


async def test_a_callers_gate_holds_the_tool_calls_of_the_graph_that_it_calls(provider):
    provider.script(SUM)
    world = World({"helper": plan(AGENT + CALC + "agent.output>out.input", **TOOLS)})
    wires = "start.output>sub.input sub.output>out.input sub.output>check.input check.true>out.event"
    turn = await Talk(wires, world, sub=node("subgraph", graph="helper"), check=when("false")).say()
    assert (len(turn.of("tool_called")), shown_calls(turn.events)) == (1, [])


async def test_a_resumed_run_shows_the_calls_that_were_held_before(provider):
    provider.script(SUM)
    talk = Talk(GATED + CALC, check=when("true"), **TOOLS)
    turn = await talk.say()
    before = turn.events[: turn.events.index(turn.of("node_finished", at="agent")[0]) + 1]
    _outcome, added = await replayed(talk, before)
    assert (shown_calls(before), shown_calls(before + added)) == ([], [("calculator", "42")])


ASKS_HELPER = {"mem": BUFFER, "tool": node("tool_graph", graph="helper")}
HELPER_CALL = tool_call("helper", {"message": "go"})


@pytest.mark.parametrize("ending", ["bad.error>out.input", "bad.output>out.input"], ids=["answered", "failed"])
async def test_an_agent_that_gets_past_a_graph_tools_error_is_remembered_without_it(provider, ending):
    provider.script(HELPER_CALL)
    provider.script("I could not.")
    world = World({"helper": plan(f"start.output>bad.input {ending}", bad=FAILS)})
    talk = Talk(AGENT + "tool.extension>agent.extensions agent.output>out.input", world, **ASKS_HELPER)
    await talk.say()
    assert "“For each” failed" in provider.requests[-1]["messages"][-1]["content"]
    assert [message["content"] for message in talk.records[0][1]["messages"]][2:] == [FAILED_CALL, history(talk)]


async def test_a_resumed_run_keeps_the_calls_and_the_memory_of_a_graph_tool(provider):
    for script in ([HELPER_CALL], [SUM], ["42"], ["It is 42."]):
        provider.script(*script)
    world = World({"helper": plan(AGENT + CALC + "agent.output>out.input", **TOOLS)})
    talk = Talk(GATED + "tool.extension>agent.extensions", world, check=when("true"), **ASKS_HELPER)
    whole, events = await replayed(talk, [])
    end = next(
        place for place, event in enumerate(events) if (event["event"], event.get("at")) == ("node_finished", "agent")
    )
    resumed, added = await replayed(talk, events[: end + 1])
    assert [name for name, _result in shown_calls(events[: end + 1] + added)] == ["helper", "calculator"]
    assert (resumed.memory, len(whole.memory), len(provider.requests)) == (whole.memory, 2, 4)
