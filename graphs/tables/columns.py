"""Chooses the SQL type of a column, from the values of a sheet or of a list of objects."""

import json
import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from graphs.documents.sheets.delimited import typed_column
from graphs.tables.rows import NUMBER_IN_TEXT, moments_in

SAFE_INTEGER = 2**53

_TYPES: dict[frozenset[type], str] = {
    frozenset(): "VARCHAR",
    frozenset([str]): "VARCHAR",
    frozenset([bool]): "BOOLEAN",
    frozenset([int]): "DOUBLE",  # `loading` narrows these three
    frozenset([float]): "DOUBLE",
    frozenset([int, float]): "DOUBLE",
    frozenset([date]): "DATE",
    frozenset([datetime]): "TIMESTAMP",
    frozenset([date, datetime]): "TIMESTAMP",
    frozenset([time]): "TIME",
}
_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|Н/Д|ЗНАЧ!|ДЕЛ/0!|ССЫЛКА!|ИМЯ\?|ЧИСЛО!)")
_PLACEHOLDER = re.compile(r"[-–—?.]*|n/?a|null|nan|none|н/д|нет данных", re.IGNORECASE)
_CURRENCY = re.compile(r"[$€£¥₽]\s?|\s?(?:[$€£¥₽]|руб\.?|р\.)$")
_DAY_OR_MONTH_FIRST = re.compile(r"\d\d?[-/]\d\d?[-/]\d{4}\b")


class Column(NamedTuple):
    type: str
    values: Sequence[Any]  # as JSON can hold them
    errors: int = 0  # cells with an error, such as #N/A, which are null
    stray_text: str = ""  # the first that has made a column of figures one of text
    has_unclear_dates: bool = False


def of_values(values: Sequence[Any]) -> Column:
    """Of JSON values, in which a date, and a number too long for a float, are text."""
    kinds = _kinds_of(values)
    if kinds & {dict, list}:
        return Column("JSON", values)
    if kinds == {str} and (moments := moments_in(values)):
        return _of_kinds(moments) or _as_text(values)
    return _of_kinds(values) or _as_decimals(values) or _as_text(values)


def of_cells(values: Sequence[Any], texts: Sequence[str] | None) -> Column:
    """A dash or an error among figures is null. Any other text among them makes them all text."""
    kinds = _kinds_of(values)
    if str not in kinds and (plain := _of_kinds(values, kinds)):
        return plain
    cleaned = {each: each.strip() or None for each in set(values) if isinstance(each, str)}
    errors = {each for each, text in cleaned.items() if text and _ERROR.fullmatch(text)}
    has_figures = kinds != {str}
    changes: dict[Any, Any] = {each: text for each, text in cleaned.items() if text != each} | dict.fromkeys(errors)
    texts_left = {each: text for each, text in cleaned.items() if text and each not in errors}
    as_text = [changes.get(each, each) for each in values] if changes else values
    error_count = sum(each in errors for each in values) if errors else 0
    figures = _figures_in(texts_left, has_figures)
    if figures is not None and (has_figures or any(each is not None for each in figures.values())):
        changes |= figures
        as_figures = [changes.get(each, each) for each in values]
        if column := _of_kinds(as_figures):
            return column._replace(errors=error_count)
    written = [text if value is not None else None for value, text in zip(as_text, texts, strict=True)] if texts else ()
    strays = (each for each in as_text if isinstance(each, str) and not _PLACEHOLDER.fullmatch(each))
    return (Column("VARCHAR", as_text) if kinds == {str} else _as_text(written or as_text))._replace(
        errors=error_count,
        stray_text=next(strays, "") if has_figures else "",
        has_unclear_dates=bool(texts_left) and all(map(_DAY_OR_MONTH_FIRST.match, texts_left.values())),
    )


def _kinds_of(values: Sequence[Any]) -> frozenset[type]:
    return frozenset(map(type, values)) - {type(None)}


def _figures_in(texts: dict[Any, str], has_figures: bool) -> dict[Any, Any] | None:
    """What each text stands for: a figure that was typed as text, or null. None if any is neither.

    Where a column has no other figures, only amounts in one currency count, since text that is all digits is a code.
    """
    rest: dict[Any, str] = {}
    currencies = set()
    for cell, text in texts.items():
        if not _PLACEHOLDER.fullmatch(text):
            found = _CURRENCY.search(text)
            if not (found or has_figures):
                return None
            currencies.add(found[0].strip() if found else "")
            rest[cell] = _CURRENCY.sub("", text, 1)
    values = [cell.value for cell in typed_column(list(rest.values()), ".")]
    if len(currencies - {""}) > 1 or any(isinstance(value, str) for value in values):
        return None
    return dict.fromkeys(texts) | dict(zip(rest, values, strict=True))


def _of_kinds(values: Sequence[Any], kinds: frozenset[type] | None = None) -> Column | None:
    kinds = kinds or _kinds_of(values)
    if kinds == {timedelta}:
        return Column("INTERVAL", [each if each is None else f"{each.total_seconds():f} seconds" for each in values])
    if int in kinds and any(type(each) is int and abs(each) >= SAFE_INTEGER for each in values):
        return _as_decimals(values)
    return Column(_TYPES[kinds], values) if kinds in _TYPES else None


def _as_decimals(values: Sequence[Any]) -> Column | None:
    texts = [
        each if each is None else f"{Decimal(repr(each)):f}" if type(each) is float else str(each) for each in values
    ]
    if not all(each is None or NUMBER_IN_TEXT.fullmatch(each) for each in texts):
        return None
    parts = [each.lstrip("-").partition(".") for each in texts if each]
    whole, decimals = (max(len(each[side]) for each in parts) for side in (0, 2))
    if whole + decimals > 38:
        return None
    return Column(f"DECIMAL(38,{decimals})" if decimals else "HUGEINT", texts)


def _as_text(values: Sequence[Any]) -> Column:
    return Column("VARCHAR", values if _kinds_of(values) <= {str} else list(map(_text_of, values)))


def _text_of(value: Any) -> str | None:
    if isinstance(value, bool):
        return json.dumps(value)
    return None if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
