"""The lines that are drawn on a page, and the grids that they make."""

from bisect import bisect_right
from collections.abc import Iterator

from graphs.documents.layout.geometry import Box

SNAP = 2.5  # lines that are closer than this are one, and so are their ends
MOST_RULES = 1_500  # a page with more is a drawing


def across_of(rules: list[Box]) -> list[Box]:
    """The lines that run across the page, each in one piece."""
    segments = [(rule.y, rule.left, rule.right) for rule in rules if rule.width > rule.height]
    return [Box(start, y, end, y) for y, start, end in _merged(segments)]


def grids_of(rules: list[Box]) -> Iterator[tuple[list[Box], list[Box]]]:
    """Each set of lines that cross each other: those that run across the page, and those that run down."""
    free_across = across_of(rules)
    down = _merged([(rule.x, rule.top, rule.bottom) for rule in rules if rule.width <= rule.height])
    if len(free_across) + len(down) > MOST_RULES:
        return
    free_down = [Box(x, start, x, end) for x, start, end in down]
    while free_down:
        found: tuple[list[Box], list[Box]] = ([], [])
        newest = [free_down.pop()]
        while newest:
            rule = newest.pop()
            is_down = not rule.width
            found[is_down].append(rule)
            others = free_across if is_down else free_down
            crossing = [other for other in others if rule.touches(other, SNAP)]
            others[:] = [other for other in others if other not in crossing]
            newest += crossing
        if len(found[0]) > 1:
            yield found


def _merged(segments: list[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
    """Each is a position, a start and an end. Many programs draw a line cell by cell."""
    positions = distinct([position for position, _start, _end in segments])
    merged: list[tuple[float, float, float]] = []
    for position, start, end in sorted((positions[bisect_right(positions, at) - 1], *ends) for at, *ends in segments):
        if merged and merged[-1][0] == position and start <= merged[-1][2] + SNAP:
            merged[-1] = (position, merged[-1][1], max(end, merged[-1][2]))
        else:
            merged.append((position, start, end))
    return [(position, start, end) for position, start, end in merged if end - start > SNAP * 2]


def distinct(positions: list[float]) -> list[float]:
    kept: list[float] = []
    for position in sorted(positions):
        if not kept or position - kept[-1] > SNAP:
            kept.append(position)
    return kept
