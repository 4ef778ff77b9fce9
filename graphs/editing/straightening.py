"""A Merge before the Exit keeps its branches from streaming, and an Exit can take several wires by itself."""

from itertools import combinations

from graphs.engine.graph import Edge
from graphs.engine.plan import Plan, PlannedNode, Wire
from graphs.engine.ports import infer


def merge_in_the_way(node: PlannedNode, plan: Plan) -> PlannedNode | None:
    """The Merge that only stands between branches and the Exit: this node, or one that it feeds."""
    candidates = [node, *(wire.target for wire in node.wires_out if node.streams)]
    return next((each for each in candidates if _only_leads_out(each, plan)), None)


def straight_wires(merge: PlannedNode) -> list[Edge]:
    wires = []
    for before in merge.wires_in:
        for after in merge.wires_out:
            inference = infer(before.source.outputs[before.source_port], after.target.inputs[after.target_port])
            wires.append(Edge(before.stored.source, after.stored.target, inference.type))
    return wires


def _only_leads_out(node: PlannedNode, plan: Plan) -> bool:
    return (
        node.stored.type == "merge"
        and any(wire.source.streams for wire in node.wires_in)
        and all(wire.target_port == "input" and wire.is_trigger for wire in node.wires_in)
        and bool(node.wires_out)
        and all(wire.target.role.is_sink for wire in node.wires_out)
        and all((wire.source_port, wire.target_port) == ("output", "input") for wire in node.wires_out)
        and not (node.early and _may_race(node))
        and not any(("steps", node.id) in other.reads for other in plan.nodes.values())
    )


def _may_race(merge: PlannedNode) -> bool:
    """Whether two of its branches can both run, so that taking the first is a choice."""
    ways = [_way_to(wire) for wire in merge.wires_in]
    return any(
        all(one[step] == other[step] for step in one.keys() & other.keys()) for one, other in combinations(ways, 2)
    )


def _way_to(wire: Wire) -> dict[PlannedNode, str]:
    """The steps that lead to it, each with the output that it must fire."""
    way, wires = {}, [wire]
    while len(wires) == 1 and wires[0].source not in way:
        way[wires[0].source] = "" if wires[0].promoted or wires[0].per_pass else wires[0].source_port
        wires = wires[0].source.triggers
    return {step: port for step, port in way.items() if port}
