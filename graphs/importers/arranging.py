"""Keeps a foreign arrangement as far as our cards allow: in columns, and with none on top of another."""

from collections import defaultdict
from statistics import mean

from graphs.engine.declaration import Role
from graphs.engine.layout import COLUMN, GRID, PASSAGE, Positions, height_of, lay_out
from graphs.engine.plan import Plan, PlannedNode

Place = tuple[float, float]

FARTHEST = 1e6
BELOW_ITS_USER = 2 * PASSAGE


def arranged(plan: Plan, places: dict[str, Place]) -> Positions:
    """`places` are where nodes stood, at our scale. The others go beside what they are wired to."""
    if len({places[node.id] for node in plan.nodes.values() if node.id in places}) < 2:
        return lay_out(plan)
    spots: dict[PlannedNode, tuple[int, float]] = {}  # a column, and a height
    helpers = [node for node in plan.nodes.values() if node.role in (Role.VALUE, Role.CONFIG)]
    for node in sorted(plan.nodes.values(), key=lambda node: node.role.is_sink):
        if node not in helpers:
            spots[node] = _after_its_triggers(node, places, spots)
    for node in sorted(helpers, key=lambda node: node.id not in places):
        spots[node] = _before_its_users(node, places.get(node.id), spots)
    return _stacked(spots, set(helpers))


def _stacked(spots: dict[PlannedNode, tuple[int, float]], helpers: set[PlannedNode]) -> Positions:
    """Steps keep their heights first. Helpers go below them, and notes above or below, as they stood."""
    floors: dict[int, float] = defaultdict(lambda: -FARTHEST)
    ceilings: dict[int, float] = {}
    positions: Positions = {}

    def rank(node: PlannedNode) -> tuple[bool, bool, float]:
        return node.role is Role.NOTE, node in helpers, spots[node][1]

    for node in sorted(spots, key=rank):
        column, top = spots[node][0], float(round(spots[node][1] / GRID) * GRID)
        if node.role is Role.NOTE and top <= ceilings.get(column, -FARTHEST):
            top = ceilings[column] = min(top, ceilings[column] - height_of(node))
        else:
            top = max(top, floors[column])
            floors[column] = top + height_of(node)
            ceilings.setdefault(column, top)
        positions[node.id] = (column * COLUMN, top)
    return positions


def _after_its_triggers(
    node: PlannedNode, places: dict[str, Place], spots: dict[PlannedNode, tuple[int, float]]
) -> tuple[int, float]:
    """A flow that was folded into rows stays folded."""
    place, sources = places.get(node.id), [wire.source for wire in node.triggers if wire.source in spots]
    on_its_left = [each for each in sources if not place or places.get(each.id, place)[0] <= place[0]]
    left_loops = {each.id for each in on_its_left if each.is_loop} - set(node.scope)
    bodies = [each for each in spots if left_loops.intersection(each.scope)] if left_loops else []
    columns = [spots[each][0] + 1 for each in (*on_its_left, *bodies)]
    if place:
        return max([round(place[0] / COLUMN), *columns]), place[1]
    return max(columns, default=0), mean([spots[each][1] for each in sources] or [0])


def _before_its_users(
    node: PlannedNode, place: Place | None, spots: dict[PlannedNode, tuple[int, float]]
) -> tuple[int, float]:
    column, top = min((spots[wire.target] for wire in node.wires_out if wire.target in spots), default=(0, 0))
    if place and not node.wires_out:
        return round(place[0] / COLUMN), place[1]
    return column - 1, place[1] if place else top + BELOW_ITS_USER
