"""A PDF's pages as Markdown. The library finds blocks of lines, and this tells prose from headings and table rows."""

import io
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTFigure, LTItem, LTTextBox, LTTextLine
from pdfminer.pdfdocument import PDFEncryptionError

from graphs.documents.contents import Pages, Unreadable
from graphs.documents.tables import as_cell, as_table

HEADING_SCALE = 1.15  # of the body's type
HEADING_CHARS = 120
PROSE_CHARS = 20  # in a block's usual line. The column of a table has fewer
UNREAD_SHARE = 0.2  # of a page's characters, past which the rest cannot be trusted

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_UNREAD = "\ufffd"


class _Line(NamedTuple):
    text: str
    left: float
    level: float  # above the page's foot
    size: float


_Block = list[_Line]


def read_pdf(content: bytes) -> Pages:
    if b"%%EOF" not in content[-4096:]:  # the library would give the pages that are left, and say nothing
        raise Unreadable("damaged")
    try:
        layouts = extract_pages(io.BytesIO(content), laparams=LAParams(all_texts=True, detect_vertical=False))
        pages = [list(_blocks_in(layout)) for layout in layouts]
    except PDFEncryptionError:
        raise Unreadable("encrypted") from None
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for block in page for line in block):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    return [(number, _markdown(page, body)) for number, page in enumerate(pages, 1)]


def _blocks_in(items: Iterable[LTItem]) -> Iterator[_Block]:
    for item in items:
        if isinstance(item, LTFigure):
            yield from _blocks_in(item)
        elif isinstance(item, LTTextBox) and (lines := [_line(each) for each in item if each.get_text().strip()]):
            yield lines


def _line(line: LTTextLine) -> _Line:
    characters = [each for each in line if isinstance(each, LTChar)]
    size = statistics.median_high(each.size for each in characters)
    level = statistics.median_low(each.y0 for each in characters)
    pieces = []
    for each in line:
        text = each.get_text()
        if isinstance(each, LTChar) and each.size < size * 0.9 and each.y0 > level + size * 0.2:
            text = text.translate(_RAISED)  # or the mark of a footnote would join the number before it
        pieces.append(_UNREAD if text.startswith("(cid:") else text)
    return _Line(" ".join("".join(pieces).split()), line.x0, level, round(size, 1))


def _markdown(blocks: list[_Block], body: float) -> str:
    whole = "".join(line.text for block in blocks for line in block)
    if whole.count(_UNREAD) > len(whole) * UNREAD_SHARE:
        return ""
    pieces = []
    for is_table, rows in groupby(_rows_in(blocks), lambda row: len(row) > 1):
        if is_table:
            pieces.append(_table([[cell.text for cell in row] for row in rows]))
        else:
            pieces += [_prose(line, body) for [line] in rows]
    return "\n\n".join(pieces)


def _rows_in(blocks: list[_Block]) -> Iterator[list[_Line]]:
    """In the order of reading. The library gives a table column by column, so its rows are put together again."""
    short = [line for block in blocks if not _is_prose(block) for line in block]
    lone = {line for block in blocks if len(block) == 1 for line in block}
    rows = _side_by_side(sorted({*short, *lone}, key=lambda line: -line.level))
    told: set[_Line] = set()
    for block in blocks:
        if not any(line in rows for line in block):
            yield [block[0]._replace(text="\n".join(line.text for line in block))]
            continue
        for line in block:
            if line not in told:
                told.update(row := rows.get(line, [line]))
                yield row


def _side_by_side(lines: list[_Line]) -> dict[_Line, list[_Line]]:
    """For each line that has others on its level, all of those."""
    rows: list[list[_Line]] = []
    for line in lines:
        if rows and rows[-1][0].level - line.level < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return {line: sorted(row, key=lambda cell: cell.left) for row in rows if len(row) > 1 for line in row}


def _is_prose(block: _Block) -> bool:
    return statistics.median(len(line.text) for line in block) >= PROSE_CHARS


def _prose(line: _Line, body: float) -> str:
    if line.size < body * HEADING_SCALE or len(line.text) > HEADING_CHARS:
        return line.text
    marks = "#" if line.size > body * HEADING_SCALE**3 else "##"
    return f"{marks} {' '.join(line.text.split())}"


def _table(rows: list[list[str]]) -> str:
    """Where cells are missing, nothing tells which column a value is in, so none is claimed."""
    if len(rows) > 1 and len(set(map(len, rows))) == 1:
        return as_table([list(map(as_cell, row)) for row in rows])
    return "\n".join(map("  ".join, rows))
