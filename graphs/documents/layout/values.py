"""Tells a table's values from its names and headings."""

import re

_VALUE = re.compile(r"[-−–+(]?[$€£¥₽₹]? ?[-−]?\d[\d.,:/' ’-]*[%)⁰¹²³⁴⁵⁶⁷⁸⁹*]* ?(?:[$€£¥₽₹]|[A-Z]{2,3}|руб\.?)?")
_PERIOD = re.compile(r"(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?:[-/]\d\d(?:\d\d)?){0,2}")
_MONTH = (
    r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|янв|фев|ма[рйя]|апр|ию[нл]|авг|сен|окт|ноя|дек)[a-zа-я]{0,6}\.?"
)
_WORDED_DATE = re.compile(rf"(?:\d\d?[ -]{_MONTH}|{_MONTH} \d\d?)(?:,?[ -]\d\d(?:\d\d)?(?: г\.)?)?", re.IGNORECASE)


def is_value(text: str) -> bool:
    """A number, an amount or a date."""
    return bool(_VALUE.fullmatch(text.strip("~")) or _WORDED_DATE.fullmatch(text))


def is_date(text: str) -> bool:
    """Or a year."""
    return bool(_PERIOD.fullmatch(text) or _WORDED_DATE.fullmatch(text))


def is_data(texts: list[str]) -> bool:
    """Whether a row is no header. Years and dates often head columns."""
    return any(is_value(text) and not is_date(text) for text in texts)
