"""Finds charts. Their numbers would otherwise read as a table, under the wrong headings, or beside the wrong names."""

import math
import re
from collections.abc import Sequence
from itertools import chain, pairwise

from graphs.documents.layout.geometry import Block, Box, Line, Text, bounds_of
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.plots import BARS, Plot
from graphs.documents.layout.values import is_value

TICKS = 4  # an axis has at least so many
MOST_PLOTS = 30  # on a page
LABEL_CHARS = 25
LABEL_REACH = 2.5  # of the size of its type: the farthest that a label stands from what is drawn

_TICK = re.compile(r"[$€£]?([-−]?\d[\d,. ]*)[%kKMm]?")


def charts_of(plots: Sequence[Plot], words: list[Text], rules: list[Box]) -> tuple[list[Block], list[Text]]:
    """Each chart as its labels, and the words without them."""
    charts: list[Block] = []
    lines = phrases_of(words) if plots else []
    for plot in plots[:MOST_PLOTS]:
        if any(chart.holds(plot.area) for chart in charts):  # a second line, or one over bars
            continue
        area = Box(*bounds_of([plot.area, *(rule for rule in rules if _is_axis_of(plot.area, rule))]))
        area = Box(*bounds_of([area, *(rule for rule in rules if _is_axis_of(area, rule))]))  # those that meet them
        beside = [[each for each in line if 0 < area.left - each.right < area.width / 4][-1:] for line in lines]
        axis = next((ticks for ticks in _axes_in([line for line in beside if line]) if _is_level(ticks, area)), [])
        area = Box(*bounds_of([area, *axis]))
        near = [each for each in chain(*lines) if area.touches(each, each.size * LABEL_REACH)]
        if axis or _is_a_chart(plot, near, lines):
            labels = [each for each in near if len(each.text) <= LABEL_CHARS]
            charts.append(_chart(area, labels, axis))
            words = [word for word in words if not any(label.holds(word) for label in labels)]
            lines = _without(labels, lines)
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
            lines = _without(labels, lines)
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


def _is_a_chart(plot: Plot, near: list[Text], lines: list[Line]) -> bool:
    return not plot.bars or _has_scale(plot, near) or (_has_values(plot, near) and not _is_in_a_table(plot, lines))


def _has_scale(plot: Plot, near: list[Text]) -> bool:
    """Under bars that lie."""
    under = [each for each in near if each.top > plot.area.bottom and each.left > plot.area.left]
    return not plot.is_standing and _agree([_number_in(each) / (each.x - plot.area.left) for each in under])


def _has_values(plot: Plot, near: list[Text]) -> bool:
    """Its bars are as long as their numbers say. Shaded cells and fields are not."""
    if plot.is_standing:
        return _agree([_number_in(each) / bar.height for bar in plot.bars for each in near if bar.overlap(each) > 0])
    return _agree([_number_in(each) / bar.width for bar in plot.bars for each in near if bar.top < each.y < bar.bottom])


def _agree(scales: list[float]) -> bool:
    return any(sum(math.isclose(one, other, rel_tol=0.06) for other in scales) >= BARS for one in scales if one)


def _is_in_a_table(plot: Plot, lines: list[Line]) -> bool:
    """Each bar is level with a name and a value. They read well as a row."""
    rows = [[each for each in chain(*lines) if bar.top < each.y < bar.bottom] for bar in plot.bars]
    are_whole = [{is_value(each.text) for each in row} == {True, False} for row in rows]
    return not plot.is_standing and sum(are_whole) > len(rows) * 0.8


def _without(labels: list[Text], lines: list[Line]) -> list[Line]:
    return list(filter(None, ([each for each in line if each not in labels] for line in lines)))


def _number_in(label: Text) -> float:
    """0 if it is none. A point or a comma before three digits parts thousands."""
    found = _TICK.fullmatch(label.text)
    plain = re.sub(r" |[,.](?=\d{3})", "", found[1]).replace(",", ".").replace("−", "-") if found else "0"
    return float(plain) if plain.count(".") < 2 else 0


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
    falls = {round(above - below, 6) for above, below in pairwise(map(_number_in, ticks))}
    steps = [below.y - above.y for above, below in pairwise(ticks)]
    return len(falls) == 1 and min(falls) > 0 and max(steps) - min(steps) < 1.5 and min(steps) > ticks[0].size * 1.6
