"""Takes the tables out of the files that only anydoc reads: binary workbooks (XLSB) and documents. Cells are texts."""

from collections.abc import Iterator
from typing import Any

import anydoc

from graphs.documents.contents import Unreadable
from graphs.documents.grids import Span
from graphs.documents.sheets.cells import SheetBuilder
from graphs.documents.sheets.common import text_cell
from graphs.engine.phrases import _

AS_SHOWN = _("Only what the cells show was read. Save the file as XLSX for exact numbers, comments and filtered rows.")


def sheets_in(content: bytes, kind: Any) -> Iterator[SheetBuilder]:
    try:
        blocks = anydoc.to_document(content, kind).blocks
    except anydoc.EncryptedError:
        raise Unreadable("encrypted") from None
    except anydoc.ResourceLimitError:
        raise Unreadable("too_large") from None
    name = ""
    for block in blocks:
        if block.kind == "heading":
            name = _text_in(block.content)
        elif block.table:
            yield _sheet(name, block.table.grid)


def _sheet(name: str, grid: Any) -> SheetBuilder:
    sheet = SheetBuilder(name)
    sheet.remarks.append(AS_SHOWN)
    for row, slots in enumerate(grid):
        for column, cell in enumerate(slot.cell for slot in slots):
            if cell and (text := "\n".join(_text_in(block.content) for block in cell.blocks)).strip():
                sheet.cells[row][column] = text_cell(text)
                if cell.row_span * cell.col_span > 1:
                    sheet.spans.append(Span(row, column, cell.row_span, cell.col_span))
    return sheet


def _text_in(inlines: Any) -> str:
    return "".join(each.text or _text_in(each.content) for each in inlines or ())
