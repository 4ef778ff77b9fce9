import re

import pytest

from graphs.nodes.references import Directory, check
from tests.support.graphs import CHAT, node
from tests.support.running import plan, text, wait

NODES = {"a": wait(), "b": wait(), "t": text(""), "one": node("for_each"), "two": node("for_each")}
LOOP = "start.output>one.input one.item>a.input "
NOTHING_KNOWN = Directory(lambda kind, name: False, lambda name: None)


def planned(wires, **nodes):
    named = set(re.findall(r"(\w+)\.", wires))
    return plan(wires, **{key: each for key, each in NODES.items() if key in named} | nodes)


def found(wires, **nodes):
    """These graphs are fragments, so what only says that one is unfinished is left out."""
    problems = [each for each in planned(wires, **nodes).problems if each.code not in ("no_exit", "no_next")]
    return [f"{each.level} {each.code} {each.node or each.wire}" for each in problems]


@pytest.mark.parametrize(
    ("wires", "nodes", "expected"),
    [
        ("", {}, ["error entry_count None"]),
        ("", {"x": node("entry"), "y": node("entry")}, ["error entry_count y"]),
        ("start.output>x.input", {"x": node("teleport")}, ["error unknown_node x"]),
        ("start.output>a.input start.nope>a.event", {}, ["error unknown_port start.nope->a.event"]),
        ("start.output>a.input start.data>a.event", {}, ["error no_channel start.data->a.event"]),
        ("start.output>reply.input", {}, ["error missing_link reply"]),
        ("start.output>x.input", {"x": node("embed_text")}, ["error missing_link x"]),
        ("start.output>x.input", {"x": node("rerank")}, ["error missing_link x"]),
        ("start.output>x.input", {"x": wait(-1)}, ["error bad_setting x"]),
        ("start.output>x.input", {"x": node("delay", secnds=1)}, ["error bad_setting x"]),
        ("start.output>reply.input x.llm>reply.llm", {"x": node("llm", temperature="hot")}, ["error bad_setting x"]),
        ("start.output>a.input a.output>b.input b.output>a.input", {}, ["error cycle a"]),
        (LOOP + "one.output>b.input b.output>a.event", {}, ["error cycle a"]),
        (LOOP + "one.output>a.event", {}, ["error loop_escape a"]),
        (LOOP + "one.error>a.event", {}, ["error loop_escape a"]),
        (LOOP + "start.output>two.input two.item>a.event", {}, ["error loop_escape a"]),
        (LOOP + "a.output>one.next", {}, []),
        ("start.output>a.input=data", {}, ["warning stale_type start.output->a.input"]),
        ("start.output>a.input start.output>t.input a.output>t.data", {}, ["warning late_value a.output->t.data"]),
        ("start.output>a.input a.output>b.input b.output>t.input a.output>t.data", {}, []),
        (LOOP + "one.output>t.input a.output>t.data", {}, []),
        (LOOP + "start.output>t.input a.output>t.data", {}, ["warning late_value a.output->t.data"]),
        (LOOP + "a.output>t.input one.index>t.data", {}, []),
        ("a.output>b.input", {"start": node("entry")}, ["warning never_runs a", "warning never_runs b"]),
        ("", {"start": node("entry"), "x": wait(-1)}, ["warning bad_setting x", "warning never_runs x"]),
        ("", {"start": node("entry"), "x": node("rerank")}, ["warning missing_link x", "warning never_runs x"]),
    ],
)
def test_problems(wires, nodes, expected):
    assert found(wires, **nodes) == expected


def test_what_a_merge_first_does_not_wait_for_may_be_late():
    wires = "start.output>a.input a.output>m.input start.output>m.input m.output>t.input a.output>t.data"
    assert found(wires, m=node("merge")) == []
    assert found(wires, m=node("merge", mode="first")) == ["warning late_value a.output->t.data"]


def test_the_order_that_is_offered_mends_a_late_value():
    wires = LOOP + "start.output>t.input a.output>t.data"
    source, target = planned(f"{wires} start.output>out.input").problems[0].missing_order
    assert found(f"{wires} {source}>{target}") == []


def test_an_unknown_connection_is_a_warning():
    [problem] = check(plan(CHAT, model=node("llm", connection="gone")), NOTHING_KNOWN)
    assert (problem.level, problem.code, problem.node) == ("warning", "unknown_connection", "model")


def test_tools_for_the_starter_model_get_no_warning():
    wires = "start.output>agent.input model.llm>agent.llm calc.extension>agent.extensions"
    assert check(plan(wires, calc=node("tool_calculator")), Directory(lambda kind, name: True, lambda name: None)) == []
