"""What the canvas shows of a plan, as plain values. Comparing two boards tells which fragments an edit changed."""

from typing import NamedTuple

from graphs.editing.changes import ends_of
from graphs.engine.declaration import Role
from graphs.engine.layout import NOTE_CHARS
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import Plan, PlannedNode, Wire
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Choice, Names, Number, Rows
from graphs.engine.values import as_text
from graphs.engine.wires import T, V, WireType

GLANCE_CHARS = 120
DECLARED_BY_THE_ENTRY = ("message", "vars", "files", "state")


class PortShape(NamedTuple):
    name: str
    kind: WireType | None  # None: a wire names this port, but the node does not have it
    quiet: bool
    wired: bool
    wanting: bool  # required, and not wired


class Card(NamedTuple):
    id: str
    position: tuple[float, float]
    role: str
    icon: str
    title: Phrase | str
    glance: Phrase | str
    inputs: tuple[PortShape, ...]
    outputs: tuple[PortShape, ...]
    level: str
    problems: tuple[Phrase | str, ...]
    not_streaming: Phrase | None
    loops: tuple[str, ...]  # those whose body it is in
    reads: tuple[str, ...]  # the steps that it reads by name


class WireShape(NamedTuple):
    id: str
    source: str
    target: str
    type: WireType | None
    promoted: bool
    muted: bool  # its stream switch is off
    tag: Phrase | str  # what a link says of its source, when it is folded
    level: str
    notes: tuple[Phrase | str, ...]  # for its tooltip


class Board(NamedTuple):
    cards: dict[str, Card]
    lines: dict[str, WireShape]
    problems: list[Problem]


def board_of(plan: Plan, problems: list[Problem]) -> Board:
    concerning: dict[str | None, list[Problem]] = {}
    for problem in problems:
        concerning.setdefault(problem.wire or problem.node, []).append(problem)
    wired: dict[tuple[str, bool], list[str]] = {}
    for wire in plan.wires.values():
        wired.setdefault((wire.source.id, True), []).append(wire.source_port)
        wired.setdefault((wire.target.id, False), []).append(wire.target_port)
    entry = plan.entry
    cards = {
        key: _card(node, wired.get((key, False), []), wired.get((key, True), []), concerning.get(key, []), entry)
        for key, node in plan.nodes.items()
    }
    return Board(cards, {key: _wire_shape(wire, concerning.get(key, [])) for key, wire in plan.wires.items()}, problems)


def why_not_streaming(node: PlannedNode) -> Phrase | None:
    if not (node.streams and node.used):
        return None
    wires = [wire for wire in node.wires_out if wire.source_port == "output"]
    if streaming := [wire for wire in wires if T in wire.channels]:
        if all(wire.target.gates for wire in streaming):
            return _("Its tokens are held until “%(sink)s” gets its event.", sink=streaming[0].target.name)
        return None
    if to_sink := next((wire for wire in wires if wire.target.role.is_sink and V in wire.channels), None):
        if to_sink.type is WireType.EXECUTE_DATA_STREAMING:
            return _("The stream switch of its wire to “%(sink)s” is off.", sink=to_sink.target.name)
        return _("Its wire to “%(sink)s” is stored with a type that carries no tokens.", sink=to_sink.target.name)
    if wires:
        return _("“%(node)s” needs its whole reply. Only an Exit or a Section takes tokens.", node=wires[0].target.name)
    return _("Its output is not wired to an Exit.")


def _card(
    node: PlannedNode, wired_in: list[str], wired_out: list[str], problems: list[Problem], entry: PlannedNode | None
) -> Card:
    return Card(
        id=node.id,
        position=node.stored.position or (0, 0),
        role=node.role.value if node.type else "unknown",
        icon=node.type.icon if node.type else "circle-question-mark",
        title=node.title,
        glance=_glance(node),
        inputs=_port_shapes(node.inputs, wired_in),
        outputs=_port_shapes(node.outputs, wired_out),
        level=_level(problems),
        problems=tuple(problem.message for problem in problems),
        not_streaming=why_not_streaming(node),
        loops=node.scope,
        reads=_steps_read(node, entry),
    )


def _steps_read(node: PlannedNode, entry: PlannedNode | None) -> tuple[str, ...]:
    uses = [use for _setting, use in node.uses]
    steps = {use.key for use in uses if use.root == "steps" and use.key}
    if entry and any(use.root in DECLARED_BY_THE_ENTRY for use in uses):
        steps.add(entry.id)
    return tuple(sorted(steps))


def _wire_shape(wire: Wire, problems: list[Problem]) -> WireShape:
    muted = wire.type is WireType.EXECUTE_DATA_STREAMING and not wire.stored.stream
    source, target = map(str, ends_of(wire.id))
    notes = (
        wire.type and wire.type.label,
        wire.is_link and wire.source.title,
        wire.promoted and _("starts its step"),
        muted and _("stream off"),
        *(problem.message for problem in problems),
    )
    return WireShape(
        id=wire.id,
        source=source,
        target=target,
        type=wire.type,
        promoted=wire.promoted,
        muted=muted,
        tag=wire.source.title if wire.is_link and not problems else "",
        level=_level(problems),
        notes=tuple(note for note in notes if note),
    )


def _level(problems: list[Problem]) -> str:
    return min((problem.level for problem in problems), default="")  # "error" sorts first


def _port_shapes(ports: dict[str, Port], wired: list[str]) -> tuple[PortShape, ...]:
    names = dict.fromkeys(wired)
    known = [
        PortShape(name, port.kind, port.quiet, name in names, port.required and name not in names)
        for name, port in ports.items()
    ]
    return (*known, *(PortShape(name, None, False, True, False) for name in names if name not in ports))


def _glance(node: PlannedNode) -> Phrase | str:
    setting = next((each for each in node.type.settings if each.name == node.type.glance), None) if node.type else None
    if setting is None:
        return ""
    value = node.settings[setting.name]
    if isinstance(setting, Choice):
        return setting.options[value]
    if isinstance(setting, Number):
        return "" if value is None else _("%(setting)s: %(value)s", setting=setting.label, value=value)
    if isinstance(setting, Rows):
        return ", ".join(dict.fromkeys(row["name"] for row in value))
    if isinstance(setting, Names) and setting.name not in node.faults:
        value = setting.to_form(value)
    if setting.name in node.faults:
        value = node.stored.settings.get(setting.name)
    text = as_text(value) or node.settings.get("system") or node.settings.get("connection", "")
    return text[: NOTE_CHARS if node.role is Role.NOTE else GLANCE_CHARS]
