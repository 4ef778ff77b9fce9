"""Writes a workbook: a sheet for each table, with typed cells under a header that stays in view."""

import io
import re
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from graphs.documents.sheets.number_formats import STORED_DIGITS
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.outputs.tables import Table, tables_in
from graphs.tables.rows import distinct_names, is_long_number

CELL_CHARS = 32_767
MOST_COLUMNS = 16_384
MOST_ROWS = 1_048_575
TITLE_CHARS = 28  # Excel takes 31, and a number may follow
MOST_SHOWN_DECIMALS = 4
WIDEST = 60
ROWS_THAT_TELL = 500

# What XML cannot hold, and what Excel would take for such a character's code
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def as_xlsx(value: Value) -> bytes:
    book, tables = Workbook(write_only=True), tables_in(value)
    titles = (re.sub(r"[\\/?*\[\]:'\x00-\x1f]", " ", table.title)[:TITLE_CHARS].strip() for table in tables)
    for table, title in zip(tables, distinct_names(title or "Sheet" for title in titles), strict=True):
        _fill(book.create_sheet(title), table)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _fill(sheet: Any, table: Table) -> None:
    if not (columns := list(table.columns.values())):
        return
    if len(columns) > MOST_COLUMNS or len(columns[0]) > MOST_ROWS:
        raise Failure(_("The table has more rows or columns than a sheet can hold. Write CSV."))
    for place, (name, cells) in enumerate(table.columns.items(), 1):
        widest = max(len(name) + 2, *(len(str(cell)) for cell in cells[:ROWS_THAT_TELL]), 8)
        sheet.column_dimensions[get_column_letter(place)].width = min(widest + 2, WIDEST)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(columns[0]) + 1}"
    header = [_text(sheet, name, name) for name in table.columns]
    for cell in header:
        cell.font, cell.fill = Font(name="Calibri", size=11, bold=True), PatternFill("solid", fgColor="E8ECF3")
    sheet.append(header)
    formats = list(map(_format_of, columns))
    for row in zip(*columns, strict=True):
        sheet.append([_cell(sheet, *each) for each in zip(table.columns, row, formats, strict=True)])


def _format_of(cells: list[Any]) -> str:
    """A column of amounts shows the same decimals in each row. No format rounds a value, or shows it as 1E+11."""
    if any(isinstance(cell, date) for cell in cells):
        return "yyyy-mm-dd hh:mm:ss" if any(isinstance(cell, datetime) for cell in cells) else "yyyy-mm-dd"
    decimals = max((-int(Decimal(repr(cell)).as_tuple().exponent) for cell in cells if type(cell) is float), default=0)
    return "General" if decimals > MOST_SHOWN_DECIMALS else f"0.{'0' * decimals}" if decimals > 0 else "0"


def _cell(sheet: Any, column: str, value: Any, number_format: str) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if is_long_number(value) and len(value.lstrip("-").partition(".")[0]) <= STORED_DIGITS - MOST_SHOWN_DECIMALS:
        return float(value)  # as an average is, whose last digits nobody misses
    is_too_long = isinstance(value, int) and abs(value) >= 10**STORED_DIGITS
    if isinstance(value, str) or is_too_long or (isinstance(value, date) and value.year < 1900):
        return _text(sheet, column, str(value))
    cell = WriteOnlyCell(sheet, value)
    cell.number_format = number_format
    return cell


def _text(sheet: Any, column: str, text: str) -> Any:
    escaped = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    if len(escaped) > CELL_CHARS:
        words = {"name": column[:80], "limit": CELL_CHARS}
        raise Failure(_("A cell in “%(name)s” is longer than the %(limit)s characters that Excel holds.", **words))
    cell = WriteOnlyCell(sheet, escaped)
    cell.data_type = "s"  # or one that begins with = would be a formula
    return cell
