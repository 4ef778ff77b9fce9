"""Cuts text into overlapping passages, at the most natural break near each end."""

from collections.abc import Iterator

# About 200 English tokens, which the built-in embedding model reads whole.
PASSAGE_CHARS = 800
OVERLAP_CHARS = 120

_BREAKS = ("\n\n", ". ", ".\n", "? ", "! ", "。", "\n", " ")


def split(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PASSAGE_CHARS:
        end = limit = start + PASSAGE_CHARS
        for mark in _BREAKS:
            if (found := text.rfind(mark, start + PASSAGE_CHARS // 2, limit)) >= 0:
                end = found + len(mark)
                break
        if passage := text[start:end].strip():
            yield passage
        # A paragraph's end needs no overlap. Elsewhere, the next passage starts at a word a little earlier.
        word = -1 if text.endswith("\n\n", start, end) else text.find(" ", end - OVERLAP_CHARS, end)
        start = end if word < 0 else word + 1
    if rest := text[start:].strip():
        yield rest
