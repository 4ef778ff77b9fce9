"""Tells by their ink the characters that Tesseract takes for each other in codes: I and 1, S and $, O and 0."""

import re
import statistics
from typing import NamedTuple

from graphs.documents.layout.geometry import Box, bounds_of
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.shifted import NEIGHBOURS
from graphs.documents.scans.tesseract import Reading, Word

# Of the width of the word's digits. They all have one, and most capitals are wider.
AS_WIDE, WIDER, FAR_WIDER = 1.08, 1.13, 1.27

_SUSPECT = re.compile(r"[|!\\$\d]|Il|^l\b|[A-Z]l$")
_MAY_BE_A_CODE = re.compile(r"\$[01A-Z][A-Z\d-]{3,}[.,]?|\w+\$")
_CAPITALS = {"0": "O", "6": "G"}


class _Glyph(NamedTuple):
    box: Box
    is_bar: bool  # a plain upright stroke


def check_shapes(reading: Reading, sheet: Sheet, piece: Box) -> None:
    suspects = [word for word in reading if _SUSPECT.search(word.text)]
    boxes = characters_in(sheet.glyphs_in(piece)) if suspects and piece.height < sheet.letter * 2 else []
    for word in suspects:
        own = [box for box in boxes if word.box.left <= box.x <= word.box.right]
        if len(own) == len(word.text):
            near = sorted(boxes, key=lambda box: abs(box.x - word.box.x))[: len(own) + NEIGHBOURS]
            baseline = statistics.median(box.bottom for box in near)
            _check_word(word, [_Glyph(box, _is_bar(box, sheet, baseline)) for box in own], is_alone=len(reading) == 1)


def characters_in(glyphs: list[Box]) -> list[Box]:
    """With a dot and its stroke as one."""
    characters = glyphs[:1]
    for glyph in glyphs[1:]:
        if glyph.overlap(characters[-1]) > min(glyph.width, characters[-1].width) * 0.6:
            characters[-1] = Box(*bounds_of([characters[-1], glyph]))
        else:
            characters.append(glyph)
    return characters


def _is_bar(box: Box, sheet: Sheet, baseline: float) -> bool:
    """It stands on the line, unlike "|", and has neither the flag of a 1 nor the gap of a "!"."""
    is_thin = box.width < box.height * 0.24 and box.height > sheet.letter * 0.7
    return is_thin and abs(box.bottom - baseline) < box.height * 0.1 and bool(sheet.ink_in(box).any(axis=1).all())


def _check_word(word: Word, glyphs: list[_Glyph], is_alone: bool) -> None:
    text = list(word.text)
    digits = [glyph.box for each, glyph in zip(text, glyphs, strict=True) if each.isdigit() and not glyph.is_bar]
    has_small_letters = bool(re.search("[a-km-zа-я]", word.text))
    for place, (each, glyph) in enumerate(zip(word.text, glyphs, strict=True)):
        if glyph.is_bar and (each in "|!\\" or (each == "l" and not has_small_letters)):
            text[place] = "l" if has_small_letters and place else "I"
        elif glyph.is_bar and each == "1" and len(text) > 2 and not has_small_letters and _stands_close(glyphs, place):
            text[place] = "I"
        elif (
            each == "$"
            and digits
            and _MAY_BE_A_CODE.fullmatch(word.text)
            and glyph.box.height < statistics.median(box.height for box in digits) * 1.1
        ):
            text[place] = "S"
    widths = [glyph.box.width for each, glyph in zip(word.text, glyphs, strict=True) if each in "02356789"]
    if widths and not has_small_letters:
        _check_widths(text, [glyph.box.width / sorted(widths)[(len(widths) - 1) // 3] for glyph in glyphs])
    if not (is_alone and len(text) == 1):
        was_a_number, word.text = word.text[0] == "1", "".join(text)
        if was_a_number and re.match(r"I\d", word.text):  # its other letters may have been read as digits too
            word.doubt()


def _stands_close(glyphs: list[_Glyph], place: int) -> bool:
    """A digit has room at its sides, also where its font draws 1 as a plain stroke. An I stands close to the next."""
    box = glyphs[place].box
    near = [each.box for each in glyphs[max(place - 1, 0) : place + 2] if each.box is not box]
    return any(-box.overlap(each) < box.height * 0.22 for each in near)


def _check_widths(text: list[str], widths: list[float]) -> None:
    for place, (each, width) in enumerate(zip(text, widths, strict=True)):
        before, after = "".join(text[max(place - 1, 0) : place]), "".join(text[place + 1 : place + 2])
        if each in _CAPITALS and width > FAR_WIDER and re.search(r"[A-ZА-Я][\d₀-₉]?$|/$", "".join(text[:place])):
            text[place] = _CAPITALS[each]
        elif each == "5" and before == "I" and width > WIDER:
            text[place] = "S"
        elif each in "OО" and width < AS_WIDE and (after.isdigit() or after in ("O", "О")):
            text[place] = "0"
