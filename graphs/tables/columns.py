"""Chooses the SQL type of a column, from the values of a sheet or of a list of objects."""

import json
import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from graphs.tables.figures import figures_in
from graphs.tables.rows import NUMBER_IN_TEXT, is_long_number, moments_in

SAFE_INTEGER = 2**53
TEXTS_THAT_TELL = 1_000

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


class Column(NamedTuple):
    type: str
    values: Sequence[Any]  # as JSON can hold them
    errors: int = 0  # cells with an error, such as #N/A, which are null
    stray_text: str = ""  # the first that has made a column of figures one of text
    doubt: str = ""  # a figure that can be read in two ways, and so has made it one of text


def of_values(values: Sequence[Any]) -> Column:
    """Of JSON values, in which a date, and a number too long for a float, are text."""
    kinds = _kinds_of(values)
    if kinds & {dict, list}:
        return Column("JSON", values)
    if kinds == {str} and (moments := moments_in(values)):
        return _of_kinds(moments) or _as_text(values)
    if kinds == {str} and any(map(is_long_number, values)) and (decimals := _as_decimals(values)):
        return decimals
    return _of_kinds(values) or _as_decimals(values) or _as_text(values)


def of_cells(values: Sequence[Any], texts: Sequence[str] | None) -> Column:
    """A dash or an error among figures is null. Any other text among them makes them all text."""
    kinds = _kinds_of(values)
    if str not in kinds and (plain := _of_kinds(values, kinds)):
        return plain
    cleaned = {each: each.strip() for each in dict.fromkeys(values) if isinstance(each, str)}
    errors = {each for each, text in cleaned.items() if _ERROR.fullmatch(text)}
    error_count = sum(each in errors for each in values) if errors else 0
    changes: dict[Any, Any] = {each: text or None for each, text in cleaned.items() if text != each or not text}
    changes |= dict.fromkeys(errors)
    filled = {each: text for each, text in cleaned.items() if text and each not in errors}
    has_figures = kinds != {str}
    found = figures_in(list(filled.values()), (texts or ())[:TEXTS_THAT_TELL] if has_figures else None)
    if found.values is not None:
        as_figures = changes | dict(zip(filled, found.values, strict=True))
        if column := _of_kinds([as_figures.get(each, each) for each in values]):
            return column._replace(errors=error_count)
    as_text = [changes.get(each, each) for each in values] if changes else values
    if has_figures and texts:
        as_text = [None if value is None else text for value, text in zip(as_text, texts, strict=True)]
    column = _as_text(as_text) if has_figures else Column("VARCHAR", as_text)
    return column._replace(errors=error_count, stray_text=found.stray if has_figures else "", doubt=found.doubt)


def _kinds_of(values: Sequence[Any]) -> frozenset[type]:
    return frozenset(map(type, values)) - {type(None)}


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
