"""Reads numbers and dates that stand in a sheet as text, as exports of banks and accounts have them."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from graphs.documents.sheets.delimited import typed_column

_PLACEHOLDER = re.compile(r"[-–—?.]*|n/?a|null|nan|none|н/д|нет данных", re.IGNORECASE)
_CURRENCY = re.compile(r"[$€£¥₽]|(?:руб\.?|р\.|usd|eur|rub)$", re.IGNORECASE)
_WITH_A_POINT = "$£¥"  # their amounts never have a decimal comma
_NEGATIVE = re.compile(r"\((\d.*)\)|(\d.*)-")
_POSITIVE = re.compile(r"\+(?:\d[\d .,]*[.,]\d\d?|\d{1,3}(?: \d{3})?|\d{1,7})")  # and no telephone number
_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?e[-+]\d\d?", re.IGNORECASE)
_DAY_OR_MONTH_FIRST = re.compile(r"\d\d?[-/]\d\d?[-/]\d{4}\b.*")
_MAY_BE_A_FIGURE = re.compile(r"[-−+(]?\s?[$€£¥₽]?\s?-?\d")


class Figures(NamedTuple):
    values: list[Any] | None = None  # for each text: a number, a date or null. None if they are to stay text
    stray: str = ""  # a text that is no figure
    doubt: str = ""  # a text that can be read in two ways


def figures_in(texts: list[str], beside: Sequence[str] | None) -> Figures:
    """`beside` is how the column's cells are written, as far as that is known. None says that all of them are text.

    Then they are figures only if they are dates or amounts, since text that is all digits may be a code.
    """
    written = [text for text in texts if not _PLACEHOLDER.fullmatch(text)]
    if stray := next((text for text in written if not _MAY_BE_A_FIGURE.match(text)), ""):
        return Figures(stray=stray)
    if beside is None and all(map(str.isdecimal, written)):
        return Figures()
    currencies = {found.lower().rstrip(".") for text in written for found in _CURRENCY.findall(text)}
    marks = "." if currencies & set(_WITH_A_POINT) else ".,"
    bare = [_bare(text) for text in (*written, *(beside or ()))]
    values, *other_readings = (_values_of(bare, mark)[: len(written)] for mark in marks)
    pairs = list(zip(written, values, strict=True))
    if stray := next((text for text, value in pairs if isinstance(value, str)), ""):
        return Figures(stray=stray, doubt=stray if all(map(_DAY_OR_MONTH_FIRST.fullmatch, written)) else "")
    for other in other_readings:
        if doubt := next((text for (text, value), each in zip(pairs, other, strict=True) if each != value), ""):
            return Figures(stray=doubt, doubt=doubt)
    if len(currencies) > 1 or (beside is None and not currencies and not _are_dates_or_amounts(pairs)):
        return Figures(stray=written[0])
    return Figures(list(map(dict(pairs).get, texts)))


def _bare(text: str) -> str:
    """Without its currency or plus, and with the minus that accountants write as brackets, or at the end."""
    text = _CURRENCY.sub("", unicodedata.normalize("NFKC", text)).strip()
    text = text[1:] if _POSITIVE.fullmatch(text) else text
    found = _NEGATIVE.fullmatch(text)
    return f"-{(found[1] or found[2]).strip()}" if found else text


def _values_of(texts: list[str], usual_mark: str) -> list[Any]:
    cells = typed_column(texts, usual_mark)
    return [float(cell.text.replace(",", ".")) if _EXPONENT.fullmatch(cell.text) else cell.value for cell in cells]


def _are_dates_or_amounts(pairs: list[tuple[str, Any]]) -> bool:
    """Sections and versions are told from amounts by having both 1.1 and 1.10."""
    values = [value for _text, value in pairs]
    has_decimals = any(isinstance(value, float) for value in values) and len(set(values)) == len(set(pairs))
    return has_decimals or all(isinstance(value, date) for value in values)
