"""Finds running text that is set in columns of one width, as in a newspaper or in printed terms."""

import math
import re
from itertools import chain, pairwise
from typing import NamedTuple

from graphs.documents.layout.geometry import CELL_STEP, Box, Text, bounds_of
from graphs.documents.layout.gutters import ROW_STEP, Gap, Part, boxes_of, free_parts, gaps_in, sides_of, texts_among
from graphs.documents.layout.phrases import GUTTER
from graphs.documents.layout.values import CLAUSE_NUMBER

RUNNING_CHARS = 18  # at least, in a line whose sentence goes on in the next
PROSE_SHARE = 0.27  # of the lines, at least, run on or end a sentence. Some do in an address too
FEWEST_ROWS = 3
INDENT = 4  # of the size of the type, at most

_WORD = re.compile(r"[^\W\d]+(?:[ ,-]|\W?$)|\w{4}")  # and no abbreviation, as an address's lines begin with
_FULL_STOP = re.compile(r"\w{3}\.$")
_SENTENCE_END = re.compile(r"[.;:!?]\W?$")

Rows = list[list[Box]]


class TextColumns(NamedTuple):
    start: int  # the first of their rows
    end: int  # the row after their last
    sides: list[list[Box]]  # the first column, and the others


def text_columns_in(parts: list[Part]) -> list[TextColumns]:
    """From the top down."""
    rows = list(map(boxes_of, parts))
    running = _running_lines(rows)
    found: list[TextColumns] = []
    tried = 0  # how many rows from the top have been dealt with
    for place, row in enumerate(rows):
        if place < tried or running.isdisjoint(row):
            continue
        near = sorted((box for box in chain(*rows[place : place + 6]) if box in running), key=lambda box: box.left)
        pair = next(((a, b) for a, b in pairwise(near) if b.left - a.right > b.size * GUTTER), None)
        if not pair or {*pair}.isdisjoint(row):
            continue
        first, last, edge = _along_gutter(rows, place, (pair[0].right, pair[1].left), pair[1].size)
        # A date above the columns, and the parties below them, only happen to leave the gutter free.
        if pair[0].is_rough:
            start, end = _extent_by_spacing(rows[:last], max(first, tried), edge, running)
        else:
            start, end = _extent_by_order(rows[:last], max(first, tried), place, edge)
        tried = end
        if end - start < FEWEST_ROWS or not _are_alike(rows[start:end], running, pair[1].size):
            continue
        others = _columns_of([*rows[first:start], *rows[end:last]], edge)
        may_be_cells = pair[0].is_rough or all(map(running.intersection, others))
        if not (may_be_cells and _begin_together(rows[first:last], edge)):
            found.append(TextColumns(start, end, _columns_of(rows[start:end], edge)))
    return found


def _running_lines(rows: Rows) -> set[Text]:
    """The phrases whose sentence goes on in lower case beneath them."""
    running = set()
    for place, row in enumerate(rows):
        for above in (each for each in texts_among(row) if len(each.text) >= RUNNING_CHARS):
            for below in texts_among(list(chain(*rows[place + 1 : place + 4]))):
                is_beneath = (
                    0 < below.y - above.y < above.size * CELL_STEP
                    and abs(below.left - above.left) < above.size * INDENT
                    and below.right < above.right + above.width / 2
                )
                if is_beneath and _WORD.match(below.text) and below.text[0].islower():
                    running.add(above)
    return running


def _along_gutter(rows: Rows, place: int, gap: Gap, size: float) -> tuple[int, int, float]:
    """The rows around this one that leave the gap free, and its left edge. A clause's number may stand in it."""
    ends = []
    for places in (range(place, len(rows)), range(place, -1, -1)):
        last = place
        for at in places:
            free = free_parts(gap, rows[at], size * GUTTER)
            if not free or (at != last and _blank_above(rows, max(at, last)) > size * ROW_STEP):
                break
            gap, last = free[0], at
        ends.append(last)
    return ends[1], ends[0] + 1, gap[0]


def _blank_above(rows: Rows, place: int) -> float:
    return min(box.top for box in rows[place]) - max(box.bottom for box in chain(*rows[max(place - 30, 0) : place]))


def _extent_by_order(rows: Rows, start: int, place: int, edge: float) -> tuple[int, int]:
    """The rows around this one of which the file has the left side first."""
    top, end = place, place + 1
    while end < len(rows) and _is_in_order(rows[place : end + 1], edge):
        end += 1
    while top > start and _is_in_order(rows[top - 1 : end], edge) and not _has_cells(rows[top - 1], edge):
        top -= 1
    return top, end


def _extent_by_spacing(rows: Rows, start: int, edge: float, running: set[Text]) -> tuple[int, int]:
    """The rows with running text, and those that are no farther from it than its paragraphs are from each other."""
    places = [at for at in range(start, len(rows)) if running.intersection(rows[at])]
    top, end = places[0], places[-1] + 1
    sides = _columns_of(rows[top : end + 1], edge)
    size, margin = texts_among(rows[top])[0].size, min((box.left for box in sides[1]), default=edge)
    widest = max([size * 0.6, *(b.top - a.bottom for side in sides for a, b in pairwise(side))]) + size * 0.3
    while end < len(rows) and _blank_above(rows, end) < widest:
        end += 1
    while top > start and _blank_above(rows, top) < widest + size / 2:
        if any(box.left > margin + size * INDENT for box in _columns_of(rows[top - 1 : top], edge)[1][:1]):
            break
        top -= 1
    return top, end


def _has_cells(row: list[Box], edge: float) -> bool:
    """As has the last row of a table above the columns."""
    phrases = texts_among(_columns_of([row], edge)[0])
    return len(phrases) > 1 + any(CLAUSE_NUMBER.fullmatch(each.text) for each in phrases[:1])


def _is_in_order(rows: Rows, edge: float) -> bool:
    """Whether the file has all of the left side before any of the right."""
    left, right = ([each.order for each in texts_among(side) if each.order] for side in _columns_of(rows, edge))
    return max(left, default=0) < min(right, default=math.inf)


def _begin_together(rows: Rows, edge: float) -> bool:
    """Whether most paragraphs begin level, as cells do. Clauses with different numbers do so only by chance."""
    left, right = (_paragraphs_in(side) for side in sides_of(rows, edge))
    together = [at for at in left.keys() & right.keys() if left[at] == right[at] or not (left[at] and right[at])]
    return len(together) > max(1, len(left | right) * 0.6)


def _paragraphs_in(side: Rows) -> dict[int, str]:
    """The rows in which they begin, each with its clause's number if it has one."""
    lines = {at: phrases for at, row in enumerate(side) if (phrases := texts_among(row))}
    return {
        at: number[0] if (number := CLAUSE_NUMBER.match(line[0].text)) else ""
        for (at, line), above in zip(lines.items(), [None, *(each[-1] for each in lines.values())], strict=False)
        if not line[0].text[0].islower() and _has_ended(above, line[0])
    }


def _has_ended(above: Text | None, line: Text) -> bool:
    return (
        not above
        or bool(_SENTENCE_END.search(above.text))
        or above.right < line.right - above.size * 8
        or line.y - above.y > above.size * CELL_STEP
    )


def _are_alike(rows: Rows, running: set[Text], size: float) -> bool:
    """Each column has running text, and is about as wide as the others. A table has narrow columns too."""
    boxes = [box for box in chain(*rows) if not (isinstance(box, Text) and CLAUSE_NUMBER.fullmatch(box.text))]
    edges = [-math.inf, *(left for left, _right in gaps_in(boxes, size * GUTTER)), math.inf]
    columns = [[box for box in boxes if left < box.x < right] for left, right in pairwise(edges)]
    widths = [Box(*bounds_of(column)).width for column in columns]
    sentences = [each for each in texts_among(boxes) if each in running or _FULL_STOP.search(each.text)]
    is_prose = len(sentences) > len(boxes) * PROSE_SHARE
    return (
        is_prose
        and sum(any(map(running.__contains__, column)) for column in columns) > 1
        and min(widths) > max(widths) * 0.7
    )


def _columns_of(rows: Rows, edge: float) -> list[list[Box]]:
    return [list(chain(*side)) for side in sides_of(rows, edge)]
