"""The operations that the editor may post. The field `op` says which one it is."""

from typing import Literal

import msgspec
from msgspec import UNSET, field

from graphs.engine.values import Value

Position = tuple[float, float]


class Operation(msgspec.Struct, tag_field="op", kw_only=True):
    token: str = ""  # from the browser, so that an edit that is sent again applies once
    fixes: str = ""  # the key of a problem. If that has gone, the operation does nothing


class Add(Operation, tag="add"):
    type: str
    position: Position
    to: str | None = None  # a port, to which the new node's best port is wired
    side: Literal["input", "output"] = "output"  # the side of that port
    settings: dict[str, Value] = {}
    with_model: bool = False  # a node that needs an LLM is wired to the graph's, or gets a new one


class Move(Operation, tag="move"):
    positions: dict[str, Position]


class Arrange(Operation, tag="arrange"):
    pass


class SetField(Operation, tag="set"):
    node: str
    field: str
    value: Value
    base: Value = UNSET  # what the form showed when the typing began
    continues: bool = True  # it is more of the same typing, and is undone together with that
    identities: list[str | None] | None = None  # of a table: the name under which each row is stored, if it is
    overrules: Value = UNSET  # a colleague's table that the author has seen. Where the two clash, the author's holds
    is_typing: bool = False  # its author has not left the field yet, so a port that it names may be half-typed
    entered_with: Value = UNSET  # what the form showed when they entered it, if that is not what is stored now


class SetSettings(Operation, tag="settings"):
    """Stores values as they are. Null takes a setting away."""

    node: str
    settings: dict[str, Value]


class Connect(Operation, tag="connect"):
    source: str = field(name="from")
    target: str = field(name="to")
    replaces: str = ""  # a wire whose end this moves


class SetStream(Operation, tag="stream"):
    wire: str
    stream: bool


class InferAgain(Operation, tag="infer"):
    wire: str


class Delete(Operation, tag="delete"):
    nodes: set[str] = set()
    wires: set[str] = set()


class Straighten(Operation, tag="straighten"):
    merge: str  # it is deleted, and what fed it is wired to what it fed


class Paste(Operation, tag="paste"):
    document: Value  # a graph file, parsed or as text. A browser that parses it rounds long numbers
    position: Position  # of its top left corner


class Duplicate(Operation, tag="duplicate"):
    nodes: set[str]
    position: Position


class Rename(Operation, tag="rename"):
    name: str
    base: str | None = None  # the name that the page showed


class Undo(Operation, tag="undo"):
    pass


class Redo(Operation, tag="redo"):
    pass


AnyOperation = (
    Add
    | Move
    | Arrange
    | SetField
    | SetSettings
    | Connect
    | SetStream
    | InferAgain
    | Delete
    | Straighten
    | Paste
    | Duplicate
    | Rename
    | Undo
    | Redo
)
