"""Cuts Markdown into passages. Each begins with its headings, and each part of a table with the table's header."""

import re
from collections.abc import Iterator

from graphs.documents.contents import Pages
from graphs.documents.tables import RULE

PASSAGE_CHARS = 800  # about 200 English tokens, which the built-in embedding models read whole
OVERLAP_SHARE = 0.15

_BREAKS = ("\n\n", ". ", ".\n", "? ", "! ", "。", "\n", " ")
_PARTS = re.compile(
    r"(?P<code>^```.*\n(?s:.*?)(?:^```|\Z))|(?P<heading>^#{1,6} +\S.*)|(?P<table>(?:^\|.*\|(?:\n|\Z)){2,})",
    re.MULTILINE,
)


def passages_of(pages: Pages, size: int = PASSAGE_CHARS) -> Iterator[tuple[int | None, str]]:
    headings: list[str] = []
    for page, text in pages:
        is_told = True  # the last heading has been part of a passage
        for kind, part in parts_of(text, longest_heading=size // 4):
            if kind == "heading":
                outer = [each for each in headings if each.index(" ") < part.index(" ")]
                if not is_told and outer != headings:
                    yield page, _prefix(headings, size).strip()
                headings, is_told = [*outer, part], False
                continue
            prefix, is_told = _prefix(headings, size), True
            cut = _split_table if kind == "table" else split
            yield from ((page, prefix + piece) for piece in cut(part, size - len(prefix)))
        if not is_told:
            yield page, _prefix(headings, size).strip()


def split(text: str, size: int = PASSAGE_CHARS) -> Iterator[str]:
    """Prose, at the most natural break near each end."""
    start = 0
    while len(text) - start > size:
        end = limit = start + size
        for mark in _BREAKS:
            if (found := text.rfind(mark, start + size // 2, limit)) >= 0:
                end = found + len(mark)
                break
        if passage := text[start:end].strip():
            yield passage
        # A paragraph's end needs no overlap. Elsewhere, the next passage starts at a word a little earlier.
        word = -1 if text.endswith("\n\n", start, end) else text.find(" ", end - int(size * OVERLAP_SHARE), end)
        start = end if word < 0 else word + 1
    if rest := text[start:].strip():
        yield rest


def parts_of(text: str, longest_heading: int) -> Iterator[tuple[str, str]]:
    """Headings, tables, and the prose between them."""
    position = 0
    for found in _PARTS.finditer(text):
        is_heading = found["heading"] and len(found[0]) <= longest_heading
        is_table = found["table"] and RULE.fullmatch(found[0].split("\n", 2)[1])
        if not (is_heading or is_table):
            continue
        if prose := text[position : found.start()].strip():
            yield "prose", prose
        yield str(found.lastgroup), found[0].strip()
        position = found.end()
    if prose := text[position:].strip():
        yield "prose", prose


def _prefix(headings: list[str], size: int) -> str:
    """The outermost give way, if they would take up half the passage."""
    kept = list(headings)
    while len("\n".join(kept)) > size // 2:
        del kept[0]
    return "\n".join(kept) + "\n\n" if kept else ""


def _split_table(table: str, size: int) -> Iterator[str]:
    """Between rows. A wide table may go past the size, so that a row is not parted from its header."""
    header, rule, *rows = table.split("\n")
    passage = top = f"{header}\n{rule}"
    if len(top) > size * 2:
        yield from split(table, size)
        return
    for row in rows:
        if passage != top and len(passage) + len(row) >= size:
            yield passage
            passage = top
        if len(row) > size:
            yield from (f"{top}\n{piece}" for piece in split(row, size))
        else:
            passage += f"\n{row}"
    if passage != top or not rows:
        yield passage
