"""Reads the workbooks of Excel 97 to 2003."""

import io
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import olefile
import xlrd
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from graphs.documents import marks
from graphs.documents.contents import Unreadable
from graphs.documents.grids import Span
from graphs.documents.prepared import CHARTS_UNREAD
from graphs.documents.sheets.cells import PICTURES_UNREAD, Cell, SheetBuilder
from graphs.documents.sheets.common import BUILT_IN_CODES, number_cell, printed_text, struck, text_cell
from graphs.documents.sheets.number_formats import readable

_SHIFTS = {1: marks.raised, 2: marks.lowered}
# The records that xlrd passes over, and the kinds of object in an OBJ record, by [MS-XLS]
_BOF, _EOF, _HEADER, _FOOTER, _OBJ, _BOUNDSHEET = 0x809, 0x0A, 0x14, 0x15, 0x5D, 0x85
_TXO, _CONTINUE = 0x1B6, 0x3C
_FILTERS = (0x9B, 0x9D)
_NOTE = 25
_OBJECT_REMARKS = {5: CHARTS_UNREAD, 8: PICTURES_UNREAD}
_WORKSHEET, _CHART_SHEET = 0, 2
_EXCEL_97 = 80


def sheets_in(content: bytes) -> Iterator[SheetBuilder]:
    container = olefile.OleFileIO(io.BytesIO(content))
    if container.exists("EncryptedPackage"):  # an XLSX file with a password
        raise Unreadable("encrypted")
    try:
        book = xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # many exporters write a container that only Excel forgives
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        raise Unreadable("encrypted" if "encrypted" in str(error) else "damaged") from None
    sheets = [_read_sheet(book, source) for source in book.sheets()]
    if book.biff_version == _EXCEL_97:
        _read_records(container.openstream("Workbook").read(), sheets)
    return iter(sheets)


def _read_sheet(book: Any, source: Any) -> SheetBuilder:
    sheet = SheetBuilder(source.name)
    sheet.is_hidden = bool(source.visibility)
    for row in range(source.nrows):
        for column, found in enumerate(source.row(row)):
            if found.value != "" and (cell := _cell(book, found, source.rich_text_runlist_map.get((row, column)))).text:
                is_struck = book.font_list[book.xf_list[found.xf_index].font_index].struck_out
                sheet.cells[row][column] = cell._replace(is_struck=True) if is_struck else cell
    sheet.spans += (Span(top, left, bottom - top, right - left) for top, bottom, left, right in source.merged_cells)
    sheet.hidden_columns = {column for column, about in source.colinfo_map.items() if about.hidden}
    sheet.hidden_rows = {row for row, about in source.rowinfo_map.items() if about.hidden and not about.outline_level}
    for (row, column), note in source.cell_note_map.items():
        sheet.add_comment(row, column, marks.comment("", note.text))
    for link in source.hyperlink_list:
        if link.type == "url":
            sheet.add_link(link.frowx, link.fcolx, "#".join(filter(None, (link.url_or_path, link.textmark))))
    return sheet


def _cell(book: Any, found: Any, runs: list[tuple[int, int]] | None) -> Cell:
    match found.ctype:
        case xlrd.XL_CELL_TEXT if runs:
            text = found.value[: runs[0][0]]
            for (start, font), (end, _font) in pairwise([*runs, (len(found.value), 0)]):
                run = _SHIFTS.get(book.font_list[font].escapement, str)(found.value[start:end])
                text += struck(run) if book.font_list[font].struck_out else run
            return text_cell(text)
        case xlrd.XL_CELL_TEXT:
            return text_cell(found.value)
        case xlrd.XL_CELL_BOOLEAN:
            return Cell(bool(found.value), readable(bool(found.value), ""))
        case xlrd.XL_CELL_ERROR:
            return text_cell(xlrd.error_text_from_code.get(found.value, "#N/A"))
    number = book.xf_list[found.xf_index].format_key
    code = getattr(book.format_map.get(number), "format_str", None)
    if code == xlrd.formatting.std_format_strings.get(number):  # the file does not spell it out
        code = BUILT_IN_CODES.get(number, "")
    return number_cell(found.value, code or "", MAC_EPOCH if book.datemode else WINDOWS_EPOCH)


def _read_records(stream: bytes, sheets: list[SheetBuilder]) -> None:
    """The headers and footers of pages, the filters, and the objects that lie on each sheet."""
    listed = [struct.unpack_from("<IBB", data) for kind, data in _records(stream, 0) if kind == _BOUNDSHEET]
    starts = (start for start, _state, kind in listed if kind == _WORKSHEET)
    for sheet, start in zip(sheets, starts, strict=False):
        shape = unread = 0  # the kind of the last object, and how many characters of its text are still to come
        for kind, data in _records(stream, start):
            if kind == _HEADER and data:
                sheet.page_header = printed_text(xlrd.biffh.unpack_unicode(data, 0))
            elif kind == _FOOTER and data:
                sheet.page_footer = printed_text(xlrd.biffh.unpack_unicode(data, 0))
            elif kind in _FILTERS:
                sheet.hidden_rows.clear()
            elif kind == _OBJ:
                if remark := _OBJECT_REMARKS.get(shape := int.from_bytes(data[4:6], "little")):
                    sheet.remarks.append(remark)
            elif kind == _TXO and shape != _NOTE:
                unread = int.from_bytes(data[10:12], "little")
                sheet.text_boxes.append("")
            elif kind == _CONTINUE and unread > 0:
                sheet.text_boxes[-1] += (text := data[1:].decode("utf-16-le" if data[0] else "latin-1", "replace"))
                unread -= len(text)
    if any(kind == _CHART_SHEET for _start, _state, kind in listed):
        sheets.append(SheetBuilder(""))
        sheets[-1].remarks.append(CHARTS_UNREAD)


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """Those of the part that begins here, without the records of the charts in it."""
    depth = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        position += 4 + size
        if not (depth := depth + (kind == _BOF) - (kind == _EOF)):
            return
        if depth == 1:
            yield kind, stream[position - size : position]
