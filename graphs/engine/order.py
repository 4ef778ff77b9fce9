"""Works out what the triggers imply: loop bodies, depths, which steps can run, and which values may come late."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from graphs.engine.declaration import EVENT, Role
from graphs.engine.graph import End
from graphs.engine.phrases import _, listed
from graphs.engine.plan import Plan, PlannedNode, Scope, Wire
from graphs.engine.problems import Problem
from graphs.engine.wires import R, V

# A step's start (False) or its end (True).
Moment = tuple[PlannedNode, bool]


def arrange(plan: Plan) -> list[Problem]:
    """Fills in each node's scope, depth and use, and returns what is wrong with the order."""
    triggered = {node: [wire.source for wire in node.triggers] for node in plan.nodes.values()}
    try:
        in_order = list(TopologicalSorter(triggered).static_order())
    except CycleError as error:
        for node in plan.nodes.values():
            node.used = node.role is Role.ENTRY or bool(node.triggers)
        _mark_what_is_read(plan)
        return [circle(error.args[1])]
    in_order.sort(key=lambda node: node.role.is_sink)  # a stream into a sink is no trigger, yet its source comes first
    escapes = [problem for node in in_order for problem in _place(node)]
    _mark_what_is_read(plan)
    for node in plan.nodes.values():
        if node.role is Role.STEP:
            plan.steps.setdefault(node.scope, []).append(node)
    if escapes:
        return escapes
    try:
        moments = list(TopologicalSorter(_waits(plan)).static_order())
    except CycleError as error:
        return [circle(node for node, _ended in error.args[1])]
    plan.is_ordered = True
    return list(_late_values(plan, moments))


def circle(nodes: Iterable[PlannedNode]) -> Problem:
    members = list(dict.fromkeys(nodes))
    names = listed([node.name for node in [*members[:12], members[0]]], " → ")
    sentence = _("These nodes wait for one another in a cycle: %(names)s.", names=names)
    return Problem("error", "cycle", sentence, node=members[0].id)


def _place(node: PlannedNode) -> Iterator[Problem]:
    can_fire = [wire for wire in node.triggers if wire.source.used or wire.source.role is Role.VALUE]
    if node.role.is_sink:
        node.used = bool(can_fire) or any(wire.source.used for wire in node.wires_in if V not in wire.channels)
        return
    ports = {wire.target_port for wire in node.triggers}
    node.used = node.role is Role.ENTRY or (bool(ports) and ports == {wire.target_port for wire in can_fire})
    if not node.triggers:
        return
    node.depth = 1 + max(wire.source.depth for wire in node.triggers)
    node.scope = max((wire.scope for wire in node.triggers), key=len)
    for wire in node.triggers:
        if wire.scope != node.scope[: len(wire.scope)]:
            sentence = _("“%(node)s” is triggered from the bodies of two loops that do not nest.", node=node.name)
        elif wire.source.id in node.scope and not wire.per_pass:
            sentence = _(
                "“%(node)s” is triggered both inside the loop “%(loop)s” and after it.",
                node=node.name,
                loop=wire.source.name,
            )
        else:
            continue
        yield Problem("error", "loop_escape", sentence, node=node.id)
        return


def _mark_what_is_read(plan: Plan) -> None:
    readers = [node for node in plan.nodes.values() if node.used]
    while readers:
        for wire in readers.pop().wires_in:
            if wire.source.role in (Role.VALUE, Role.CONFIG) and not wire.source.used:
                wire.source.used = True
                readers.append(wire.source)


def _firing(wire: Wire) -> Moment:
    return wire.source, not wire.per_pass


def _waits(plan: Plan) -> dict[Moment, list[Moment]]:
    waits: dict[Moment, list[Moment]] = {}
    for node in plan.nodes.values():
        waits[node, False] = [_firing(wire) for wire in node.triggers]
        waits[node, True] = [(node, False)]
    for node in plan.nodes.values():
        if node.scope:
            waits[plan.nodes[node.scope[-1]], True].append((node, True))
    return waits


def _late_values(plan: Plan, moments: list[Moment]) -> Iterator[Problem]:
    # For each moment, the steps that are certain to have ended by then, as a bit per node.
    ended: dict[Moment, int] = {}
    bodies: dict[str, int] = {}
    for node, is_end in moments:
        if is_end:
            ended[node, True] = ended[node, False] | 1 << node.index | bodies.get(node.id, 0)
            if node.scope:
                bodies[node.scope[-1]] = bodies.get(node.scope[-1], 0) | ended[node, True]
        else:
            ended[node, False] = node.ended_before = _ended_before(node, ended)
    for wire in plan.wires.values():
        source, target = wire.source, wire.target
        reads = V in wire.channels and not (wire.is_trigger or wire.returns) and target.role.takes_triggers
        if not (reads and source.role is Role.STEP and source.used and target.used and target.triggers):
            continue
        if (wire.per_pass and source.id in target.scope) or ended[target, False] >> source.index & 1:
            continue
        if wire.per_pass and target.role.is_sink and all(source.id in each.scope for each in target.triggers):
            continue
        sentence = _(
            "“%(target)s” may start before “%(source)s” has ended, and would then read nothing.",
            target=target.name,
            source=source.name,
        )
        would_circle = ended[source, True] >> target.index & 1
        order = None if would_circle else order_for(source, wire.scope, target, plan, wire.source_port)
        yield Problem("warning", "late_value", sentence, wire=wire.id, missing_order=order)


def _ended_before(node: PlannedNode, ended: dict[Moment, int]) -> int:
    # A step waits for all its triggers, an early one for any on each port, a sink for any at all.
    groups: dict[object, int] = {}
    for wire in node.triggers:
        group = None if node.role.is_sink else wire.target_port if node.early else wire
        groups[group] = groups.get(group, -1) & ended[_firing(wire)]
    certain = 0
    for bits in groups.values():
        certain |= bits
    return certain


def order_for(
    source: PlannedNode, scope: Scope, target: PlannedNode, plan: Plan, port: str = ""
) -> tuple[End, End] | None:
    """A wire into the target's `event` that makes it wait for a value which the source gives in this scope."""
    if target.role.is_sink or target.gates:
        return None  # there it would be a gate, or one more alternative, and change what the graph does
    if outer_loops := [loop for loop in scope if loop not in target.scope]:
        source, port = plan.nodes[outer_loops[0]], ""
    ports = [each.name for each in source.outputs.values() if R in each.channels and not each.per_pass]
    return End(source.id, port if port in ports else ports[0]), End(target.id, EVENT.name)
