"""Turns a stored graph into a plan: ports, what each wire carries, triggers, and the checker's problems."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from graphs.engine import checker
from graphs.engine.declaration import EVENT, Catalogue, NodeType, Role
from graphs.engine.graph import Edge, Graph, Node
from graphs.engine.name_checks import check_names
from graphs.engine.names import RUN_NAMES
from graphs.engine.order import arrange
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.plan import Plan, PlannedNode, Wire
from graphs.engine.ports import Port, infer
from graphs.engine.wires import RV, R, T, V, WireType


def make_plan(graph: Graph, catalogue: Catalogue) -> Plan:
    titles = Counter(node.label or node.type for node in graph.nodes)
    wired = defaultdict(list)
    for edge in graph.edges:
        wired[edge.target.node].append(edge.target.port)
    nodes = {
        node.id: plan_node(node, catalogue, index, titles[node.label or node.type] > 1, wired[node.id])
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
    advised = {problem.key for problem in problems}  # a node's own advice on a name knows more
    problems += [problem for problem in check_names(plan) if problem.key not in advised]
    plan.problems = sorted(problems, key=lambda problem: problem.level != "error")
    return plan


def with_wire_types(plan: Plan) -> Graph:
    """The graph with a type on each wire that had none. Stored types stay as they are."""
    return replace(plan.graph, edges=tuple(replace(wire.stored, type=wire.type) for wire in plan.wires.values()))


def plan_node(
    node: Node, catalogue: Catalogue, index: int = 0, has_namesake: bool = False, wired: Collection[str] = ()
) -> PlannedNode:
    """`wired` are the ports at which wires end."""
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
    _read_names(planned, node_type, wired)
    planned.draws_on = tuple(node_type.draws_on(planned.settings) if node_type.draws_on else planned.inputs)
    planned.early = bool(node_type.starts_early and node_type.starts_early(planned.settings))
    return planned


def _read_names(node: PlannedNode, node_type: NodeType, wired: Collection[str]) -> None:
    try:
        settings = (setting.among(node.settings) for setting in node_type.settings)
        uses = [(setting, use) for setting in settings for use in setting.uses(node.settings[setting.name])]
    except PassingFailure:  # checking the setting has reported it
        return
    if node_type.names_are_ports:
        # One of the run's names is a port only where a wire ends at it.
        ports = {
            use.root: Port(use.root, RV) for _setting, use in uses if use.root in wired or use.root not in RUN_NAMES
        }
        more = {name: port for name, port in ports.items() if name not in node.inputs}
        event = node.inputs.pop(EVENT.name)
        node.inputs |= more | {EVENT.name: event}
    own_ports = (name for name, port in node.inputs.items() if V in port.channels and not port.per_pass)
    node.own_names = (*own_ports, *node_type.own_names(node.settings))
    unwired = more.keys() - wired if node_type.names_are_ports else ()
    node.uses = [(setting, use) for setting, use in uses if use.root not in node.own_names or use.root in unwired]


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
