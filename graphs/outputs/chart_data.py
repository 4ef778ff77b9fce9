"""Finds a chart's columns in a table, and arranges their values as series of points."""

from collections import defaultdict
from datetime import date, datetime
from itertools import compress, pairwise
from math import fsum
from typing import Any, NamedTuple

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text
from graphs.outputs.tables import tables_in
from graphs.outputs.tasks import Chart, Style
from graphs.tables.rows import NUMBER_IN_TEXT

MOST_SERIES = 12

Points = list[tuple[Any, float | None]]


class ChartData(NamedTuple):
    x_name: str
    y_label: str
    legend_title: str
    xs: list[Any]  # each once, in the order of the rows. All are numbers, all are dates, or all are text
    series: dict[str, Points]
    left_out: int  # rows with no place on the scale


def arranged(chart: Chart, value: Value, style: Style) -> ChartData:
    """Rows with the same x and series are added up, and the label says so. A scatter keeps each. Raises Failure."""
    if not (columns := tables_in(value)[0].columns) or not any(columns.values()):
        raise Failure(_("There are no rows to draw."))
    first, last = next(iter(columns)), next(reversed(columns))
    x_name, group = _column_named(chart.x or first, columns), chart.series and _column_named(chart.series, columns)
    wanted = [chart.y] if chart.y in columns else filter(None, map(str.strip, chart.y.split(",")))
    y_names = list(dict.fromkeys(_column_named(name, columns) for name in wanted)) or [last]
    count = len(columns[x_name])
    if chart.kind not in ("bar", "pie") and _is_a_scale([x for x in columns[x_name] if x is not None]):
        placed = [x is not None for x in columns[x_name]]
        columns = {name: list(compress(cells, placed)) for name, cells in columns.items()}
    xs = columns[x_name] if _is_a_scale(columns[x_name]) else [label_of(cell, style) for cell in columns[x_name]]
    groups = [label_of(cell, style) for cell in columns[group]] if group else [""] * len(xs)
    series: defaultdict[str, Points] = defaultdict(list)
    for name in y_names:
        for x, y, label in zip(xs, _numbers(name, columns[name]), groups, strict=True):
            series[", ".join(filter(None, (label, name * (len(y_names) > 1 or not group))))].append((x, y))
    if len(series) > MOST_SERIES:
        words = {"count": len(series), "limit": MOST_SERIES}
        raise Failure(_("It would have %(count)s series, and a chart can tell %(limit)s apart.", **words))
    y_label = ", ".join(y_names)
    if chart.kind != "scatter" and any(len(dict(points)) < len(points) for points in series.values()):
        y_label = style.sum_of % {"name": y_label}
        series.update({name: _added_up(points) for name, points in series.items()})
    return ChartData(x_name, y_label, group, _in_order(xs, series), dict(series), count - len(xs))


def label_of(cell: Any, style: Style) -> str:
    return style.empty if cell in (None, "") else str(cell) if isinstance(cell, date) else as_text(cell)


def _column_named(name: str, columns: dict[str, list[Any]]) -> str:
    alike = (each for each in columns if each.casefold() == name.strip().casefold())
    if (found := name if name in columns else next(alike, None)) is None:
        words = {"name": name[:80], "names": ", ".join(columns)[:500]}
        raise Failure(_("There is no column “%(name)s”. The columns are: %(names)s.", **words))
    return found


def _is_a_scale(cells: list[Any]) -> bool:
    return set(map(type, cells)) in ({int}, {float}, {int, float}, {date}, {datetime})


def _in_order(xs: list[Any], series: dict[str, Points]) -> list[Any]:
    """That of the rows. Where each series is sorted, so are all, since the first may lack a month."""
    is_sorted = all(x <= following for points in series.values() for (x, _y), (following, _next) in pairwise(points))
    return sorted(set(xs)) if is_sorted and any(len(each) > 1 for each in series.values()) else list(dict.fromkeys(xs))


def _numbers(name: str, cells: list[Any]) -> list[float | None]:
    for cell in cells:
        if not (cell in (None, "") or type(cell) in (int, float) or NUMBER_IN_TEXT.fullmatch(str(cell))):
            raise Failure(
                _("The column “%(name)s” must hold numbers, but has “%(value)s”.", name=name, value=str(cell)[:80])
            )
    if all(cell in (None, "") for cell in cells):
        raise Failure(_("The column “%(name)s” is empty.", name=name))
    return [None if cell in (None, "") else float(cell) for cell in cells]


def _added_up(points: Points) -> Points:
    ys: dict[Any, list[float]] = {x: [] for x, _y in points}
    for x, y in points:
        ys[x] += [] if y is None else [y]
    return [(x, fsum(each) if each else None) for x, each in ys.items()]
