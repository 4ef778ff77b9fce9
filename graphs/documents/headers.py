"""Tells a row that names columns from a row of data, by the kinds of value in it and in the rows below it."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

ROWS_THAT_TELL = 8  # the rows under a header that show what its columns hold

Kind = Literal["text", "year", "date", "time", "range", "number"]  # all but a text are figures

MONTH = r"(?i:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|янв|фев|ма[рйя]|апр|ию[нл]|авг|сен|окт|ноя|дек)[^\W\d]*"
_FIGURES: dict[Kind, re.Pattern[str]] = {
    "year": re.compile(r"(?:19|20)\d\d"),
    "date": re.compile(rf"\d{{4}}-\d\d(?:-\d\d)?|\d\d?(?:[./-]\d\d?[./-]|[ -]{MONTH}\.?[ -])\d{{2,4}}"),
    "time": re.compile(r"\d\d?:\d\d(?: ?[AP]M)?(?: ?[-–] ?\d\d?:\d\d(?: ?[AP]M)?)?"),
    "range": re.compile(r"\d{1,3} ?[-–] ?[1-9]\d{0,2}|\d+\+"),
    "number": re.compile(r"\W{0,3}\d[\d\W]*(?:руб\.?|р\.|[A-Z]{3}|[AP]M)?"),
}
_WEEKDAY = re.compile(r"mon?|tue?|wed?|thu?|fri?|sat?|sun?|пн|вт|ср|чт|пт|сб|вс", re.IGNORECASE)
# The corner of a table whose columns are amounts or sizes. It may name both of the table's axes.
_SCALE = re.compile(
    r"\b(?:copies|quantity|qty|size|width|length|weight|term|тираж|количество|кол-во|размер|ширина|длина|вес|срок)\b"
    r"|\\",
    re.IGNORECASE,
)


class Entry(NamedTuple):
    text: str
    kind: Kind


Entries = dict[int, Entry]  # the filled cells of a row, by their columns


def kind_of(text: str) -> Kind:
    return next((kind for kind, pattern in _FIGURES.items() if pattern.fullmatch(text)), "text")


def figures_in(row: Entries) -> Entries:
    return {column: entry for column, entry in row.items() if entry.kind != "text"}


def figure_columns(rows: Iterable[Entries]) -> dict[int, Kind]:
    """The columns that hold mostly figures in these rows, with their kind."""
    kinds: dict[int, list[Kind]] = {}
    for row in rows:
        for column, entry in row.items():
            kinds.setdefault(column, []).append(entry.kind)
    usual = {column: max(sorted(set(found)), key=found.count) for column, found in kinds.items()}
    return {column: kind for column, kind in usual.items() if kind != "text"}


def is_labelled(texts: Iterable[str]) -> bool:
    """Whether a row with these texts gives a value after a label with a colon."""
    label, value, *_others = [*filter(None, texts), ":", ":"]
    return label.endswith(":") and not value.endswith(":")


def holds_names(row: Entries, below: Sequence[Entries]) -> bool:
    """A figure is a name only in a series, or above values of another kind, as a year is above amounts."""
    if not figures_in(row) or is_series(row, below):
        return True
    columns = figure_columns(below)
    data = sum(kind in ("number", columns.get(column)) for column, (_text, kind) in row.items())
    names = sum(column in columns and kind not in ("number", columns[column]) for column, (_text, kind) in row.items())
    return names > 0 and names >= data


def is_plainly_data(row: Entries, below: Sequence[Entries]) -> bool:
    """For a table in a document, which seldom lacks a header: it is a form, or begins with figures like the next."""
    if is_labelled(entry.text for entry in row.values()) and all(
        next(iter(each.values())).text.endswith(":") for each in below
    ):
        return True
    columns, figures = figure_columns(below[:1]), figures_in(row)
    may_be_scale = all(column in figures for column in list(row)[1:]) and _rises(_numbers_in(row))
    is_like_next = any(entry.kind == columns.get(column) for column, entry in figures.items())
    return is_like_next and not may_be_scale and not holds_names(row, below)


def are_periods(row: Entries) -> bool:
    """Whether its figures are several dates, times or ranges, or years that follow each other."""
    figures = figures_in(row).values()
    kinds = {entry.kind for entry in figures}
    if kinds == {"year"}:
        return {abs(int(one.text) - int(other.text)) for one, other in pairwise(figures)} == {1}
    return kinds in ({"date"}, {"time"}, {"range"}) and len(figures) > 1


def is_series(row: Entries, below: Sequence[Entries]) -> bool:
    """Whether its figures name columns: dates or times above other values, the days of a month, sizes or amounts."""
    figures, numbers = figures_in(row), _numbers_in(row)
    if len(figures) < 3:
        return False
    if not numbers:
        columns = figure_columns(below)
        return are_periods(row) and all(columns.get(column) != entry.kind for column, entry in figures.items())
    if _counts_up(numbers):
        return not (below and all(_counts_up(_numbers_in(each)) for each in below))
    return _is_scale(row, below)


def _is_scale(row: Entries, below: Sequence[Entries]) -> bool:
    """Whether it is a row such as "Copies 100 500 1000". Rising amounts alone may be data, so it needs more."""
    corner = [entry.text for entry in row.values() if entry.kind == "text"]
    numbers = _numbers_in(row)
    if not below or len(corner) > 1 or not _rises(numbers):
        return False
    if not corner:
        return all(min(each) < min(row) for each in below)
    if numbers[-1] < 2 * numbers[0] or any(number > 12 and number % 5 and number % 12 for number in numbers):
        return False
    prices = [found for each in below if len(found := _numbers_in(each)) > 1]
    do_prices_fall = len(prices) > 1 and all(_rises(each[::-1]) for each in prices)
    names_both_axes = "/" in corner[0] and min(row) in figure_columns(below)
    return do_prices_fall or names_both_axes or bool(_SCALE.search(corner[0]))


def _numbers_in(row: Entries) -> list[float]:
    """Its figures, if all are plain numbers."""
    texts = (re.sub(r"\s|,(?=\d{3}\b)", "", entry.text).replace(",", ".") for entry in figures_in(row).values())
    found = [re.fullmatch(r"\W?(\d+(?:\.\d+)?)\W?", text.replace("-", "--")) for text in texts]
    return [float(each[1]) for each in found if each] if all(found) else []


def _rises(numbers: Sequence[float]) -> bool:
    return len(numbers) > 1 and all(earlier < later for earlier, later in pairwise(numbers))


def _counts_up(numbers: Sequence[float]) -> bool:
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return steps in ({1}, {2}) and numbers[0].is_integer()


def qualifies_names(row: Entries, below: Sequence[Entries]) -> bool:
    """Whether a row under a header gives its columns' units, dates or the like, and no values of their own kind."""
    below = [each for each in below if len(each) > 1]
    if not (row and below) or any(entry.kind == "number" for entry in row.values()):
        return False
    columns = figure_columns(below)
    unlike = {column for column, entry in row.items() if entry.kind != columns.get(column, "text")}
    first = min(map(min, (row, *below)))
    has_no_name = first not in row and all(first in each for each in below)
    are_units = all(kind == "text" and (len(text) <= 3 or not text[0].isupper()) for text, kind in row.values())
    if len(row) == 1:  # or else it names a section
        return has_no_name and bool(unlike) and are_units
    if has_no_name:
        return 2 * len(unlike) > len(row) or (
            len(row) > 4 and all(_WEEKDAY.fullmatch(text) for text, _ in row.values())
        )
    return unlike == row.keys() and are_units and len(below) > 1


def recurs(row: Entries, below: Iterable[Entries]) -> bool:
    """Whether a text of the row stands in its column again, as values do and names do not."""
    return any(
        entry.kind == "text" and each.get(column) == entry
        for each in below
        if each != row  # a header may be repeated whole
        for column, entry in row.items()
    )
