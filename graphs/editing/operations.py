"""What each gesture of the editor changes. An operation reads a draft and returns changes; it stores nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from graphs.editing.changes import SETTING, Change, Record, edge_record, ends_of, node_record, same
from graphs.editing.drafts import Draft
from graphs.editing.library import completed
from graphs.engine import graphfile
from graphs.engine.graph import Edge, End, Node
from graphs.engine.layout import lay_out
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode, Wire
from graphs.engine.planner import plan_node
from graphs.engine.ports import Port, infer
from graphs.engine.settings import Line, Setting
from graphs.engine.values import Value
from graphs.engine.wires import WireType
from graphs.models.fields import one_line
from graphs.nodes.catalogue import CATALOGUE
from graphs.teams.graph_names import numbered

# What the browser posted. A missing or mistyped field raises LookupError, TypeError or ValueError.
Posted = dict[str, Any]

LABEL = Line("label", _("Title"))


class Conflict(Failure):
    """Somebody else changed the same field first."""

    def __init__(self, theirs: Value) -> None:
        super().__init__(_("Somebody else changed this while you were editing it."))
        self.theirs = theirs


def add(draft: Draft, posted: Posted) -> list[Change]:
    """With `to`, a port, it also wires the new node's best port to that one."""
    kind = CATALOGUE[posted["type"]].key
    node = Node(numbered(kind, f"{kind}_", draft.records.nodes), kind, position=_position(posted["position"]))
    changes = [Change("node", node.id, None, node_record(node, draft.records.next_place("node")))]
    if "to" in posted:
        end, new, from_output = End.parse(posted["to"]), plan_node(node, CATALOGUE), posted["side"] == "output"
        port = _port(draft, end, from_output)
        fits = {
            name: found
            for name, other in (new.inputs if from_output else new.outputs).items()
            if (found := (infer(port, other) if from_output else infer(other, port)).type)
        }
        if not fits:
            raise Failure(_("No port of that node fits this wire."))
        best = max(fits, key=lambda name: len(fits[name].channels))
        ends = (end, End(node.id, best)) if from_output else (End(node.id, best), end)
        changes += _new_wires(draft, [Edge(*ends, fits[best])])
    return changes


def move(draft: Draft, posted: Posted) -> list[Change]:
    positions = {node: position for node, position in dict(posted["positions"]).items() if node in draft.plan.nodes}
    return [
        change
        for node, position in positions.items()
        for change in draft.records.update("node", node, {"position": list(_position(position))})
    ]


def arrange(draft: Draft, posted: Posted) -> list[Change]:
    return move(draft, {"positions": lay_out(draft.plan)})


def set_field(draft: Draft, posted: Posted) -> list[Change]:
    """`base` is what the form showed when the typing began."""
    node, name = _node(draft, posted["node"]), posted["field"]
    setting, stored = editable_fields(node)[name]
    value = setting.from_form(posted["value"])
    if setting is LABEL:
        value = one_line(value, graphfile.NAME_CHARS)
    elif same(value, setting.default):
        value = None
    shown = setting.to_form(stored)
    if "base" in posted and shown not in (setting.to_form(setting.from_form(posted["base"])), setting.to_form(value)):
        raise Conflict(shown)
    return draft.records.update("node", node.id, {name: value})


def set_settings(draft: Draft, posted: Posted) -> list[Change]:
    """Stores values as they are. Null takes a setting away."""
    fields = {SETTING + name: value for name, value in dict(posted["settings"]).items()}
    return draft.records.update("node", _node(draft, posted["node"]).id, fields)


def connect(draft: Draft, posted: Posted) -> list[Change]:
    """With `replaces`, a wire, it moves that wire's end."""
    source, target = End.parse(posted["from"]), End.parse(posted["to"])
    inference = infer(_port(draft, source, True), _port(draft, target, False))
    if inference.type is None:
        raise Failure(inference.reason)
    if source.node == target.node and not _port(draft, target, False).per_pass:
        raise Failure(_("A node cannot be wired to itself."))
    edge = Edge(source, target, inference.type)
    if edge.id in draft.plan.wires:
        raise Failure(_("These two ports are already joined."))
    if old := draft.records.edges.get(posted.get("replaces", "")):
        moved = edge_record(replace(edge, stream=old["stream"]), old["place"])
        return [Change("edge", posted["replaces"], old, None), Change("edge", edge.id, None, moved)]
    return _new_wires(draft, [edge])


def set_stream(draft: Draft, posted: Posted) -> list[Change]:
    wire = _wire(draft, posted["wire"])
    if wire.type is not WireType.EXECUTE_DATA_STREAMING:
        raise Failure(_("This wire has no stream switch."))
    return draft.records.update("edge", wire.id, {"stream": posted["stream"] is True})


def infer_again(draft: Draft, posted: Posted) -> list[Change]:
    wire = _wire(draft, posted["wire"])
    if not (wire.inference and wire.inference.type):
        raise Failure(_("These ports cannot be joined. Delete the wire."))
    return draft.records.update("edge", wire.id, {"type": wire.inference.type.value})


def delete(draft: Draft, posted: Posted) -> list[Change]:
    records, nodes, wires = draft.records, set(posted.get("nodes", ())), set(posted.get("wires", ()))
    cut = [key for key in records.edges if key in wires or any(end.node in nodes for end in ends_of(key))]
    return [
        *(Change("edge", key, records.edges[key], None) for key in cut),
        *(Change("node", key, record, None) for key, record in records.nodes.items() if key in nodes),
    ]


def paste(draft: Draft, posted: Posted) -> list[Change]:
    """Adds a graph file's nodes under free ids, with its top left corner at `position`."""
    copied = completed(graphfile.from_document(posted["document"]))
    corner = [min((node.position[axis] for node in copied.nodes if node.position), default=0) for axis in (0, 1)]
    x, y = _position(posted["position"])
    taken, ids, changes = set(draft.records.nodes), {}, []
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))  # counting afresh for each node is quadratic
    for place, node in enumerate(copied.nodes, draft.records.next_place("node")):
        key, stem = node.id, node.id[:90].rstrip("0123456789").rstrip("_")
        while key in taken:
            key = f"{stem}_{next(numbers[stem])}"
        ids[node.id] = key
        taken.add(key)
        left, top = node.position or corner
        moved = replace(node, position=_position([left - corner[0] + x, top - corner[1] + y]))
        changes.append(Change("node", ids[node.id], None, node_record(moved, place)))

    def renamed(end: End) -> End:
        return End(ids[end.node], end.port)

    edges = [replace(edge, source=renamed(edge.source), target=renamed(edge.target)) for edge in copied.edges]
    return changes + _new_wires(draft, edges)


def duplicate(draft: Draft, posted: Posted) -> list[Change]:
    return paste(draft, {"document": copy(draft, set(posted["nodes"])), "position": posted["position"]})


def rename(draft: Draft, posted: Posted) -> list[Change]:
    if not (name := one_line(posted["name"], graphfile.NAME_CHARS)):
        raise Failure(_("A graph needs a name."))
    return draft.records.update("graph", "", {"name": name})


def copy(draft: Draft, nodes: set[str]) -> Record:
    """These nodes and the wires between them, as a graph file."""
    graph = draft.plan.graph
    edges = tuple(edge for edge in graph.edges if {edge.source.node, edge.target.node} <= nodes)
    return graphfile.to_document(
        replace(graph, nodes=tuple(node for node in graph.nodes if node.id in nodes), edges=edges)
    )


def editable_fields(node: PlannedNode) -> dict[str, tuple[Setting, Value]]:
    """Each field of the node's form, with its stored value."""
    settings = node.type.settings if node.type else ()
    stored = {SETTING + setting.name: (setting, node.stored.settings.get(setting.name)) for setting in settings}
    return {"label": (LABEL, node.stored.label), **stored}


OPERATIONS: dict[str, Callable[[Draft, Posted], list[Change]]] = {
    "add": add,
    "move": move,
    "arrange": arrange,
    "set": set_field,
    "settings": set_settings,
    "connect": connect,
    "stream": set_stream,
    "infer": infer_again,
    "delete": delete,
    "paste": paste,
    "duplicate": duplicate,
    "rename": rename,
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


def _position(posted: Value) -> tuple[float, float]:
    x, y = (max(-graphfile.MAX_COORDINATE, min(graphfile.MAX_COORDINATE, round(float(axis), 2))) for axis in posted)
    return x, y
