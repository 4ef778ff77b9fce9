"""Cuts an answer into messages: between its blocks, and only within a block that is too long for one."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from graphs.messengers.interface import Block, Span, utf16_length

_WORD = re.compile(r"[^\s@]{1,200}|@|\n|\s")


class Size(NamedTuple):
    chars: int
    marks: int

    def plus(self, other: "Size") -> "Size":
        return Size(self.chars + other.chars, self.marks + other.marks)

    def fits(self, limit: "Size") -> bool:
        return self.chars <= limit.chars and self.marks <= limit.marks


_OF_A_BLOCK = Size(2, 0)  # the empty line before it


def messages_of(blocks: list[Block], limit: Size) -> list[list[Block]]:
    messages: list[list[Block]] = []
    used = limit
    for block in (piece for whole in blocks for piece in _pieces_of(whole, limit) if piece.text.strip()):
        if not (used := used.plus(size := _size_of(block))).fits(limit):
            messages.append([])
            used = size
        messages[-1].append(block)
    return messages


def _size_of(block: Block) -> Size:
    size = _OF_A_BLOCK.plus(Size(0, block.kind != "text"))
    for span in block.spans:
        size = size.plus(_size_of_span(span, block, is_new=True))
    return size


def _size_of_span(span: Span, block: Block, is_new: bool) -> Size:
    """An @ may become a mark of its own, and part its span in two."""
    marks, signs = len(span.styles) + bool(span.url), 0 if block.kind == "code" else span.text.count("@")
    return Size(utf16_length(span.text), marks * is_new + signs * (1 + marks))


def _pieces_of(block: Block, limit: Size) -> Iterator[Block]:
    """At the end of a line if there is one in the second half of a piece, and else between words."""
    if _size_of(block).fits(limit):
        yield block
        return
    words = [span._replace(text=word) for span in block.spans for word in _WORD.findall(span.text)]
    start = 0
    while start < len(words):
        end, size = start, _size_of(block._replace(spans=[]))
        breaks: dict[str, int] = {}  # by each word, the place after its last use
        while end < len(words):
            is_new = end == start or words[end][1:] != words[end - 1][1:]
            if not (size := size.plus(_size_of_span(words[end], block, is_new))).fits(limit) and end > start:
                end = next((at for at in (breaks.get("\n"), breaks.get(" ")) if at and at > (start + end) // 2), end)
                break
            end += 1
            breaks[words[end - 1].text] = end
        groups = groupby(words[start:end], lambda word: (word.styles, word.url))
        yield block._replace(spans=[Span("".join(word.text for word in each), *marks) for marks, each in groups])
        start = end
