"""The fields of a node's form: what is stored for what is typed, and what is then shown."""

from collections.abc import Iterator

from graphs.editing.changes import SETTING, Change, encodable, node_from, same
from graphs.editing.drafts import Draft
from graphs.engine import graphfile
from graphs.engine.graph import Edge, End
from graphs.engine.phrases import _
from graphs.engine.plan import PlannedNode
from graphs.engine.planner import plan_node
from graphs.engine.ports import Port
from graphs.engine.settings import Line, Rows, Setting
from graphs.engine.shapes import Malformed, as_shape
from graphs.engine.values import Value
from graphs.models.fields import one_line
from graphs.nodes.catalogue import CATALOGUE

LABEL = Line("label", _("Title"))


def editable_fields(node: PlannedNode) -> dict[str, tuple[Setting, Value]]:
    """Each field of the node's form, with its stored value."""
    settings = node.type.settings if node.type else ()
    stored = {SETTING + setting.name: (setting, node.stored.settings.get(setting.name)) for setting in settings}
    return {"label": (LABEL, node.stored.label), **stored}


def field_of(node: PlannedNode, name: str) -> tuple[Setting, Value]:
    if not (found := editable_fields(node).get(name)):
        raise Malformed("an unknown field")
    return found


def as_stored(setting: Setting, typed: Value) -> Value:
    value = setting.from_form(typed)
    if setting is LABEL:
        return one_line(as_shape(value, str), graphfile.NAME_CHARS)
    return None if same(value, setting.default) else encodable({"value": value})["value"]


def as_shown(setting: Setting, typed: Value) -> Value:
    """What the form shows once `typed` has been stored."""
    return setting.to_form(as_stored(setting, typed))


def wires_that_follow(draft: Draft, node: PlannedNode, changes: list[Change]) -> list[Change]:
    """If the changes rename one of the node's ports, the changes that move its wires to the new name.

    If they remove a row that was a port, the changes that delete its wires.
    """
    if not changes:
        return []
    wired = [wire.target_port for wire in node.wires_in]
    changed = plan_node(node_from(node.id, draft.records.after(changes).nodes[node.id]), CATALOGUE, wired=wired)
    if (changed.inputs.keys(), changed.outputs.keys()) == (node.inputs.keys(), node.outputs.keys()):
        return []
    edges = draft.plan.graph.edges
    # A faulty setting gives no ports at all, so the ports that come back when it is mended are not all new.
    named = set(_texts_in([node.stored.settings.get(name) for name in node.faults]))
    sources = _renamed([edge.source for edge in edges], node.id, node.outputs, changed.outputs, named)
    targets = _renamed([edge.target for edge in edges], node.id, node.inputs, changed.inputs, named)
    has_fewer_rows = _rows_in(changed) < _rows_in(node) and not (node.faults or changed.faults)
    removed = {End(node.id, port) for port in node.outputs.keys() - changed.outputs.keys() if has_fewer_rows}
    moves = []
    for edge in edges:
        moved = Edge(sources.get(edge.source, edge.source), targets.get(edge.target, edge.target), edge.type)
        if moved.source in removed:
            moves.append(Change("edge", edge.id, draft.records.edges[edge.id], None))
        elif moved.id != edge.id and moved.id not in draft.records.edges:
            record = draft.records.edges[edge.id]
            moves += [Change("edge", edge.id, record, None), Change("edge", moved.id, None, record)]
    return moves


def _rows_in(node: PlannedNode) -> int:
    return sum(
        len(node.settings[each.name]) for each, _stored in editable_fields(node).values() if isinstance(each, Rows)
    )


def _texts_in(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)


def _renamed(
    ends: list[End], node: str, before: dict[str, Port], after: dict[str, Port], named_before: set[str]
) -> dict[End, End]:
    """A port is renamed when one new port appears while one wired port is missing.

    It may have gone a moment earlier, with a name that was blank or faulty on its way to the new one.
    """
    new = {port for port in after.keys() - before.keys() if not {port, port.partition("_")[2] or port} & named_before}
    missing = {end for end in ends if end.node == node and end.port not in after}
    just_gone = {end for end in missing if end.port in before}
    gone = missing if named_before else just_gone
    return {gone.pop(): End(node, new.pop())} if len(new) == len(gone) == 1 else {}
