"""A graph as it is stored: nodes and edges, with nothing worked out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphs.engine.values import Value
from graphs.engine.wires import WireType


class End(NamedTuple):
    node: str
    port: str

    def __str__(self) -> str:
        return f"{self.node}.{self.port}"

    @classmethod
    def parse(cls, text: str) -> "End":
        node, _, port = text.partition(".")
        return cls(node, port)


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    type: str
    settings: dict[str, Value] = field(default_factory=dict)
    position: tuple[float, float] | None = None
    label: str = ""


@dataclass(frozen=True, slots=True)
class Edge:
    source: End
    target: End
    type: WireType | None = None  # None until it can be inferred
    stream: bool = True

    @property
    def id(self) -> str:
        return f"{self.source}->{self.target}"


@dataclass(frozen=True, slots=True)
class Graph:
    name: str
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
