"""The state of one pass: of a loop's body, or of the graph itself."""

import asyncio
from collections.abc import Iterator

from graphs.engine.declaration import Outputs
from graphs.engine.events import Order
from graphs.engine.plan import PlannedNode, Scope, Wire
from graphs.engine.values import Value
from graphs.engine.wires import V


class Frame:
    """Which steps of one pass have ended, with what, and which still wait."""

    def __init__(self, prefix: str, order: Order) -> None:
        self.prefix = prefix  # of the `at` of its steps
        self.order = order
        self.scope: Scope = ()
        self.passes: tuple[int, ...] = ()
        self.outer: tuple[Frame, ...] = ()
        self.given: Outputs = {}  # the loop's outputs for this pass
        self.ended: dict[PlannedNode, Outputs] = {}  # a port that is absent was skipped
        self.undecided: dict[PlannedNode, int] = {}  # triggers, for each step that has not started
        self.first_fired: dict[tuple[PlannedNode, str], Wire] = {}  # by port, for steps that start early
        self.unfinished = 0
        self.tasks: set[asyncio.Task[None]] = set()
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.open_passes: dict[str, set[Frame]] = {}
        self.last_pass: dict[str, Frame] = {}

    def begin_pass(self, loop: PlannedNode, index: int, given: Outputs) -> "Frame":
        frame = Frame(f"{self.prefix}{loop.id}[{index}]/", [*self.order, loop.depth, loop.index, 0, index])
        frame.scope, frame.passes = (*self.scope, loop.id), (*self.passes, index)
        frame.outer, frame.given = (*self.outer, self), given
        self.open_passes.setdefault(loop.id, set()).add(frame)
        return frame

    def end_pass(self, frame: "Frame") -> None:
        loop = frame.scope[-1]
        self.open_passes[loop].discard(frame)
        if loop not in self.last_pass or self.last_pass[loop].passes < frame.passes:
            self.last_pass[loop] = frame

    def frames_of(self, scope: Scope) -> list["Frame"]:
        """The open frames of `scope` at or below this one."""
        frames = [self]
        for loop in scope[len(self.scope) :]:
            frames = [inner for frame in frames for inner in frame.open_passes.get(loop, ())]
        return frames

    def home_of(self, wire: Wire) -> "Frame | None":
        """The frame that holds the wire's state as seen from here: this, an outer one, or a last pass."""
        return self.home_in(wire.scope)

    def home_in(self, scope: Scope) -> "Frame | None":
        if scope == self.scope:
            return self
        shared = shared_depth(scope, self.scope)
        frame: Frame | None = (*self.outer, self)[shared]
        for loop in scope[shared:]:
            frame = frame and frame.last_pass.get(loop)
        return frame

    def outputs_for(self, wire: Wire) -> Outputs | None:
        """What the wire's source gave, or None while it is undecided."""
        home = self.home_of(wire)
        return (home.given if wire.per_pass else home.ended.get(wire.source)) if home else None

    def has_fired(self, wire: Wire) -> bool:
        return wire.source_port in (self.outputs_for(wire) or ())

    def values(self, wires: list[Wire]) -> Iterator[tuple[Wire, Value]]:
        for wire in wires:
            if V in wire.channels and (outputs := self.outputs_for(wire)) and wire.source_port in outputs:
                yield wire, outputs[wire.source_port]

    def source_of(self, wire: Wire) -> str:
        """The name, in the run's lineage, of the value that the wire gives as seen from here."""
        prefix = (self.home_of(wire) or self).prefix
        return prefix.removesuffix("/") if wire.per_pass else prefix + wire.source.id

    def read(self, node: PlannedNode) -> tuple[dict[str, Value], dict[str, list[str]]]:
        """A node's inputs by port, and where each came from."""
        inputs: dict[str, Value] = {}
        sources: dict[str, list[str]] = {}
        for wire, value in self.values(node.wires_in):
            port = wire.target_port
            if wire.returns or self.first_fired.get((node, port), wire) is not wire:
                continue
            if node.inputs[port].gathers:
                inputs.setdefault(port, []).append(value)
            elif port in inputs:
                continue
            else:
                inputs[port] = value
            sources.setdefault(port, []).append(self.source_of(wire))
        return inputs, sources


def shared_depth(one: Scope, other: Scope) -> int:
    return next(
        (depth for depth, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
