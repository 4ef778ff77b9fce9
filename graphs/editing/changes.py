"""A graph as flat records, and changes to single fields of them. Each change says what it replaced."""

import json
from dataclasses import dataclass
from typing import Literal, NamedTuple

from graphs.engine.graph import Edge, End, Graph, Node
from graphs.engine.values import Value
from graphs.engine.wires import WireType

Kind = Literal["node", "edge", "graph"]
# A node's settings are fields of their own, "settings.system", so that edits to two of them never meet.
Record = dict[str, Value]
SETTING = "settings."
WHEREABOUTS = ("position", "place")  # on the canvas, and in the order of the file


class Change(NamedTuple):
    """With no `before` it creates, with no `after` it deletes. Otherwise both hold only the changed fields."""

    kind: Kind
    key: str
    before: Record | None
    after: Record | None

    def inverse(self) -> "Change":
        return Change(self.kind, self.key, self.after, self.before)

    def only(self, fields: list[str]) -> "Change":
        """Of a change that neither creates nor deletes."""
        before, after = ({name: (side or {})[name] for name in fields} for side in (self.before, self.after))
        return Change(self.kind, self.key, before, after)


@dataclass(frozen=True)
class Records:
    name: str
    nodes: dict[str, Record]
    edges: dict[str, Record]

    @classmethod
    def of(cls, graph: Graph) -> "Records":
        nodes = {node.id: node_record(node, place) for place, node in enumerate(graph.nodes)}
        return cls(graph.name, nodes, {edge.id: edge_record(edge, place) for place, edge in enumerate(graph.edges)})

    def to_graph(self) -> Graph:
        nodes, edges = (
            sorted(kind.items(), key=lambda item: (item[1]["place"], item[0])) for kind in (self.nodes, self.edges)
        )
        return Graph(self.name, tuple(node_from(*item) for item in nodes), tuple(edge_from(*item) for item in edges))

    def get(self, kind: Kind, key: str) -> Record | None:
        return {"name": self.name} if kind == "graph" else (self.nodes if kind == "node" else self.edges).get(key)

    def next_place(self, kind: Kind) -> int:
        return 1 + max((each["place"] for each in (self.nodes if kind == "node" else self.edges).values()), default=-1)

    def update(self, kind: Kind, key: str, fields: Record) -> list[Change]:
        """The change that sets these fields, if any of them differs."""
        record = self.get(kind, key) or {}
        after = {name: value for name, value in encodable(fields).items() if not same(record.get(name), value)}
        return [Change(kind, key, {name: record.get(name) for name in after}, after)] if after else []

    def after(self, changes: list[Change]) -> "Records":
        name, tables = self.name, {"node": dict(self.nodes), "edge": dict(self.edges)}
        for kind, key, _before, after in changes:
            if after is None:
                del tables[kind][key]
            elif kind == "graph":
                name = after["name"]
            else:
                merged = tables[kind].get(key, {}) | after
                tables[kind][key] = {field: value for field, value in merged.items() if value is not None}
        return Records(name, tables["node"], tables["edge"])

    def accepts(self, changes: list[Change]) -> bool:
        """Whether all that the changes replace is still as they remember it, and no wire is left loose."""
        for kind, key, before, after in changes:
            record = self.get(kind, key)
            if before is None or record is None:
                if before is not record:
                    return False
            elif not all(same(record.get(name), before.get(name)) for name in (before if after else before | record)):
                return False
        result = self.after(changes)
        return all(end.node in result.nodes for key in result.edges for end in ends_of(key))

    def despite_moves(self, changes: list[Change]) -> list[Change]:
        """The same changes, leaving where it is whatever has been moved since. A drag is no reason to refuse them."""
        kept = []
        for change in changes:
            record = self.get(change.kind, change.key)
            if record is None or change.before is None:
                kept.append(change)
                continue
            moved = {
                name: record[name] for name in WHEREABOUTS if change.before.get(name) not in (None, record.get(name))
            }
            if change.after is None:
                kept.append(change._replace(before=change.before | moved))
            elif fields := [name for name in change.after if name not in moved]:
                kept.append(change.only(fields))
        return kept

    def changes_to(self, other: "Records") -> list[Change]:
        changes: list[Change] = []
        tables: list[tuple[Kind, dict[str, Record], dict[str, Record]]]
        tables = [("node", self.nodes, other.nodes), ("edge", self.edges, other.edges)]
        for kind, mine, theirs in tables:
            for key in mine | theirs:
                if key in mine and key in theirs:
                    changes += self.update(kind, key, dict.fromkeys(mine[key]) | theirs[key])
                else:
                    changes.append(Change(kind, key, mine.get(key), theirs.get(key)))
        return changes


def same(one: Value, other: Value) -> bool:
    """As JSON sees it, where 1 is not true."""
    return one == other and (isinstance(one, str) or repr(one) == repr(other))


def node_record(node: Node, place: int) -> Record:
    settings = {SETTING + name: value for name, value in node.settings.items() if value is not None}
    position = [float(axis) for axis in node.position or (0, 0)]
    return {"place": place, "type": node.type, "label": node.label, "position": position, **encodable(settings)}


def edge_record(edge: Edge, place: int) -> Record:
    return {"place": place, "type": str(edge.type or ""), "stream": edge.stream}


def node_from(key: str, record: Record) -> Node:
    settings = {name.removeprefix(SETTING): value for name, value in record.items() if name.startswith(SETTING)}
    return Node(key, record["type"], settings, tuple(record["position"]), record["label"])


def edge_from(key: str, record: Record) -> Edge:
    return Edge(*ends_of(key), WireType(record["type"]) if record["type"] else None, record["stream"])


def ends_of(wire: str) -> tuple[End, End]:
    source, _, target = wire.partition("->")
    return End.parse(source), End.parse(target)


def encodable(fields: Record) -> Record:
    """JSON can hold half of a surrogate pair, which no page or export could then be written with."""
    return json.loads(json.dumps(fields, ensure_ascii=False).encode(errors="replace"))
