import asyncio

import pytest

from graphs.engine.unfinished import UNFINISHED
from tests.support.graphs import CHAT, node
from tests.support.provider import DROP, Pause
from tests.support.running import FAILS, Talk, constant, run, text, wait, when

SECTION = node("extra_section", title="Aside")
GUARDED = CHAT + " reply.output>check.input check.true>out.event"


async def test_tokens_arrive_before_the_step_ends(provider):
    provider.script("one ", pause := Pause(), "two")
    turn = run()
    await turn.until("token", source="reply.output", sink="out", kind="answer")
    assert not turn.of("part")
    pause.set()
    assert ((await turn).tokens(), turn.parts, turn.reached_exit) == (["one ", "two"], [("answer", "one two")], True)


@pytest.mark.parametrize("mark", ["off", "execute_data", "data"])
async def test_without_the_stream_the_answer_comes_whole(provider, mark):
    turn = await run(f"{CHAT}={mark}")
    assert (turn.tokens(), turn.parts) == ([], [("answer", "echo: hi")])


async def test_each_wire_into_a_sink_delivers_by_itself(provider):
    provider.script(pause := Pause(), "slow")
    turn = run(CHAT + " start.output>out.input")
    await turn.until("part", text="hi")
    pause.set()
    assert (await turn).answer == "hi\n\nslow"


async def test_two_streams_stay_apart_and_in_the_plans_order(provider):
    pause = Pause()
    provider.respond = lambda body: ("b1", "b2") if len(body["messages"]) > 1 else ("a1", pause, "a2")
    wires = "start.output>b.input model.llm>b.llm b.output>out.input " + CHAT
    turn = run(wires, b=node("llm_response", system="B"))
    await turn.until("part", source="b.output")
    pause.set()
    assert ((await turn).answer, turn.tokens(source="reply.output")) == ("a1a2\n\nb1b2", ["a1", "a2"])


async def test_parts_go_by_depth_then_node_then_sections_then_wires():
    wires = (
        "start.output>b.input start.output>a.input a.output>deep.input deep.output>out.input b.output>out.input "
        "a.output>other.input a.output>out.input a.output>aside.input"
    )
    turn = await run(wires, deep=text("deep"), a=text("a"), b=text("b"), other=node("exit"), aside=SECTION)
    parts = sorted(turn.of("part"), key=lambda part: part["order"])
    assert [f"{part['text']}>{part['sink']}" for part in parts] == ["a>aside", "a>other", "a>out", "b>out", "deep>out"]


async def test_an_unpromoted_data_wire_delivers_once():
    turn = await run(
        "start.output>a.input start.output>out.input a.output>out.input k.data>out.input", a=wait(), k=constant(7)
    )
    assert turn.answer == "hi\n\n7\n\nhi"


async def test_sections_need_no_trigger_and_stay_out_of_answer_and_history(provider):
    provider.script({"reasoning_content": "hmm"}, "<plan>go</plan>", "done")
    wires = CHAT + " reply.thinking>aside.input reply.catch_plan>out.catch_plan"
    talk = Talk(wires, aside=SECTION, reply=node("llm_response", catch=["plan"]), out=node("exit", catch=["plan"]))
    turn = await talk.say()
    assert turn.parts == [("section", "hmm"), ("section", "go"), ("answer", "done")]
    assert {part["title"] for part in turn.of("part", kind="section")} == {"Aside", "Plan"}
    assert turn.answer == talk.messages[-1]["content"] == "done"


async def test_a_streaming_wire_into_an_exits_input_is_a_section(provider):
    turn = await run(CHAT + "=streaming")
    assert (turn.parts, turn.answer) == ([("section", "echo: hi")], "")


async def test_a_stream_with_no_token_makes_no_part(provider):
    assert (await run(CHAT + " reply.thinking>aside.input", aside=SECTION)).parts == [("answer", "echo: hi")]


async def test_a_gate_holds_tokens_until_it_opens_but_not_their_source(provider):
    turn = await run(GUARDED, check=when("true"))
    kinds = [(event["event"], event.get("node")) for event in turn.events]
    assert kinds[-3:] == [("node_finished", "check"), ("token", None), ("part", None)]
    assert turn.answer == "echo: hi"


async def test_a_gate_that_opens_midway_lets_the_rest_stream(provider):
    provider.script("one ", pause := Pause(), "two")
    turn = run(CHAT + " start.output>check.input check.true>out.event", check=when("true"))
    await turn.until("token")
    pause.set()
    assert (await turn).tokens() == ["one ", "two"]


async def test_a_closed_gate_shows_nothing(provider):
    turn = await run(GUARDED, check=when("false"))
    assert (turn.status, turn.tokens(), turn.parts, turn.answer, turn.reached_exit) == ("ok", [], [], "", False)


async def test_any_wire_into_event_opens_the_gate(provider):
    assert (await run(GUARDED + " check.false>out.event", check=when("false"))).answer == "echo: hi"


async def test_a_failed_part_stays_cut_short_and_no_error_enters_history(provider):
    provider.script("half", pause := Pause(), DROP)
    talk = Talk(CHAT + " reply.error>out.input")
    turn = talk.say()
    await turn.until("token")
    pause.set()
    await turn
    assert [part["text"] for part in turn.of("part", cut=True)] == ["half"]
    assert turn.answer == "“LLM response” failed: The connection to 127.0.0.1 was lost."
    assert (len(provider.requests), talk.messages[-1]["content"]) == (1, f"half\n\n{UNFINISHED}")


async def test_an_error_that_a_template_dresses_up_stays_out_of_history():
    talk = Talk("start.output>bad.input bad.error>t.input t.output>out.input", bad=FAILS, t=text("Oh: {{ input }}"))
    assert ((await talk.say()).answer[:14], talk.messages[-1]["content"]) == ("Oh: “For each”", UNFINISHED)


async def test_stop_keeps_the_partial_answer_and_closes_the_request(provider):
    provider.script("half", Pause())
    turn = run()
    await turn.until("token")
    turn.run.stop()
    assert ((await turn).status, turn.answer, turn.of("part", cut=True)[0]["text"]) == ("stopped", "", "half")
    assert await asyncio.to_thread(provider.seen[0].closed_early.wait, 30)
