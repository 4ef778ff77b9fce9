"""What steps want remembered. It is visible within the run at once, and stored only when the run ends."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

from graphs.engine.values import Value, as_text
from graphs.engine.wires import V

if TYPE_CHECKING:
    from graphs.engine.scheduler import Scheduler
    from graphs.engine.step import Step


class _Staged(NamedTuple):
    key: str
    record: Value
    step: "Step"


class RunMemory:
    def __init__(self, load: Callable[[str], Awaitable[list[Value]]]) -> None:
        self._load = load
        self._staged: list[_Staged] = []

    async def read(self, key: str) -> list[Value]:
        return [*await self._load(key), *(staged.record for staged in self._staged if staged.key == key)]

    def keep(self, step: "Step") -> None:
        self._staged += [_Staged(key, record, step) for key, record in step.records]

    def to_store(self, schedulers: list["Scheduler"], error_texts: set[str]) -> list[tuple[str, Value]]:
        """Leaves out what holds an error's text, and answers that a gate kept back."""
        if not self._staged:
            return []
        behind_gates = {scheduler.path: _feeding_held_parts(scheduler) for scheduler in schedulers}
        shown = [part.text or "" for part in schedulers[0].delivery.parts if part.shown]

        def kept_back(step: "Step") -> bool:
            ids = (*step.scheduler.path, step.node.id)
            gated = any(node in behind_gates.get(ids[:depth], ()) for depth, node in enumerate(ids))
            answers = [as_text(value) for value in step.frame.ended.get(step.node, {}).values()]
            return gated and not any(answer in text for answer in answers for text in shown)

        def holds_error(record: Value) -> bool:
            # Compared as JSON, in which a quoted sentence is escaped.
            return any(as_text([error])[2:-2] in as_text([record]) for error in error_texts)

        return [(key, record) for key, record, step in self._staged if not kept_back(step) and not holds_error(record)]


def _feeding_held_parts(scheduler: "Scheduler") -> set[str]:
    found: set[str] = set()
    nodes = [part.wire.source for part in scheduler.delivery.parts if not part.shown and V in part.wire.channels]
    while nodes:
        node = nodes.pop()
        if node.id not in found:
            found.add(node.id)
            nodes += [wire.source for wire in node.wires_in if V in wire.channels]
    return found
