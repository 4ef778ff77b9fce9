"""What is particular to spreadsheets: a CSV file's delimiter, and what a workbook does not show."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any

from graphs.documents.contents import Unreadable
from graphs.documents.tables import Row
from graphs.engine.phrases import _

DELIMITERS = "\t;,"  # where two fit alike, the later is likelier to be part of a cell, as a decimal comma is
ROWS_THAT_TELL = 200

# A text, or else a workbook's typed value: its "kind", how it is "stored", and its "format" or how it is "shown"
RawCell = str | dict[str, str]

LEFT_OUT = {
    "hidden": _("Hidden sheets and columns were not read."),
    "formulas": _("Some formulas have no saved value. Open the file in a spreadsheet program, and save it again."),
}

_HINT = re.compile(r'\A"?sep=(.)"?\n')  # for Excel
_HIDDEN_ROW = re.compile(rb'(<(?:\w+:)?row\b[^>]*?) hidden="(?:1|true)"')
_LEFT_OUT = {
    "hidden": re.compile(rb'<(?:\w+:)?(?:col\b[^>]*? hidden="(?:1|true)"|sheet\b[^>]*? state="(?:veryH|h)idden")'),
    "formulas": re.compile(rb'(?<!t="str")><f\b[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'),
}


def csv_rows(text: str, delimiter: str = "") -> list[Row]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    if text.count('"') % 2 and re.search(r'(^|[,;\t])"[^"]*\Z', text, re.MULTILINE):
        raise Unreadable("open_quote")  # all the rows after it would become one cell
    if hint := _HINT.match(text):
        text, delimiter = text[hint.end() :], hint[1]
    delimiter = delimiter or max(DELIMITERS, key=lambda each: _rows_of_one_width(text, each))
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))


def _rows_of_one_width(text: str, delimiter: str) -> int:
    rows = islice(csv.reader(io.StringIO(text), delimiter=delimiter), ROWS_THAT_TELL)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def with_every_row(workbook: bytes) -> tuple[bytes, list[str]]:
    """A filter that was left on hides rows, which the reader would pass over. Also names what it still leaves out."""
    left_out: set[str] = set()

    def unhidden(name: str, part: bytes) -> bytes:
        if name.startswith(("xl/worksheets/", "xl/workbook.xml")):
            part = _HIDDEN_ROW.sub(rb"\1", part)
            left_out.update(what for what, sign in _LEFT_OUT.items() if sign.search(part))
        return part

    return _rewritten(workbook, unhidden), sorted(left_out)


def cells_of(table: Any) -> list[Row]:
    """As plain text, out of the reader's own model of a table."""

    def text_in(inlines: Any) -> str:
        return "".join(each.text or text_in(each.content) for each in inlines or ())

    return [
        ["\n".join(text_in(block.content) for block in slot.cell.blocks) if slot.cell else "" for slot in row]
        for row in table.grid
    ]


def _rewritten(workbook: bytes, rewrite: Callable[[str, bytes], bytes]) -> bytes:
    source = zipfile.ZipFile(io.BytesIO(workbook))
    with zipfile.ZipFile(made := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(source.namelist()):
            copy.writestr(name, rewrite(name, source.read(name)))
    return made.getvalue()
