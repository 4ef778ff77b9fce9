"""Reads long workbooks with calamine, which gives values alone, and is twenty times as quick as our own readers.

Only the rows around a table's edges are searched for headers and notes. The rest are taken as they are.
"""

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from graphs.documents.archives import Package
from graphs.documents.contents import Unreadable
from graphs.documents.grids import Span
from graphs.documents.sheets.cells import EMPTY, HIDDEN_UNREAD, Cell, Sheet, spans_among
from graphs.documents.sheets.delimited import CELLS
from graphs.engine.phrases import Phrase

EDGE_ROWS = 60  # at each end of a run of rows of data
BLOCK_BYTES = 1 << 22
HEAD_BYTES = 1_000
ROWS_AT_ONCE = 1_000

_WORKSHEET = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
_USED_RANGE = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"')
_NO_FIGURES = frozenset([str, type(None)])
_HIDDEN = re.compile(rb' hidden="(?:1|true)"')
_UNSAVED = re.compile(rb"</f>(?:</c>|<v ?/>|<v></v>)")


class Survey(NamedTuple):
    is_plain: bool  # calamine reads it as we do. It knows of no hidden rows or columns, nor of formulas with no value
    has_merged_cells: bool = True  # to find them, calamine reads each sheet again


class LongSheet(NamedTuple):
    edges: Sheet  # without the middle of each run of rows of data, and with no gap in its place
    places: list[int]  # of each row of `edges` among `rows`
    rows: list[list[Any]]  # all of them, with None for an empty cell
    spans: list[Span]  # among `rows`


def xml_bytes_of(package: Package) -> int:
    return sum(entry.file_size for entry in package.archive.infolist() if _WORKSHEET.fullmatch(entry.filename))


def survey(package: Package) -> Survey:
    """Searches the bytes of the sheets, which takes a fifth of the time that calamine does."""
    sheets = [_survey_sheet(package, part) for part in package.names if _WORKSHEET.fullmatch(part)]
    return Survey(all(each.is_plain for each in sheets), any(each.has_merged_cells for each in sheets))


def _survey_sheet(package: Package, part: str) -> Survey:
    hidden_rows = False
    cells = formulas = zeros = 0
    may_be_too_large = package.archive.getinfo(part).file_size > CELLS * len("<c><v>1</v></c>")
    with package.archive.open(part) as file:
        rest = file.read(HEAD_BYTES)
        if (used := _USED_RANGE.search(rest)) and _column_number(used[1]) * int(used[2]) > CELLS:
            return Survey(is_plain=False)  # calamine would make a cell for each place up to a stray one
        while block := file.read(BLOCK_BYTES):
            block, _end, rest = (rest + block).rpartition(b"</row>")
            if may_be_too_large and (cells := cells + block.count(b"</c>")) > CELLS:
                raise Unreadable("too_large")
            if hidden := _HIDDEN.search(block):
                if block.find(b"sheetData", hidden.end()) >= 0:  # columns are listed before the rows
                    return Survey(is_plain=False)
                hidden_rows = True
            if found := block.count(b"</f>"):
                formulas, zeros = formulas + found, zeros + block.count(b"</f><v>0</v>")
                if _UNSAVED.search(block):
                    return Survey(is_plain=False)
        has_filter = b"autoFilter" in rest or b"tablePart" in rest
    is_plain = (has_filter or not hidden_rows) and not (formulas and zeros == formulas)
    return Survey(is_plain, has_merged_cells=b"mergeCell" in rest)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def sheets_in(content: bytes, remarks: list[Phrase], has_merged_cells: bool) -> Iterator[LongSheet]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                remarks.append(HIDDEN_UNREAD)
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merged_cells)
                if sheet.height * sheet.width > CELLS:
                    raise Unreadable("too_large")
                (top, left), merged = sheet.start or (0, 0), sheet.merged_cell_ranges if has_merged_cells else []
                spans = [Span(y - top, x - left, y2 - y + 1, x2 - x + 1) for (y, x), (y2, x2) in merged]
                rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
                del sheet
                yield _with_edges(about.name, rows, [span for span in spans if min(span) >= 0])
    except CalamineError:
        raise Unreadable("damaged") from None


def columns_of(rows: list[list[Any]], places: Sequence[int]) -> list[list[Any]]:
    """Those at these places. A few rows are turned at a time, while they are in the processor's cache."""
    columns: list[list[Any]] = [[] for _place in places]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        turned = list(zip(*rows[start : start + ROWS_AT_ONCE], strict=True))
        for column, place in zip(columns, places, strict=True):
            cells = turned[place]
            has_errors = CellError in set(map(type, cells))
            column += [each.value if isinstance(each, CellError) else each for each in cells] if has_errors else cells
    return columns


def _with_edges(name: str, rows: list[list[Any]], spans: list[Span]) -> LongSheet:
    places, numbers, left_out = _edge_rows(rows), [], 0
    for before, place in zip([-1, *places], places, strict=False):
        left_out += place - before - 1
        numbers.append(place - left_out)
    cells = [[EMPTY if value is None else _cell(value) for value in rows[place]] for place in places]
    width = len(rows[0]) if rows else 0
    edges = Sheet(name, cells, numbers, spans_among(spans, places, range(width)))
    for span in spans:  # a merged value is in each of its rows
        for row in rows[span.row + 1 : span.row + span.rows] if span.column < width else ():
            row[span.column] = rows[span.row][span.column]
    return LongSheet(edges, places, rows, spans)


def _edge_rows(rows: list[list[Any]]) -> list[int]:
    """Each row that is no row of data, and those near it or near an end."""
    kept = {near for at in (0, *_odd_rows(rows), len(rows)) for near in range(at - EDGE_ROWS, at + EDGE_ROWS + 1)}
    kept = {place for place in kept if 0 <= place < len(rows)}
    for column in range(len(rows[0]) if rows else 0):  # so that one which is filled only in the middle is not lost
        if all(rows[place][column] is None for place in kept):
            first = next((place for place, row in enumerate(rows) if row[column] is not None), 0)
            kept.update(range(first, min(first + EDGE_ROWS, len(rows))))
    return sorted(kept)


def _odd_rows(rows: list[list[Any]]) -> list[int]:
    """A row of data has two cells or more, and a figure among them if the sheet's first rows have any."""
    if not (first := rows[1 : 2 * EDGE_ROWS]):
        return []
    figures = [sum(type(row[at]) not in _NO_FIGURES for row in first) for at in range(len(first[0]))]
    least, places = min(2, len(figures)), list(range(len(rows)))
    if any(figures):  # most rows are told by two of their cells
        figure = figures.index(max(figures))
        other = max(range(len(figures)), key=lambda at: (at != figure, sum(row[at] is not None for row in first)))
        places = [at for at, row in enumerate(rows) if type(row[figure]) in _NO_FIGURES or row[other] is None]
    return [
        at
        for at in places
        if len(figures) - rows[at].count(None) < least or (any(figures) and _NO_FIGURES.issuperset(map(type, rows[at])))
    ]


def _cell(value: Any) -> Cell:
    value = value.value if isinstance(value, CellError) else value
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return Cell(value, str(value).strip())
