"""Reads and writes the `provod/1` graph file."""

import json
import re
from collections import Counter
from typing import Any

from graphs.engine import limits
from graphs.engine.graph import Edge, End, Graph, Node
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value, as_text, parse_json
from graphs.engine.wires import WireType

FORMAT = "provod/1"
NAME_CHARS = 120
MAX_COORDINATE = 1e7
IDENTIFIER = re.compile(r"[\w-]{1,100}")

_KINDS: dict[type, Phrase] = {str: _("text"), list: _("a list"), dict: _("an object"), bool: _("true or false")}
_REQUIRED: Any = object()


class BadGraphFile(Failure):
    pass


def read(content: bytes) -> Graph:
    if len(content) > limits.FILE_BYTES:
        raise BadGraphFile(_("The file is larger than the limit of %(limit)s MB.", limit=limits.FILE_BYTES // 10**6))
    if not content.strip():
        raise BadGraphFile(_("The file is empty."))
    try:
        document = parse_json(content, _without_repeats)
        as_text(document).encode()  # half of a surrogate pair reads as JSON, but can never be written out
    except UnicodeError as error:
        raise BadGraphFile(_("The file is not UTF-8 or UTF-16 text. Save it as UTF-8.")) from error
    except json.JSONDecodeError as error:
        sentence = _(
            "The file is not valid JSON, or it is cut off: see line %(line)s, column %(column)s (%(cause)s).",
            line=error.lineno,
            column=error.colno,
            cause=error.msg,
        )
        raise BadGraphFile(sentence) from error
    except ValueError as error:
        raise BadGraphFile(_("The file cannot be read: %(cause)s.", cause=error)) from error
    return from_document(document)


def write(graph: Graph) -> str:
    return json.dumps(to_document(graph), indent=2, ensure_ascii=False) + "\n"


def from_document(document: Value) -> Graph:
    _check_format(document)
    _check_keys(document, "graph", {"$schema", "format", "name", "nodes", "edges"})
    nodes, edges = _get(document, "nodes", list, "graph"), _get(document, "edges", list, "graph", [])
    if len(nodes) > limits.NODES or len(edges) > limits.WIRES:
        raise BadGraphFile(
            _("A graph holds at most %(nodes)s nodes and %(wires)s wires.", nodes=limits.NODES, wires=limits.WIRES)
        )
    graph = Graph(
        name=_line(document, "name", "graph"),
        nodes=tuple(read_node(node, f"nodes[{index}]") for index, node in enumerate(nodes)),
        edges=tuple(read_edge(edge, f"edges[{index}]") for index, edge in enumerate(edges)),
    )
    _check_references(graph)
    return graph


def to_document(graph: Graph) -> dict[str, Value]:
    return {
        "format": FORMAT,
        "name": graph.name,
        "nodes": [write_node(node) for node in graph.nodes],
        "edges": [write_edge(edge) for edge in graph.edges],
    }


def write_node(node: Node) -> dict[str, Value]:
    position = node.position and [int(axis) if axis == int(axis) else axis for axis in node.position]
    optional = {"label": node.label, "position": position, "settings": node.settings}
    return {"id": node.id, "type": node.type} | {key: value for key, value in optional.items() if value}


def write_edge(edge: Edge) -> dict[str, Value]:
    written = {"from": str(edge.source), "to": str(edge.target), "edgeType": edge.type and edge.type.value}
    return written if edge.stream else written | {"stream": False}


def read_node(entry: Value, place: str) -> Node:
    _check_keys(entry, place, {"id", "type", "label", "position", "settings"})
    node_id, node_type = _get(entry, "id", str, place), _get(entry, "type", str, place)
    for name in (node_id, node_type):
        if not IDENTIFIER.fullmatch(name):
            raise _fault(place, _("“%(name)s” must be 1 to 100 letters, digits, “_” or “-”", name=name[:120]))
    position = _get(entry, "position", list, place, None)
    if position is not None and not (
        len(position) == 2 and all(type(axis) in (int, float) and abs(axis) <= MAX_COORDINATE for axis in position)
    ):
        raise _fault(place, _("“position” must be two numbers, such as [120, 40]"))
    settings = _get(entry, "settings", dict, place, {})
    return Node(node_id, node_type, settings, position and tuple(position), _line(entry, "label", place))


def read_edge(entry: Value, place: str) -> Edge:
    _check_keys(entry, place, {"from", "to", "edgeType", "stream"})
    source, target = (End.parse(_get(entry, key, str, place)) for key in ("from", "to"))
    for end in (source, target):
        if not all(map(IDENTIFIER.fullmatch, end)):
            raise _fault(place, _("“%(end)s” must have the form node.port", end=str(end).rstrip(".")[:120]))
    stored = _get(entry, "edgeType", str, place, None)
    if stored is not None and stored not in set(WireType):
        raise _fault(place, _("“%(type)s” is not a wire type", type=stored[:120]))
    return Edge(source, target, stored and WireType(stored), _get(entry, "stream", bool, place, True))


def _without_repeats(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    """JSON readers keep the last of two equal keys without a word."""
    if len(entry := dict(pairs)) < len(pairs):
        [(key, _count)] = Counter(key for key, _value in pairs).most_common(1)
        raise BadGraphFile(_("The key “%(key)s” is there twice in one object.", key=key[:120]))
    return entry


def _check_format(document: Value) -> None:
    keys = set(document) if isinstance(document, dict) else set()
    if "format" not in keys:
        if {"nodes", "connections"} <= keys:
            raise BadGraphFile(_("This is an export of %(builder)s, which Provod cannot read.", builder="n8n"))
        if {"data", "is_component"} <= keys:
            raise BadGraphFile(_("This is an export of Langflow. Import it from the list of graphs."))
        raise BadGraphFile(_("This is not a Provod graph: it has no “format”: “provod/1”."))
    found = str(document["format"])[:40]
    if found == FORMAT:
        return
    if re.fullmatch(r"provod/[1-9]\d*", found):
        raise BadGraphFile(_("The file has the newer format %(format)s. Upgrade Provod to open it.", format=found))
    raise BadGraphFile(_("This is not a Provod graph: its format is “%(format)s”.", format=found))


def _check_references(graph: Graph) -> None:
    nodes = Counter(node.id for node in graph.nodes)
    for node_id, count in nodes.items():
        if count > 1:
            raise BadGraphFile(_("The node id “%(id)s” is used more than once.", id=node_id))
    seen = set()
    for index, edge in enumerate(graph.edges):
        for end in (edge.source, edge.target):
            if end.node not in nodes:
                raise _fault(f"edges[{index}]", _("there is no node “%(id)s”", id=end.node))
        if edge.id in seen:
            raise _fault(f"edges[{index}]", _("the wire %(wire)s is there twice", wire=edge.id))
        seen.add(edge.id)


def _check_keys(entry: Value, place: str, known: set[str]) -> None:
    """A misspelt key would otherwise be dropped without a word."""
    if not isinstance(entry, dict):
        raise _fault(place, _("an object is expected"))
    if unknown := sorted(entry.keys() - known):
        raise _fault(
            place,
            _("“%(key)s” is unknown; the keys are %(known)s", key=unknown[0][:120], known=", ".join(sorted(known))),
        )


def _get(entry: dict[str, Value], key: str, kind: type, place: str, default: Value = _REQUIRED) -> Value:
    value = entry.get(key)
    if value is None and default is not _REQUIRED:
        return default
    if not isinstance(value, kind):
        raise _fault(place, _("“%(key)s” must be %(kind)s", key=key, kind=_KINDS[kind]))
    return value


def _line(entry: dict[str, Value], key: str, place: str) -> str:
    text: str = _get(entry, key, str, place, "")
    if len(text) > NAME_CHARS or re.search("[\x00-\x1f\ud800-\udfff]", text):
        raise _fault(place, _("“%(key)s” must be one line of at most %(limit)s characters", key=key, limit=NAME_CHARS))
    return text


def _fault(place: str, cause: Phrase) -> BadGraphFile:
    return BadGraphFile(_("In %(place)s, %(cause)s.", place=place, cause=cause))
