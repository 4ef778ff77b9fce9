"""Reads workbooks and CSV files."""

import io
import zipfile
from collections.abc import Sequence
from typing import Any

import anydoc

from graphs.documents import sheets
from graphs.documents.contents import Contents
from graphs.documents.decoding import require_text
from graphs.documents.office import read_office
from graphs.documents.tables import as_cell, as_tidy_table


def read_workbook(content: bytes, kind: Any, read_as: str) -> Contents:
    left_out: list[str] = []
    if kind == "xlsx" and zipfile.is_zipfile(io.BytesIO(content)):
        content, left_out = sheets.with_every_row(content)
    return read_office(content, kind, read_as)._replace(remarks=[sheets.LEFT_OUT[each] for each in left_out])


def read_csv(content: bytes) -> Contents:
    text, encoding = require_text(content)
    table = as_tidy_table([list(map(as_cell, row)) for row in sheets.csv_rows(text)])
    return Contents([(None, table)], f"CSV, {encoding}")


def rows_in(content: bytes) -> Sequence[Sequence[Sequence[sheets.RawCell]]]:
    """The cells of each of a workbook's sheets, or of a CSV file."""
    found = anydoc.format_from_bytes(content)
    if found == "xlsx" and zipfile.is_zipfile(io.BytesIO(content)):
        from graphs.documents.workbooks import sheets_in

        return sheets_in(sheets.with_every_row(content)[0])
    if found:
        return [sheets.cells_of(block.table) for block in anydoc.to_document(content, found).blocks if block.table]
    return [sheets.csv_rows(require_text(content)[0])]
