from dataclasses import replace

import pytest

from graphs.engine import limits
from graphs.nodes.catalogue import CATALOGUE
from tests.support.graphs import CHAT, node
from tests.support.provider import Pause
from tests.support.running import FAILS, constant, plan, run, text, wait, when

FORK = "start.output>if.input if.true>yes.input if.false>no.input "
BRANCHES = {"if": when("input == 'hi'"), "yes": wait(), "no": wait()}
ASKS = "start.output>reply.input model.llm>reply.llm "


async def test_a_lone_data_wire_is_promoted_and_stays_stored_as_data():
    wires = "start.output>a.input=data a.output>out.input"
    wire = plan(wires, a=wait()).wires["start.output->a.input"]
    assert (wire.promoted, wire.is_trigger, wire.type, wire.stored.type) == (True, True, "data", "data")
    assert (await run(wires, a=wait())).answer == "hi"


async def test_a_step_waits_for_every_promoted_wire():
    wires = "k.data>t.input start.output>a.input a.output>t.data t.output>out.input"
    assert (await run(wires, k=constant(1), a=wait(), t=text("{{ input }} {{ data }}"))).answer == "1 hi"


def test_no_promotion_beside_a_trigger_or_into_next_or_a_configuration_node():
    wires = "start.output>a.input k.data>a.data k.data>each.next k.data>tool.service"
    made = plan(wires, a=text(""), k=constant(1), each=node("for_each"), tool=node("tool_http"))
    assert [wire.id for wire in made.wires.values() if wire.is_trigger] == ["start.output->a.input"]


async def test_the_stored_type_decides_what_travels():
    turn = await run("start.output>t.input=execute t.output>out.input", t=text("[{{ input }}]"))
    assert turn.answer == "[]"


async def test_a_stored_channel_that_a_port_lacks_is_inert():
    turn = await run("start.data>a.input=execute_data_streaming a.output>out.input", a=text("{{ input.message }}"))
    assert (turn.answer, turn.tokens()) == ("hi", [])


async def test_a_skip_travels_on():
    turn = await run(FORK + "no.output>after.input yes.output>out.input", after=wait(), **BRANCHES)
    assert (turn.answer, turn.places("node_skipped")) == ("hi", ["no", "after"])


async def test_two_wires_into_one_port_mean_either():
    turn = await run(FORK + "no.output>join.input yes.output>join.input join.output>out.input", join=wait(), **BRANCHES)
    assert (turn.answer, turn.places("node_started").count("join")) == ("hi", 1)


async def test_wires_into_two_ports_mean_both():
    turn = await run(FORK + "yes.output>join.input no.output>join.event join.output>out.input", join=wait(), **BRANCHES)
    assert (turn.status, turn.reached_exit, turn.places("node_skipped")) == ("ok", False, ["no", "join"])


async def test_a_port_waits_for_all_its_wires_and_takes_the_first_listed(provider):
    turn = await run(ASKS + "reply.output>join.input start.output>join.input join.output>out.input", join=wait())
    assert turn.answer == "echo: hi"


async def test_a_step_with_no_trigger_is_skipped_and_holds_nothing_up():
    turn = await run("idle.output>a.input start.output>a.input a.output>out.input", idle=wait(), a=wait())
    assert (turn.answer, turn.places("node_skipped")) == ("hi", ["idle"])


async def test_a_constant_that_feeds_only_a_dead_step_holds_nothing_up():
    wires = "start.output>out.input k.data>t.input idle.output>t.data"
    turn = await run(wires, k=constant(1), idle=wait(), t=text(""))
    assert (turn.answer, turn.places("node_skipped")) == ("hi", ["idle", "t"])


async def test_ready_steps_run_together_and_a_data_wire_delays_nothing(provider):
    provider.script(pause := Pause(), "late")
    turn = run(ASKS + "start.output>t.input reply.output>t.data t.output>out.input", t=text("[{{ data }}]"))
    await turn.until("node_finished", node="t")
    pause.set()
    assert ((await turn).answer, turn.output("reply")) == ("[]", "late")


async def test_a_step_may_do_no_things_together(monkeypatch):
    async def do_nothing(step):
        return {"output": await step.together([])}

    monkeypatch.setitem(CATALOGUE, "delay", replace(CATALOGUE["delay"], run=do_nothing))
    assert (await run("start.output>a.input a.output>out.input", a=wait())).output("a") == []


async def test_merge_lists_what_fired_in_wire_order():
    wires = FORK + "yes.output>m.input no.output>m.input k.data>m.input start.data>m.input"
    turn = await run(wires, m=node("merge"), k=constant(None), **BRANCHES)
    assert turn.output("m") == [
        "hi",
        None,
        {"message": "hi", "variables": {}, "conversation": "", "user": "", "account": ""},
    ]


async def test_merge_first_starts_early_and_the_others_run_on(provider):
    provider.script(pause := Pause(), "slow")
    turn = run(ASKS + "reply.output>m.input start.output>m.input m.output>out.input", m=node("merge", mode="first"))
    await turn.until("part")
    pause.set()
    assert ((await turn).answer, turn.output("m"), turn.output("reply")) == ("hi", "hi", "slow")


async def test_merge_first_keeps_its_winner_until_its_event_fires(provider):
    wires = ASKS + "reply.output>m.input start.output>m.input reply.output>a.input a.output>m.event"
    turn = await run(wires, m=node("merge", mode="first"), a=wait())
    assert (turn.output("m"), turn.places("node_finished")[-2:]) == ("hi", ["a", "m"])


async def test_merge_first_passes_over_a_skipped_input():
    turn = await run(FORK + "no.output>m.input yes.output>m.input", m=node("merge", mode="first"), **BRANCHES)
    assert turn.output("m") == "hi"


@pytest.mark.parametrize(
    ("message", "error"), [("hi", None), ("ho", "“LLM response” failed: “LLM”: There is no gone.")]
)
async def test_a_link_is_pulled_only_when_needed(message, error):
    wires = FORK + "no.output>reply.input model.llm>reply.llm"
    assert (await run(wires, message, model=node("llm", connection="gone"), **BRANCHES)).error == error


async def test_a_wired_error_output_takes_over():
    turn = await run("start.output>bad.input bad.output>a.input bad.error>out.input", bad=FAILS, a=wait())
    assert (turn.status, turn.places("node_skipped")) == ("ok", ["a"])
    assert turn.answer == '“For each” failed: Its input must be a list, but is: "hi"'


async def test_an_unwired_error_fails_the_run_and_cancels_the_rest():
    turn = await run("start.output>slow.input start.output>bad.input", slow=wait(3000), bad=FAILS)
    assert (turn.status, turn.places("node_stopped")) == ("failed", ["slow"])
    assert turn.error.startswith("“For each” failed: Its input")


async def test_a_graph_with_an_error_does_not_start():
    turn = await run(CHAT.replace("model.llm>reply.llm", ""))
    assert (turn.error, turn.events) == ("“LLM response” needs a model's configuration at its port “llm”.", [])


@pytest.mark.parametrize(("message", "ending"), [("hi", "node_finished"), ("ho", "node_skipped")])
async def test_a_chain_of_5000_steps_needs_no_recursion(message, ending):
    chain = " ".join(f"n{number}.output>n{number + 1}.input" for number in range(4999))
    steps = {f"n{number}": wait() for number in range(5000)}
    turn = await run(f"start.output>if.input if.true>n0.input {chain}", message, **steps, **{"if": BRANCHES["if"]})
    assert (turn.status, turn.places(ending)[-5000:]) == ("ok", list(steps))


async def test_no_error_output_catches_the_limit_on_steps(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_RUN", 10)
    wires = "start.output>loop.input loop.body>a.event loop.error>out.input"
    turn = await run(wires, loop=node("while_loop", condition="true"), a=wait())
    assert (turn.error, turn.answer) == ("The run reached its limit of 10 steps.", "")


async def test_the_limit_on_time(monkeypatch):
    monkeypatch.setattr(limits, "RUN_SECONDS", 0.01)
    assert (await run("start.output>a.input", a=wait(3000))).error == "The run reached its limit of 0.01 seconds."


async def test_the_limit_on_a_value(monkeypatch):
    monkeypatch.setattr(limits, "VALUE_CHARS", 1)
    assert "longer than the limit of 1 characters" in (await run("start.output>a.input", a=wait())).error


async def test_the_limit_on_model_calls(provider, monkeypatch):
    monkeypatch.setattr(limits, "MODEL_CALLS_PER_RUN", 0)
    assert ((await run()).error, provider.requests) == ("The run reached its limit of 0 model calls.", [])
