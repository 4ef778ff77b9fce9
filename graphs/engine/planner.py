"""Turns a stored graph into a plan: ports, what each wire carries, triggers, and the checker's problems."""

from collections import Counter
from dataclasses import replace

from graphs.engine import checker
from graphs.engine.declaration import Catalogue, Role
from graphs.engine.graph import Edge, Graph, Node
from graphs.engine.order import arrange
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.plan import Plan, PlannedNode, Wire
from graphs.engine.ports import infer
from graphs.engine.wires import R, T, V, WireType


def make_plan(graph: Graph, catalogue: Catalogue) -> Plan:
    titles = Counter(node.label or node.type for node in graph.nodes)
    nodes = {
        node.id: plan_node(node, catalogue, index, has_namesake=titles[node.label or node.type] > 1)
        for index, node in enumerate(graph.nodes)
    }
    wires = [_plan_wire(edge, index, nodes) for index, edge in enumerate(graph.edges)]
    plan = Plan(graph, nodes, {wire.id: wire for wire in wires})
    for wire in wires:
        if wire.channels or wire.is_link:
            wire.source.wires_out.append(wire)
            wire.target.wires_in.append(wire)
    for node in nodes.values():
        if node.role.takes_triggers:
            _choose_triggers(node)
    order_problems = arrange(plan)
    problems = [*checker.check(plan), *order_problems]
    plan.problems = sorted(problems, key=lambda problem: problem.level != "error")
    return plan


def with_wire_types(plan: Plan) -> Graph:
    """The graph with a type on each wire that had none. Stored types stay as they are."""
    return replace(plan.graph, edges=tuple(replace(wire.stored, type=wire.type) for wire in plan.wires.values()))


def plan_node(node: Node, catalogue: Catalogue, index: int = 0, has_namesake: bool = False) -> PlannedNode:
    node_type = catalogue.get(node.type)
    if node_type is None:
        return PlannedNode(node, index, None, Role.NOTE, has_namesake)
    planned = PlannedNode(node, index, node_type, node_type.role, has_namesake)
    for setting in node_type.settings:
        try:
            planned.settings[setting.name] = setting.clean(node.settings.get(setting.name))
        except Failure as failure:
            planned.unchecked |= isinstance(failure, PassingFailure)
            planned.settings[setting.name] = setting.default
            planned.faults[setting.name] = _(
                "“%(node)s”, setting “%(setting)s”: %(cause)s",
                node=planned.name,
                setting=setting.label,
                cause=failure.sentence,
            )
    for name in sorted(node.settings.keys() - planned.settings.keys()):
        planned.faults[name] = _("“%(node)s” has no setting “%(setting)s”.", node=planned.name, setting=name)
    planned.inputs = node_type.input_ports(planned.settings)
    planned.outputs = node_type.output_ports(planned.settings)
    planned.draws_on = tuple(node_type.draws_on(planned.settings) if node_type.draws_on else planned.inputs)
    planned.early = bool(node_type.starts_early and node_type.starts_early(planned.settings))
    return planned


def _plan_wire(edge: Edge, index: int, nodes: dict[str, PlannedNode]) -> Wire:
    wire = Wire(edge, index, nodes[edge.source.node], nodes[edge.target.node], edge.type)
    source, target = wire.source.outputs.get(edge.source.port), wire.target.inputs.get(edge.target.port)
    if source is None or target is None:
        return wire
    wire.inference = infer(source, target)
    wire.type = edge.type or wire.inference.type
    if wire.type is None:
        return wire
    wire.is_link = wire.type is source.link is target.link
    wire.channels = wire.type.channels & source.channels & target.channels
    if wire.type is WireType.EXECUTE_DATA_STREAMING and not edge.stream:
        wire.channels &= ~T
    wire.per_pass, wire.returns = source.per_pass, target.per_pass
    return wire


def _choose_triggers(node: PlannedNode) -> None:
    node.triggers = [wire for wire in node.wires_in if R in wire.channels]
    if not node.triggers:
        node.triggers = [wire for wire in node.wires_in if V in wire.channels and not wire.returns]
    for wire in node.triggers:
        wire.is_trigger = True
        wire.promoted = R not in wire.channels
    unordered = (wire for wire in node.wires_in if V in wire.channels and not (wire.is_trigger or wire.returns))
    node.timing_decides = node.early or any(wire.source.role is Role.STEP for wire in unordered)
