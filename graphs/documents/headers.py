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
_NAMED_PERIOD = re.compile(
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|mo|tu|we|th|fr|sa|su|пн|вт|ср|чт|пт|сб|вс"
    rf"|{MONTH}|q[1-4]|h[12]|(?:[1-4]|i{{1,3}}|iv) кв(?:артал)?)\.?(?: \d{{2,4}})?|fy ?\d{{2,4}}",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"[(\[].+[)\]]|\D{0,10}[%‰°$€£¥₽²³]\D{0,10}|(?!n/a)(?:in |per |в |за )?(?:(?:"
    r"[kmcµn]?(?:g|m|l|s|v|a|w|wh|hz|pa|j|n|mol)[23]?|t|h|k|min|sec|hrs?|(?:hour|day|week|month|year|unit|tonne)s?"
    r"|lbs?|oz|ft|in|mi|sq|gal|mph|rpm|psi|bar|ppm|kcal|db|[kmgt]b|pcs?|each|net|gross|bn|(?:thousand|million)s?"
    r"|usd|eur|gbp|rub|chf|jpy|cny|cad|aud|inr|kzt|byn|uah|pln|sek|nok"
    r"|[кмс]?(?:г|м|л|с|вт)[23]?|т|ч|кв|куб|мин|сек|час|дн|дней|мес|лет|ккал|шт|ед|уп|чел|руб|коп|тыс|млн|млрд"
    r")\b[ ./·]*)++",
    re.IGNORECASE,
)
# The corner of a table whose columns are amounts or sizes
_MEASURE = re.compile(
    r"\b(?:copies|quantity|qty|size|width|length|height|depth|weight|term"
    r"|тираж|количество|кол-во|размер|ширина|длина|высота|глубина|вес|срок)\b",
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
    filled = [text for text in texts if text]
    return len(filled) > 1 and filled[0].endswith(":") and not filled[1].endswith(":")


def holds_names(row: Entries, below: Sequence[Entries]) -> bool:
    """A figure is a name only in a series, or above values of another kind, as a year is above amounts."""
    if not figures_in(row) or is_series(row, below):
        return True
    columns = figure_columns(below)
    kinds = _kinds_in(row).items()
    data = sum(kind in ("number", columns.get(column)) for column, kind in kinds)
    names = sum(column in columns and kind not in ("number", columns[column]) for column, kind in kinds)
    return names > 0 and names >= data


def _kinds_in(row: Entries) -> dict[int, Kind]:
    """Ranges that name columns come several at a time. One alone is a value, as a number is."""
    is_alone = sum(entry.kind == "range" for entry in row.values()) == 1
    return {column: "number" if is_alone and entry.kind == "range" else entry.kind for column, entry in row.items()}


def is_plainly_data(row: Entries, below: Sequence[Entries]) -> bool:
    """For a table in a document, which seldom lacks a header: it is a form, or begins with figures like the next."""
    if is_labelled(entry.text for entry in row.values()) and all(
        next(iter(each.values())).text.endswith(":") for each in below
    ):
        return True
    columns, figures = figure_columns(below[:1]), figures_in(row)
    may_be_scale = all(column in figures for column in list(row)[1:]) and _rises(_numbers_in(row))
    is_like_next = any(columns.get(column) in (row[column].kind, kind) for column, kind in _kinds_in(figures).items())
    return is_like_next and (not may_be_scale or _lists_measures([row, *below])) and not holds_names(row, below)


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
    names_both_axes = "\\" in corner[0] or ("/" in corner[0] and min(row) in figure_columns(below))
    do_prices_follow = all(each in (sorted(each), sorted(each, reverse=True)) for each in prices)
    is_named = bool(_MEASURE.search(corner[0])) and not _lists_measures([row, *below])
    return do_prices_fall or names_both_axes or (is_named and do_prices_follow)


def _lists_measures(rows: Sequence[Entries]) -> bool:
    """Whether the first row and another are named as "Weight" and "Height" are, and so are of one kind."""
    first, *others = (bool(_MEASURE.fullmatch(row[min(row)].text.partition(",")[0])) for row in rows)
    return first and any(others)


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


def qualifies_names(row: Entries, below: Sequence[Entries], shares_corner: bool = False) -> bool:
    """Whether a row under a header gives its columns' units or periods. Other words may be data, as "Free" is.

    They count only if it `shares_corner` with the header: their first cells are merged, or both empty.
    """
    below = [each for each in below if len(each) > 1]
    if not (row and below) or any(entry.kind == "number" for entry in row.values()):
        return False
    columns = figure_columns(below)
    unlike = {column for column, entry in row.items() if entry.kind != columns.get(column, "text")}
    first = min(map(min, (row, *below)))
    has_no_name = first not in row and all(first in each for each in below)
    are_units = 2 * sum(bool(_UNIT.fullmatch(entry.text)) for entry in row.values()) > len(row)
    if len(row) == 1:  # or else it names a section
        return has_no_name and bool(unlike) and are_units
    if not has_no_name:
        return unlike == row.keys() and are_units and len(below) > 1
    are_named_periods = all(_NAMED_PERIOD.fullmatch(entry.text) for entry in row.values())
    if 2 * len(unlike) > len(row):
        return shares_corner or are_units or are_named_periods or are_periods(row)
    return are_named_periods and len(row) > 4


def recurs(row: Entries, below: Iterable[Entries]) -> bool:
    """Whether a text of the row stands in its column again, as values do and names do not."""
    return any(
        entry.kind == "text" and each.get(column) == entry
        for each in below
        if each != row  # a header may be repeated whole
        for column, entry in row.items()
    )
