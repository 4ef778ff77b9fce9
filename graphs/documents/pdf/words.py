"""The words of a page, each with its place and the size of its type."""

import ctypes
import math
import re
from collections.abc import Collection, Iterator
from itertools import pairwise, repeat
from typing import NamedTuple

import pypdfium2.raw as pdfium

from graphs.documents import marks
from graphs.documents.layout.geometry import ASCENT, DESCENT, TOUCHING, Box, Text, bounds_of
from graphs.documents.pdf.frame import Frame, Sides

UNKNOWN = "\N{REPLACEMENT CHARACTER}"  # the font does not say which character it draws
NEAR_WORDS = 30  # at most, between two parts of a watermark in the order of the text
SLANT_DEGREES = 8  # text that leans less counts as upright

_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # as PDFium gives it
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\uffff]")
_BLANK = re.compile("_{3,}|[-=]{8,}|[\u2500-\u257f]+")  # a line to write on, or one that is drawn with characters
_TOKEN = re.compile(r"\S+")
_LETTERS = re.compile(r"\W?[^\W\d]+\W?")
_SYMBOL = re.compile("[\uf020-\uf0ff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class _Style(NamedTuple):
    """What the words of one line have in common, while their font is the same."""

    size: float
    baseline: float
    is_sideways: bool
    is_unknown: bool


class Words:
    """Calls into PDFium take most of a page's time, so it is asked about each character only in a doubtful word."""

    def __init__(self, frame: Frame, hidden: Collection[int] = ()) -> None:
        """Without the characters at the indexes that are `hidden`."""
        self._frame, self._page, self._rect = frame, frame.text.raw, pdfium.FS_RECTF()
        text = _CONTROL.sub(UNKNOWN, _LINE_END_HYPHEN.sub("-", self._characters()))
        self._text = _BLANK.sub(lambda found: " " * len(found[0]), text)
        if hidden:
            self._text = _without(self._text, hidden)
        self._styles: dict[tuple[float, float], _Style] = {}  # by the top and bottom of a character's box
        self._words: list[Text] = []
        self._starts: dict[Text, int] = {}
        self._unknown = 0
        for token in _TOKEN.finditer(self._text):
            self._add_token(*token.span())
        self.unknown_share = self._unknown / max(len(self._words), 1)
        words = _with_pieces_joined(self._words)
        for word in words:  # again, since its characters may have been drawn one by one
            if len(word.text) > 2 and not word.text.isalpha():
                word.text = _BLANK.sub(" ", word.text).strip()
        self.each = [word for word in words if word.text]
        self._ends = dict(zip(self.each, [*map(self.index_of, self.each[1:]), len(self._text)], strict=False))
        for order, word in enumerate(self.each):
            word.order = order

    def index_of(self, word: Text) -> int:
        """Of its first character."""
        return self._starts[word]

    def characters_of(self, word: Text) -> Iterator[tuple[int, Box]]:
        """The index and the place of each."""
        indexes = range(self.index_of(word), self._ends[word])
        for index in (index for index in indexes if not self._text[index].isspace()):
            left, top, right, bottom = self._sides(index)
            yield index, Box(left, top, right, bottom) if word.is_sideways else Box(left, word.top, right, word.bottom)

    def _characters(self) -> str:
        """One for each of PDFium's indexes. Its text of the whole page is quicker to get, but leaves some out."""
        count, text = self._frame.text.count_chars(), self._frame.text.get_text_range()
        codes = map(pdfium.FPDFText_GetUnicode, repeat(self._page), range(count))
        return text if len(text) == count else "".join(map(chr, codes))

    def _add_token(self, start: int, end: int) -> None:
        """What the file has between two spaces may be a number with its power, or the cells of two columns."""
        first = self._sides(start)
        last = self._sides(end - 1) if end - start > 1 else first
        style = self._style(start, first)
        if last[1] - first[1] > style.size * 1.5 and abs(last[0] - first[0]) < 1:  # as Japanese may be set
            style = style._replace(is_sideways=True)
        is_even = abs(last[1] - first[1]) < 0.2 * style.size and last[2] - first[0] < (end - start) * style.size * 0.8
        if style.is_sideways or first is last or (is_even and self._is_plain(start, end)):
            self._add(start, end, first, last, style)
            return
        boxes = list(map(self._sides, range(start, end)))
        styles = list(map(self._style, range(start, end), boxes))
        cuts = [
            at
            for at in range(1, end - start)
            if max(boxes[at][0] - boxes[at - 1][2], boxes[at - 1][0] - boxes[at][2]) > 0.3 * style.size
            or abs(styles[at].baseline - styles[at - 1].baseline) > 0.08 * style.size
        ]
        for left, right in pairwise([0, *cuts, end - start]):
            self._add(start + left, start + right, boxes[left], boxes[right - 1], styles[left])

    def _is_plain(self, start: int, end: int) -> bool:
        """A raised character is drawn apart from the others, and so has a rectangle of its own."""
        is_letters = _LETTERS.fullmatch(self._text, start, end)
        return bool(is_letters) or pdfium.FPDFText_CountRects(self._page, start, end - start) == 1

    def _add(self, start: int, end: int, first: Sides, last: Sides, style: _Style) -> None:
        size, baseline, is_sideways, is_unknown = style
        left, right = (first[0], last[2]) if first[0] <= last[0] else (last[0], first[2])
        if is_sideways:
            top, bottom = min(first[1], last[1]), max(first[3], last[3])
        else:
            top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
        if not (right > 0 and left < self._frame.whole.right and bottom > 0 and top < self._frame.whole.bottom):
            return
        if not (text := self._text[start:end]).isascii():
            text = self._mended(text, start)
        before = self._words[-1] if self._words else None
        follows_space = self._text[start - 1] in " \xa0" and not pdfium.FPDFText_IsGenerated(self._page, start - 1)
        word = Text(left, top, right, bottom, text, size, follows_space, is_sideways)
        if is_sideways and not (before and before.is_sideways):  # PDFium may give a watermark in parts, between lines
            before = next((each for each in self._words[-NEAR_WORDS:] if each.is_sideways and each.touches(word)), None)
        if is_sideways and before and before.is_sideways and word.touches(before, size):
            before.text += " " * (follows_space or not word.touches(before, 1)) + text
            before.left, before.top, before.right, before.bottom = bounds_of([before, word])
            return
        self._words.append(word)
        self._starts[word] = start
        self._unknown += is_unknown or UNKNOWN in text

    def _style(self, index: int, sides: Sides) -> _Style:
        if style := self._styles.get((sides[1], sides[3])):
            return style
        page, height = self._page, sides[3] - sides[1]
        pdfium.FPDFText_GetMatrix(page, index, matrix := pdfium.FS_MATRIX())
        pdfium.FPDFText_GetCharOrigin(page, index, x := ctypes.c_double(), y := ctypes.c_double())
        slant = (math.degrees(math.atan2(matrix.b, matrix.a)) - self._frame.turn + 180) % 360 - 180
        is_sideways = abs(slant) > SLANT_DEGREES
        size = abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
        if not (is_sideways or height / 3 < size < height * 3):  # a font that is drawn in units of its own
            size = height or size
        is_unknown = pdfium.FPDFText_HasUnicodeMapError(page, index) == 1
        style = _Style(size or 1, self._frame.point(x.value, y.value)[1], is_sideways, is_unknown)
        self._styles[sides[1], sides[3]] = style
        return style

    def _sides(self, index: int) -> Sides:
        pdfium.FPDFText_GetLooseCharBox(self._page, index, rect := self._rect)
        return self._frame.sides(rect.left, rect.bottom, rect.right, rect.top)

    def _mended(self, text: str, start: int) -> str:
        if _SURROGATE.search(text):  # PDFium gives the halves of a pair
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if not _SYMBOL.search(text):
            return text
        name = ctypes.create_string_buffer(200)
        pdfium.FPDFText_GetFontInfo(self._page, start, name, len(name), None)
        family = re.search("Symbol|Wingdings ?2?", name.value.decode("latin-1"))
        return marks.with_symbols(text, family[0].replace("s2", "s 2") if family else "")


def _without(text: str, hidden: Collection[int]) -> str:
    """Of the same length. An ellipsis shows where a word is cut, so that a part of a number is not taken for it."""
    shown = {index for index, character in enumerate(text) if index not in hidden and not character.isspace()}
    return "".join(
        character if index not in hidden else "…" if index - 1 in shown or index + 1 in shown else " "
        for index, character in enumerate(text)
    )


def _with_pieces_joined(words: list[Text]) -> list[Text]:
    """A power or the mark of a footnote stays raised, or it would read as part of the number before it."""
    kept = words[:1]
    for word in words[1:]:
        before = kept[-1]
        gap = word.left - before.right
        if not -0.3 * before.size < gap < 0.4 * max(before.size, word.size) or word.is_sideways or before.is_sideways:
            kept.append(word)
        elif word.size < before.size * 0.88 and (shift := _shift_of(word, before)):
            is_apart = word.follows_space and gap > TOUCHING * word.size
            before.text += " " * is_apart + (marks.raised if shift > 0 else marks.lowered)(word.text)
            before.right = word.right
        elif before.size < word.size * 0.88 and len(before.text) < 4 and _shift_of(before, word) > 0:
            before.text, before.size = marks.raised(before.text), word.size
            before.top, before.bottom = word.top, word.bottom
            kept.append(word)
        elif not word.follows_space and max(abs(gap), abs(word.bottom - before.bottom)) < TOUCHING * word.size:
            before.text += word.text  # PDFium sees a space between two letters that are drawn apart
            before.right = word.right
        else:
            kept.append(word)
    return kept


def _shift_of(mark: Text, word: Text) -> float:
    """How far the smaller type stands above the word's line, or 0 if it is on that line or on another."""
    shift = (word.baseline - mark.baseline) / word.size
    is_drop_cap = mark.size < word.size * 0.45
    return shift if not is_drop_cap and (0.15 < shift < 0.7 or -0.45 < shift < -0.05) else 0
