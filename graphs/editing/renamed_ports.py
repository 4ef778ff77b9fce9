"""Keeps wires on a port that a setting renames."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from graphs.editing.changes import Change, Records, ends_of
from graphs.editing.row_names import RowNames
from graphs.engine.declaration import Settings
from graphs.engine.graph import Edge, End
from graphs.engine.phrases import Failure
from graphs.engine.plan import PlannedNode
from graphs.engine.planner import plan_node
from graphs.engine.settings import Names, Rows, Setting
from graphs.engine.values import Value, as_text
from graphs.nodes.catalogue import CATALOGUE

# A port's new name by its old one. None: the port has gone, and its wires go with it.
PortMoves = dict[str, str | None]


def wires_following_rows(records: Records, node: PlannedNode, setting: Rows, names: RowNames) -> list[Change]:
    """Each row's ports are worked out for that row alone, so that a fault in another row hides none of them."""
    assert node.type
    moves: list[PortMoves] = []
    for ports_of in (node.type.input_ports, node.type.output_ports):
        fixed = ports_of({**node.settings, setting.name: []}).keys()
        moves.append({})
        for old in (*names.renamed, *names.removed):
            before = [port for port in ports_of(with_one_row(node, setting, old, old)) if port not in fixed]
            if new := names.renamed.get(old):
                after = [port for port in ports_of(with_one_row(node, setting, old, new)) if port not in fixed]
                moves[-1].update(zip(before, after, strict=False))
            else:
                moves[-1].update(dict.fromkeys(before))
    return _rewired(records, node.id, *moves)


def with_one_row(node: PlannedNode, setting: Rows, stored_name: str, name: str) -> Settings:
    """The node's settings, with nothing in the table but the row that is stored as `stored_name`, named `name`."""
    key = setting.columns[0].name
    shown = next(row for row in setting.to_form(node.stored.settings.get(setting.name)) if row[key] == stored_name)
    row = {column.name: column.default for column in setting.columns}
    for column in setting.columns:
        with suppress(Failure):
            row[column.name] = column.clean(column.from_form(shown[column.name]))
    return {**node.settings, setting.name: [row | {key: name}]}


def can_name_ports(node: PlannedNode, setting: Setting) -> bool:
    """Of a setting that is no table: a list of names, or a template whose own names are ports."""
    return isinstance(setting, Names) or bool(node.type and node.type.names_are_ports and setting in node.type.settings)


def wires_following_text(
    records: Records, node: PlannedNode, setting: Setting, entered: Value, left: Value
) -> list[Change]:
    """Compares a field as it was when its author entered it with how they left it. What lay between does not count."""
    ends = [ends_of(key) for key in records.edges]
    wired_in = {target.port for _source, target in ends if target.node == node.id}
    wired_out = {source.port for source, _target in ends if source.node == node.id}
    before, after = (
        plan_node(replace(node.stored, settings=node.stored.settings | {setting.name: each}), CATALOGUE, wired=wired_in)
        for each in (entered, left)
    )
    if setting.name in after.faults:
        return []
    if setting.name in before.faults:
        # A faulty text gives no ports. Of those that are back, the ones that it did not mention are new.
        words = set(re.findall(r"[\w-]+", as_text(entered)))
        inputs, outputs = (
            [*wired, *had, *(port for port in has if {port, port.partition("_")[2]} & words)]
            for wired, had, has in ((wired_in, before.inputs, after.inputs), (wired_out, before.outputs, after.outputs))
        )
        return _rewired(records, node.id, _one_renamed(inputs, after.inputs), _one_renamed(outputs, after.outputs))
    renamed = _renamed_in_place if isinstance(setting, Names) else _one_renamed
    return _rewired(records, node.id, renamed(before.inputs, after.inputs), renamed(before.outputs, after.outputs))


def _one_renamed(before: Iterable[str], after: Iterable[str]) -> PortMoves:
    gone, new = set(before) - set(after), set(after) - set(before)
    return {gone.pop(): new.pop()} if len(gone) == len(new) == 1 else {}


def _renamed_in_place(before: Collection[str], after: Collection[str]) -> PortMoves:
    """In a list that has kept its length, a new name that stands where one has gone is its new name."""
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return {old: new for old, new in pairs if old not in after and new not in before}


def _rewired(records: Records, node_id: str, inputs: PortMoves, outputs: PortMoves) -> list[Change]:
    edges = {}
    for key, record in records.edges.items():
        source, target = ends_of(key)
        output = outputs.get(source.port, source.port) if source.node == node_id else source.port
        input_ = inputs.get(target.port, target.port) if target.node == node_id else target.port
        if output is not None and input_ is not None:
            edges[Edge(End(source.node, output), End(target.node, input_)).id] = record
    return replace(records, nodes={}).changes_to(Records(records.name, {}, edges)) if inputs or outputs else []
