"""Finds the tables of a spreadsheet, as columns of stored values."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from graphs.documents.archives import COMPOUND_FILE, Package, check_unpacked_size, is_xml_workbook
from graphs.documents.contents import Unreadable
from graphs.documents.decoding import require_text
from graphs.documents.grids import Span
from graphs.documents.sheets import delimited, long_sheets
from graphs.documents.sheets.cells import Sheet
from graphs.documents.sheets.tables import Table, tables_on
from graphs.engine.phrases import Phrase, _
from graphs.tables import rereading

LONG_XML_BYTES = 1_000_000  # about 5,000 rows
UNPACKED_BYTES = 1_000_000_000

_NOT_PLAIN = _(
    "A workbook this long cannot be read with hidden rows or columns, or with formulas that have no saved value. "
    "Show or delete those, or save it as CSV."
)


@dataclass
class FoundTable:
    sheet: str
    names: list[str]
    columns: Sequence[Sequence[Any]]  # with None for an empty cell
    texts: Sequence[Sequence[Any]]  # the same cells as they are written, where that is known
    lines: list[str]  # its title and notes

    def with_rows(self, places: Sequence[int]) -> "FoundTable":
        columns, texts = ([[column[at] for at in places] for column in each] for each in (self.columns, self.texts))
        return FoundTable(self.sheet, self.names, columns, texts, self.lines)

    def without_rows(self, places: set[int]) -> "FoundTable":
        return self.with_rows([at for at in range(len(self.columns[0])) if at not in places])


def tables_in(content: bytes, remarks: list[Phrase]) -> Iterator[FoundTable]:
    """Adds to `remarks` what was not read. Raises Unreadable."""
    package = Package(content) if zipfile.is_zipfile(io.BytesIO(content)) else None
    is_long = package is not None and long_sheets.xml_bytes_of(package) > LONG_XML_BYTES
    check_unpacked_size(content, UNPACKED_BYTES)
    survey = long_sheets.survey(package) if package and is_long else None
    if (package and "xl/workbook.bin" in package.names) or (survey and survey.is_plain):
        for long_sheet in long_sheets.sheets_in(content, remarks, not survey or survey.has_merged_cells):
            yield from (_of_long_sheet(long_sheet, table, remarks) for table in _tables_on(long_sheet.edges))
        return
    if not (content.startswith((b"PK", COMPOUND_FILE)) or is_xml_workbook(content)):
        yield from _tables_in_text(require_text(content, "damaged")[0], remarks)
        return
    try:
        sheets = _sheets_in(content, remarks)
    except Unreadable as error:
        raise Unreadable(_NOT_PLAIN) if is_long and error.args == ("too_large",) else error from None
    for sheet in sheets:
        yield from (_of_sheet(sheet, table, remarks) for table in _tables_on(sheet))


def _sheets_in(content: bytes, remarks: list[Phrase]) -> list[Sheet]:
    from graphs.documents.sheets.reader import workbook_in

    check_unpacked_size(content)
    book = workbook_in(content)
    remarks += book.remarks
    return book.sheets


def _tables_in_text(text: str, remarks: list[Phrase]) -> Iterator[FoundTable]:
    if text.lstrip().startswith(("<", "MIME-Version:")) and "<table" in text.lower():
        raise Unreadable(_("It is a web page with a workbook's name. Open it in a spreadsheet, and save it as XLSX."))
    sheet = delimited.sheet_in(text, is_for_text=False)
    remarks += rereading.remarks_on_long_lines(sheet)
    for table in _tables_on(sheet):
        found = _of_sheet(sheet, table, remarks)
        found.columns = [
            [each or None for each in texts] if rereading.is_no_number(name, values, texts) else values
            for name, values, texts in zip(found.names, found.columns, found.texts, strict=True)
        ]
        yield found


def _tables_on(sheet: Sheet) -> Iterator[Table]:
    return (table for table in tables_on(sheet) if table.columns)


def _of_sheet(sheet: Sheet, table: Table, remarks: list[Phrase]) -> FoundTable:
    cells = list(zip(*table.rows, strict=True)) or [() for _name in table.columns]
    values: list[list[Any]] = [[cell.value if cell.text else None for cell in column] for column in cells]
    texts: list[Sequence[str]] = [[cell.text for cell in column] for column in cells]
    if sheet.spans:
        numbers = {number: at for at, number in enumerate(table.row_numbers)}
        rows = {place: numbers[number] for place, number in enumerate(sheet.row_numbers) if number in numbers}
        rereading.keep_merged_amounts_once(table.columns, values, _repeats(sheet.spans, rows, table), remarks)
    return FoundTable(sheet.name, table.columns, values, texts, _lines_around(table))


def _of_long_sheet(sheet: long_sheets.LongSheet, table: Table, remarks: list[Phrase]) -> FoundTable:
    places = dict(zip(sheet.edges.row_numbers, sheet.places, strict=True))
    numbers = table.row_numbers
    rows = sheet.rows[places[numbers[0]] : places[numbers[-1]] + 1] if numbers else []
    columns = long_sheets.columns_of(rows, table.column_places)
    found = FoundTable(sheet.edges.name, table.columns, columns, [], _lines_around(table))
    start = places[numbers[0]] if numbers else 0
    if sheet.spans:
        repeats = _repeats(sheet.spans, {start + at: at for at in range(len(rows))}, table)
        rereading.keep_merged_amounts_once(table.columns, columns, repeats, remarks)
    at_edges = (place - start for place in sheet.places if 0 <= place - start < len(rows))
    empty = {at for at in at_edges if all(column[at] is None for column in columns)}
    return found.without_rows(empty) if empty else found


def _repeats(spans: Sequence[Span], rows: dict[int, int], table: Table) -> list[tuple[int, int]]:
    """The table's cells that are merged with one above. `rows` has the place in it of each of the sheet's rows."""
    columns = {place: at for at, place in enumerate(table.column_places)}
    return [
        (rows[row], columns[span.column])
        for span in spans
        for row in range(span.row + 1, span.row + span.rows)
        if row in rows and span.column in columns
    ]


def _lines_around(table: Table) -> list[str]:
    return [" ".join(cell.text for cell in line) for line in (*table.lines_above, *table.lines_below) if line]
