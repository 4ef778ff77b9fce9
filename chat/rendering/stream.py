"""Markdown that is still being written, rendered at a cost linear in its length.

Tokens reach the browser at once, as text. Now and then the last, open block is rendered again; blocks before it never
are. A long open block waits until it has grown by a fraction, so its renderings add up to a multiple of its length.
"""

import re
from typing import NamedTuple

from chat.rendering import markdown

GROWTH = 1 / 8
ALWAYS_CHEAP = 600  # characters

_MAY_BE_MARKUP = re.compile(r"[^\w ,;?'’]|_")
_DEPENDS_ON_ITS_END = re.compile(r"[\\*_$]")  # in a word, these are marks or text according to what follows


class Blocks(NamedTuple):
    keep: int  # how many blocks the browser already has for good
    html: str
    rest: str  # trailing spaces, which Markdown drops and the next token needs


class MarkdownStream:
    def __init__(self) -> None:
        self._closed = 0
        self._open = ""
        self._new: list[str] = []
        self._new_chars = 0
        self._changed = False
        self._plain = False  # it grew too costly, and goes on as text
        self._settled = True  # a plain word, added as text, would look right

    def add(self, text: str) -> None:
        self._new.append(text)
        self._new_chars += len(text)
        self._changed = self._changed or not self._settled or bool(_MAY_BE_MARKUP.search(text))

    @property
    def due(self) -> bool:
        size = len(self._open)
        worth_it = size < ALWAYS_CHEAP or self._new_chars >= size * GROWTH
        return self._changed and worth_it and not self._plain

    @property
    def chars_to_render(self) -> int:
        return len(self._open) + self._new_chars

    def render(self) -> Blocks:
        text = self._open + "".join(self._new)
        self._new, self._new_chars, self._changed = [], 0, False
        keep = self._closed
        try:
            tokens = markdown.parse(text)
        except markdown.TooCostly:
            self._plain = True
            return Blocks(keep, markdown.as_written(text), "")
        lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
        starts = [(token.map[0], token.tag) for token in tokens if token.level == 0 and token.map]
        # A block closes those before it only once the line that decides its kind is whole: "1" may yet become the
        # next item, "1.". A table is decided by its second line.
        if len(sure := [line for line, tag in starts if line + (tag == "table") < len(lines) - 1]) > 1:
            self._closed += len(sure) - 1
            lines = lines[sure[-1] :]
        self._open, last = "".join(lines), lines[-1]
        is_running_text = last.rstrip()[-1:].isalpha() or (len(last) > 8 and not last.rstrip().endswith("|"))
        self._settled = is_running_text and not _DEPENDS_ON_ITS_END.search(last.rpartition(" ")[2])
        in_code = bool(tokens) and tokens[-1].tag == "code"
        return Blocks(keep, markdown.to_html(tokens), "" if in_code else last[len(last.rstrip(" ")) :])
