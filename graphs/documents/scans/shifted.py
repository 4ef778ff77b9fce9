"""The small characters that stand above or below their line, as in 10³ and H₂O. All is in pixels.

Tesseract takes them for quotes and degree signs. So each is read alone, set on the line, and found again in its word.
"""

import re
import statistics
from dataclasses import dataclass
from itertools import groupby

from graphs.documents import marks
from graphs.documents.layout.geometry import Box, bounds_of
from graphs.documents.scans.tesseract import Reading

NEIGHBOURS = 8  # so many glyphs tell where the baseline is, which in a photograph is not level
STANDING = 4  # of those, so many that end level and above the rest stand on the line
LEGIBLE = re.compile(r"[-+]?\d+(,\d+)*\)?|st|nd|rd|th")


@dataclass(slots=True, eq=False)
class Shifted(Box):
    on_line: Box  # where it would stand if it were like the others
    text: str = ""


def shifted_in(glyphs: list[Box], letter: int) -> list[Shifted]:
    """`glyphs` are those of one line, from left to right. Quotes, degree signs and commas are too small to count."""
    letters = [each for each in glyphs if each.height > letter * 0.55]
    if len(letters) < 2 or Box(*bounds_of(letters)).height > max(each.height for each in letters) * 2:
        return []

    def baseline_at(glyph: Box) -> float:
        near = sorted((each for each in letters if each is not glyph), key=lambda each: abs(each.x - glyph.x))
        bottoms = sorted(each.bottom for each in near[:NEIGHBOURS])
        # Half of them may have tails, as in «Тариф 8,73 руб.», but never so many are raised.
        upper = bottoms[:STANDING]
        are_level = len(upper) == STANDING and upper[-1] - upper[0] < letter * 0.12
        return upper[-1] if are_level else statistics.median_high(bottoms)

    capital = max([letter, *(each.height for each in letters if abs(each.bottom - baseline_at(each)) < letter * 0.12)])

    def shift_of(glyph: Box) -> int:
        baseline = baseline_at(glyph)
        is_raised = baseline - glyph.bottom > capital * 0.3 and baseline - glyph.top > capital * 0.8
        is_lowered = glyph.bottom - baseline > capital * 0.15 and baseline - glyph.top < capital * 0.58
        has_tail = any(  # as g has in small print, whose top is level with those of the other letters
            abs(each.top - glyph.top) < capital * 0.06 and abs(each.bottom - baseline) < capital * 0.08
            for each in (glyphs if is_lowered else ())
        )
        if not (is_raised or (is_lowered and not has_tail and glyph is not glyphs[0])):
            return 0
        is_part = any(each.overlap(glyph) > glyph.width * 0.4 for each in letters if each is not glyph)  # of % or й
        is_part = is_part or _is_a_ring_of_per_cent(glyphs[glyphs.index(glyph) :][:3])
        return 0 if is_part else 1 if is_raised else -1

    found = []
    for shift, run in groupby(glyphs, shift_of):
        tallest = max(group := list(run), key=lambda each: each.height)
        if shift and capital * 0.48 < tallest.height < capital:
            left, top, right, bottom = bounds_of(group)
            baseline = baseline_at(tallest)
            found.append(Shifted(left, top, right, bottom, Box(left, baseline - capital, right, baseline)))
    return found


def _is_a_ring_of_per_cent(glyphs: list[Box]) -> bool:
    """The first is, if a stroke and a ring like it follow, each reaching over the one before."""
    if len(glyphs) < 3:
        return False
    ring, stroke, other = glyphs
    is_alike = abs(ring.height - other.height) < ring.height * 0.15 and other.top > ring.y
    return is_alike and min(stroke.overlap(ring), stroke.overlap(other)) > 0


def mark(shifted: Shifted, reading: Reading) -> None:
    """Raises or lowers it in the word that it was read with. If it is not there, that word is in doubt."""
    word = max(reading, key=lambda each: each.box.overlap(shifted))
    pattern = re.escape(shifted.text).replace("1", "[]1!|]").replace("3", "[3Зз]")
    if shifted.text and (places := list(re.finditer(f"(?=({pattern}))", word.text))):
        expected = (shifted.left - word.box.left) / max(word.box.width, 1) * len(word.text)
        start, end = min(places, key=lambda each: abs(each.start() - expected)).span(1)
        text = (marks.raised if shifted.y < shifted.on_line.y else marks.lowered)(shifted.text)
        word.text = word.text[:start] + text + word.text[end:]
    elif shifted.text or not re.search("[%*™®©]", word.text):
        word.doubt()
