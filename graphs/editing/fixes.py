"""The one-click fix for a problem, where there is one: an operation that the editor posts like any other."""

import math
from collections.abc import Callable
from typing import NamedTuple

from graphs.agents.prompts import HISTORY_PORT
from graphs.engine.declaration import NodeType, Role
from graphs.engine.layout import COLUMN, free_place
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.values import Value
from graphs.engine.wires import V, WireType
from graphs.nodes.catalogue import CATALOGUE
from graphs.nodes.support.services import SERVICE_PORT

_USUAL_PORTS = {"chat_history": HISTORY_PORT.name, "http_service": SERVICE_PORT.name}  # for values, by node type


class Fix(NamedTuple):
    label: Phrase
    operation: dict[str, Value]  # as the editor posts it


def fix_for(problem: Problem, plan: Plan) -> Fix | None:
    """Its operation names the problem, so that it does nothing once somebody has mended that."""
    if problem.code == "can_leak":  # it is not among the plan's own problems, and asking first does no harm twice
        return _ask_first(problem, plan)
    find = _FIXES.get(problem.code, _store_settings)
    fix = find(problem, plan)
    return fix and Fix(fix.label, fix.operation | {"fixes": problem.key})


def _add_order(problem: Problem, plan: Plan) -> Fix | None:
    if not problem.missing_order:
        return None
    source, target = problem.missing_order
    return Fix(_("Add a run wire"), {"op": "connect", "from": str(source), "to": str(target)})


def _mend_wire(problem: Problem, plan: Plan) -> Fix:
    inference = plan.wires[str(problem.wire)].inference
    if inference and inference.type:
        return Fix(_("Infer the type again"), {"op": "infer", "wire": problem.wire})
    return _delete_wire(problem, plan)


def _delete_wire(problem: Problem, plan: Plan) -> Fix:
    return Fix(_("Delete the wire"), {"op": "delete", "wires": [problem.wire]})


def _add_entry(problem: Problem, plan: Plan) -> Fix | None:
    if problem.node:  # there is one too many
        return None
    left, top = min((node.position or (0, 0) for node in plan.graph.nodes), default=(COLUMN, 0))
    return _add(_first_of(Role.ENTRY), free_place(plan, left - COLUMN, top))


def _add_exit(problem: Problem, plan: Plan) -> Fix | None:
    """After the step that comes last, and wired to it if its output goes nowhere yet."""
    steps = [node for node in plan.nodes.values() if node.used and node.role in (Role.ENTRY, Role.STEP)]
    last = _last_of([node for node in steps if not node.scope])
    if last is None:
        return None
    x, y = last.stored.position or (0, 0)
    wiring = {"to": f"{last.id}.output", "side": "output"} if _has_loose_output(last) else {}
    return _add(_first_of(Role.ANSWER), free_place(plan, x + COLUMN, y), **wiring)


def _return_to_next(problem: Problem, plan: Plan) -> Fix | None:
    body = [node for node in plan.nodes.values() if node.scope[-1:] == (problem.node,) and _has_loose_output(node)]
    last = _last_of(body)
    if last is None:
        return None
    operation = {"op": "connect", "from": f"{last.id}.output", "to": f"{problem.node}.{problem.field}"}
    return Fix(_("Wire in “%(node)s”", node=last.name), operation)


def _supply_link(problem: Problem, plan: Plan) -> Fix:
    node = plan.nodes[str(problem.node)]
    link, target = node.inputs[str(problem.field)].link, f"{node.id}.{problem.field}"
    for other in plan.nodes.values():
        for output in other.outputs.values():
            if output.link is link:
                operation = {"op": "connect", "from": f"{other.id}.{output.name}", "to": target}
                return Fix(_("Wire in “%(node)s”", node=other.name), operation)
    supplier = next(each for each in CATALOGUE.values() if any(output.link is link for output in each.outputs))
    x, y = node.stored.position or (0, 0)
    return _add(supplier, free_place(plan, x - COLUMN, y), to=target, side="input")


def _use_or_delete(problem: Problem, plan: Plan) -> Fix:
    """Wires it into the nearest node that has room for it. Steps that run come first."""
    node = plan.nodes[str(problem.node)]
    takers = [
        (other, output, port)
        for other in plan.nodes.values()
        for output in node.outputs.values()
        for port in other.inputs.values()
        if other is not node and (other.used or other.role is Role.STEP) and _has_room(other, port, node, output)
    ]
    if not takers:
        return Fix(_("Delete the node"), {"op": "delete", "nodes": [node.id]})

    def rank(other: PlannedNode) -> tuple[bool, bool, float]:
        distance = math.dist(node.stored.position or (0, 0), other.stored.position or (0, 0))
        return not other.used, other.role is not Role.STEP, distance

    taker, output, port = min(takers, key=lambda each: rank(each[0]))
    operation = {"op": "connect", "from": f"{node.id}.{output.name}", "to": f"{taker.id}.{port.name}"}
    return Fix(_("Wire it into “%(node)s”", node=taker.name), operation)


def _has_room(taker: PlannedNode, port: Port, giver: PlannedNode, output: Port) -> bool:
    fits = port.link is output.link if output.link else port.name == _USUAL_PORTS.get(giver.stored.type)
    takes_many = port.link is WireType.LINK_EXTENSION
    return fits and (takes_many or all(wire.target_port != port.name for wire in taker.wires_in))


def _ask_first(problem: Problem, plan: Plan) -> Fix:
    operation = {"op": "settings", "node": problem.mended_node, "settings": problem.mended_settings}
    return Fix(_("Ask before each call of “%(node)s”", node=plan.nodes[str(problem.mended_node)].name), operation)


def _store_settings(problem: Problem, plan: Plan) -> Fix | None:
    operation: dict[str, Value] = {"op": "settings", "node": problem.node}
    if problem.mended_settings:
        return Fix(_("Correct it"), operation | {"settings": problem.mended_settings})
    if problem.code == "bad_setting" and problem.field not in plan.nodes[str(problem.node)].settings:
        return Fix(_("Remove the setting"), operation | {"settings": {problem.field: None}})
    return None


_FIXES: dict[str, Callable[[Problem, Plan], Fix | None]] = {
    "entry_count": _add_entry,
    "no_exit": _add_exit,
    "no_next": _return_to_next,
    "missing_link": _supply_link,
    "unused": _use_or_delete,
    "late_value": _add_order,
    "not_upstream": _add_order,
    "extra_link": _delete_wire,
    "stale_type": _mend_wire,
    "no_channel": _mend_wire,
    "unknown_port": _mend_wire,
}


def _add(kind: NodeType, position: tuple[float, float], **wiring: str) -> Fix:
    return Fix(_("Add “%(node)s”", node=kind.title), {"op": "add", "type": kind.key, "position": position, **wiring})


def _first_of(role: Role) -> NodeType:
    return next(each for each in CATALOGUE.values() if each.role is role)


def _last_of(steps: list[PlannedNode]) -> PlannedNode | None:
    return max(steps, key=lambda node: (node.depth, node.index), default=None)


def _has_loose_output(node: PlannedNode) -> bool:
    gives = "output" in node.outputs and V in node.outputs["output"].channels
    return gives and all(wire.source_port != "output" for wire in node.wires_out)
