"""An import's remarks as they are stored: in no language, and with what tells whether they still hold."""

import hashlib
from typing import NamedTuple

from graphs.engine.graph import Node
from graphs.engine.phrases import Phrase
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.values import Value, as_text
from graphs.importers.reading import Imported


class ImportNote(NamedTuple):
    level: str
    message: str
    node: PlannedNode | None  # None once it has been deleted
    is_settled: bool


def to_store(imported: Imported) -> list[Value]:
    nodes = {node.id: node for node in imported.graph.nodes}
    return [
        {
            "node": remark.node,
            "level": remark.level,
            "message": _stored_phrase(remark.message),
            "is_a_task": remark.level == "missing" or remark.asks_for_a_choice,
            "settings": _digest(nodes[remark.node]),
        }
        for remark in imported.remarks
    ]


def read(stored: list[Value], plan: Plan) -> list[ImportNote]:
    """A task is settled once its node is gone, or has been edited and has no problem."""
    troubled = {problem.node for problem in plan.problems}
    notes = []
    for each in stored:
        node = plan.nodes.get(each["node"])
        is_mended = node and each["is_a_task"] and _digest(node.stored) != each["settings"] and node.id not in troubled
        notes.append(ImportNote(each["level"], str(_phrase(each["message"])), node, bool(is_mended) or not node))
    return notes


def _digest(node: Node) -> str:
    settings = sorted((name, as_text(value)) for name, value in node.settings.items() if value is not None)
    return hashlib.sha256(ascii(settings).encode()).hexdigest()[:16]


def _stored_phrase(message: object) -> Value:
    if not isinstance(message, Phrase):
        return str(message)
    return [message.template, {name: _stored_phrase(field) for name, field in message.fields.items()}]


def _phrase(stored: Value) -> Phrase | str:
    if isinstance(stored, str):
        return stored
    return Phrase(stored[0], **{name: _phrase(field) for name, field in stored[1].items()})
