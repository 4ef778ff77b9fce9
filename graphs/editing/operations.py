"""What each gesture of the editor changes. An operation reads a draft and returns changes; it stores nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from msgspec import UNSET, structs

from graphs.editing import fields, posted, row_merging
from graphs.editing.changes import SETTING, Change, Record, edge_record, ends_of, node_record
from graphs.editing.drafts import Draft
from graphs.editing.graph_names import numbered
from graphs.editing.library import completed
from graphs.editing.readers import readers_that_follow, settings_reading
from graphs.editing.renamed_ports import can_name_ports, wires_following_rows, wires_following_text
from graphs.editing.row_names import changed_names
from graphs.editing.straightening import merge_in_the_way, straight_wires
from graphs.engine import graphfile
from graphs.engine.graph import Edge, End, Node
from graphs.engine.layout import COLUMN, free_place, lay_out
from graphs.engine.names import written
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode, Wire
from graphs.engine.planner import plan_node
from graphs.engine.ports import Port, infer
from graphs.engine.settings import Renames, Rows
from graphs.engine.shapes import Malformed
from graphs.engine.values import Value
from graphs.engine.wires import WireType
from graphs.models.fields import one_line, storable
from graphs.nodes.catalogue import CATALOGUE
from graphs.nodes.support.model import LLM_PORT

MODEL_BELOW = 140  # a new LLM node stands below the wire that feeds its step


class Conflict(Failure):
    """Somebody else changed the same field first."""

    def __init__(self, theirs: Value) -> None:
        super().__init__(_("Somebody else changed this while you were editing it."))
        self.theirs = theirs


def add(draft: Draft, asked: posted.Add) -> list[Change]:
    if asked.type not in CATALOGUE:
        raise Malformed("an unknown type of node")
    key = numbered(asked.type, f"{asked.type}_", draft.records.nodes)
    node = Node(
        key,
        asked.type,
        {**CATALOGUE[asked.type].settings_when_added, **asked.settings},
        position=_on_canvas(asked.position),
    )
    changes = [Change("node", node.id, None, node_record(node, draft.records.next_place("node")))]
    wires = [_best_wire(draft, node, End.parse(asked.to), asked.side == "output")] if asked.to else []
    port = plan_node(node, CATALOGUE).inputs.get(LLM_PORT.name)
    if asked.with_model and port and all(wire.type is not port.link for wire in wires):
        model = _most_used_model(draft)
        if not model:
            x, y = node.position or (0, 0)
            place = _on_canvas(free_place(draft.plan, x - COLUMN, y + MODEL_BELOW))
            model = Node(numbered("llm", "llm_", draft.records.nodes), "llm", position=place)
            changes.append(Change("node", model.id, None, node_record(model, draft.records.next_place("node") + 1)))
        wires.append(Edge(End(model.id, "llm"), End(node.id, port.name), port.link))
    return changes + _new_wires(draft, wires)


def _most_used_model(draft: Draft) -> Node | None:
    models = [node for node in draft.plan.nodes.values() if node.stored.type == "llm"]
    return max(models, key=lambda node: len(node.wires_out)).stored if models else None


def _best_wire(draft: Draft, node: Node, end: End, from_output: bool) -> Edge:
    """Between a port and a new node: the wire that carries most."""
    port, new = _port(draft, end, from_output), plan_node(node, CATALOGUE)
    if from_output:
        wires = [Edge(end, End(node.id, name), infer(port, other).type) for name, other in new.inputs.items()]
    else:
        wires = [Edge(End(node.id, name), end, infer(other, port).type) for name, other in new.outputs.items()]
    carried = {wire: len(wire.type.channels) for wire in wires if wire.type}
    if not carried:
        raise Failure(_("No port of that node fits this wire."))
    return max(carried, key=carried.__getitem__)


def move(draft: Draft, asked: posted.Move) -> list[Change]:
    return [
        change
        for node, position in asked.positions.items()
        if node in draft.records.nodes
        for change in draft.records.update("node", node, {"position": list(_on_canvas(position))})
    ]


def arrange(draft: Draft, asked: posted.Arrange) -> list[Change]:
    return move(draft, posted.Move(lay_out(draft.plan)))


def set_field(draft: Draft, asked: posted.SetField) -> list[Change]:
    node = _node(draft, asked.node)
    setting, stored = fields.field_of(node, asked.field)
    guessed: set[str] = set()
    if asked.base is not UNSET:
        shown = setting.to_form(stored)
        if shown not in (asked.base, fields.as_shown(setting, asked.base), fields.as_shown(setting, asked.value)):
            if asked.value == asked.base:  # nothing was typed: the field was only left, or a name is not finished
                return []
            if not (isinstance(setting, Rows) and asked.identities is not None):
                raise Conflict(shown)
            merged = row_merging.merge(setting, asked.base, asked.value, asked.identities, stored)
            if merged.clashes and asked.overrules != shown:
                raise Conflict(shown)
            asked, guessed = structs.replace(asked, value=merged.rows, identities=merged.identities), merged.guessed
    value = fields.as_stored(setting, asked.value)
    changes = draft.records.update("node", node.id, {asked.field: value})
    if isinstance(setting, Rows) and setting.named:
        names = changed_names(setting, stored, asked.value, asked.identities)
        records = draft.records.after(changes)
        # Wires follow a guess rather than go, but no text is rewritten by one.
        certain = {old: new for old, new in names.renamed.items() if old not in guessed}
        readers = readers_that_follow(records, node, setting, certain)
        return changes + readers + wires_following_rows(records, node, setting, names)
    if can_name_ports(node, setting) and not asked.is_typing:
        entered = stored if asked.entered_with is UNSET else fields.as_stored(setting, asked.entered_with)
        if wires := wires_following_text(draft.records, node, setting, entered, value):
            # The text may be stored already. The field is named even so, for undo to join this to the typing.
            return (changes or [Change("node", node.id, {asked.field: value}, {asked.field: value})]) + wires
    return changes


def set_settings(draft: Draft, asked: posted.SetSettings) -> list[Change]:
    settings = {SETTING + name: value for name, value in asked.settings.items()}
    return draft.records.update("node", _node(draft, asked.node).id, settings)


def connect(draft: Draft, asked: posted.Connect) -> list[Change]:
    source, target = End.parse(asked.source), End.parse(asked.target)
    inference = infer(_port(draft, source, True), _port(draft, target, False))
    if inference.type is None:
        raise Failure(inference.reason)
    if source.node == target.node and not _port(draft, target, False).per_pass:
        raise Failure(_("A node cannot be wired to itself."))
    edge = Edge(source, target, inference.type)
    if edge.id in draft.plan.wires:
        raise Failure(_("These two ports are already joined."))
    if old := draft.records.edges.get(asked.replaces):
        moved = edge_record(replace(edge, stream=old["stream"]), old["place"])
        return [Change("edge", asked.replaces, old, None), Change("edge", edge.id, None, moved)]
    return _new_wires(draft, [edge])


def set_stream(draft: Draft, asked: posted.SetStream) -> list[Change]:
    wire = _wire(draft, asked.wire)
    if wire.type is not WireType.EXECUTE_DATA_STREAMING:
        raise Failure(_("This wire has no stream switch."))
    return draft.records.update("edge", wire.id, {"stream": asked.stream})


def infer_again(draft: Draft, asked: posted.InferAgain) -> list[Change]:
    wire = _wire(draft, asked.wire)
    if not (wire.inference and wire.inference.type):
        raise Failure(_("These ports cannot be joined. Delete the wire."))
    return draft.records.update("edge", wire.id, {"type": wire.inference.type.value})


def delete(draft: Draft, asked: posted.Delete) -> list[Change]:
    records, nodes, wires = draft.records, asked.nodes, asked.wires
    cut = [key for key in records.edges if key in wires or any(end.node in nodes for end in ends_of(key))]
    return [
        *(Change("edge", key, records.edges[key], None) for key in cut),
        *(Change("node", key, record, None) for key, record in records.nodes.items() if key in nodes),
    ]


def straighten(draft: Draft, asked: posted.Straighten) -> list[Change]:
    merge = _node(draft, asked.merge)
    if merge_in_the_way(merge, draft.plan) is not merge:
        raise Failure(_("“%(node)s” now does more than lead to the Exit, so it was left as it is.", node=merge.name))
    wires = [wire for wire in straight_wires(merge) if wire.id not in draft.plan.wires]
    return delete(draft, posted.Delete({merge.id})) + _new_wires(draft, wires)


def paste(draft: Draft, asked: posted.Paste) -> list[Change]:
    """Adds a graph file's nodes under free ids."""
    file = asked.document
    copied = completed(
        graphfile.read(storable(file).encode()) if isinstance(file, str) else graphfile.from_document(file)
    )
    corner = [min((node.position[axis] for node in copied.nodes if node.position), default=0) for axis in (0, 1)]
    x, y = _on_canvas(asked.position)
    taken, ids, placed = set(draft.records.nodes), {}, []
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))  # counting afresh for each node is quadratic
    for place, node in enumerate(copied.nodes, draft.records.next_place("node")):
        key, stem = node.id, node.id[:90].rstrip("0123456789").rstrip("_")
        while key in taken:
            key = f"{stem}_{next(numbers[stem])}"
        ids[node.id] = key
        taken.add(key)
        left, top = node.position or corner
        moved = replace(node, position=_on_canvas((left - corner[0] + x, top - corner[1] + y)))
        placed.append((moved, place))
    renames: Renames = {("steps", old): written("steps", new) for old, new in ids.items() if old != new}
    placed = [(replace(node, settings=settings_reading(node, renames)), place) for node, place in placed]
    changes = [Change("node", ids[node.id], None, node_record(node, place)) for node, place in placed]

    def renamed(end: End) -> End:
        return End(ids[end.node], end.port)

    edges = [replace(edge, source=renamed(edge.source), target=renamed(edge.target)) for edge in copied.edges]
    return changes + _new_wires(draft, edges)


def duplicate(draft: Draft, asked: posted.Duplicate) -> list[Change]:
    return paste(draft, posted.Paste(copy(draft, asked.nodes), asked.position))


def rename(draft: Draft, asked: posted.Rename) -> list[Change]:
    if not (name := one_line(asked.name, graphfile.NAME_CHARS)):
        raise Failure(_("A graph needs a name."))
    if asked.base is not None and draft.records.name not in (name, one_line(asked.base, graphfile.NAME_CHARS)):
        raise Conflict(draft.records.name)
    return draft.records.update("graph", "", {"name": name})


def copy(draft: Draft, nodes: set[str]) -> Record:
    """These nodes and the wires between them, as a graph file."""
    graph = draft.plan.graph
    edges = tuple(edge for edge in graph.edges if {edge.source.node, edge.target.node} <= nodes)
    return graphfile.to_document(
        replace(graph, nodes=tuple(node for node in graph.nodes if node.id in nodes), edges=edges)
    )


OPERATIONS: dict[type[posted.Operation], Callable[[Draft, Any], list[Change]]] = {
    posted.Add: add,
    posted.Move: move,
    posted.Arrange: arrange,
    posted.SetField: set_field,
    posted.SetSettings: set_settings,
    posted.Connect: connect,
    posted.SetStream: set_stream,
    posted.InferAgain: infer_again,
    posted.Delete: delete,
    posted.Straighten: straighten,
    posted.Paste: paste,
    posted.Duplicate: duplicate,
    posted.Rename: rename,
}


def _new_wires(draft: Draft, edges: list[Edge]) -> list[Change]:
    places = enumerate(edges, draft.records.next_place("edge"))
    return [Change("edge", edge.id, None, edge_record(edge, place)) for place, edge in places]


def _node(draft: Draft, node_id: str) -> PlannedNode:
    if node_id not in draft.plan.nodes:
        raise Failure(_("That node has been deleted."))
    return draft.plan.nodes[node_id]


def _wire(draft: Draft, wire_id: str) -> Wire:
    if wire_id not in draft.plan.wires:
        raise Failure(_("That wire has been deleted."))
    return draft.plan.wires[wire_id]


def _port(draft: Draft, end: End, is_output: bool) -> Port:
    node = _node(draft, end.node)
    ports, opposite = (node.outputs, node.inputs) if is_output else (node.inputs, node.outputs)
    if end.port in ports:
        return ports[end.port]
    if end.port in opposite:
        raise Failure(_("A wire goes from an output, on a node's right, to an input, on a node's left."))
    raise Failure(_("“%(node)s” has no port “%(port)s”.", node=node.name, port=end.port))


def _on_canvas(position: posted.Position) -> tuple[float, float]:
    x, y = (max(-graphfile.MAX_COORDINATE, min(graphfile.MAX_COORDINATE, round(float(axis), 2))) for axis in position)
    return x, y
