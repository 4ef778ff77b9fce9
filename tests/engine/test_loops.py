import pytest

from tests.support.graphs import node
from tests.support.provider import Pause
from tests.support.running import FAILS, constant, run, text, wait, when

EACH = "start.output>each.event list.data>each.input "


def each(items, **settings):
    return {"list": constant(items), "each": node("for_each", **settings)}


async def test_while_feeds_next_back_as_value():
    wires = "start.output>loop.input loop.value>t.input loop.index>t.data t.output>loop.next loop.output>out.input"
    turn = await run(wires, loop=node("while_loop", condition="index < 3"), t=text("{{ input }}{{ data }}"))
    assert (turn.answer, turn.places("node_finished")) == ("hi012", ["start", *(f"loop[{n}]/t" for n in "012"), "loop"])


@pytest.mark.parametrize(("condition", "passes"), [("false", 0), ("index < 2", 2)])
async def test_while_keeps_its_value_when_nothing_returns(condition, passes):
    loop = node("while_loop", condition=condition, max_iterations=2)
    turn = await run("start.output>loop.input loop.body>a.event loop.output>out.input", loop=loop, a=wait())
    assert (turn.answer, len(turn.of("node_finished", node="a"))) == ("hi", passes)


async def test_while_fails_past_its_limit():
    turn = await run("start.output>loop.input", loop=node("while_loop", condition="true", max_iterations=2))
    assert turn.error == "“While loop” failed: Its condition was still true after 2 passes."


async def test_each_pass_has_fresh_state_and_may_give_nothing():
    turn = await run(EACH + "each.item>odd.input odd.true>each.next", odd=when("input is odd"), **each([1, 2, 3, 4]))
    assert turn.output("each") == [1, 3]


@pytest.mark.parametrize("items", [[], [None, 0, ""]])
async def test_empty_lists_and_empty_items(items):
    assert (await run(EACH + "each.item>each.next", **each(items))).output("each") == items


async def test_passes_at_once_keep_the_input_order(provider):
    pause = Pause()
    provider.respond = lambda body: (pause, "first") if body["messages"][-1]["content"] == "a" else None
    wires = EACH + "each.item>reply.input model.llm>reply.llm reply.output>each.next reply.output>out.input"
    turn = run(wires, **each(["a", "b"], concurrency=2))
    await turn.until("node_finished", at="each[1]/reply")
    pause.set()
    assert ((await turn).output("each"), turn.answer) == (["first", "echo: b"], "first\n\necho: b")


async def test_a_pass_ends_only_when_its_whole_body_has():
    wires = EACH + "each.item>each.next each.item>a.input a.output>b.input"
    turn = await run(wires, a=wait(), b=wait(), **each([1, 2]))
    assert turn.places("node_finished")[1:] == ["each[0]/a", "each[0]/b", "each[1]/a", "each[1]/b", "each"]


async def test_loops_nest_and_read_the_outer_pass():
    wires = EACH + "each.item>in.input in.item>t.input each.index>t.data t.output>in.next in.output>each.next"
    nodes = {"in": node("for_each"), "t": text("{{ data }}{{ input }}")}
    turn = await run(wires, **nodes, **each([["a", "b"], [], ["c"]], concurrency=3))
    assert turn.output("each") == [["0a", "0b"], [], ["2c"]]


async def test_an_outer_wire_is_waited_for_and_stays_fired(provider):
    wires = (
        EACH + "start.output>reply.input model.llm>reply.llm reply.output>t.far each.item>t.input t.output>each.next"
    )
    turn = await run(wires, t=text("{{ far }} {{ input }}"), **each([1, 2, 3], concurrency=2))
    assert turn.output("each") == ["echo: hi 1", "echo: hi 2", "echo: hi 3"]


async def test_a_skipped_outer_wire_stays_skipped():
    wires = EACH + "start.output>no.input no.true>a.event each.item>a.input a.output>each.next"
    turn = await run(wires, no=when("false"), a=wait(), **each([1, 2]))
    assert (turn.output("each"), turn.places("node_skipped")) == ([], ["each[0]/a", "each[1]/a"])


@pytest.mark.parametrize(("items", "answer"), [([1, 2, 3], "[3]"), ([], "[]")])
async def test_a_data_wire_out_of_a_body_reads_the_last_pass(items, answer):
    wires = EACH + "each.item>a.input each.output>t.event a.output>t.data t.output>out.input"
    assert (await run(wires, a=wait(), t=text("[{{ data }}]"), **each(items))).answer == answer


async def test_a_failure_in_a_body_fails_the_loop_whose_error_output_takes_over():
    turn = await run(EACH + "each.item>bad.input each.error>out.input", bad=FAILS, **each([[], 5, []]))
    assert (turn.status, turn.answer) == ("ok", "“For each (bad)” failed: Its input must be a list, but is: 5")
    assert not turn.of("node_started", at="each[2]/bad")


async def test_a_failure_handled_in_the_body_lets_the_loop_go_on():
    turn = await run(
        EACH + "each.item>bad.input bad.error>a.input bad.output>each.next", bad=FAILS, a=wait(), **each([5, []])
    )
    assert turn.output("each") == [[]]


async def test_sinks_get_each_pass_in_turn_before_the_output():
    wires = EACH + "each.output>out.input each.item>t.input t.output>out.input each.item>out.input each.index>each.next"
    turn = await run(wires, t=text("t{{ input }}"), **each(["a", "b"], concurrency=2))
    assert turn.answer.split("\n\n") == ["a", "ta", "b", "tb", "[0, 1]"]


async def test_a_gate_opens_for_its_own_pass():
    wires = EACH + "each.item>out.input each.item>odd.input odd.true>out.event"
    assert (await run(wires, odd=when("input is odd"), **each([1, 2, 3]))).answer == "1\n\n3"


async def test_a_gate_outside_a_loop_opens_for_every_pass():
    assert (await run(EACH + "each.item>out.input each.output>out.event", **each([1, 2]))).answer == "1\n\n2"
