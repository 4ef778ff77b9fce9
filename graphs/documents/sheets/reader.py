"""Reads workbooks and CSV files once, into sheets of typed cells. Markdown and the rows of test cases are views."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import date, time, timedelta
from itertools import pairwise
from typing import Any

import anydoc

from graphs.documents.archives import COMPOUND_FILE, Package, is_xml_workbook
from graphs.documents.contents import Contents, Unreadable
from graphs.documents.decoding import require_text
from graphs.documents.sheets import delimited
from graphs.documents.sheets.cells import Cell, RawCell, Sheet, Workbook, workbook_of
from graphs.documents.sheets.number_formats import STORED_DIGITS, shown
from graphs.documents.sheets.tables import Line, Table, tables_on
from graphs.documents.tables import as_cell, as_table
from graphs.engine.phrases import _, listed

TITLE_CHARS = 150  # a longer line is a note

_DEFAULT_NAME = re.compile(r"(?:(?:work|TD)?sheet|лист|аркуш|tabelle|feuil(?:le)?|hoja|foglio)[ _]?\d*", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"(?:https?://|mailto:)(\S+?)/?", re.IGNORECASE)


def read_workbook(content: bytes, kind: Any, read_as: str) -> Contents:
    if not content.startswith((b"PK", COMPOUND_FILE)) and not is_xml_workbook(content):
        return _read_export(content)
    sheets, remarks = workbook_in(content)
    parts = [(sheet.name, text) for sheet in sheets if (text := _as_markdown(sheet))]
    if remarks and not parts:
        raise Unreadable(listed([_("The file holds no text."), *remarks], " "))
    return Contents([(None, "\n\n".join(_named(*part, is_alone=len(parts) == 1) for part in parts))], read_as, remarks)


def _read_export(content: bytes) -> Contents:
    """Many programs export "to Excel" by giving a CSV file or a web page the name of a workbook."""
    text = require_text(content, "damaged")[0].strip()
    if re.search(r"(?i)<table\b", text):
        from graphs.documents.web_pages import read_html

        return read_html(content)
    if text.startswith("<") or "\n" not in text:
        raise Unreadable("damaged")
    return read_csv(content)


def read_csv(content: bytes) -> Contents:
    text, encoding = require_text(content)
    return Contents([(None, _as_markdown(delimited.sheet_in(text)))], f"CSV, {encoding}")


def rows_in(content: bytes) -> list[list[list[RawCell]]]:
    """The cells of each sheet, or of each table in a document. A row keeps its place, so that it can be named."""
    if content.startswith(COMPOUND_FILE) or is_xml_workbook(content) or anydoc.format_from_bytes(content):
        return [_raw_rows(sheet, _raw) for sheet in workbook_in(content).sheets]
    return [_raw_rows(delimited.sheet_in(require_text(content)[0]), lambda cell: cell.text)]


def workbook_in(content: bytes) -> Workbook:
    from graphs.documents.sheets import converted, ods, xls, xlsx, xml_2003

    if is_xml_workbook(content):
        return workbook_of(xml_2003.sheets_in(content))
    kind = anydoc.format_from_bytes(content)
    if content.startswith(COMPOUND_FILE) and kind in ("xlsx", None):
        return workbook_of(xls.sheets_in(content))
    if kind in ("xlsx", "ods", None):
        if not zipfile.is_zipfile(io.BytesIO(content)):
            raise Unreadable("damaged")
        package = Package(content)
        if "content.xml" in package.names or "encrypted-package" in package.names:
            return workbook_of(ods.sheets_in(package))
        if "xl/workbook.bin" not in package.names:
            return workbook_of(xlsx.sheets_in(package))
    return workbook_of(converted.sheets_in(content, kind))


def _named(name: str, text: str, is_alone: bool) -> str:
    """A lone sheet's name is left out where it is the program's own, or the title already says it."""
    is_idle = _DEFAULT_NAME.fullmatch(name) or (text.startswith("#") and name.lower() in text.split("\n", 1)[0].lower())
    return text if not name or (is_alone and is_idle) else f"## {name}\n\n{text}"


def _as_markdown(sheet: Sheet) -> str:
    tables = (block for table in tables_on(sheet) for block in _blocks(table))
    blocks = (sheet.page_header, *tables, *sheet.text_boxes, sheet.page_footer)
    return "\n\n".join(filter(None, map(str.strip, blocks)))


def _blocks(table: Table) -> Iterator[str]:
    """The title is a heading, so that each passage that is cut from the table carries it."""
    title = _title_among(table.lines_above)
    if title:
        yield f"### {' '.join(title[0].text.split())}"
    yield "\n".join(_line(line) for line in table.lines_above if line and line is not title)
    if table.columns:
        rows = ([as_cell(_cell(cell)) for cell in row] for row in table.rows)
        yield as_table([list(map(as_cell, table.columns)), *rows])
    yield "\n".join(map(_line, table.lines_below))


def _title_among(lines: list[Line]) -> Line | None:
    """One that begins a block goes before one under a letterhead, where a line with a number first is an address."""
    titles = [(before, line) for before, line in pairwise([[], *lines]) if line and _is_title(line)]
    opening = (line for before, line in titles if not before)
    return next(opening, None) or next((line for _before, line in titles if not line[0].text[:1].isdigit()), None)


def _is_title(line: Line) -> bool:
    first, *others = line
    return not (others or first.is_struck or first.link or first.comments) and len(first.text) <= TITLE_CHARS


def _line(line: Line) -> str:
    return "".join(text + (" " if text.endswith(":") else " · ") for text in map(_cell, line[:-1])) + _cell(line[-1])


def _cell(cell: Cell) -> str:
    text = f"~~{cell.text}~~" if cell.is_struck and cell.text and "~~" not in cell.text else cell.text
    if cell.link and (address := _WEB_ADDRESS.fullmatch(link := cell.link.replace(" ", "%20"))):
        text = text if address[1] in text else f"[{text}]({link.replace('(', '%28').replace(')', '%29')})"
    return (text + cell.comments).strip() if cell.comments else text


def _raw_rows(sheet: Sheet, raw: Callable[[Cell], RawCell]) -> list[list[RawCell]]:
    for span in sheet.spans:
        for row in sheet.rows[span.row + 1 : span.row + span.rows]:
            row[span.column] = sheet.rows[span.row][span.column]
    rows = dict(zip(sheet.row_numbers, sheet.rows, strict=True))
    return [list(map(raw, rows.get(number, ()))) for number in range(max(rows, default=-1) + 1)]


def _raw(cell: Cell) -> RawCell:
    match value := cell.value:
        case None:
            return {"kind": "formula"}
        case str():
            return value
        case bool():
            return {"kind": "flag", "stored": str(value).lower(), "shown": cell.text}
        case int() | float():
            stored = str(value) if isinstance(value, int) else f"{value:.{STORED_DIGITS}g}"
            return {"kind": "number", "stored": stored, "shown": shown(value, cell.format)}
        case timedelta():
            return {"kind": "duration", "stored": str(value.total_seconds()), "format": cell.format}
        case time():
            return {"kind": "time", "stored": value.isoformat(), "format": cell.format}
        case date():
            return {"kind": "date", "stored": str(value), "format": cell.format or "yyyy-mm-dd"}
