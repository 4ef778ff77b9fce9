"""Russian words that are too short for Tesseract to tell from their lookalikes: units, and the letter of a number."""

import re
import statistics

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.shapes import WIDER, characters_in
from graphs.documents.scans.tesseract import DOUBT_MARK, Reading, Tesseract, Word

LOW = 0.87  # of the height of a capital

# Each with what it is read as, in any case.
_UNITS = {
    "шт": "[шщ][тг]|пи|ит|lut|wt",
    "кг": "[кk][гтr]",
    "м": "[мm]",
    "м²": "[мm][²?]",
    "м³": "[мm]³",
    "л": "[лn]",
    "ч": "ч",
    "т": "[тt]",
    "уп": "[уy][пn]",
}
_LETTERED = re.compile(r"(№?(\d+)[/-]?)(\w{0,2})([.,;)]?)")
_UNLIKE_LATIN = re.compile("(?i)[бгдёжийлпфцчшщыэюя]")


def mend_short_words(tesseract: Tesseract, sheet: Sheet, piece: Box, reading: Reading) -> None:
    for before, word in zip(["", *(each.text for each in reading)], reading, strict=False):
        if len(reading) == 1 or before[-1:].isdigit():
            _mend_unit(sheet, piece, word)
        if "№" in before + word.text[:1]:
            _mend_letter(tesseract, sheet, piece, word)


def _mend_unit(sheet: Sheet, piece: Box, word: Word) -> None:
    """Only one that has no capital's height, since «КТ» and the size M are words too."""
    name = word.text.rstrip(".,")
    unit = next((unit for unit, read in _UNITS.items() if re.fullmatch(read, name.lower())), name)
    if unit != name and (glyphs := _characters_of(sheet, piece, word)):
        first = glyphs[unit == "уп" and len(glyphs) > 1]  # «у» has a tail
        if first.height < sheet.letter * LOW:
            word.text = word.text.replace(name, unit)


def _mend_letter(tesseract: Tesseract, sheet: Sheet, piece: Box, word: Word) -> None:
    """As in «№ 12/П». In most fonts not even a person can tell «З» from 3 there."""
    if not (found := _LETTERED.fullmatch(word.text)) or word.text.strip("№.,;)").isdigit():
        return
    _start, digits, letter, end = found.groups()
    glyphs = _characters_of(sheet, piece, word)[word.text[0] == "№" : -len(end) or None]
    if letter == "3":
        word.text = word.text.removesuffix(end) + DOUBT_MARK + end
    if len(glyphs) != len(digits) + 2:
        return
    *number, sign, last = glyphs
    stroke = "/" if sheet.is_slash(sign) else "-" if sign.height < last.height / 3 else ""
    is_wide = last.width > statistics.median_high(each.width for each in number) * WIDER
    may_be_a_letter = stroke and (is_wide or not letter.isdigit())
    if may_be_a_letter and (alone := tesseract.read_alone(sheet, last, _UNLIKE_LATIN, "rus")):
        is_capital = last.height > number[-1].height * LOW and alone != "б"
        word.text = f"{word.text[: found.end(2)]}{stroke}{alone.upper() if is_capital else alone.lower()}{end}"


def _characters_of(sheet: Sheet, piece: Box, word: Word) -> list[Box]:
    return [each for each in characters_in(sheet.glyphs_in(piece)) if word.box.left <= each.x <= word.box.right]
