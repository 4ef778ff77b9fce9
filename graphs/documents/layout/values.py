"""Tells a table's values from its names and headings."""

import re
from collections.abc import Iterable

from graphs.documents.headers import MONTH

CLAUSE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}\.?")

_VALUE = re.compile(r"[-−–+=(]?[$€£¥₽₹]? ?[-−]?\d[\d.,:/' ’-]*[%)⁰¹²³⁴⁵⁶⁷⁸⁹*]* ?(?:[$€£¥₽₹]|[A-Z]{2,3}|руб\.?)?")
_PERIOD = re.compile(r"(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?:[-/]\d\d(?:\d\d)?){0,2}")
_LABELLED = re.compile(r"([^:]{2,60}:)(?: |$)")
_RANGE = re.compile(r"\d{1,3}[-–]\d{1,3}")
_WORDED_DATE = re.compile(rf"(?:\d\d?[ -]{MONTH}\.?|{MONTH}\.? \d\d?)(?:,?[ -]\d\d(?:\d\d)?(?: г\.)?)?")


def is_value(text: str) -> bool:
    """A number, an amount or a date."""
    return bool(_VALUE.fullmatch(text.strip("~")) or _WORDED_DATE.fullmatch(text))


def label_of(text: str) -> str:
    """With its colon, if the text is a field such as "Name: Ann". Otherwise it is empty."""
    return found[1] if (found := _LABELLED.match(text)) else ""


def are_labelled(texts: Iterable[str]) -> bool:
    return all(map(label_of, texts))


def has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def is_in_force(text: str) -> bool:
    """A value that is not struck through."""
    return is_value(text) and not text.startswith("~~")


def is_date(text: str) -> bool:
    """Or a year."""
    return bool(_PERIOD.fullmatch(text) or _WORDED_DATE.fullmatch(text))


def are_ranges(texts: list[str]) -> bool:
    return len(texts) > 1 and all(map(_RANGE.fullmatch, texts))


def is_data(texts: list[str]) -> bool:
    """Whether a row is no header. Years, dates and ranges often head columns."""
    return any(is_value(text) and not (is_date(text) or _RANGE.fullmatch(text)) for text in texts)


def are_fields(rows: list[list[str]]) -> bool:
    """Whether they are a form's labels and values, and so have no header. A table's column has cells of one kind."""
    pairs = [row for row in rows if len(row) > 1]
    if len(pairs) < 2 or max(map(len, pairs)) != 2 or not all(row[0].lstrip("(")[:1].isupper() for row in pairs):
        return False
    if sum(label.endswith(":") and not value.endswith(":") for label, value in pairs) * 2 > len(pairs):
        return True
    first, *others = (row[1] for row in pairs)
    values = sum(map(is_value, others))
    is_mixed = 0 < values <= len(others) / 2 and sum(not has_digits(text) for text in others) >= len(others) / 4
    return is_mixed or (has_digits(first.lstrip("+(")[:1]) and values < len(others))
