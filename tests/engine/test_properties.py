"""Rules that must hold for graphs drawn at random."""

from collections import Counter

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from graphs.engine.declaration import Role
from graphs.engine.wires import R, V
from tests.support.graphs import node
from tests.support.running import FAILS, World, constant, plan, run, text, wait, when

# Each kind: its node, the inputs that need a wire, its other inputs, and its outputs.
KINDS = [
    (wait(), ["input"], ["input", "event"], ["output"]),
    (text("({{ input }})"), ["input"], ["data", "event"], ["output"]),
    (when("input is string"), ["input"], ["data", "event"], ["true", "false"]),
    (node("merge"), ["input", "input"], ["event"], ["output"]),
    (node("while_loop", condition="index < 2"), ["input"], ["event"], ["body", "value", "index", "output"]),
    (node("for_each", concurrency=2), [], ["event"], ["item", "index", "output"]),
    (node("llm_response"), ["input"], ["event"], ["output"]),
    (node("subgraph", graph="chat"), ["input"], [], ["output"]),
]
RACY_KINDS = [
    (node("merge", mode="first"), ["input", "input"], ["event"], ["output"]),
    (FAILS, ["input"], [], ["error"]),
    (wait(), [], [], ["output"]),
]
VALUE_ONLY = ("data", "value", "index")


@st.composite
def graphs(draw, kinds=KINDS + RACY_KINDS):
    nodes = {"start": node("entry"), "k": constant([1, 2]), "j": constant("j")}
    outputs, wires = ["start.output", "k.data", "j.data"], {}

    def join(target, sources):
        source = draw(st.sampled_from([each for each in sources if "event" not in target or not value_only(each)]))
        wires[f"{source}>{target}"] = "" if "event" in target else draw(st.sampled_from(["", "", "", "=data"]))

    for number in range(draw(st.integers(1, 7))):
        name = f"n{number}"
        nodes[name], needed, optional, gives = kind = draw(st.sampled_from(kinds))
        for port in needed + [port for port in optional if draw(st.integers(0, 3)) == 3]:
            join(f"{name}.{port}", outputs[::-1])
        if "item" in gives:
            wires[f"k.data>{name}.input"] = ""
        if kind[0]["type"] == "llm_response":
            wires |= {f"model.llm>{name}.llm": "", f"{name}.output>out.input": ""}
        outputs += [f"{name}.{port}" for port in gives]
    for name, each in nodes.items():
        if each["type"] in ("for_each", "while_loop"):
            wires[f"{draw(st.sampled_from([one for one in outputs if 'body' not in one]))}>{name}.next"] = ""
    for port in ["input", *draw(st.lists(st.sampled_from(["input", "event"]), max_size=2))]:
        join(f"out.{port}", outputs[::-1])
    return [wire + mark for wire, mark in wires.items()], nodes


def value_only(output):
    return output.endswith(VALUE_ONLY)


def world():
    return World(graphs={"chat": plan()})


@given(graphs())
def test_promotion_never_changes_the_triggers_of_a_step_that_had_one(drawn):
    wires, nodes = drawn
    for step in plan(" ".join(wires), **nodes).nodes.values():
        own = [wire for wire in step.wires_in if R in wire.channels]
        data = [wire for wire in step.wires_in if wire.channels == V and wire.target_port != "next"]
        assert step.triggers == (own or data)
        assert [wire for wire in step.wires_in if wire.promoted] == ([] if own else data)


@settings(max_examples=120)
@given(drawn=graphs())
async def test_every_run_ends_with_each_step_once_per_pass(provider, drawn):
    wires, nodes = drawn
    made = plan(" ".join(wires), **nodes)
    assume(not made.errors)
    turn = await run(" ".join(wires), world=world(), **nodes)
    endings = [at for kind in ("finished", "failed", "skipped", "stopped") for at in turn.places(f"node_{kind}")]
    assert max(Counter(endings).values()) == max(Counter(turn.places("node_started")).values()) == 1
    assert set(turn.places("node_started")) <= set(endings)
    if turn.status == "ok" and not turn.of("node_failed"):
        passes = [("", ())] + [
            (f"{event['at']}/", (*made.nodes[event["node"]].scope, event["node"]))
            for event in turn.of("gave")
            if event["at"].endswith("]")
        ]
        steps = [step for step in made.nodes.values() if step.role in (Role.STEP, Role.ENTRY)]
        expected = {prefix + step.id for prefix, scope in passes for step in steps if step.scope == scope}
        assert {at for at in endings if at.split("/")[-1] in made.nodes and not at.endswith("/start")} == expected
    assert turn.status == "ok" or "must be a list" in turn.error


@given(drawn=graphs(KINDS + KINDS[-2:]))
async def test_the_stream_switch_never_changes_a_value(provider, drawn):
    wires, nodes = drawn
    made = plan(" ".join(wires), **nodes)
    assume(not made.errors and "late_value" not in [problem.code for problem in made.problems])
    assume(all(wire.source.role is not Role.STEP for wire in made.wires.values() if wire.returns and not wire.scope))
    on = await run(" ".join(wires), world=world(), **nodes)
    off = await run(" ".join(wire if "=" in wire else f"{wire}=off" for wire in wires), world=world(), **nodes)
    outputs = [{event["at"]: event["output"] for event in turn.of("node_finished")} for turn in (on, off)]
    assert (on.status, on.answer, on.parts, outputs[0]) == (off.status, off.answer, off.parts, outputs[1])
    assert off.tokens() == []
