"""Finds charts by their axis. The numbers on one would otherwise read as a table, under the wrong headings."""

import re
from itertools import pairwise

from graphs.documents.layout.geometry import Block, Box, Line, Text, bounds_of

TICKS = 4  # an axis has at least so many
LABEL_CHARS = 25

_TICK = re.compile(r"[$€£]?([-−]?\d[\d,. ]*)[%kKMm]?")


def charts_in(lines: list[Line], rules: list[Box]) -> tuple[list[Block], list[Line]]:
    """Each chart as its labels, and the lines without them. A chart is as wide as the lines that start at its axis."""
    charts = []
    while axis := _axis_in(lines):
        left, top, right, bottom = bounds_of(axis)
        size, step = axis[0].size, axis[1].y - axis[0].y
        ends = [rule.right for rule in rules if top < rule.y < bottom + step and 0 < rule.left - right < size * 3]
        if max(ends, default=0) < right + size * 5:
            break
        area = Box(left, top - step * 0.7, max(ends), bottom + size * 2)
        labels = [each for line in lines for each in line if area.holds(each) and len(each.text) <= LABEL_CHARS]
        named = "; ".join(each.text for each in labels if each not in axis)
        charts.append(Block(*bounds_of([*axis, *labels]), f"[A chart, which was not read. Its labels: {named}]"))
        lines = list(filter(None, ([each for each in line if each not in (*axis, *labels)] for line in lines)))
    return charts, lines


def _axis_in(lines: list[Line]) -> list[Text]:
    """Numbers that fall by equal steps, evenly spaced one under another, with nothing level with most of them."""
    numbers = [line[0] for line in lines if _TICK.fullmatch(line[0].text)]
    alone = {line[0] for line in lines if len(line) == 1}
    for start, first in enumerate(numbers):
        run = [first]
        for each in numbers[start + 1 : start + 40]:
            if abs(each.right - first.right) < first.size / 3:
                if not _is_even([*run[-2:], each]):
                    break
                run.append(each)
        if len(run) >= TICKS and len(alone.intersection(run)) * 2 >= len(run):
            return run
    return []


def _is_even(ticks: list[Text]) -> bool:
    values = [int(re.sub(r"\D", "", each.text)) * (-1 if re.search("[-−]", each.text) else 1) for each in ticks]
    falls = {above - below for above, below in pairwise(values)}
    steps = [below.y - above.y for above, below in pairwise(ticks)]
    return len(falls) == 1 and min(falls) > 0 and max(steps) - min(steps) < 1.5 and min(steps) > ticks[0].size * 1.6
