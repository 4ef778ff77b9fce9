"""Takes back what a sheet's reader has done for people's eyes, where a query would go wrong by it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from graphs.documents.sheets.cells import Sheet
from graphs.engine.phrases import Phrase, _

_NAME_OF_CODES = re.compile(
    r"(?!.*(?:amount|sum|total|balance|price|sales|cost|number of|сумм|остат|цена|стоимост|выручк|продаж))"
    r".*(?:[№#]|\b(?:id|no|number|code|sku|year|account|order|invoice|version|section"
    r"|номер|код|артикул|год|(?:суб)?сч[её]т|заказ|документ|версия|пункт)\b)",
    re.IGNORECASE,
)
_NAME_OF_DATES = re.compile(r"\b(?:date|day|datum|дата|день)\b", re.IGNORECASE)
_COUNT = re.compile(r"0|-?[1-9][0-9]{0,6}")
_SHORT_YEAR = re.compile(r"(\d\d\.\d\d\.)(\d\d)")
_POINT_AND_THREE_DIGITS = re.compile(r"-?\d{1,3}\.\d{3}")
LAST_YEAR_OF_THIS_CENTURY = 49


def keep_merged_amounts_once(
    names: list[str], columns: list[list[Any]], repeats: list[tuple[int, int]], remarks: list[Phrase]
) -> None:
    """`repeats` are the row and column of each cell that has the value of one above it. A label or a code stays."""
    of_amounts = {place for place, name in enumerate(names) if place and not _NAME_OF_CODES.match(name)}
    changed = set()
    for row, place in repeats:
        if place in of_amounts and type(columns[place][row]) in (int, float):
            columns[place][row] = None
            changed.add(place)
    for place in sorted(changed):
        remarks.append(_("In “%(name)s”, SQL has a merged number in the first of its rows only.", name=names[place]))


def with_full_years(name: str, values: Sequence[Any]) -> Sequence[Any]:
    """01.03.26 may also be a code, unless its column is named as one of dates."""
    if not _NAME_OF_DATES.search(name) or not any(isinstance(each, str) for each in values[:100]):
        return values
    found = (_SHORT_YEAR.fullmatch(each) for each in set(values) if isinstance(each, str))
    full = {
        each[0]: f"{each[1]}{20 if int(each[2]) <= LAST_YEAR_OF_THIS_CENTURY else 19}{each[2]}"
        for each in found
        if each
    }
    return [full.get(each, each) for each in values] if full else values


def with_counts(name: str, values: Sequence[Any]) -> Sequence[Any]:
    """Digits that are text may be codes. Short ones of several lengths are numbers: as text, 9 sorts after 10."""
    if _NAME_OF_CODES.match(name) or not all(map(_may_be_a_count, values)):
        return values
    has_several_lengths = len({len(each) for each in values if each}) > 1
    return [each and int(each) for each in values] if has_several_lengths else values


def _may_be_a_count(value: Any) -> bool:
    return value is None or (isinstance(value, str) and bool(_COUNT.fullmatch(value)))


def is_no_number(name: str, values: Sequence[Any], texts: Sequence[str]) -> bool:
    """Of a column of CSV: whether 1.250 in it may be a fraction, or 60.1 and 60.10 are two codes."""
    written = {text: value for text, value in zip(texts, values, strict=True) if "." in text or "," in text}
    if not written or not all(type(value) in (int, float) for value in written.values()):
        return False
    if _NAME_OF_CODES.match(name) and len(set(written.values())) < len(written):
        return True
    return all(type(value) is int and _POINT_AND_THREE_DIGITS.fullmatch(text) for text, value in written.items())


def remarks_on_long_lines(sheet: Sheet) -> list[Phrase]:
    """Of CSV, in which a separator in a text that has no quotation marks shifts the cells after it."""
    widths = list(map(len, sheet.rows))
    usual = max(Counter(widths).most_common(1), default=(0, 0))[0]
    usual = max([usual, *widths[:1]])  # a row may leave out its last cells, if they are empty
    for at in range(1, len(widths)):
        is_alone = 1 < widths[at - 1] <= usual and widths[at + 1 : at + 3] != [widths[at]] * 2
        if widths[at] > usual > 1 and is_alone and any(cell.text for cell in sheet.rows[at][usual:]):
            sentence = _(
                "Row %(row)s has more cells than the others, so its figures may be in the wrong columns. "
                "Put a text that holds the separator in quotation marks.",
                row=sheet.row_numbers[at] + 1,
            )
            return [sentence]
    return []
