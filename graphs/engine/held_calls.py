"""Keeps an agent's tool calls out of the chat for as long as a gate keeps its answer out."""

from typing import TYPE_CHECKING

from graphs.engine.declaration import ERROR
from graphs.engine.events import Emit
from graphs.engine.lineage import Exposure
from graphs.engine.plan import PlannedNode, Wire
from graphs.engine.wires import V

if TYPE_CHECKING:
    from graphs.engine.step import Step


class HeldCalls:
    """The tool calls of one run that have been reported, but are not to be shown yet."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._calls: dict[Step, list[str]] = {}

    def hold_if_gated(self, step: "Step", call: str) -> bool:
        is_gated = is_behind_a_gate(step)
        if is_gated:
            self.hold(step, [call])
        return is_gated

    def hold(self, step: "Step", calls: list[str]) -> None:
        self._calls.setdefault(step, []).extend(calls)

    def show_ungated(self) -> None:
        for step in [step for step in self._calls if not is_behind_a_gate(step)]:
            self._show(step)

    def show_at_the_end(self, exposure: Exposure) -> None:
        """For the steps whose answer took another way than the gate."""
        for step in [step for step in self._calls if step.at in exposure.reached_the_chat]:
            self._show(step)

    def _show(self, step: "Step") -> None:
        for call in self._calls.pop(step):
            self._emit({"event": "tool_shown", "call": call})


def is_behind_a_gate(step: "Step") -> bool:
    """Whether its answer may yet meet a closed gate, and goes straight to no open sink."""
    delivery, caller = step.scheduler.delivery, step.scheduler.caller
    direct = {wire.target for wire in _answer_wires(step.node) if wire.target.role.is_sink}
    closed = {sink for sink in _sinks_after(step.node) if not delivery.is_open(sink, step.frame)}
    if closed and direct <= closed:
        return True
    return caller is not None and is_behind_a_gate(caller.owner)


def _sinks_after(start: PlannedNode) -> set[PlannedNode]:
    reached, pending = {start}, [start]
    while pending:
        for wire in _answer_wires(pending.pop()):
            if wire.target not in reached:
                reached.add(wire.target)
                pending.append(wire.target)
    return {node for node in reached if node.role.is_sink}


def _answer_wires(node: PlannedNode) -> list[Wire]:
    return [
        wire
        for wire in node.wires_out
        if wire.source_port != ERROR.name and wire.from_value_port and (V in wire.channels or not wire.is_trigger)
    ]
