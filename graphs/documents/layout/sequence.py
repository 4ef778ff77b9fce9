"""What the order of a file's text tells of a table's rows. A scan has no such order.

Most programs write a table cell by cell: all the lines of one cell, then those of the cell to its right. So where the
text goes up again, the lines between are of one row, however they are spaced.
"""

from collections.abc import Sequence
from itertools import chain, pairwise

from graphs.documents.layout.geometry import CELL_STEP, Line, is_staggered
from graphs.documents.layout.values import is_in_force

ROW_LINES = 12  # at most. Past them, the text goes up to the top of another column
TURNS = 6

Joins = Sequence[bool | None]  # for each line, whether it is of one row with the line above. None: it is not known


def joins_of(lines: list[Line]) -> Joins:
    place_of = {phrase: place for place, line in enumerate(lines) for phrase in line}
    joins: list[bool | None] = [None] * len(lines)
    returns, goes_up = [], False
    for before, after in pairwise(_in_order(lines)):
        start, end = place_of[before], place_of[after]
        goes_up |= end < start
        if 0 < start - end < ROW_LINES and after.left > before.left and _may_be_one_row(lines[end : start + 1]):
            joins[end + 1 : start + 1] = [True] * (start - end)
        elif end > start and after.right < before.left:
            returns.append(range(start + 1, end + 1))
    for passed in returns if goes_up else ():  # a file that is written line by line returns after each
        if len(unjoined := [place for place in passed if not joins[place]]) == 1:
            place = unjoined[0]
            joins[place] = None if is_staggered(lines[place - 1], lines[place]) else False
    return joins


def is_written_in_rows(lines: list[Line]) -> bool:
    """Whether the text goes from a cell to its right, and then back to the left and down, as in a table of its own."""
    phrases = _in_order(lines)
    return any(
        second.left > first.right and third.right < second.left and third.y > second.bottom
        for first, second, third in zip(phrases, phrases[1:], phrases[2:], strict=False)
    )


def is_interleaved(left: Line, right: Line) -> bool:
    """Whether the text goes to and fro between the two sides, as it does between the columns of a table."""
    sides = set(left)
    return sum((before in sides) != (after in sides) for before, after in pairwise(_in_order([left, right]))) > TURNS


def _in_order(lines: list[Line]) -> Line:
    return sorted(
        (phrase for phrase in chain(*lines) if phrase.order is not None), key=lambda phrase: phrase.order or 0
    )


def _may_be_one_row(lines: list[Line]) -> bool:
    """Some programs write a table column by column. Its lines are then far apart, or each has values of its own."""
    are_close = all(b[0].y - a[0].y < max(a[0].size, b[0].size) * CELL_STEP for a, b in pairwise(lines))
    sizes = [round(each.size) for line in lines if (each := next((x for x in line[1:] if is_in_force(x.text)), None))]
    return are_close and len(sizes) == len(set(sizes))
