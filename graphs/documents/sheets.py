"""What is particular to spreadsheets: a CSV file's delimiter, and what a workbook does not show."""

import csv
import io
import re
import zipfile
from collections import Counter
from itertools import islice

from graphs.documents.contents import Unreadable
from graphs.documents.tables import Row

DELIMITERS = "\t;,"  # where two fit alike, the later is likelier to be part of a cell, as a decimal comma is
ROWS_THAT_TELL = 200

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
    source, left_out = zipfile.ZipFile(io.BytesIO(workbook)), set[str]()
    with zipfile.ZipFile(made := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(source.namelist()):
            part = source.read(name)
            if name.startswith(("xl/worksheets/", "xl/workbook.xml")):
                part = _HIDDEN_ROW.sub(rb"\1", part)
                left_out |= {what for what, sign in _LEFT_OUT.items() if sign.search(part)}
            copy.writestr(name, part)
    return made.getvalue(), sorted(left_out)
