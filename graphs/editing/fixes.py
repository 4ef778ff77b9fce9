"""The one-click fix for a problem, where there is one: an operation that the editor posts like any other."""

from typing import NamedTuple

from graphs.engine.declaration import Role
from graphs.engine.layout import COLUMN, free_place
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.values import Value
from graphs.nodes.catalogue import CATALOGUE


class Fix(NamedTuple):
    label: Phrase
    operation: dict[str, Value]  # as the editor posts it


def fix_for(problem: Problem, plan: Plan) -> Fix | None:
    if problem.missing_order:
        source, target = problem.missing_order
        return Fix(_("Add the order"), {"op": "connect", "from": str(source), "to": str(target)})
    if problem.wire and problem.code != "late_value":
        inference = plan.wires[problem.wire].inference
        if inference and inference.type:
            return Fix(_("Infer the type again"), {"op": "infer", "wire": problem.wire})
        return Fix(_("Delete the wire"), {"op": "delete", "wires": [problem.wire]})
    if problem.node is None:
        if problem.code != "entry_count":
            return None
        entry = next(each for each in CATALOGUE.values() if each.role is Role.ENTRY)
        left, top = min((node.position or (0, 0) for node in plan.graph.nodes), default=(COLUMN, 0))
        return Fix(
            _("Add “%(node)s”", node=entry.title), {"op": "add", "type": entry.key, "position": [left - COLUMN, top]}
        )
    node = plan.nodes[problem.node]
    if problem.code == "missing_link" and problem.field:
        return _supply_link(node, problem.field, plan)
    if problem.code == "bad_setting" and problem.field not in node.settings:
        return Fix(_("Remove the setting"), {"op": "settings", "node": node.id, "settings": {problem.field: None}})
    return None


def _supply_link(node: PlannedNode, port: str, plan: Plan) -> Fix:
    link, target = node.inputs[port].link, f"{node.id}.{port}"
    for other in plan.nodes.values():
        for output in other.outputs.values():
            if output.link is link:
                return Fix(
                    _("Wire in “%(node)s”", node=other.name),
                    {"op": "connect", "from": f"{other.id}.{output.name}", "to": target},
                )
    supplier = next(each for each in CATALOGUE.values() if any(output.link is link for output in each.outputs))
    x, y = node.stored.position or (0, 0)
    operation = {
        "op": "add",
        "type": supplier.key,
        "position": free_place(plan, x - COLUMN, y),
        "to": target,
        "side": "input",
    }
    return Fix(_("Add “%(node)s”", node=supplier.title), operation)
