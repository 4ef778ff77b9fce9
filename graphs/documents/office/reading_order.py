"""Puts the shapes of a slide, which are stored in the order of their making, in the order in which a person reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar

from graphs.documents.layout.geometry import Box, bounds_of

SHAPES = 200  # more make a map or a drawing, which is read from the top
OVERLAP = 0.15  # of a box's height or width: frames are larger than their text, and often reach into each other

_FROM_THE_TOP = attrgetter("top", "left", "bottom", "right")

Shape = TypeVar("Shape")


@dataclass(slots=True, eq=False)
class Frame(Box):
    """The place of a shape, in the units of its file."""

    paragraphs: int = 0


def in_reading_order(texts: Mapping[Shape, Frame], blanks: Iterable[Frame] = ()) -> list[Shape]:
    """`blanks` are the shapes with no text. One that lies under several texts is a card, and keeps them together."""
    boxes = sorted(texts.values(), key=_FROM_THE_TOP)
    if len(boxes) <= SHAPES:
        cards = [blank for blank in blanks if sum(blank.holds(box) for box in boxes) > 1]
        boxes = _ordered(sorted(boxes + cards[:SHAPES], key=_FROM_THE_TOP))
    places = {box: place for place, box in enumerate(boxes)}
    return sorted(texts, key=lambda shape: places[texts[shape]])


def _around(boxes: Iterable[Box]) -> Box:
    return Box(*bounds_of(boxes))


def _ordered(boxes: list[Frame]) -> list[Frame]:
    if len(boxes) < 2:
        return boxes
    return [box for part in _parts(boxes) for box in _ordered(part)]


def _parts(boxes: list[Frame]) -> list[list[Frame]]:
    """Two parts or more. What stands close belongs together, so the widest gap parts them first."""
    rows, columns = _rows(boxes), _columns(boxes)
    if len(rows) == len(columns) == 1:  # the largest lies under the others
        largest = max(boxes, key=lambda box: box.width * box.height)
        return [[largest], [box for box in boxes if box != largest]]
    if len(rows) == 1:
        return columns
    if len(columns) == 1:
        return _sections(rows)
    if _are_labels_and_values(rows, columns) or _are_whole_cards(rows):
        return rows
    row_gaps = [lower.top - upper.bottom for upper, lower in pairwise(map(_around, rows))]
    column_gap = max(right.left - left.right for left, right in pairwise(map(_around, columns)))
    heights = [box.height for box in boxes]
    weight = 0.7 if max(heights) < 1.2 * min(heights) else 2  # like boxes go by rows, a heading goes with its text
    if weight * column_gap > max(row_gaps):
        return columns
    cut = row_gaps.index(max(row_gaps)) + 1
    return [[box for row in part for box in row] for part in (rows[:cut], rows[cut:])]


def _sections(rows: Sequence[list[Frame]]) -> list[list[Frame]]:
    """Rows that stand in the same columns stay together, between the lines that reach across them."""
    sections = [rows[0]]
    for row in rows[1:]:
        if min(len(_columns(sections[-1])), len(_columns(sections[-1] + row))) > 1:
            sections[-1] = sections[-1] + row
        else:
            sections.append(row)
    return sections


def _are_labels_and_values(rows: Sequence[list[Frame]], columns: Sequence[list[Frame]]) -> bool:
    """As the times and items of an agenda are: a narrow column, each of whose boxes has a wide one beside it."""
    first, *others = map(_around, columns)
    return all(len(row) == len(columns) for row in rows) and 1.5 * first.width < max(each.width for each in others)


def _are_whole_cards(rows: Sequence[list[Frame]]) -> bool:
    """Whether each place in the grid has a heading and a text of its own, and all are of one height."""
    cards = [card for row in rows for card in _columns(row)]
    heights = [_around(card).height for card in cards]
    return max(heights) < 1.2 * min(heights) and all(len(card) > 1 or card[0].paragraphs > 1 for card in cards)


def _rows(boxes: Iterable[Frame]) -> list[list[Frame]]:
    return _bands((box.top, box.bottom, box) for box in boxes)


def _columns(boxes: Iterable[Frame]) -> list[list[Frame]]:
    return _bands((box.left, box.right, box) for box in boxes)


def _bands(extents: Iterable[tuple[float, float, Frame]]) -> list[list[Frame]]:
    bands: list[list[Frame]] = []
    reach = 0.0
    for start, end, box in sorted(extents, key=lambda extent: extent[:2]):
        slack = OVERLAP * min(box.width, box.height)
        if not bands or start + slack >= reach:
            bands.append([])
            reach = end - slack
        bands[-1].append(box)
        reach = max(reach, end - slack)
    return bands
