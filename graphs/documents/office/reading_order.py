"""Puts the shapes of a slide, which are stored in the order of their making, in the order in which a person reads."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

SHAPES = 200  # more make a map or a drawing, which is read from the top
OVERLAP = 0.15  # of a box's height or width: frames are larger than their text, and often reach into each other

Shape = TypeVar("Shape")


class Box(NamedTuple):
    top: float
    left: float
    bottom: float
    right: float
    paragraphs: int = 0

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


def bounds_of(boxes: Iterable[Box]) -> Box:
    tops, lefts, bottoms, rights, _paragraphs = zip(*boxes, strict=True)
    return Box(min(tops), min(lefts), max(bottoms), max(rights))


def in_reading_order(texts: Mapping[Shape, Box], blanks: Iterable[Box] = ()) -> list[Shape]:
    """`blanks` are the shapes with no text. One that lies under several texts is a card, and keeps them together."""
    boxes = sorted(set(texts.values()))
    if len(boxes) <= SHAPES:
        cards = [blank for blank in blanks if sum(_holds(blank, box) for box in boxes) > 1]
        boxes = _ordered(sorted({*boxes, *cards[:SHAPES]}))
    places = {box: place for place, box in enumerate(boxes)}
    return sorted(texts, key=lambda shape: places[texts[shape]])


def _holds(card: Box, box: Box) -> bool:
    return card.left < box.left + box.width / 2 < card.right and card.top < box.top + box.height / 2 < card.bottom


def _ordered(boxes: list[Box]) -> list[Box]:
    if len(boxes) < 2:
        return boxes
    return [box for part in _parts(boxes) for box in _ordered(part)]


def _parts(boxes: list[Box]) -> list[list[Box]]:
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
    row_gaps = [lower.top - upper.bottom for upper, lower in pairwise(map(bounds_of, rows))]
    column_gap = max(right.left - left.right for left, right in pairwise(map(bounds_of, columns)))
    heights = [box.height for box in boxes]
    weight = 0.7 if max(heights) < 1.2 * min(heights) else 2  # like boxes go by rows, a heading goes with its text
    if weight * column_gap > max(row_gaps):
        return columns
    cut = row_gaps.index(max(row_gaps)) + 1
    return [[box for row in part for box in row] for part in (rows[:cut], rows[cut:])]


def _sections(rows: Sequence[list[Box]]) -> list[list[Box]]:
    """Rows that stand in the same columns stay together, between the lines that reach across them."""
    sections = [rows[0]]
    for row in rows[1:]:
        if min(len(_columns(sections[-1])), len(_columns(sections[-1] + row))) > 1:
            sections[-1] = sections[-1] + row
        else:
            sections.append(row)
    return sections


def _are_labels_and_values(rows: Sequence[list[Box]], columns: Sequence[list[Box]]) -> bool:
    """As the times and items of an agenda are: a narrow column, each of whose boxes has a wide one beside it."""
    first, *others = map(bounds_of, columns)
    return all(len(row) == len(columns) for row in rows) and 1.5 * first.width < max(each.width for each in others)


def _are_whole_cards(rows: Sequence[list[Box]]) -> bool:
    """Whether each place in the grid has a heading and a text of its own, and all are of one height."""
    cards = [card for row in rows for card in _columns(row)]
    heights = [bounds_of(card).height for card in cards]
    return max(heights) < 1.2 * min(heights) and all(len(card) > 1 or card[0].paragraphs > 1 for card in cards)


def _rows(boxes: Iterable[Box]) -> list[list[Box]]:
    return _bands((box.top, box.bottom, box) for box in boxes)


def _columns(boxes: Iterable[Box]) -> list[list[Box]]:
    return _bands((box.left, box.right, box) for box in boxes)


def _bands(extents: Iterable[tuple[float, float, Box]]) -> list[list[Box]]:
    bands: list[list[Box]] = []
    reach = 0.0
    for start, end, box in sorted(extents):
        slack = OVERLAP * min(box.width, box.height)
        if not bands or start + slack >= reach:
            bands.append([])
            reach = end - slack
        bands[-1].append(box)
        reach = max(reach, end - slack)
    return bands
