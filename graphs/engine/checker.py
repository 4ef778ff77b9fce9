"""Finds what is wrong with a graph's nodes and wires. Faults of order are found in `order`."""

from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from graphs.engine.declaration import Role
from graphs.engine.order import circle
from graphs.engine.phrases import PassingFailure, Phrase, _
from graphs.engine.plan import Plan, PlannedNode, Wire
from graphs.engine.problems import Problem
from graphs.engine.values import Value
from graphs.engine.wires import WireType

SECRET_MARK = "SECRET_REMOVED"  # an import leaves it where a secret stood
NEEDS_A_SECRET = _("It needs a secret, which was not imported. %(mark)s marks its place.", mark=SECRET_MARK)


def check(plan: Plan) -> Iterator[Problem]:
    yield from _check_entries(plan)
    for node in plan.nodes.values():
        yield from _check_node(node)
        yield from _check_links(node)
        if node.used and node.type and node.type.advise and not node.faults:
            yield from _advice(node, node.type.advise)
    yield from _check_unused(plan)
    for wire in plan.wires.values():
        yield from _check_wire(wire)
    links = {node: [wire.source for wire in node.wires_in if wire.is_link] for node in plan.nodes.values()}
    try:
        TopologicalSorter(links).prepare()
    except CycleError as error:
        yield circle(error.args[1])


def level_for(node: PlannedNode) -> Literal["error", "warning"]:
    """A half-built node that no run can reach blocks no chat."""
    return "error" if node.used else "warning"


def setting_warning(
    node: PlannedNode,
    setting: str,
    cause: Phrase | str,
    code: str = "bad_setting",
    mended: dict[str, Value] | None = None,
) -> Problem:
    """For a node type's `advise`."""
    sentence = _("“%(node)s”: %(cause)s", node=node.name, cause=cause)
    return Problem("warning", code, sentence, node=node.id, field=setting, mended_settings=mended)


def _advice(node: PlannedNode, advise: Callable[[PlannedNode], Iterable[Problem]]) -> Iterator[Problem]:
    try:
        yield from advise(node)
    except PassingFailure:
        node.unchecked = True


def _check_links(node: PlannedNode) -> Iterator[Problem]:
    taken: dict[str, Wire] = {}
    for wire in node.wires_in:
        if wire.is_link and wire.type is not WireType.LINK_EXTENSION:
            first = taken.setdefault(wire.target_port, wire)
            if first is not wire:
                sentence = _(
                    "“%(node)s” takes one link at “%(port)s”. It uses “%(used)s”, and not “%(unused)s”.",
                    node=node.name,
                    port=wire.target_port,
                    used=first.source.name,
                    unused=wire.source.name,
                )
                yield Problem("warning", "extra_link", sentence, wire=wire.id)


def _check_unused(plan: Plan) -> Iterator[Problem]:
    """Tools, memories and the like do nothing until they are wired. A step that lacks its model says so itself."""
    wired = {wire.source for wire in plan.wires.values()}
    for node in plan.nodes.values():
        is_model = any(port.link is WireType.LINK_LLM for port in node.outputs.values())
        if node.role in (Role.CONFIG, Role.VALUE) and node not in wired and not is_model:
            sentence = _("“%(node)s” is not used: no wire leads from it.", node=node.name)
            yield Problem("warning", "unused", sentence, node=node.id)


def _check_entries(plan: Plan) -> Iterator[Problem]:
    entries = [node for node in plan.nodes.values() if node.role is Role.ENTRY]
    if not entries:
        yield Problem("error", "entry_count", _("The graph needs an Entry node, where the message comes in."))
    elif not any(node.role is Role.ANSWER for node in plan.nodes.values()):
        yield Problem("warning", "no_exit", _("The graph has no Exit, so it gives no answer."))
    for node in entries[1:]:
        sentence = _("“%(node)s” is a second Entry node, and a graph has exactly one.", node=node.name)
        yield Problem("error", "entry_count", sentence, node=node.id)


def _check_node(node: PlannedNode) -> Iterator[Problem]:
    if node.type is None:
        sentence = _(
            "“%(node)s” has the unknown type “%(type)s”.", node=node.stored.label or node.id, type=node.stored.type
        )
        yield Problem("error", "unknown_node", sentence, node=node.id)
    for setting, fault in node.faults.items():
        yield Problem(level_for(node), "bad_setting", fault, node=node.id, field=setting)
    for setting, value in node.stored.settings.items() if node.used else ():
        if setting != "original" and SECRET_MARK in str(value):
            yield setting_warning(node, setting, NEEDS_A_SECRET, "secret_removed")
    wired = {wire.target_port for wire in node.wires_in}
    for port in node.inputs.values():
        if port.required and port.name not in wired:
            sentence = _(
                "“%(node)s” needs %(kind)s at its port “%(port)s”.",
                node=node.name,
                kind=port.kind.carries,
                port=port.name,
            )
            yield Problem(level_for(node), "missing_link", sentence, node=node.id, field=port.name)
    if node.role.takes_triggers and not node.used:
        if node.triggers:
            sentence = _("“%(node)s” never runs, because what triggers it never does.", node=node.name)
        else:
            sentence = _("“%(node)s” never runs: no wire triggers it.", node=node.name)
        yield Problem("warning", "never_runs", sentence, node=node.id)


def _check_wire(wire: Wire) -> Iterator[Problem]:
    if wire.inference is None:
        ends = (
            (wire.source, wire.source.outputs, wire.source_port),
            (wire.target, wire.target.inputs, wire.target_port),
        )
        for node, ports, name in ends:
            # A faulty setting may hide the port, and is reported itself.
            if node.type and name not in ports and not (node.faults and node.used):
                sentence = _(
                    "“%(node)s” has no port “%(port)s”. On that side it has: %(ports)s.",
                    node=node.name,
                    port=name,
                    ports=", ".join(ports) or "–",
                )
                yield Problem("warning" if node.faults else "error", "unknown_port", sentence, wire=wire.id)
        return
    touches_link = wire.source.outputs[wire.source_port].link or wire.target.inputs[wire.target_port].link
    if wire.type is None or ((wire.type.is_link or touches_link) and not wire.is_link):
        cause = wire.inference.reason
        if wire.type and wire.inference.type:
            cause = _("Its stored type, “%(type)s”, does not fit these ports.", type=wire.type.label)
        sentence = _("The wire %(wire)s carries nothing. %(cause)s", wire=wire.id, cause=cause)
        yield Problem("error", "no_channel", sentence, wire=wire.id)
    elif wire.type is not wire.inference.type:
        sentence = _(
            "The wire %(wire)s is stored as “%(stored)s”; drawn today it would be “%(inferred)s”.",
            wire=wire.id,
            stored=wire.type.label,
            inferred=wire.inference.type.label if wire.inference.type else _("refused"),
        )
        yield Problem("warning", "stale_type", sentence, wire=wire.id)
