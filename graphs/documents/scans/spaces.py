"""The spaces between a scan's words, which Tesseract misses within numbers and makes up in a typewriter's font."""

import re
import statistics
from itertools import pairwise

from graphs.documents.layout.geometry import Box, Text, lines_of
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.running_text import TextRun
from graphs.documents.scans.tesseract import Reading, Word

_THOUSANDS = re.compile(r"\d{4,9}(?=(?:,\d\d)?$)")
# An amount or a mail's address, cut in two.
_CUT = re.compile(
    r"[£$€]?\d{1,3}, (?:\d{3}\.\d\d|000)\W?|[£$€][\d,]+, \d{3}[,.\d]*|[\w.-]+ @[\w-]+\.[\w.]+|\S+@[\w-]+\. [a-z]{2,7}"
)


def mend_spaces(reading: Reading, sheet: Sheet, piece: Box) -> None:
    for word in reading[1:]:
        before = reading[reading.index(word) - 1]
        if _CUT.fullmatch(f"{before.text} {word.text}"):
            before.text, before.box.right = before.text + word.text, word.box.right
            reading.remove(word)
    for word in reading:
        _part_thousands(word, sheet, piece)
    if isinstance(piece, TextRun) and piece.is_justified:  # or they would be taken for the gaps between columns
        for before, word in pairwise(reading):
            before.box.right = max(before.box.right, word.box.left - sheet.letter / 2)


def _part_thousands(word: Word, sheet: Sheet, piece: Box) -> None:
    """Digits stand at even steps, and a space makes one longer."""
    if not (whole := _THOUSANDS.match(word.text)):
        return
    glyphs = [each for each in sheet.glyphs_in(piece) if word.box.left < each.x < word.box.right]
    if len(glyphs) == len(word.text):
        steps = [after.x - before.x for before, after in pairwise(glyphs[: whole.end()])]
        for place in range(whole.end() - 3, 0, -3):
            if steps[place - 1] > statistics.median_low(steps) * 1.3:
                word.text = f"{word.text[:place]} {word.text[place:]}"


def mark_wide_spaces(words: list[Text]) -> None:
    """A till's or a typewriter's spaces are so wide that its lines are cut into pieces at them."""
    gaps = [(word.left - before.right) / word.size for line in lines_of(words) for before, word in pairwise(line)]
    if len(spaces := [gap for gap in gaps if gap < 1]) > 3 and statistics.median(spaces) > 0.5:
        for word in words:
            word.follows_space = True
