"""The lines that are known to be of one row of a table, before its columns are."""

from collections.abc import Iterable, Iterator
from itertools import chain

from graphs.documents.layout.geometry import Line, Text, bounds_of, is_staggered, level_of
from graphs.documents.layout.values import is_value

TIGHT = 0.85  # of the distance between rows. Lines that are closer are lines of one cell

Row = list[Line]


def rows_of(lines: list[Line], joins: Iterable[bool | None]) -> Iterator[Row]:
    row: Row = []
    for place, (line, is_joined) in enumerate(zip(lines, joins, strict=True)):
        if row and not (is_joined or is_staggered(row[-1], line) or (place == 1 and _begins_higher(lines[:3]))):
            yield row
            row = []
        row.append(line)
    if row:
        yield row


def as_one_line(row: Row) -> Line:
    """With the phrases that stand one under another as one, which has the text of their value or of the first."""
    if len(row) == 1:
        return row[0]
    cells: Line = []
    for phrase in sorted(chain(*row), key=lambda phrase: phrase.left):
        if cells and phrase.left < cells[-1].right:
            main = min(cells[-1], phrase, key=lambda each: (not is_value(each.text), each.top))
            cells[-1] = Text(*bounds_of([cells[-1], phrase]), main.text, main.size, order=main.order)
        else:
            cells.append(phrase)
    return cells


def step_between(above: Line, below: Line) -> float:
    """From the last line of one row to the first of the next."""
    return min(each.top + each.size / 2 for each in below) - max(each.bottom - each.size / 2 for each in above)


def _begins_higher(lines: list[Line]) -> bool:
    """Whether the first line is only the top of a cell that wraps, and the other cells stand lower."""
    first, second, *rest = lines
    is_in_a_cell = len(first) == 1 < len(second) and first[0].right < second[1].left
    is_same_type = abs(first[0].size - second[0].size) < 0.1 and first[0].offset(second[0]) < first[0].size / 4
    step = level_of(second) - level_of(first)
    return is_in_a_cell and is_same_type and any(step < (level_of(third) - level_of(second)) * TIGHT for third in rest)
