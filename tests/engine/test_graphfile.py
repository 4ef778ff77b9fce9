import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.engine import graphfile, limits
from graphs.engine.graph import Edge, End, Graph, Node
from graphs.engine.layout import lay_out, with_positions
from graphs.engine.planner import make_plan
from graphs.engine.wires import WireType
from graphs.nodes.catalogue import CATALOGUE
from tests.support.graphs import CHAT, document, node
from tests.support.running import plan

CLEAN = json.dumps(
    document(CHAT + "=off", "Справка", заметка=node("note", text="Ёж\nи уж")), indent=2, ensure_ascii=False
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)
NAMES = st.text("abя_-9", min_size=1, max_size=4)


@st.composite
def graphs(draw):
    ids = draw(st.lists(NAMES, min_size=1, max_size=4, unique=True))
    place, end = st.floats(-1e6, 1e6), st.builds(End, st.sampled_from(ids), NAMES)
    body = st.tuples(NAMES, st.dictionaries(NAMES, VALUES, max_size=2), st.none() | st.tuples(place, place), NAMES)
    edge = st.builds(Edge, end, end, st.none() | st.sampled_from(WireType), st.booleans())
    edges = draw(st.lists(edge, max_size=4, unique_by=lambda each: each.id))
    return Graph(draw(NAMES), tuple(Node(each, *draw(body)) for each in ids), tuple(edges))


@st.composite
def damaged_files(draw):
    """The clean file, with a value or some bytes replaced."""
    if draw(st.booleans()):
        at = draw(st.integers(0, len(CLEAN)))
        return CLEAN.encode()[:at] + draw(st.binary(max_size=4)) + CLEAN.encode()[at + draw(st.integers(0, 4)) :]
    whole = json.loads(CLEAN)
    entry = draw(st.sampled_from([whole, *whole["nodes"], *whole["edges"]]))
    entry[draw(st.sampled_from([*entry, "position", "label"]))] = draw(VALUES)
    return json.dumps(whole).encode()


@given(graphs())
def test_a_graph_survives_being_written_and_read(graph):
    written = graphfile.write(graph)
    assert graphfile.read(written.encode()) == graph
    assert graphfile.write(graphfile.read(written.encode())) == written


@given(damaged_files())
def test_the_reader_and_the_checker_never_crash(content):
    try:
        graph = graphfile.read(content)
    except graphfile.BadGraphFile as refusal:
        assert str(refusal).endswith(".")
    else:
        assert all(str(problem.message) for problem in make_plan(graph, CATALOGUE).problems)


@given(st.data())
def test_any_value_of_any_setting_is_taken_or_reported(data):
    kind = data.draw(st.sampled_from(list(CATALOGUE.values())))
    made = plan("", it=node(kind.key, **{setting.name: data.draw(VALUES) for setting in kind.settings}))
    assert all(str(problem.message) for problem in made.problems)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
def test_files_as_people_save_them(encoding, line_end):
    graph = graphfile.read(f"\n{CLEAN}\n".replace("\n", line_end).encode(encoding))
    assert graph == graphfile.read(CLEAN.encode())
    assert (graph.name, graph.nodes[-1].settings, graph.edges[-1].stream) == ("Справка", {"text": "Ёж\nи уж"}, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "is empty"),
        (CLEAN[:60], "cut off: see line 5"),
        (CLEAN.encode("cp1251"), "Save it as UTF-8"),
        (CLEAN.replace("Ёж", "\\ud83d"), "Save it as UTF-8"),
        (CLEAN.replace("provod/1", "provod/2"), "newer format provod/2"),
        ('{"nodes": [], "connections": {}}', "export of n8n"),
        ("[]", "not a Provod graph"),
        ("[" * 100_000, "nested more than 64"),
        (CLEAN.replace("false", "NaN"), "NaN is not a JSON value"),
        (CLEAN.replace('"id": "out"', '"id": "start"'), "“start” is used more than once"),
        (CLEAN.replace("out.input", "gone.input"), "In edges[2], there is no node “gone”"),
        (json.dumps(document(f"{CHAT} {CHAT}")), "In edges[3], the wire start.output->reply.input is there twice"),
        (CLEAN.replace('"edgeType": null', '"edgeType": "laser"'), "“laser” is not a wire type"),
        (CLEAN.replace('"stream"', '"streem"'), "“streem” is unknown"),
        (CLEAN.replace('"edges": [', '"edges": [], "edges": ['), "“edges” is there twice"),
        (json.dumps({"format": "provod/1", "nodes": [0] * (limits.NODES + 1)}), "at most 10000 nodes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(graphfile.BadGraphFile) as refusal:
        graphfile.read(content if isinstance(content, bytes) else content.encode())
    assert cause in str(refusal.value)


def test_nodes_without_a_position_are_laid_out_along_their_wires():
    places = lay_out(plan())
    assert places["start"][0] < places["reply"][0] < places["out"][0]
    assert len(set(places.values())) == 4
    made = plan(out=node("exit") | {"position": [7, 9]})
    assert {each.id: each.position for each in with_positions(made.graph, made).nodes}["out"] == (7, 9)


def test_a_column_of_helpers_is_laid_out_below_the_wire_that_crosses_it():
    wires = "start.output>agent.input model.llm>agent.llm model.llm>aide.llm aide.extension>agent.extensions"
    places = lay_out(plan(wires, aide=node("sub_agent")))
    assert [places[key] for key in ("start", "aide", "agent")] == [(0, 0), (260, 80), (520, 0)]
