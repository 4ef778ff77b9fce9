"""Finds the drawn part of a chart: the slices of a pie, a row of bars, or a line."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from graphs.documents.layout.geometry import Box, bounds_of

BARS = 3  # at least, each of another length
PIE_WIDTH = 70  # at least. A smaller one is a logo
LINE_SIDES = (100, 35)  # at least. A smaller one is an ornament, or stands in a cell
MOST_SHAPES = 500  # of one kind. More are a map or a drawing


class Outline(NamedTuple):
    """One stroke of the pen."""

    points: list[Box]
    is_straight: list[bool]  # of the way to each point after the first

    @property
    def edges(self) -> list[tuple[Box, Box]]:
        """The straight ones."""
        return [edge for edge, is_straight in zip(pairwise(self.points), self.is_straight, strict=True) if is_straight]


class Plot(NamedTuple):
    area: Box
    bars: Sequence[Box] = ()
    is_standing: bool = False  # of its bars


def plots_in(fills: list[Box], outlines: list[Outline]) -> list[Plot]:
    """`fills` are coloured rectangles, and `outlines` are all shapes with more to them."""
    outlines = [outline for outline in outlines if len(outline.points) > 3]
    lines = [Box(*bounds_of(outline.points)) for outline in outlines if _is_line(outline)]
    slices = [Box(*bounds_of(outline.points)) for outline in outlines if _is_slice(outline)]
    plots = [Plot(area) for area in (*lines, *_pies_of(slices[:MOST_SHAPES]))]
    return [*_rows_of_bars(fills[:MOST_SHAPES]), *plots]


def _is_line(outline: Outline) -> bool:
    """It goes to the right by nearly even steps, and up or down in most of them."""
    points = outline.points if all(outline.is_straight) else outline.points[::3]  # a curve has two more, that steer it
    if points[-1].x - points[0].x < LINE_SIDES[0] or Box(*bounds_of(points)).height < LINE_SIDES[1]:
        return False
    steps = [(after.x - before.x, after.y - before.y) for before, after in pairwise(points)]
    widths = [across for across, _down in steps]
    is_even = len(steps) > 2 and max(widths) < min(widths) * 1.2
    return is_even and sum(abs(down) > 0.1 for _across, down in steps) * 2 > len(steps)


def _is_slice(outline: Outline) -> bool:
    """It has an arc, and two straight sides of one length. Those of a rounded button face each other."""
    if all(outline.is_straight) and len(outline.points) < 7:
        return False
    sides = {*outline.edges, (outline.points[-1], outline.points[0])}
    longest = sorted((complex(b.x - a.x, b.y - a.y) for a, b in sides), key=abs, reverse=True)
    first, second, third = (*longest, 0j, 0j)[:3]
    if not (abs(second) > 5 and math.isclose(abs(first), abs(second), rel_tol=0.05) and abs(third) < abs(first) * 0.8):
        return False
    return abs(first + second) > 0.5


def _pies_of(slices: list[Box]) -> list[Box]:
    groups: list[list[Box]] = []
    for each in slices:
        near = [group for group in groups if any(each.touches(other, 10) for other in group)]
        groups = [*(group for group in groups if group not in near), [each, *(one for group in near for one in group)]]
    areas = (Box(*bounds_of(group)) for group in groups if len(group) > 1)
    return [area for area in areas if min(area.width, area.height * 2) > PIE_WIDTH]


def _rows_of_bars(fills: list[Box]) -> Iterator[Plot]:
    """Bars are equally thick, and stand on one line or lie against one. With them come those stacked on them."""
    for is_standing in (True, False):
        sized = [(box, *((box.width, box.height) if is_standing else (box.height, box.width))) for box in fills]
        rows: dict[tuple[int, int], list[tuple[Box, int]]] = defaultdict(list)
        for box, thickness, length in sized:
            rows[round(thickness), round(box.bottom if is_standing else box.left)].append((box, round(length)))
        for (usual, _base), row in rows.items():
            if len({length for _box, length in row}) >= max(BARS, len(row) / 2):
                bars = [box for box, _length in row]
                for box, thickness, _length in sized:
                    if round(thickness) == usual and box not in bars and any(box.touches(bar, 1) for bar in bars):
                        bars.append(box)
                yield Plot(Box(*bounds_of(bars)), bars, is_standing)
