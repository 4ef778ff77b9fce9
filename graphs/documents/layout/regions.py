"""Divides a page into columns, tables and running text, in the order in which they are read."""

from collections.abc import Iterator
from itertools import pairwise

from graphs.documents.layout.aligned import aligned_table
from graphs.documents.layout.geometry import Block, Box, Line, Text, bounds_of, level_of, lines_of, size_of
from graphs.documents.layout.phrases import BULLETS, GUTTER
from graphs.documents.layout.records import Table, is_value

# As multiples of the size of the type.
ROW_STEP = 3.2  # the farthest that a table's next line may be
PROSE_CHARS = 20  # in a usual line of a column of text. The cells of most tables have fewer

Part = Line | Table | Block
Gap = tuple[float, float]  # its left and right


def parts_of(lines: list[Line], blocks: list[Table | Block], rules: list[Box]) -> Iterator[Part]:
    rows: list[Part] = sorted([*lines, *blocks], key=lambda row: _boxes(row)[0].top)
    while rows:
        count, sides = _columns_at_top(rows)
        if sides:
            for side in sides:
                side_lines = lines_of(each for each in side if isinstance(each, Text))
                yield from parts_of(side_lines, [each for each in side if isinstance(each, Table | Block)], rules)
        elif (count := len(run := _table_at_top(rows))) > 1 and (table := aligned_table(run, rules)):
            yield table
        else:
            count = 1
            yield rows[0]
        del rows[:count]


def _boxes(row: Part) -> list[Box]:
    return list(row) if isinstance(row, list) else [row]


def _columns_at_top(rows: list[Part]) -> tuple[int, list[list[Box]]]:
    """How many of the rows are set in columns of text, and what stands to each side of the first gutter."""
    if len(rows) < 2:
        return 0, []
    first = [*_boxes(rows[0]), *_boxes(rows[1])]
    size = min((each.size for each in first if isinstance(each, Text)), default=10)
    for left, right in _gaps_in(first, size * GUTTER):
        taken: list[list[Box]] = []
        floor = first[0].bottom
        for boxes in map(_boxes, rows):
            free = _within((left, right), boxes, size * GUTTER)
            if not free or min(box.top for box in boxes) - floor > size * ROW_STEP:
                break
            left, right = max(free, key=lambda gap: gap[1] - gap[0])
            floor = max(floor, *(box.bottom for box in boxes))
            taken.append(boxes)
        before = [[box for box in boxes if box.x < left] for boxes in taken]
        after = [[box for box in boxes if box.x >= left] for boxes in taken]
        if _are_columns(before, after):
            return len(taken), [[box for boxes in side for box in boxes] for side in (before, after)]
    return 0, []


def _are_columns(before: list[list[Box]], after: list[list[Box]]) -> bool:
    """Both hold running text, or one does and takes no heed of the other's lines, or they are two tables."""
    near = [[each[-1] for each in before if each], [each[0] for each in after if each]]
    if not all(near):
        return False
    if _are_twin_tables(before, after):
        return True
    in_step = sum(bool(one and other) for one, other in zip(before, after, strict=True))
    is_prose = [_is_prose([each for each in side if isinstance(each, Text)]) for side in near]
    if all(is_prose):
        values = sum(any(isinstance(box, Text) and is_value(box.text) for box in boxes) for boxes in before + after)
        return values * 3 < len(before) and not _begin_together(before, after)
    is_long = any(prose and len(side) >= 8 for prose, side in zip(is_prose, near, strict=True))
    has_block = any(not isinstance(each, Text) for side in near for each in side)
    return (has_block and any(is_prose)) or (is_long and in_step * 2 < min(map(len, near)))


def _texts_of(boxes: list[Box]) -> list[str]:
    return [box.text for box in boxes if isinstance(box, Text)]


def _are_twin_tables(before: list[list[Box]], after: list[list[Box]]) -> bool:
    """They have the same header, which begins at the left one's edge."""
    edge = min(boxes[0].left for boxes in before if boxes)
    return any(
        len(texts := _texts_of(one)) > 1 and texts == _texts_of(other) and one[0].left < edge + one[0].width
        for one, other in zip(before[:3], after[:3], strict=True)
    )


def _begin_together(before: list[list[Box]], after: list[list[Box]]) -> bool:
    """As the cells of a table's rows do, and the paragraphs of two columns seldom."""
    one, other = (
        {at for at, boxes in enumerate(side) if any(text[0].isupper() for text in _texts_of(boxes))}
        for side in (before, after)
    )
    return len(one & other) > max(2, len(one | other) * 0.7)


def _is_prose(phrases: list[Text]) -> bool:
    """It is a list, or most of it is in long lines whose sentences go on in the next."""
    if sum(each.text[0] in BULLETS for each in phrases) > 1:
        return True
    running = {
        line
        for above, below in pairwise(phrases)
        if len(above.text) >= PROSE_CHARS and not (below.text[0].isupper() or below.text[0].isdigit())
        for line in (above, below)
    }
    return sum(len(each.text) for each in running) * 2 > sum(len(each.text) for each in phrases)


def _table_at_top(rows: list[Part]) -> list[Line]:
    """The first lines, for as long as they leave a gutter free. It ends where the next table's header begins."""
    if not isinstance(first := rows[0], list) or not (gutters := _gaps_in(first, size_of(first) * GUTTER)):
        return []
    run = [first]
    for line in rows[1:]:
        if not isinstance(line, list) or level_of(line) - level_of(run[-1]) > _farthest_step(run):
            break
        width = size_of(line) * GUTTER
        if not (free := [part for gutter in gutters for part in _within(gutter, line, width * 0.5)]):
            break
        if _is_heading(line, run) or _is_another_header(line, run, len(free)):
            break
        if len(line) > 1:
            gutters = free if len(line) <= max(map(len, run)) else _gaps_in(line, width) or free
        run.append(line)
    while len(run[-1]) == 1 and not _ends_a_cell(run):
        run.pop()
    parted = [line for line in run if len(line) > 1]
    return run if len(parted) > 1 and (any(map(_has_values, parted)) or _lines_up(parted)) else []


def _lines_up(lines: list[Line]) -> bool:
    """Whether most cells share an edge or their centre with a cell near by. The wide spaces of running text do not."""
    matches = [
        any(
            min(abs(cell.left - other.left), abs(cell.x - other.x), abs(cell.right - other.right)) < cell.size / 3
            for near in (*lines[max(place - 3, 0) : place], *lines[place + 1 : place + 4])
            for other in near[1:]
        )
        for place, line in enumerate(lines)
        for cell in line[1:]
    ]
    return sum(matches) * 2 > len(matches)


def _farthest_step(run: list[Line]) -> float:
    steps = [level_of(below) - level_of(above) for above, below in pairwise(run[-8:])]
    return max([size_of(run[-1]) * ROW_STEP, *(step * 1.2 for step in steps)])


def _is_heading(line: Line, run: list[Line]) -> bool:
    return len(line) == 1 and line[0].size > max(map(size_of, run[-3:])) * 1.2


def _is_another_header(line: Line, run: list[Line], gutters: int) -> bool:
    """It has no values, and either its columns or the space above it set it apart from the table so far."""
    if len(line) < 2 or len(run) < 2 or _has_values(line):
        return False
    step = level_of(line) - level_of(run[-1])
    is_apart = step > max(level_of(below) - level_of(above) for above, below in pairwise(run[-12:])) * 1.2
    follows_values = any(map(_has_values, run[-3:]))
    has_new_column = any(all(cell.overlap(other) <= 0 for each in run[:12] for other in each) for cell in line)
    return gutters * 2 < len(line) - 1 or is_apart + follows_values + has_new_column > 1


def _has_values(line: Line) -> bool:
    return any(is_value(phrase.text) for phrase in line)


def _ends_a_cell(run: list[Line]) -> bool:
    """Whether the last line, of one phrase, goes on with a cell of the line above."""
    [last], is_close = run[-1], level_of(run[-1]) - level_of(run[-2]) < size_of(run[-1]) * 1.6
    margin = min(line[0].left for line in run)
    return is_close and (last.left > margin + last.size * 2 or last.text[0].islower())


def _gaps_in(boxes: list[Box] | Line, width: float) -> list[Gap]:
    left, _top, right, _bottom = bounds_of(boxes)
    return _within((left, right), boxes, width)


def _within(gap: Gap, boxes: list[Box] | Line, width: float) -> list[Gap]:
    """The parts of the gap that the boxes leave free, and that are at least so wide."""
    (start, end), parts = gap, []
    for box in sorted(boxes, key=lambda box: box.left):
        if box.left >= end:
            break
        parts.append((start, box.left))
        start = max(start, box.right)
    return [(left, right) for left, right in (*parts, (start, end)) if right - left >= width]
