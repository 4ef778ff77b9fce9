"""Graphs that would run, but not as their authors mean. Each gets a warning, and a fix where one is plain."""

import pytest

from graphs.editing import edits
from graphs.editing.drafts import draft_of
from graphs.editing.fixes import fix_for
from tests.support.graphs import CHAT, node

STEP = "start.output>it.input it.output>out.input"
TOOL = "start.output>agent.input model.llm>agent.llm it.extension>agent.extensions agent.output>out.input"
AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input"
ORDER = {"name": "order", "description": "Finds an order.", "parameters": [{"name": "order-id"}]}
LOOP = "start.output>each.input each.item>it.input each.output>out.input"

FIXABLE = {
    "no_exit": ("start.output>it.input", {"it": node("template")}),
    "no_next": (LOOP, {"each": node("for_each"), "it": node("template")}),
    "extra_link": (f"{CHAT} spare.llm>reply.llm", {"spare": node("llm")}),
    "unused": (AGENT, {"it": node("tool_calculator")}),
    "bad_setting": (STEP, {"it": node("http_request", url="example.test/a")}),
    "unknown_name": (TOOL, {"it": node("tool_http", url="https://example.test/{{ order_id }}", **ORDER)}),
}


@pytest.mark.parametrize("code", FIXABLE)
def test_the_fix_mends_the_warning_and_does_nothing_a_second_time(code, stored, ada):
    wires, nodes = FIXABLE[code]
    graph = stored(wires, **nodes)
    plan = draft_of(graph).plan
    [problem] = plan.problems
    assert (problem.level, problem.code) == ("warning", code)
    operation = fix_for(problem, plan).operation
    assert edits.apply(graph, ada, operation)
    assert draft_of(graph).plan.problems == []
    assert edits.apply(graph, ada, operation) == []


@pytest.mark.parametrize(
    ("wires", "step", "words"),
    [
        (STEP, node("http_request", url="orders"), "needs a URL"),
        (TOOL, node("tool_mcp"), "needs a connection, a URL"),
        (STEP, node("code", code="x = 1\nif x"), "Line 2"),
        (STEP, node("code", code="def main(input):\n    return 1"), "never calls it"),
    ],
)
def test_a_setting_that_cannot_work_is_named(wires, step, words, stored):
    [problem] = draft_of(stored(wires, it=step)).plan.problems
    assert (problem.node, words.lower() in str(problem.message).lower()) == ("it", True)


@pytest.mark.parametrize(
    ("wires", "kind", "wire"),
    [
        (AGENT, "tool_datetime", "it.extension->agent.extensions"),
        (AGENT, "window_memory", "it.memory->agent.memory"),
        (CHAT, "chat_history", "it.data->reply.history"),
        (CHAT, "tool_datetime", None),
        (f"{AGENT} other.memory>agent.memory", "window_memory", None),
    ],
)
def test_what_no_wire_joins_is_wired_in_where_there_is_room_and_else_deleted(wires, kind, wire, stored, ada):
    graph = stored(wires, it=node(kind), **({"other": node("buffer_memory")} if "other" in wires else {}))
    before = draft_of(graph).plan
    [problem] = before.problems
    edits.apply(graph, ada, fix_for(problem, before).operation)
    after = draft_of(graph).plan
    assert (problem.code, after.problems, "it" in after.nodes) == ("unused", [], bool(wire))
    assert after.wires.keys() - before.wires.keys() == ({wire} if wire else set())
