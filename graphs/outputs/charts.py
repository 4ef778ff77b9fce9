"""Draws a chart with matplotlib. It has its own white ground, so it reads the same in a dark chat and in a report."""

import base64
import io
import math
import os
import textwrap
import warnings
from datetime import date, datetime
from itertools import pairwise
from typing import Any

from platformdirs import user_cache_dir

os.environ["MPLCONFIGDIR"] = user_cache_dir("provod-charts")  # for its list of fonts, and so that no rc file counts

import matplotlib
from matplotlib import dates, font_manager, rcsetup, ticker
from matplotlib.figure import Figure

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.outputs.chart_data import ChartData, arranged, label_of
from graphs.outputs.tasks import Chart, Style

INCHES = (8, 4.8)
DOTS_PER_INCH = 180
MOST_BARS = 60  # of named categories. More dates or numbers stand on a scale
MOST_LABELLED_BARS = 14
MOST_SLICES = 8
MOST_TICKS = 24
LABEL_CHARS = 40
INK, FAINT = "#1b1f2a", "#dfe3ea"
# The first eight stay apart for the colour-blind.
COLOURS = ["#2f6fd0", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b5ca5", "#8a8f98"]
COLOURS += ["#9fb83c", "#8c564b", "#17425f", "#f0a8a0"]
# DejaVu comes with matplotlib, and has Latin, Cyrillic, Greek and Arabic letters. These may add others.
OTHER_FONTS = ("Noto Sans CJK", "Noto Sans SC", "WenQuanYi", "PingFang", "Hiragino Sans", "Noto Sans Thai", "Droid")


def draw(chart: Chart, value: Value, style: Style) -> tuple[str, bool, int]:
    """The PNG in Base64, whether any letter is missing in it, and how many rows are."""
    data = arranged(chart, value, style)
    with matplotlib.rc_context(_looks()), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(INCHES, DOTS_PER_INCH, layout="constrained")
        axes = figure.subplots()
        {"bar": _bars, "pie": _pie}.get(chart.kind, _points)(axes, chart.kind, data, style)
        title = chart.title or (f"{data.y_label} · {data.x_name}" if chart.kind == "pie" else "")
        if title:
            lines = textwrap.fill(title, 62, max_lines=3, placeholder="…")
            figure.suptitle(lines, x=0.015, ha="left", fontsize=14, fontweight="bold")
        figure.savefig(file := io.BytesIO(), format="png", metadata={"Software": None})
    lacks_letters = any("missing from" in str(each.message) for each in caught)
    return base64.b64encode(file.getvalue()).decode(), lacks_letters, data.left_out


def _looks() -> dict[Any, Any]:
    others = sorted({font.name for font in font_manager.fontManager.ttflist if font.name.startswith(OTHER_FONTS)})
    return {
        "font.family": ["DejaVu Sans", *others[:5]],
        "font.size": 11.5,
        "text.parse_math": False,  # or $5 and $6 would be a formula
        "text.color": INK,
        "axes.prop_cycle": rcsetup.cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#9aa1ad",
        "axes.axisbelow": True,
        "grid.color": FAINT,
        "legend.frameon": False,
        "figure.constrained_layout.h_pad": 0.1,
        "figure.constrained_layout.w_pad": 0.1,
    }


def _bars(axes: Any, kind: str, data: ChartData, style: Style) -> None:
    if len(data.xs) > MOST_BARS:
        if isinstance(data.xs[0], str) or len(data.series) > 1:
            words = {"name": data.x_name, "count": len(data.xs), "limit": MOST_BARS}
            raise Failure(
                _("“%(name)s” has %(count)s values, and bars can show %(limit)s. Group them, or draw a line.", **words)
            )
        return _points(axes, kind, data, style)
    labels = _labels(data.xs, style)
    is_lying = isinstance(data.xs[0], str) and (len(labels) > MOST_TICKS or max(map(len, labels)) > 14)
    thickness, count = 0.8 / len(data.series), len(data.xs) * len(data.series)
    handles = []
    for number, points in enumerate(data.series.values()):
        ys = [dict(points).get(x) for x in data.xs]
        places = [place + (number + 0.5) * thickness - 0.4 for place in range(len(ys))]
        handles.append(bars := (axes.barh if is_lying else axes.bar)(places, [y or 0 for y in ys], thickness))
        texts = ["" if y is None else _number(y, style) for y in ys]
        if is_lying or (count <= MOST_LABELLED_BARS and count * max(map(len, texts)) < 90):
            axes.bar_label(bars, texts, padding=3, fontsize=9.5)
    if is_lying:
        axes.figure.set_figheight(min(max(INCHES[1], 1.5 + count * 0.2), 16))
        axes.set_yticks(range(len(labels)), labels)
        axes.set(ylim=(len(labels) - 0.4, -0.6), ylabel=_short(data.x_name))
        axes.margins(x=0.18)
    else:
        _name_the_places(axes, labels)
        axes.set_xlabel(_short(data.x_name))
        axes.margins(y=0.1)
    _scale(axes.xaxis if is_lying else axes.yaxis, data, style)
    return _legend(axes, handles, data)


def _points(axes: Any, kind: str, data: ChartData, style: Style) -> None:
    """Dates and numbers stand on a scale, and names in the order of the rows."""
    are_names = isinstance(data.xs[0], str)
    places = {x: place for place, x in enumerate(data.xs)} if are_names else {x: x for x in sorted(data.xs)}
    handles = []
    for points in data.series.values():
        pairs = sorted(((places[x], math.nan if y is None else y) for x, y in points), key=lambda pair: pair[0])
        xs, ys = zip(*pairs, strict=True)
        if kind == "scatter":
            handles.append(axes.scatter(xs, ys, s=30 if len(xs) < 500 else 6, alpha=0.75, linewidths=0))
        elif kind == "bar":
            handles.append(axes.vlines(xs, 0, ys, COLOURS[0], linewidth=max(0.6, 350 / len(xs))))
        else:
            handles += axes.plot(xs, ys, linewidth=2 if len(xs) < 200 else 1, marker="o" * (len(xs) <= 40), ms=4)
            if kind == "area":
                axes.fill_between(xs, ys, alpha=0.22, color=handles[-1].get_color(), linewidth=0)
    if are_names:
        _name_the_places(axes, _labels(data.xs, style))
    elif isinstance(data.xs[0], date):
        _date_scale(axes, list(places), style)
    else:
        are_years = all(isinstance(x, int) and 1000 <= x < 3000 for x in data.xs)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(8, integer=all(isinstance(x, int) for x in data.xs)))
        axes.xaxis.set_major_formatter(lambda x, _place: f"{x:.0f}" if are_years else _number(x, style, 6))
    axes.set_xlabel(_short(data.x_name))
    _scale(axes.yaxis, data, style)
    _legend(axes, handles, data)


def _pie(axes: Any, kind: str, data: ChartData, style: Style) -> None:
    if len(data.series) > 1:
        raise Failure(_("A pie shows one series. Choose one column, or draw bars."))
    [points] = data.series.values()
    slices = [(label, y) for label, (_x, y) in zip(_labels([x for x, _y in points], style), points, strict=True) if y]
    if not slices or any(y < 0 for _label, y in slices):
        raise Failure(_("A pie needs amounts above zero. Draw bars."))
    slices.sort(key=lambda each: -each[1])
    if len(slices) > MOST_SLICES:
        slices[MOST_SLICES - 1 :] = [(style.others, math.fsum(y for _label, y in slices[MOST_SLICES - 1 :]))]
    total = math.fsum(y for _label, y in slices)
    edges = {"width": 0.45, "edgecolor": "white", "linewidth": 1.5}
    wedges = axes.pie([y for _label, y in slices], startangle=90, counterclock=False, wedgeprops=edges)[0]
    texts = [f"{label}: {_number(y, style)} ({_number(round(100 * y / total, 1), style)}%)" for label, y in slices]
    axes.figure.legend(wedges, texts, loc="outside right center")


def _labels(xs: list[Any], style: Style) -> list[str]:
    """Dates in figures, which read the same in any language."""
    if type(xs[0]) is date and all(x.day == 1 for x in xs):
        return [f"{x:%Y}" if all(x.month == 1 for x in xs) and len(xs) > 1 else f"{x:%Y-%m}" for x in xs]
    return [_short(label_of(x, style)) for x in xs]


def _name_the_places(axes: Any, labels: list[str], places: list[Any] | None = None) -> None:
    step = math.ceil(len(labels) / MOST_TICKS)
    is_crowded = len(labels[::step]) * (max(map(len, labels)) + 1) > 62
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axes.set_xticks((places or range(len(labels)))[::step], labels[::step], **slant)


def _date_scale(axes: Any, days: list[date], style: Style) -> None:
    gaps = [later - earlier for earlier, later in pairwise(days)]
    if len(days) <= MOST_TICKS and (not gaps or min(gaps) * MOST_TICKS >= days[-1] - days[0]):
        return _name_the_places(axes, _labels(days, style), days)
    has_times = isinstance(days[0], datetime) and (days[-1] - days[0]).days < 5
    axes.xaxis.set_major_locator(dates.AutoDateLocator(minticks=3, maxticks=6))
    return axes.xaxis.set_major_formatter(dates.DateFormatter("%Y-%m-%d\n%H:%M" if has_times else "%Y-%m-%d"))


def _scale(axis: Any, data: ChartData, style: Style) -> None:
    are_whole = all(y is None or y.is_integer() for points in data.series.values() for _x, y in points)
    axis.set_major_locator(
        ticker.MaxNLocator(6 if axis.axis_name == "y" else 4, steps=[1, 2, 2.5, 5, 10], integer=are_whole)
    )
    axis.set_major_formatter(lambda y, _place: _number(y, style, 6))
    axis.set_label_text(_short(data.y_label))
    axis.grid(True)


def _legend(axes: Any, handles: list[Any], data: ChartData) -> None:
    if len(handles) > 1 or data.legend_title:
        names = list(map(_short, data.series))
        axes.legend(handles, names, title=_short(data.legend_title), loc="upper left", bbox_to_anchor=(1, 1))


def _number(number: float, style: Style, decimals: int = 2) -> str:
    """With thousands apart, and never so rounded that a small one reads as zero."""
    text = f"{number:,.{decimals}f}"
    if abs(number) >= 1e15 or 1e-12 < abs(number) < 10 ** (1 - decimals):
        text = f"{number:.3g}"
    elif decimals > 2 or float(text.replace(",", "")).is_integer() or abs(number) < 100:
        text = text.rstrip("0").rstrip(".")
    if style.decimal_mark == ",":
        text = text.replace(",", "\N{NO-BREAK SPACE}").replace(".", ",")
    return "0" if text == "-0" else text.replace("-", "−")


def _short(text: str) -> str:
    """Without its middle, since names that begin alike differ at their ends."""
    text = " ".join(text.encode(errors="replace").decode().split())
    return text if len(text) <= LABEL_CHARS else f"{text[: LABEL_CHARS // 2]}…{text[1 - LABEL_CHARS // 2 :]}"
