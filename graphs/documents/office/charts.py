"""Prepares the charts of Word and PowerPoint files, of whose saved values anydoc makes a table."""

import re
from datetime import date, timedelta

from lxml import etree

from graphs.documents.archives import Package
from graphs.documents.elements import Element, attribute, name_of, text_in
from graphs.documents.prepared import CHARTS_UNREAD
from graphs.engine.phrases import Phrase

POINTS = 10_000  # in a series

_FIRST_DAY = date(1899, 12, 30)
_FIRST_DAY_ON_MAC = date(1904, 1, 1)


def prepare_charts(package: Package, part: str) -> list[Phrase]:
    """Those that `part` shows. Returns a remark for each that cannot be read."""
    return [CHARTS_UNREAD for chart in package.related(part, "chart") if not _prepare_chart(package.xml(chart))]


def _prepare_chart(chart: Element) -> bool:
    """anydoc pairs values by their order, so every series gets one for each category, also where it has a gap."""
    is_from_mac = attribute(chart.find("{*}date1904"), "val") in ("1", "true")
    first_day = _FIRST_DAY_ON_MAC if is_from_mac else _FIRST_DAY
    all_series = list(chart.iter("{*}ser"))
    labels = [_points(each, ("cat", "xVal"), first_day) for each in all_series]
    values = [_points(each, ("val", "yVal"), first_day) for each in all_series]
    count = max((place + 1 for points in (*labels, *values) for place in points), default=0)
    shared = next(filter(None, labels), {})
    if not any(values) or count > POINTS or any(each and each != shared for each in labels):
        chart.clear()
        return False
    for series, points in zip(all_series, values, strict=True):
        for old in list(series.iterchildren("{*}cat", "{*}xVal", "{*}val", "{*}yVal")):
            series.remove(old)
        _add_points(series, "cat", [shared.get(place, str(place + 1)) for place in range(count)])
        _add_points(series, "val", [points.get(place, "") for place in range(count)])
    return True


def _points(series: Element, names: tuple[str, str], first_day: date) -> dict[int, str]:
    """Their texts, by their places. A category of several levels is one, as in "2026 Q1"."""
    source = next(series.iterchildren(*(f"{{*}}{name}" for name in names)), None)
    if source is None:
        return {}
    number_format = text_in(source.find(".//{*}formatCode"))
    points, *outer_levels = (
        {
            int(each.get("idx", 0)): _shown(text_in(each).strip(), number_format, first_day)
            for each in level.iter("{*}pt")
        }
        for level in source.findall(".//{*}lvl") or [source]
    )
    for level in outer_levels:
        group = ""
        for place in sorted(points):
            group = level.get(place, group)
            points[place] = f"{group} {points[place]}".strip()
    return points


def _shown(value: str, number_format: str, first_day: date) -> str:
    codes = re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", number_format).lower()
    try:
        if "%" in codes:
            return f"{float(value) * 100:.10g}%"
        if "d" in codes or "yy" in codes:
            return str(first_day + timedelta(float(value)))
        return f"{float(value):.15g}" if number_format else value
    except (ValueError, OverflowError):
        return value


def _add_points(series: Element, name: str, texts: list[str]) -> None:
    namespace = str(series.tag).removesuffix(name_of(series))
    cache = series
    for tag in (name, "strRef", "strCache") if name == "cat" else (name, "numRef", "numCache"):
        cache = etree.SubElement(cache, namespace + tag)
    for place, text in enumerate(texts):
        etree.SubElement(etree.SubElement(cache, f"{namespace}pt", idx=str(place)), f"{namespace}v").text = text
