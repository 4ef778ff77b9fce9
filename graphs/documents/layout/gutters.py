"""The gaps that run down a page between its columns."""

from graphs.documents.layout.geometry import (
    Block,
    Box,
    Line,
    Text,
    bounds_of,
)
from graphs.documents.layout.records import Table

ROW_STEP = 3.2  # of the size of the type. A gutter ends where the next line is farther down

Part = Line | Table | Block  # a row of the page
Gap = tuple[float, float]  # its left and right


def boxes_of(row: Part) -> list[Box]:
    return list(row) if isinstance(row, list) else [row]


def texts_among(boxes: list[Box]) -> list[Text]:
    return [box for box in boxes if isinstance(box, Text)]


def sides_of(rows: list[list[Box]], edge: float) -> tuple[list[list[Box]], list[list[Box]]]:
    """What each row has to the left of the edge, and what to the right."""
    left = [[box for box in row if box.x < edge] for row in rows]
    return left, [[box for box in row if box.x >= edge] for row in rows]


def gaps_in(boxes: list[Box] | Line, width: float) -> list[Gap]:
    left, _top, right, _bottom = bounds_of(boxes)
    return free_parts((left, right), boxes, width)


def free_parts(gap: Gap, boxes: list[Box] | Line, width: float) -> list[Gap]:
    """The parts of the gap that the boxes leave free, and that are at least so wide."""
    (start, end), parts = gap, []
    for box in sorted(boxes, key=lambda box: box.left):
        if box.left >= end:
            break
        parts.append((start, box.left))
        start = max(start, box.right)
    return [(left, right) for left, right in (*parts, (start, end)) if right - left >= width]


def places_of(phrase: Box, columns: list[Box]) -> list[int]:
    """Of the columns that it reaches into, or else of the nearest."""
    overlaps = [column.overlap(phrase) for column in columns]
    return [place for place, overlap in enumerate(overlaps) if overlap > 0] or [overlaps.index(max(overlaps))]
