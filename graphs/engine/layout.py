"""Places nodes in columns, left to right along their wires."""

from collections import deque
from dataclasses import replace

from graphs.engine.declaration import Role
from graphs.engine.graph import Graph
from graphs.engine.plan import Plan, PlannedNode

# These follow the card's measures in the stylesheet.
CARD_WIDTH = 180
COLUMN = 260
CARD_CHROME = 76
PORT_ROW = 22
GAP = 16
GRID = 20
PASSAGE = 80  # from the top of a card to below its first port

Positions = dict[str, tuple[float, float]]


def lay_out(plan: Plan) -> Positions:
    columns: dict[int, list[PlannedNode]] = {}
    for node, column in _columns(plan).items():
        columns.setdefault(column, []).append(node)
    positions: Positions = {}
    leftmost = min(columns, default=0)

    def rank(node: PlannedNode) -> tuple[bool, float, int]:
        """Steps on top, near what feeds them; helpers below, in the order of the ports that they feed."""
        if _is_helper(node):
            ports = [list(wire.target.inputs).index(wire.target_port) for wire in node.wires_out]
            return True, min(ports, default=0), node.index
        above = [positions[wire.source.id][1] for wire in node.triggers if wire.source.id in positions]
        return False, sum(above) / max(len(above), 1), node.index

    with_steps = [column for column, nodes in columns.items() if not all(map(_is_helper, nodes))]
    first_step = min(with_steps, default=float("inf"))
    for column, nodes in sorted(columns.items()):
        # A wire between steps crosses a column of helpers, and would seem to end at the top one.
        y = PASSAGE if column > first_step and all(map(_is_helper, nodes)) else 0
        for node in sorted(nodes, key=rank):
            positions[node.id] = ((column - leftmost) * COLUMN, y)
            y += _height(node)
    return positions


def with_positions(graph: Graph, plan: Plan) -> Graph:
    """Gives a place to each node that has none, below those that have."""
    placed = [node.position for node in graph.nodes if node.position]
    if len(placed) == len(graph.nodes):
        return graph
    below = max((y + 300 for _x, y in placed), default=0)
    positions = {node: (x, y + below) for node, (x, y) in lay_out(plan).items()}
    return replace(
        graph,
        nodes=tuple(
            replace(node, position=node.position or positions.get(node.id, (0, below - 140))) for node in graph.nodes
        ),
    )


def free_place(plan: Plan, x: float, y: float) -> tuple[float, float]:
    """The first place at or below this one where a small card covers no other."""
    in_column = [(node.stored.position, node) for node in plan.nodes.values() if node.stored.position]
    for top, height in sorted((place[1], _height(node)) for place, node in in_column if abs(place[0] - x) < CARD_WIDTH):
        if top - CARD_CHROME - 2 * PORT_ROW < y < top + height:
            y = top + height
    return x, y


def _is_helper(node: PlannedNode) -> bool:
    return node.role in (Role.VALUE, Role.CONFIG)


def _height(node: PlannedNode) -> int:
    """With the gap below it."""
    rows = max(sum(not port.quiet for port in ports.values()) for ports in (node.inputs, node.outputs))
    return -(-(CARD_CHROME + PORT_ROW * rows + GAP) // GRID) * GRID


def _columns(plan: Plan) -> dict[PlannedNode, int]:
    nodes = [node for node in plan.nodes.values() if node.role is not Role.NOTE or node.type is None]
    forward = {node: [wire for wire in node.wires_in if not wire.returns] for node in nodes}
    waiting = {node: len(wires) for node, wires in forward.items()}
    columns = dict.fromkeys(nodes, 0)
    ready, in_order = deque(node for node in nodes if not waiting[node]), []
    while ready:  # nodes in a circle never get ready, and stay where their other wires put them
        node = ready.popleft()
        in_order.append(node)
        for wire in node.wires_out:
            if not wire.returns:
                columns[wire.target] = max(columns[wire.target], columns[node] + 1)
                waiting[wire.target] -= 1
                if not waiting[wire.target]:
                    ready.append(wire.target)
    last = max((column for node, column in columns.items() if not node.role.is_sink), default=0)
    for node in reversed(in_order):
        if node.role.is_sink and not node.wires_in:
            columns[node] = last + 1
        if _is_helper(node) and node.wires_out:
            columns[node] = min(columns[wire.target] for wire in node.wires_out) - 1
    return columns
