"""Reads the cells of an XLSX workbook with both their values and their formats. It belongs in the helper process."""

import io
from datetime import date, datetime, time, timedelta
from typing import Any

import anydoc
import openpyxl

from graphs.documents.contents import Unreadable
from graphs.documents.sheets import RawCell, cells_of

CELLS = 2_000_000  # in one sheet, empty ones included


def sheets_in(content: bytes) -> list[list[list[RawCell]]]:
    """The rows of each sheet, without hidden sheets and columns. A row keeps its place, so that it can be named."""
    values, formulas = (openpyxl.load_workbook(io.BytesIO(content), data_only=each) for each in (True, False))
    sheets = [_rows(sheet, formulas[sheet.title]) for sheet in values.worksheets if sheet.sheet_state == "visible"]
    _show_numbers([cell for rows in sheets for row in rows for cell in row])
    return sheets


def _rows(sheet: Any, formulas: Any) -> list[list[RawCell]]:
    if sheet.max_row * sheet.max_column > CELLS:
        raise Unreadable("too_large")
    rows = [
        [_raw(cell, formulas.cell(cell.row, cell.column) if cell.value is None else cell) for cell in row]
        for row in sheet.iter_rows()
    ]
    for merged in sheet.merged_cells.ranges:
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    spans = (range(each.min, each.max + 1) for each in sheet.column_dimensions.values() if each.hidden)
    hidden = {number for span in spans for number in span}
    return [[cell for number, cell in enumerate(row, 1) if number not in hidden] for row in rows]


def _raw(cell: Any, as_typed: Any) -> RawCell:
    match value := cell.value:
        case None:  # a formula that gave an empty text has the type of a text
            return {"kind": "formula"} if as_typed.data_type == "f" and cell.data_type == "n" else ""
        case bool():
            return {"kind": "flag", "stored": str(value).lower(), "shown": str(value).upper()}
        case int() | float():
            stored = str(value) if isinstance(value, int) else f"{value:.15g}"  # a spreadsheet keeps 15 digits
            return {"kind": "number", "stored": stored, "format": cell.number_format}
        case timedelta():
            return {"kind": "duration", "stored": str(value.total_seconds()), "format": cell.number_format}
        case time():
            return {"kind": "time", "stored": value.isoformat(), "format": cell.number_format}
        case date():
            stored = value.isoformat(" ").removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
            return {"kind": "date", "stored": stored, "format": cell.number_format}
    return str(value).replace("_x000D_", "").replace("\r\n", "\n")


def _show_numbers(cells: list[RawCell]) -> None:
    """anydoc applies a number's format but tells no cell's place, so it is given the numbers alone, one in each row."""
    if not (numbers := [cell for cell in cells if isinstance(cell, dict) and cell["kind"] == "number"]):
        return
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row, cell in enumerate(numbers, 1):
        book.active.cell(row, 1, "row")  # a row that shows nothing would be left out
        book.active.cell(row, 2, float(cell["stored"])).number_format = cell["format"]
    book.save(file)
    [table] = (block.table for block in anydoc.to_document(file.getvalue(), "xlsx").blocks if block.table)
    for cell, (_mark, *shown) in zip(numbers, cells_of(table), strict=True):
        cell["shown"] = "".join(shown).strip() or cell["stored"]
