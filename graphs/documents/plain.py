"""A passage as people read it, without the Markdown that is there for models."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from graphs.documents.chunks import parts_of
from graphs.documents.tables import Row, rows_of

EXCERPT_CHARS = 200
STEM_CHARS = 5  # words that begin alike for so long are taken as forms of one

_MARKS = re.compile(r"\[([^\[\]]*+)\]\([^()\s]*+\)|\*\*([^*]++)\*\*|\\([|*_#\[\]])")  # a link, bold, an escape
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-zа-яё\d])|(?<=[。！？])|\n\n|\n(?=[-*\d]+[.)]? )")


class Block(NamedTuple):
    kind: str  # heading, table or prose
    text: str = ""
    rows: tuple[Row, ...] = ()


def blocks_of(passage: str) -> Iterator[Block]:
    for kind, part in parts_of(passage, longest_heading=len(passage)):
        if kind == "table":
            yield Block(kind, rows=tuple([_unmarked(cell) for cell in row] for row in rows_of(part)))
        else:
            yield Block(kind, _unmarked(part.lstrip("#") if kind == "heading" else part))


def excerpt_of(passage: str, question: str) -> str:
    """The row or sentence that has most of the question's words. One that few others have counts for more."""
    if not (pieces := _pieces_of(passage)):
        return ""
    asked = _stems_in(question)
    shared = {piece: _stems_in(piece) & asked for piece in pieces}
    spread = Counter(stem for stems in shared.values() for stem in stems)
    best = max(pieces, key=lambda piece: sum(1 / spread[stem] for stem in shared[piece]))
    return best if len(best) <= EXCERPT_CHARS else f"{best[:EXCERPT_CHARS].rstrip()}…"


def _pieces_of(passage: str) -> list[str]:
    """Headings and a table's header count only where there is nothing else."""
    pieces, titles = [], []
    for block in blocks_of(passage):
        rows = [" · ".join(filter(None, row)) for row in block.rows]
        if block.kind == "prose":
            pieces += _SENTENCE_END.split(block.text)
        else:
            titles += rows[:1] or [block.text]
            pieces += rows[1:]
    return [" ".join(each.split()) for each in pieces if each.strip()] or titles[-1:]


def _stems_in(text: str) -> set[str]:
    return {word[:STEM_CHARS] if word.isalpha() else word for word in re.findall(r"\w+", text.casefold())}


def _unmarked(text: str) -> str:
    return _MARKS.sub(lambda found: "".join(found.groups("")), text).replace("<br>", "\n").strip()
