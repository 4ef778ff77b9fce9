"""A passage as people read it, without the Markdown that is there for models."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from graphs.documents.chunks import parts_of
from graphs.documents.tables import Row, cell_text, rows_of

EXCERPT_CHARS = 200
STEM_CHARS = 5  # words that begin alike for so long are taken as forms of one

_CODE = r"(?P<code>```.*?(?:```|\Z)|`[^`\n]++`)"
_LINK = r"(?<![\w\]])\[(?P<link>[^\[\]]*+)\]\((?:https?:|mailto:|[/#])[^()\s]*+\)"
_BOLD = r"(?<![\w*])\*\*(?P<bold>\w[^*\n]*+)(?<![\s(])\*\*(?![\w*])"
_MARKS = re.compile(f"{_CODE}|{_LINK}|{_BOLD}", re.DOTALL)  # narrow, since a plain file's text comes here too
_UNSPACED = "\u3040-\u9fff\uac00-\ud7af"  # Japanese, Chinese and Korean, where each character counts
WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-zа-яё\d])|(?<=[。！？])|\n\n|\n(?=[-*\d]+[.)]? )")


class Block(NamedTuple):
    kind: str  # heading, table or prose
    text: str = ""
    rows: tuple[Row, ...] = ()


def blocks_of(passage: str) -> Iterator[Block]:
    for kind, part in parts_of(passage, longest_heading=len(passage)):
        if kind == "table":
            yield Block(kind, rows=tuple([_unmarked(cell_text(cell)) for cell in row] for row in rows_of(part)))
        else:
            yield Block(kind, _unmarked(part.lstrip("#") if kind == "heading" else part))


def excerpt_of(passage: str, question: str) -> str:
    """The row or sentence that has most of the question's words. One that few others have counts for more."""
    if not (pieces := _pieces_of(passage)):
        return ""
    asked = stems_in(question)
    shared = {piece: stems_in(piece) & asked for piece in pieces}
    spread = Counter(stem for stems in shared.values() for stem in stems)
    best = max(pieces, key=lambda piece: sum(1 / spread[stem] for stem in shared[piece]))
    return _around(best, min(sorted(shared[best]), key=spread.__getitem__, default=""))


def _around(text: str, stem: str) -> str:
    """As much of it as an excerpt holds, with this word in it."""
    word_end = next((word.end() for word in WORD.finditer(text) if stem_of(word[0]) == stem), 0)
    start = 0 if word_end <= EXCERPT_CHARS else word_end - EXCERPT_CHARS // 2
    end = start + EXCERPT_CHARS
    return "…" * (start > 0) + text[start:end].strip() + "…" * (end < len(text))


def _pieces_of(passage: str) -> list[str]:
    """Headings and a table's header count only where there is nothing else."""
    pieces, titles = [], []
    for block in blocks_of(passage):
        rows = [" · ".join(filter(None, row)) for row in block.rows]
        if block.kind == "prose":
            pieces += SENTENCE_END.split(block.text)
        else:
            titles += rows[:1] or [block.text]
            pieces += rows[1:]
    return [" ".join(each.split()) for each in pieces if each.strip()] or titles[-1:]


def stems_in(text: str) -> set[str]:
    return set(map(stem_of, WORD.findall(text)))


def stem_of(word: str) -> str:
    return word.casefold()[:STEM_CHARS] if word.isalpha() else word.casefold()


def _unmarked(text: str) -> str:
    return _MARKS.sub(lambda found: "".join(found.groups("")), text).strip()
