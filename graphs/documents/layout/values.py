"""Tells a table's values from its names and headings."""

import re

_VALUE = re.compile(r"[-−–+(]?[$€£¥₽₹]? ?[-−]?\d[\d.,:/' ’-]*[%)⁰¹²³⁴⁵⁶⁷⁸⁹*]* ?(?:[$€£¥₽₹]|[A-Z]{2,3}|руб\.?)?")
_PERIOD = re.compile(r"(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?:[-/]\d\d(?:\d\d)?){0,2}")


def is_value(text: str) -> bool:
    """A number, an amount or a date."""
    return bool(_VALUE.fullmatch(text.strip("~")))


def is_data(texts: list[str]) -> bool:
    """Whether a row is no header. Years and dates often head columns."""
    return any(is_value(text) and not _PERIOD.fullmatch(text) for text in texts)
