"""Tells where a table's rows begin when no line is drawn between them, and a cell may take several lines of text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from graphs.documents.layout.geometry import CELL_STEP, Box, Text, bounds_of, joined, size_of
from graphs.documents.layout.rows import TIGHT
from graphs.documents.layout.sequence import Joins
from graphs.documents.layout.values import is_value

Cells = dict[int, Text]  # one line of text, by the numbers of the columns that it fills


@dataclass(slots=True, eq=False)
class Table(Box):
    rows: list[list[str]]
    columns: list[Box]  # where each stands
    header: list[str] | None  # None: it begins with values, as does one that goes on from the page before
    titles: Sequence[str] = ()  # rows above the header that reach over the whole table


def cells_of(phrases: Iterable[tuple[int, Text]]) -> Cells:
    """From the phrases of one line, each with its column."""
    cells: Cells = {}
    for column, phrase in phrases:
        cells[column] = joined([cells[column], phrase]) if column in cells else phrase
    return cells


def value_columns(line: Cells) -> set[int]:
    return {column for column, cell in line.items() if is_value(cell.text)}


def records_of(lines: list[Cells], rules: list[Box], joins: Joins = ()) -> list[list[Cells]]:
    """The lines of each row. A row has one main line, which holds its values."""
    if len(lines) < 2:
        return [lines] if lines else []
    boxes = [Box(*bounds_of(line.values())) for line in lines]
    steps = [below.y - above.y for above, below in pairwise(boxes)]
    parted = [
        any(a.y < rule.y < b.y and max(map(rule.overlap, (a, b))) > 0 for rule in rules) for a, b in pairwise(boxes)
    ]
    row_step = sorted(steps)[len(steps) * 3 // 4]
    valued = {column for line in lines for column in value_columns(line)} - {0}
    main = [len(line) > 1 and bool(valued.intersection(line) if valued else 0 in line) for line in lines]
    is_ruled = sum(parted) > 1 and sum(parted) >= sum(main) * 0.7 - 1
    in_lower_case = [0 in line and line[0].text[0].islower() for line in lines]
    if sum(map(all, zip(in_lower_case, main, strict=True))) * 2 > sum(main):
        in_lower_case = [False] * len(lines)  # so do most rows begin, and it tells nothing

    records = [[lines[0]]]
    for place, line in enumerate(lines[1:], 1):
        record, step = records[-1], steps[place - 1]
        is_second_main = main[place] and any(main[place - len(record) : place])
        is_far = step > max(size_of(list(each.values())) for each in (record[-1], line)) * CELL_STEP
        if joins and joins[place] is not None and not parted[place - 1]:
            goes_on = bool(joins[place])
        elif parted[place - 1] or is_far or (is_second_main and step > row_step * TIGHT):
            goes_on = False
        elif is_ruled or step < row_step * TIGHT:
            goes_on = True
        elif main[place]:
            goes_on = in_lower_case[place]  # its label began on the line above
        else:
            is_nearer_the_next = place < len(steps) and steps[place] < step * TIGHT and not parted[place]
            are_new_cells = len(line) > 1 and not any(cell.text[0].islower() for cell in line.values())
            goes_on = not (is_nearer_the_next or are_new_cells) and (0 not in line or in_lower_case[place])
        if goes_on and not (is_second_main and _has_own_values(line, record)):
            record.append(line)
        else:
            records.append([line])
    return records


def _has_own_values(line: Cells, record: list[Cells]) -> bool:
    """Then it is a row, however close it stands. Not so in smaller type, or with nothing to name it."""
    if not (value_columns(line) - {0} and any(value_columns(each) - {0} for each in record)):
        return False
    is_smaller = size_of(list(line.values())) < size_of(list(record[0].values())) * 0.92
    is_named = 0 in line or any(not (is_value(cell.text) or cell.text[0].islower()) for cell in line.values())
    return not is_smaller and (is_named or len(value_columns(line)) > 1)


def row_of(record: list[Cells], width: int) -> list[str]:
    return [" ".join(line[column].text for line in record if column in line) for column in range(width)]
