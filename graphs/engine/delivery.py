"""Carries tokens and values to the sinks, as the parts of a message, and holds them back at closed gates."""

from collections.abc import Callable, Iterable

from graphs.engine.declaration import EVENT, Outputs, Role
from graphs.engine.events import OfPart, PartEnded, PartEvent
from graphs.engine.file_values import files_in, is_only_files, with_names_for_files
from graphs.engine.frames import Frame, shared_depth
from graphs.engine.plan import PlannedNode, Wire
from graphs.engine.values import Value, as_text
from graphs.engine.wires import T, V

# A wire into a sink's `event`, and the passes in which it fired.
Gate = tuple[Wire, tuple[int, ...]]


class Part:
    """What one wire delivers to a sink in one pass: its tokens, and then its whole text."""

    def __init__(self, wire: Wire, frame: Frame, emit: Callable[[PartEvent], None]) -> None:
        source, sink = wire.source, wire.target
        is_answer = sink.role is Role.ANSWER and V in wire.channels
        self.wire = wire
        self.source = frame.source_of(wire)
        self.header: OfPart = {
            "part": frame.prefix + wire.id,
            "source": str(wire.stored.source),
            "sink": sink.id,
            "wire": wire.id,
            "kind": "answer" if is_answer else "section",
            "title": "" if is_answer else _title(wire),
            "order": [*frame.order, source.depth, source.index, *_rank(source, is_answer), wire.index],
        }
        self.emit = emit
        self.tokens: list[str] = []
        self.shown = False
        self.text: str | None = None
        self.value: Value = None
        self.files: list[dict[str, Value]] = []
        self.cut = False

    def add(self, text: str) -> None:
        self.tokens.append(text)
        if self.shown:
            self.emit({"event": "token", **self.header, "text": text})

    def take_back(self) -> None:
        if self.shown and self.tokens:
            self.emit({"event": "part_reset", "part": self.header["part"]})
        self.tokens = []

    def finish(self, value: Value, cut: bool = False) -> None:
        self.files = files_in(value)
        if is_only_files(value):
            text = "\n".join(file["name"] for file in self.files)
        else:
            text = as_text(with_names_for_files(value) if self.files else value)
        so_far = "".join(self.tokens)
        if not text.startswith(so_far):
            self.take_back()
        elif so_far and text != so_far:
            self.add(text[len(so_far) :])
        self.text, self.value, self.cut = text, value, cut
        self._emit_end()

    def show(self) -> None:
        if not self.shown:
            self.shown = True
            if self.tokens:
                self.emit({"event": "token", **self.header, "text": "".join(self.tokens)})
            self._emit_end()

    def _emit_end(self) -> None:
        if self.shown and self.text is not None:
            self.tokens = []
            event: PartEnded = {"event": "part", **self.header, "text": self.text, "cut": self.cut}
            if self.value and isinstance(self.value, dict | list) and not is_only_files(self.value):
                event["is_json"] = True
            if self.files:
                event["files"] = self.files
            self.emit(event)


def joined(parts: Iterable[Part]) -> str:
    return "\n\n".join(part.text or "" for part in parts)


def _rank(source: PlannedNode, is_answer: bool) -> tuple[int, int]:
    """Among one source's items. Its tool calls and passes stand at (0, n), counted from 1 where it thinks first."""
    thinks_first = any(port.channels == T for port in source.outputs.values())
    return (0, 0) if thinks_first and not is_answer else (1, int(is_answer))


def _title(wire: Wire) -> str:
    if given := wire.target.settings.get("title") or wire.target.stored.label:
        return str(given)
    if wire.from_value_port:
        return str(wire.source.title)
    if wire.target_port.startswith("catch_"):
        return _in_words(wire.target_port)
    return str(wire.source.outputs[wire.source_port].title or _in_words(wire.source_port))


def _in_words(port: str) -> str:
    return port.removeprefix("catch_").replace("_", " ").capitalize()


def _gates(sink: PlannedNode, frame: Frame) -> list[Gate]:
    """A gate opens for the passes that it shares with the frame."""
    return [(gate, frame.passes[: shared_depth(gate.scope, frame.scope)]) for gate in sink.gates]


class Delivery:
    """The parts that one graph has delivered to its sinks, and the state of its gates."""

    def __init__(self, emit: Callable[[PartEvent], None], gate_opened: Callable[[], None]) -> None:
        self.emit = emit
        self._gate_opened = gate_opened
        self.parts: list[Part] = []
        self.reached_exit = False
        self._opened: set[Gate] = set()
        self._held: dict[Gate, list[Part]] = {}
        self._triggered: set[PlannedNode] = set()

    def begin(self, wire: Wire, frame: Frame) -> Part:
        part = Part(wire, frame, self.emit)
        self.parts.append(part)
        if self.is_open(wire.target, frame):
            part.show()
        else:
            for gate in _gates(wire.target, frame):
                self._held.setdefault(gate, []).append(part)
        return part

    def is_open(self, sink: PlannedNode, frame: Frame) -> bool:
        gates = _gates(sink, frame)
        return not gates or not self._opened.isdisjoint(gates)

    def deliver(self, wires: Iterable[Wire], frame: Frame, outputs: Outputs, streams: dict[Wire, Part]) -> None:
        """Ends the wires from one source into sinks. `streams` are the parts that its tokens began."""
        for wire in wires:
            fired = wire.source_port in outputs
            part = streams.get(wire)
            if part is None and fired and wire.is_trigger and V in wire.channels:
                part = self.begin(wire, frame)
            if part and part.text is None:
                part.finish(outputs[wire.source_port] if fired else "".join(part.tokens))
            if fired and wire.is_trigger:
                self._fire(wire, frame)

    def shown_answer_parts(self) -> list[Part]:
        shown = [part for part in self.parts if part.shown and part.text and part.header["kind"] == "answer"]
        return sorted(shown, key=lambda part: part.header["order"])

    def answer_parts(self) -> list[Part]:
        return [part for part in self.shown_answer_parts() if not part.cut]

    def _fire(self, trigger: Wire, frame: Frame) -> None:
        sink = trigger.target
        if trigger.target_port == EVENT.name:
            for depth in range(len(frame.passes) + 1):
                gate = (trigger, frame.passes[:depth])
                self._opened.add(gate)
                for part in self._held.pop(gate, ()):
                    part.show()
            self._gate_opened()
        if sink.role is Role.ANSWER and (trigger.target_port == EVENT.name or not sink.gates):
            self.reached_exit = True
        if sink not in self._triggered:
            self._triggered.add(sink)
            for wire, value in frame.values([wire for wire in sink.wires_in if not wire.is_trigger]):
                self.begin(wire, frame.home_of(wire) or frame).finish(value)
