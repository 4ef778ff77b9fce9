"""Writes CSV that Excel opens rightly by a double click."""

import io
from datetime import date
from decimal import Decimal
from typing import Any

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.outputs.tables import tables_in
from graphs.tables.rows import inert, is_long_number


def as_csv(value: Value, decimal_mark: str) -> bytes:
    """Excel knows UTF-8 only by its byte order mark. Where decimals follow a comma, it parts cells at a semicolon."""
    first, *others = tables_in(value)
    if others:
        raise Failure(_("A CSV file holds one table, but there are %(count)s. Write XLSX.", count=1 + len(others)))
    delimiter, text = ";" if decimal_mark == "," else ",", io.StringIO()
    # Text is always quoted, so that a spreadsheet which parts cells elsewhere cannot begin a formula within it.
    for row in (list(first.columns), *zip(*first.columns.values(), strict=True)) if first.columns else ():
        text.write(delimiter.join(_cell(cell, decimal_mark) for cell in row) + "\r\n")
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cell(cell: Any, decimal_mark: str) -> str:
    match cell:
        case None:
            return ""
        case bool():
            return str(cell).upper()
        case int() | date():
            return str(cell)
        case float():
            return f"{Decimal(repr(cell)):f}".replace(".", decimal_mark)
        case _ if is_long_number(cell):
            return str(cell).replace(".", decimal_mark)
    return '"{}"'.format(inert(cell).replace('"', '""'))
