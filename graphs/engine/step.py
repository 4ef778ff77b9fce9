"""Everything a node may ask of the run while it works."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from graphs.engine import limits
from graphs.engine.declaration import Outputs
from graphs.engine.delivery import Part
from graphs.engine.events import Event, OfStep, Order, PartEvent
from graphs.engine.frames import Frame
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.plan import Plan, PlannedNode, Wire
from graphs.engine.relay import AnswerRelay
from graphs.engine.values import Value
from graphs.engine.wires import T

if TYPE_CHECKING:
    from graphs.engine.scheduler import Scheduler


class Step:
    """One execution of a node. A configuration node gets one too, whose `owner` is the step that pulled it."""

    def __init__(self, scheduler: "Scheduler", frame: Frame, node: PlannedNode, puller: "Step | None" = None) -> None:
        self.scheduler = scheduler
        self.run = scheduler.run
        self.frame = frame
        self.node = node
        self.owner: Step = puller.owner if puller else self
        self.links_away: int = puller.links_away + 1 if puller else 0  # from its owner
        self.settings = node.settings
        self.inputs = frame.inputs_of(node)
        self.parts: dict[Wire, Part] = {}
        self.records: list[tuple[str, Value]] = []  # for memory, kept if the step ends well
        self._token_wires: dict[str, list[Wire]] = {}
        self._closers: list[Callable[[], object]] = []
        self._shown = 0

    @property
    def at(self) -> str:
        return self.frame.prefix + self.node.id

    @property
    def message(self) -> Value:
        """What this graph was asked: the user's message, or its caller's input."""
        return self.scheduler.message

    @property
    def input(self) -> Value:
        return self.inputs.get("input")

    async def perform(self) -> Any:
        assert self.node.type and self.node.type.run, "sinks, notes and unknown nodes are never performed"
        try:
            return await self.node.type.run(self)
        finally:
            for close in self._closers:
                close()

    def on_end(self, close: Callable[[], object]) -> None:
        self.owner._closers.append(close)

    # Reporting

    def stamp(self) -> OfStep:
        return {"node": self.owner.node.id, "at": self.owner.at, "time": self.run.clock()}

    def emit(self, event: Event) -> None:
        self.run.emit(event)

    def report_start(self) -> None:
        self.emit({"event": "node_started", **self.stamp(), "inputs": self.inputs})

    def note(self, text: Phrase) -> None:
        self.emit({"event": "note", **self.stamp(), "text": str(text)})

    def waiting(self, text: Phrase | str, progress: float | None = None) -> None:
        self.emit({"event": "waiting", **self.stamp(), "text": str(text), "progress": progress})

    def next_place(self) -> Order:
        """A place in the message for something that the step shows before its own parts."""
        owner = self.owner
        owner._shown += 1
        return [*owner.frame.order, owner.node.depth, owner.node.index, 0, owner._shown]

    # Tokens

    def stream(self, port: str, text: str) -> None:
        if (wires := self._token_wires.get(port)) is None:
            wires = [wire for wire in self.node.wires_out if wire.source_port == port and T in wire.channels]
            self._token_wires[port] = wires
            self.parts |= {wire: self.scheduler.delivery.begin(wire, self.frame) for wire in wires}
        for wire in wires:
            self.parts[wire].add(text)

    def take_back(self, port: str) -> None:
        for wire in self._token_wires.get(port, ()):
            self.parts[wire].take_back()

    def cut_streams(self) -> None:
        for part in self.parts.values():
            if part.text is None:
                part.finish("".join(part.tokens), cut=True)

    # Links

    async def pull_all(self, port: str) -> list[Any]:
        return [await self._resolve(wire) for wire in self._links(port)]

    async def pull(self, port: str) -> Any:
        links = self._links(port)
        return await self._resolve(links[0]) if links else None

    def _links(self, port: str) -> list[Wire]:
        return [wire for wire in self.node.wires_in if wire.is_link and wire.target_port == port]

    async def _resolve(self, link: Wire) -> Any:
        return await Step(self.scheduler, self.frame, link.source, self).perform()

    # Memory, which belongs to this node on this path of calls

    async def recall(self) -> list[Value]:
        own = [record for key, record in self.owner.records if key == self._memory_key]
        return [*await self.run.memory.read(self._memory_key), *own]

    def remember(self, record: Value) -> None:
        self.owner.records.append((self._memory_key, record))

    @property
    def _memory_key(self) -> str:
        return "/".join((*self.scheduler.path, self.node.id))

    # Loops and calls

    async def run_pass(self, index: int, given: Outputs) -> list[Value]:
        return await self.scheduler.run_pass(self.frame, self.node, index, given)

    async def call(self, plan: Plan, message: Value, stream_to: str | None = None) -> str:
        """Runs another graph and returns its answer. Its sections join this message."""
        path = (*self.scheduler.path, self.node.id)
        if len(path) > limits.CALL_DEPTH:
            raise Failure(_("Graphs call one another more than %(limit)s levels deep.", limit=limits.CALL_DEPTH))
        port = stream_to or ""
        relay = AnswerRelay(lambda text: self.stream(port, text), lambda: self.take_back(port))
        sections: set[str] = set()

        def route(event: PartEvent) -> None:
            if event["event"] != "part_reset" and event["kind"] == "section":
                sections.add(event["part"])
            (self.emit if event["part"] in sections else relay.take)(event)

        place = self.next_place()
        called = type(self.scheduler)(self.run, plan, message, route, path)
        await called.execute(f"{self.at}/" if stream_to else f"{self.owner.at}/{self.node.id}[{place[-1]}]/", place)
        return "\n\n".join(called.delivery.answer_parts())
