"""Checks points against the ink. Tesseract leaves them out of short numbers, and sees them in the grain of paper."""

import re

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.tesseract import DIGIT, DOUBTFUL, Reading, Tesseract, Word

_ENDS_IN_A_POINT = re.compile(r"(?<=\w{4})[.:]$")


def check_points(tesseract: Tesseract, sheet: Sheet, piece: Box, word: Word, is_alone: bool) -> None:
    """Tesseract often misses a decimal point, and is sure of "44" for 4.4, or of "AZ" for 1.7. The ink tells."""
    if not (word.text.rstrip(".").isdigit() or len(word.text) < 5) or piece.height > sheet.letter * 2:
        return
    box = piece if is_alone else Box(word.box.left, piece.top, word.box.right, piece.bottom)
    glyphs = sheet.glyphs_in(box)
    tall = [glyph for glyph in glyphs if glyph.height > word.box.height * 0.7]
    baseline = max((glyph.bottom for glyph in tall), default=0)
    points = [each for each in glyphs[1:] if baseline - word.box.height * 0.35 < each.top < baseline]
    if is_alone and len(glyphs) == 2 and points == glyphs[1:] and tall == glyphs[:1] and not word.text[:1].isalpha():
        _check_item_number(tesseract, sheet, tall[0], word)
        return
    ending = "." if len(points) == 2 and points[1] is glyphs[-1] else ""  # of a clause's number
    if len(points) != 1 + len(ending) or points[0] is glyphs[-1] or len(tall) + len(points) != len(glyphs):
        return
    is_number = (digits := word.text.rstrip(".")).isdigit()
    if re.search(r"\w[.,]\w", word.text) or not (is_alone or is_number or word.confidence < DOUBTFUL):
        return
    if not is_number:
        digits = "".join(each.text for each in tesseract.read(sheet, box, tesseract.first_language, only="0123456789"))
    if len(digits) != len(tall):  # one by one, they are easier
        digits = "".join(tesseract.read_alone(sheet, each, DIGIT) for each in tall)
        is_number = False
    if len(digits) == len(tall):
        place, is_comma = glyphs.index(points[0]), points[0].bottom > baseline + word.box.height * 0.1
        word.confidence = word.confidence if is_number else 0
        word.text = digits[:place] + ".,"[is_comma] + digits[place:] + ending
    else:
        word.doubt()


def drop_specks(reading: Reading, sheet: Sheet, piece: Box) -> None:
    if not (reading and (reading[0].text.startswith("‘") or _ENDS_IN_A_POINT.search(reading[-1].text))):
        return
    glyphs = sheet.glyphs_in(piece)
    small = [each.height < piece.height * 0.45 for each in glyphs]
    if not any(small[:1]):
        reading[0].text = reading[0].text.removeprefix("‘") or reading[0].text
    if not any(small[-1:]):
        reading[-1].text = _ENDS_IN_A_POINT.sub("", reading[-1].text)


def _check_item_number(tesseract: Tesseract, sheet: Sheet, digit: Box, word: Word) -> None:
    """Alone, "1." is read as "$." or "1:"."""
    if word.text[:1].isdigit():
        word.text = word.text.replace(":", ".")
    elif text := tesseract.read_alone(sheet, digit, DIGIT):
        word.text, word.confidence = f"{text}.", DOUBTFUL
