"""A table as a value: a list of objects, whose cells are JSON values."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, TypedDict

from graphs.engine import limits
from graphs.engine.values import Value, as_text

Row = dict[str, Value]

RESULT_CHARS = limits.VALUE_CHARS - 100_000
SAMPLE_CELL_CHARS = 100
NUMBER_IN_TEXT = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")

_MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{6})?)?")


class QueryResult(TypedDict):
    rows: list[Row]
    is_cut: bool  # the query has more


def is_table(value: Value) -> bool:
    """A null stands for a pass of a loop that failed."""
    return isinstance(value, list) and any(value) and all(isinstance(row, dict | None) for row in value)


def names_in(rows: Iterable[Row | None]) -> list[str]:
    return list({name: None for row in rows if row for name in row})


def distinct_names(names: Iterable[str]) -> list[str]:
    """SQL does not tell names apart by their case."""
    taken: dict[str, str] = {}
    for place, given in enumerate(names, 1):
        name = stem = given or f"column_{place}"
        number = 1
        while name.lower() in taken:
            number += 1
            name = f"{stem}_{number}"
        taken[name.lower()] = name
    return list(taken.values())


def moments_in(values: Sequence[Value]) -> list[date | None] | None:
    """The dates of a column in which every filled cell is one, as a query writes them. Otherwise None."""
    if not any(values) or not all(
        each is None or (isinstance(each, str) and _MOMENT.fullmatch(each)) for each in values
    ):
        return None
    try:
        return [each and (datetime if "T" in each else date).fromisoformat(each) for each in values]
    except ValueError:
        return None


def days_in(values: Sequence[Value]) -> list[date | None] | None:
    """The same, without the time of day where that is midnight throughout, as in the start of each month."""
    moments = moments_in(values)
    if moments and all(each.time() == time() for each in moments if isinstance(each, datetime)):
        return [each.date() if isinstance(each, datetime) else each for each in moments]
    return moments


def result_of(names: Iterable[str], rows: Iterable[Sequence[Any]], most_rows: int) -> QueryResult:
    """Takes from a database's rows no more than a value may hold."""
    columns, kept, chars = distinct_names(names), list[Row](), 0
    for cells in rows:
        row = dict(zip(columns, map(as_value, cells), strict=True))
        chars += len(json.dumps(row, ensure_ascii=False)) + 2
        if len(kept) == most_rows or chars > RESULT_CHARS:
            return {"rows": kept, "is_cut": True}
        kept.append(row)
    return {"rows": kept, "is_cut": False}


def as_value(cell: Any) -> Value:
    """A decimal that no float can hold becomes text, so that it loses no digit."""
    match cell:
        case None | str() | int():
            return cell
        case float():
            return cell if math.isfinite(cell) else json.dumps(cell)
        case Decimal() if not cell.is_finite():
            return str(cell)
        case Decimal() if cell == cell.to_integral_value():
            return int(cell)
        case Decimal():
            return float(cell) if Decimal(repr(float(cell))) == cell else f"{cell:f}"
        case date() | time():
            return cell.isoformat()
        case timedelta():
            return _as_clock_time(cell)
        case bytes():
            return f"\\x{cell.hex()}"
        case dict():
            return {str(key): as_value(each) for key, each in cell.items()}
        case list() | tuple():
            return list(map(as_value, cell))
    return str(cell)


def is_long_number(cell: Value) -> bool:
    """Whether it is a decimal that has become text, since no float can hold it."""
    return isinstance(cell, str) and len(cell) > 16 and "." in cell and bool(NUMBER_IN_TEXT.fullmatch(cell))


def inert(text: str) -> str:
    """For a cell of a CSV file. A spreadsheet would run what begins as a formula does."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def clipped(cell: Value) -> Value:
    """For a sample of a table's rows."""
    return f"{text[:SAMPLE_CELL_CHARS]}…" if len(text := as_text(cell)) > SAMPLE_CELL_CHARS else cell


def _as_clock_time(duration: timedelta) -> str:
    minutes, rest = divmod(abs(duration), timedelta(minutes=1))
    fraction = f".{rest.microseconds:06}" if rest.microseconds else ""
    return f"{'-' * (duration < timedelta())}{minutes // 60}:{minutes % 60:02}:{rest.seconds:02}{fraction}"
