"""Finds charts. Their numbers would otherwise read as a table, under the wrong headings, or beside the wrong names."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

from graphs.documents.layout.geometry import Block, Box, Line, Text, bounds_of
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.plots import BARS, Plot
from graphs.documents.layout.values import is_value

TICKS = 4  # an axis has at least so many
LABEL_CHARS = 25
LABEL_REACH = 2.5  # of the size of its type: the farthest that a label stands from what is drawn

_TICK = re.compile(r"[$€£]?([-−]?\d[\d,. ]*)[%kKMm]?")


def charts_of(plots: Sequence[Plot], words: list[Text], rules: list[Box]) -> tuple[list[Block], list[Text]]:
    """Each chart as its labels, and the words without them."""
    charts: list[Block] = []
    for plot in plots:
        if any(chart.holds(plot.area) for chart in charts):  # a second line, or one over bars
            continue
        lines = phrases_of(words)
        area = Box(*bounds_of([plot.area, *(rule for rule in rules if _is_axis_of(plot.area, rule))]))
        area = Box(*bounds_of([area, *(rule for rule in rules if _is_axis_of(area, rule))]))  # those that meet them
        beside = [[each for each in line if 0 < area.left - each.right < area.width / 4][-1:] for line in lines]
        axis = next((ticks for ticks in _axes_in([line for line in beside if line]) if _is_level(ticks, area)), [])
        area = Box(*bounds_of([area, *axis]))
        near = [each for each in chain(*lines) if area.touches(each, each.size * LABEL_REACH)]
        if _has_values(plot, near) and not _is_in_a_table(plot, lines):
            labels = [each for each in near if len(each.text) <= LABEL_CHARS]
            charts.append(_chart(area, labels, axis))
            words = [word for word in words if not any(label.holds(word) for label in labels)]
    return charts, words


def charts_by_axis(lines: list[Line], rules: list[Box]) -> tuple[list[Block], list[Line]]:
    """For a scan, and for plots of other kinds. A chart is as wide as the lines that start at its axis."""
    charts = []
    for axis in _axes_in(lines):
        left, top, right, bottom = bounds_of(axis)
        size, step = axis[0].size, axis[1].y - axis[0].y
        ends = [rule.right for rule in rules if top < rule.y < bottom + step and 0 < rule.left - right < size * 3]
        if max(ends, default=0) > right + size * 5:
            area = Box(left, top - step * 0.7, max(ends), bottom + size * 2)
            labels = [each for each in chain(*lines) if area.holds(each) and len(each.text) <= LABEL_CHARS]
            charts.append(_chart(Box(left, top, right, bottom), labels, axis))
            lines = list(filter(None, ([each for each in line if each not in labels] for line in lines)))
    return charts, lines


def _chart(area: Box, labels: list[Text], axis: list[Text]) -> Block:
    named = "; ".join(each.text.strip("~") for each in labels if each not in axis)  # a line may cross a label
    return Block(*bounds_of([area, *labels]), f"[A chart, which was not read{named and '. Its labels: '}{named}]")


def _is_axis_of(area: Box, rule: Box) -> bool:
    """Or a line of its grid. The rule under a page's heading, or the side of a frame, runs much farther."""
    if rule.width > rule.height:
        return area.touches(rule, 2) and area.width * 0.9 < rule.width < area.width * 1.6
    return area.touches(rule, 2) and area.height * 0.9 < rule.height < area.height * 1.6


def _is_level(ticks: list[Text], area: Box) -> bool:
    return ticks[0].top < area.y < ticks[-1].bottom


def _has_values(plot: Plot, near: list[Text]) -> bool:
    """Otherwise its bars are shaded cells, fields or blackened words."""
    if any(bar.holds(each) and not is_value(each.text) for bar in plot.bars for each in near):
        return False
    return not plot.bars or sum(is_value(each.text) for each in near) >= BARS


def _is_in_a_table(plot: Plot, lines: list[Line]) -> bool:
    """A spreadsheet draws bars in its cells, and then each is level with a whole row."""
    rows = [[line for line in lines if bar.top < line[0].y < bar.bottom] for bar in plot.bars]
    return sum(len(level) == 1 and len(level[0]) > 2 for level in rows) > len(rows) * 0.8


def _axes_in(lines: list[Line]) -> list[list[Text]]:
    """Numbers that fall by equal steps, evenly spaced one under another, with nothing level with most of them."""
    numbers = [line[0] for line in lines if _TICK.fullmatch(line[0].text)]
    alone, axes = {line[0] for line in lines if len(line) == 1}, list[list[Text]]()
    for start, first in enumerate(numbers):
        run = [first]
        for each in numbers[start + 1 : start + 40]:
            if abs(each.right - first.right) < first.size / 3:
                if not _is_even([*run[-2:], each]):
                    break
                run.append(each)
        if len(run) >= TICKS and len(alone.intersection(run)) * 2 >= len(run) and not (axes and first in axes[-1]):
            axes.append(run)
    return axes


def _is_even(ticks: list[Text]) -> bool:
    values = [int(re.sub(r"\D", "", each.text)) * (-1 if re.search("[-−]", each.text) else 1) for each in ticks]
    falls = {above - below for above, below in pairwise(values)}
    steps = [below.y - above.y for above, below in pairwise(ticks)]
    return len(falls) == 1 and min(falls) > 0 and max(steps) - min(steps) < 1.5 and min(steps) > ticks[0].size * 1.6
