import pytest

from graphs.engine.planner import with_wire_types
from graphs.engine.wires import WireType
from tests.support.graphs import node
from tests.support.running import plan

SETTINGS = {"ai_agent": {"slots": ["tool_a", "skill_a", "extension_a"], "catch": ["a"]}, "exit": {"catch": ["a"]}}
INFERRED = [
    ("while_loop.body", "delay.input", "execute"),
    ("entry.output", "delay.event", "execute"),
    ("entry.output", "exit.input", "execute_data"),
    ("llm_response.output", "delay.input", "execute_data"),
    ("llm_response.output", "extra_section.input", "execute_data_streaming"),
    ("entry.output", "llm_response.system", "data"),
    ("constant.data", "exit.input", "data"),
    ("llm_response.thinking", "exit.input", "streaming"),
    ("llm_response.output", "exit.catch_a", "streaming"),
    ("ai_agent.catch_a", "exit.catch_a", "streaming"),
    ("llm.llm", "summary_memory.llm", "link_llm"),
    ("buffer_memory.memory", "ai_agent.memory", "link_memory"),
    ("tool_calculator.extension", "ai_agent.extensions", "link_extension"),
    ("tool_calculator.extension", "ai_agent.tool_a", "link_extension"),
    ("skill.extension", "ai_agent.skill_a", "link_extension"),
    ("sub_agent.extension", "ai_agent.extension_a", "link_extension"),
    ("tool_calculator.extension", "skill.tools", "link_extension"),
    ("embedding.embedding_config", "embed_text.embedding_config", "link_embedding"),
    ("rerank_config.rerank_config", "rerank.rerank_config", "link_rerank"),
]


def joined(source, target, stored=""):
    (first, output), (second, entrance) = source.split("."), target.split(".")
    nodes = {key: node(kind, **SETTINGS.get(kind, {})) for key, kind in (("a", first), ("b", second))}
    made = plan(f"a.{output}>b.{entrance}={stored}", **nodes)
    [wire] = made.wires.values()
    return made, wire, [(problem.level, problem.code) for problem in made.problems if problem.wire]


def test_the_cases_cover_all_ten_types():
    assert {case[2] for case in INFERRED} == set(WireType)
    assert len(WireType) == 10


@pytest.mark.parametrize(("source", "target", "expected"), INFERRED)
def test_inference(source, target, expected):
    made, _wire, problems = joined(source, target)
    assert (with_wire_types(made).edges[0].type, problems) == (expected, [])


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("entry.output", "llm_response.llm"),
        ("entry.output", "exit.catch_a"),
        ("embedding.embedding_config", "llm_response.llm"),
        ("llm.llm", "ai_agent.tool_a"),
        ("llm.llm", "skill.tools"),
        ("llm.llm", "exit.input"),
        ("llm_response.thinking", "delay.input"),
        ("constant.data", "delay.event"),
    ],
)
def test_ports_with_nothing_in_common_are_refused(source, target):
    _made, wire, problems = joined(source, target)
    assert (wire.type, problems) == (None, [("error", "no_channel")])


def test_a_refusal_says_what_each_port_gives_and_takes():
    _made, wire, _problems = joined("constant.data", "delay.event")
    assert str(wire.inference.reason) == "“data” gives a value, but “event” takes a run signal."


@pytest.mark.parametrize(
    ("source", "target", "stored", "problem"),
    [
        ("llm_response.output", "exit.input", "execute_data", ("warning", "stale_type")),
        ("entry.output", "exit.input", "streaming", ("warning", "stale_type")),
        ("entry.output", "exit.input", "link_llm", ("error", "no_channel")),
        ("llm.llm", "llm_response.llm", "data", ("error", "no_channel")),
        ("llm.llm", "llm_response.llm", "link_memory", ("error", "no_channel")),
    ],
)
def test_a_stored_type_is_never_recomputed(source, target, stored, problem):
    made, _wire, problems = joined(source, target, stored)
    assert (with_wire_types(made).edges[0].type, problems) == (stored, [problem])
