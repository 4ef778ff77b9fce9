"""The words of a page, each with its place and the size of its type."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import pairwise, repeat

import pypdfium2.raw as pdfium

from graphs.documents import marks
from graphs.documents.layout.geometry import TOUCHING, Box, Text, bounds_of
from graphs.documents.pdf.frame import Frame

UNKNOWN = "\N{REPLACEMENT CHARACTER}"  # the font does not say which character it draws
ASCENT, DESCENT = 0.8, 0.2  # of the size of the type
SLANT_DEGREES = 8  # text that leans less counts as upright

_LINE_END_HYPHEN = 2  # PDFium's code
_CONTROLS = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF], UNKNOWN) | {_LINE_END_HYPHEN: "-"}
_BLANK = re.compile("_{3,}|[-=]{8,}|[\u2500-\u257f]+")  # a line to write on, or one that is drawn with characters
_TOKEN = re.compile(r"\S+")
_PRIVATE = re.compile("[\uf020-\uf0ff]")


class Words:
    """PDFium is asked about each word, and about each character only where a word may be several things."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self._page = frame, frame.text.raw
        self._rect, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        codes = map(pdfium.FPDFText_GetUnicode, repeat(self._page), range(frame.text.count_chars()))
        self._text = _BLANK.sub(lambda found: " " * len(found[0]), "".join(map(chr, codes)).translate(_CONTROLS))
        self.first_char: dict[Text, int] = {}
        self._unknown: set[Text] = set()
        words: list[Text] = []
        for token in _TOKEN.finditer(self._text):
            for word in self._words_in(*token.span()):
                if word.is_sideways and words and words[-1].is_sideways and word.touches(words[-1], word.size):
                    self._add_to(words[-1], word, " " * (word.follows_space or not word.touches(words[-1], 1)))
                elif frame.whole.holds(word):
                    words.append(word)
        self.unknown_share = len(self._unknown) / max(len(words), 1)
        words = self._with_pieces_joined(words)
        for word in words:  # again, since its characters may have been drawn one by one
            word.text = _BLANK.sub(" ", word.text).strip()
        self.each = [word for word in words if word.text]

    def _words_in(self, start: int, end: int) -> Iterator[Text]:
        first = self._word(start, end, self._box(start), last := self._box(end - 1))
        is_one = abs(last.top - self._box(start).top) < 0.25 * first.size and first.width < (end - start) * first.size
        if first.is_sideways or end - start == 1 or (is_one and first.text.isalpha()):
            yield first
            return
        boxes = list(map(self._box, range(start, end)))
        cuts = [at for at, pair in enumerate(pairwise(boxes), 1) if self._is_break(start + at, *pair, first.size)]
        if not cuts:
            yield first
            return
        for left, right in pairwise([0, *cuts, end - start]):
            yield self._word(start + left, start + right, boxes[left], boxes[right - 1])

    def _is_break(self, index: int, before: Box, box: Box, size: float) -> bool:
        """Between two characters that the file puts in one word: a wide gap, or another line or size."""
        if before.overlap(box) < -0.3 * size:
            return True
        if abs(box.bottom - before.bottom) < 0.05 * size and abs(box.top - before.top) < 0.05 * size:
            return False
        return abs(self._baseline(index) - self._baseline(index - 1)) > 0.08 * size

    def _word(self, start: int, end: int, first: Box, last: Box) -> Text:
        page, matrix, text = self._page, self._matrix, self._text[start:end]
        pdfium.FPDFText_GetMatrix(page, start, matrix)
        slant = (math.degrees(math.atan2(matrix.b, matrix.a)) - self._frame.turn + 180) % 360 - 180
        size = abs(pdfium.FPDFText_GetFontSize(page, start)) * math.hypot(matrix.c, matrix.d)
        left, right = min(first.left, last.left), max(first.right, last.right)
        if is_sideways := abs(slant) > SLANT_DEGREES:
            top, bottom = min(first.top, last.top), max(first.bottom, last.bottom)
        else:
            if not first.height / 3 < size < first.height * 3:  # a font that is drawn in units of its own
                size = first.height or size
            baseline = self._baseline(start)
            top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
        if not text.isascii():
            text = self._mended(text, start)
        follows_space = self._text[start - 1] in " \xa0" and not pdfium.FPDFText_IsGenerated(page, start - 1)
        word = Text(left, top, right, bottom, text, size or 1, follows_space, is_sideways)
        self.first_char[word] = start
        if UNKNOWN in text or pdfium.FPDFText_HasUnicodeMapError(page, start) == 1:
            self._unknown.add(word)
        return word

    def _mended(self, text: str, start: int) -> str:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # PDFium gives halves of a pair
        if not _PRIVATE.search(text):
            return text
        name = ctypes.create_string_buffer(200)
        pdfium.FPDFText_GetFontInfo(self._page, start, name, len(name), None)
        family = re.search("Symbol|Wingdings ?2?", name.value.decode("latin-1"))
        return marks.with_symbols(text, family[0].replace("s2", "s 2") if family else "")

    def _box(self, index: int) -> Box:
        pdfium.FPDFText_GetLooseCharBox(self._page, index, rect := self._rect)
        return self._frame.box(rect.left, rect.bottom, rect.right, rect.top)

    def _baseline(self, index: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return self._frame.point(self._x.value, self._y.value)[1]

    def _with_pieces_joined(self, words: list[Text]) -> list[Text]:
        """A power or the mark of a footnote stays raised, or it would read as part of the number before it."""
        kept: list[Text] = []
        for word, following in zip(words, [*words[1:], None], strict=False):
            if kept and (shift := _shift_of(word, kept[-1], word.left - kept[-1].right)):
                is_apart = word.follows_space and word.left - kept[-1].right > TOUCHING * word.size
                kept[-1].text += " " * is_apart + (marks.raised if shift > 0 else marks.lowered)(word.text)
                kept[-1].right = word.right
                continue
            if kept and _touches(kept[-1], word):
                kept[-1].text += word.text
                kept[-1].right = word.right
                continue
            if following and len(word.text) < 4 and _shift_of(word, following, following.left - word.right) > 0:
                word.text, word.size = marks.raised(word.text), following.size
                word.top, word.bottom = following.top, following.bottom
            kept.append(word)
        return kept

    @staticmethod
    def _add_to(line: Text, word: Text, between: str) -> None:
        line.text += between + word.text
        line.left, line.top, line.right, line.bottom = bounds_of([line, word])


def _touches(before: Text, word: Text) -> bool:
    """PDFium sees a space between two letters that are drawn apart."""
    is_level = abs(word.bottom - before.bottom) < TOUCHING * word.size and not (word.is_sideways or before.is_sideways)
    return is_level and not word.follows_space and abs(word.left - before.right) < TOUCHING * word.size


def _shift_of(word: Text, neighbour: Text, gap: float) -> float:
    """How far a word in smaller type stands above its neighbour's line, or 0 if it is no mark on that word."""
    size = neighbour.size
    if word.size > size * 0.88 or word.is_sideways or neighbour.is_sideways or not -0.3 * size < gap < 0.4 * size:
        return 0
    shift = (neighbour.bottom - DESCENT * size - word.bottom + DESCENT * word.size) / size
    return shift if 0.15 < shift < 0.7 or -0.45 < shift < -0.05 else 0
