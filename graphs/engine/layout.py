"""Places nodes in columns, left to right along their wires.

No card stands between two columns, so the canvas always finds a wire a way around the cards.
"""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace

from graphs.engine.declaration import Role
from graphs.engine.graph import Graph
from graphs.engine.plan import Plan, PlannedNode, Scope

# These follow the card's measures in the stylesheet.
CARD_WIDTH = 180
COLUMN = 260
CARD_CHROME = 76
ASIDE = 24  # "Not streaming", at the foot of a model step
PORT_ROW = 22
GAP = 16
GRID = 20
PASSAGE = 80  # from the top of a card to below its first port
FRAME = 40  # above and below a loop's body, for its frame and the wire that leads back
NOTE_WIDTH = 220
NOTE_LINE = 19
NOTE_LINE_CHARS = 24
NOTE_CHARS = 2_000  # as many as its card shows

Positions = dict[str, tuple[float, float]]


@dataclass
class _Block:
    """One card, or a loop's body: a rectangle in which no other card may stand."""

    columns: range
    height: int
    tops: dict[PlannedNode, int]
    head: PlannedNode  # the card that it begins with


def lay_out(plan: Plan) -> Positions:
    columns = _columns(plan)
    if not columns:
        return _notes_above(plan, 0, 0)
    blocks: dict[Scope, list[_Block]] = defaultdict(list)
    for node, column in columns.items():
        blocks[node.scope].append(_Block(range(column, column + 1), height_of(node), {node: 0}, node))
    for scope in sorted(filter(None, blocks), key=len, reverse=True):
        blocks[scope[:-1]].append(_stacked(blocks[scope], FRAME))
    whole = _stacked(blocks[()])
    cards: Positions = {
        node.id: ((columns[node] - whole.columns.start) * COLUMN, top) for node, top in whole.tops.items()
    }
    return cards | _notes_above(plan, len(whole.columns) * COLUMN, whole.height)


def with_positions(graph: Graph, plan: Plan) -> Graph:
    """Gives a place to each node that has none, below those that have."""
    placed = [node for node in plan.nodes.values() if node.stored.position]
    if len(placed) == len(graph.nodes):
        return graph
    positions = lay_out(plan)
    shift = 0.0
    if placed:
        lowest = max(_place(node)[1] + height_of(node) for node in placed)
        shift = lowest + PASSAGE - min(positions[node.id][1] for node in graph.nodes if not node.position)
    moved = {key: (x, y + shift) for key, (x, y) in positions.items()}
    return replace(graph, nodes=tuple(replace(node, position=node.position or moved[node.id]) for node in graph.nodes))


def free_place(plan: Plan, x: float, y: float) -> tuple[float, float]:
    """The first place at or below this one where a small card covers no other."""
    placed = (node for node in plan.nodes.values() if node.stored.position)
    in_column = [node for node in placed if -_width(node) < _place(node)[0] - x < CARD_WIDTH]
    for top, height in sorted((_place(node)[1], height_of(node)) for node in in_column):
        if top - CARD_CHROME - 2 * PORT_ROW < y < top + height:
            y = top + height
    return x, y


def _stacked(blocks: list[_Block], margin: int = 0) -> _Block:
    """Steps stand level with what starts them, where there is room. Helpers stand below."""
    tops: dict[PlannedNode, int] = {}
    floors: dict[int, int] = defaultdict(lambda: margin)  # of each column: where its free room begins

    def level(block: _Block) -> int:
        return min((tops[wire.source] for wire in block.head.triggers if wire.source in tops), default=0)

    def rank(block: _Block) -> tuple[bool, int, int]:
        node = block.head
        if _is_helper(node):
            ports = [list(wire.target.inputs).index(wire.target_port) for wire in node.wires_out]
            return True, min(ports, default=0), node.index
        return False, level(block), node.index

    starting_at: dict[int, list[_Block]] = defaultdict(list)
    for block in blocks:
        starting_at[block.columns.start].append(block)
    is_past_a_step = False
    for column, starting in sorted(starting_at.items()):
        if not all(_is_helper(block.head) for block in starting):
            is_past_a_step = True
        elif is_past_a_step:  # the wire between the steps on either side passes above
            floors[column] = max(floors[column], PASSAGE)
        for block in sorted(starting, key=rank):
            top = max(level(block) - block.tops[block.head], *(floors[each] for each in block.columns))
            tops |= {node: top + offset for node, offset in block.tops.items()}
            floors |= dict.fromkeys(block.columns, top + block.height)
    span = range(min(floors), max(floors) + 1)
    return _Block(span, max(floors.values()) + margin, tops, next(iter(tops)))


def _notes_above(plan: Plan, width: int, height: int) -> Positions:
    """A note stays where it is, unless the cards now stand there."""
    staying: list[PlannedNode] = []
    moving: list[PlannedNode] = []
    for note in filter(_is_note, plan.nodes.values()):
        x, y = _place(note)
        is_in_the_way = -NOTE_WIDTH - GAP < x < width and -height_of(note) - FRAME < y < height + FRAME
        (moving if is_in_the_way or not note.stored.position else staying).append(note)
    above = [_place(note)[1] for note in staying if -NOTE_WIDTH < _place(note)[0] < len(moving) * COLUMN]
    foot = min([-FRAME, *above])
    return {note.id: (place * COLUMN, foot - height_of(note)) for place, note in enumerate(moving)}


def _place(node: PlannedNode) -> tuple[float, float]:
    return node.stored.position or (0, 0)


def _is_helper(node: PlannedNode) -> bool:
    return node.role in (Role.VALUE, Role.CONFIG)


def _is_note(node: PlannedNode) -> bool:
    return node.role is Role.NOTE and node.type is not None


def _width(node: PlannedNode) -> int:
    return NOTE_WIDTH if _is_note(node) else CARD_WIDTH


def height_of(node: PlannedNode) -> int:
    """With the gap below it."""
    if _is_note(node):
        lines = node.settings["text"][:NOTE_CHARS].splitlines()
        content = NOTE_LINE * sum(1 + len(line) // NOTE_LINE_CHARS for line in lines)
    else:
        rows = max(sum(not port.quiet for port in ports.values()) for ports in (node.inputs, node.outputs))
        content = PORT_ROW * rows + (ASIDE if node.streams else 0)
    return -(-(CARD_CHROME + content + GAP) // GRID) * GRID


def _columns(plan: Plan) -> dict[PlannedNode, int]:
    nodes = [node for node in plan.nodes.values() if not _is_note(node)]
    # A loop's id stands for the end of its body, past which all that follows the loop is put.
    later: dict[PlannedNode | str, list[PlannedNode | str]] = {}
    for node in nodes:
        later[node] = [*(wire.target for wire in node.wires_out if not wire.returns), *node.scope[-1:]]
        if node.is_loop:
            later[node.id] = [wire.target for wire in node.wires_out if wire.is_trigger and not wire.per_pass]
    waiting = Counter(target for targets in later.values() for target in targets)
    reached = dict.fromkeys(later, 0)
    ready, in_order = deque(each for each in later if not waiting[each]), []
    while ready:  # nodes in a circle never get ready, and stay where their other wires put them
        source = ready.popleft()
        if isinstance(source, PlannedNode):
            in_order.append(source)
        for target in later[source]:
            reached[target] = max(reached[target], reached[source] + isinstance(target, PlannedNode))
            waiting[target] -= 1
            if not waiting[target]:
                ready.append(target)
    columns = {node: reached[node] for node in nodes}
    last = max((column for node, column in columns.items() if not node.role.is_sink), default=0)
    for node in reversed(in_order):
        if node.role.is_sink and not node.wires_in:
            columns[node] = last + 1
        if _is_helper(node) and node.wires_out:
            columns[node] = min(columns[wire.target] for wire in node.wires_out) - 1
    return columns
