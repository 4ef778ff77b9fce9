"""Finds by their ink the signs that Tesseract's data lacks, and for which it gives others: ≥, ≤, ± and fractions."""

import re

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.tesseract import Reading, Word

_SIGNS = re.compile("[≥≤±¼-¾⅐-⅞]")  # as the second model reads them


def misread_in(reading: Reading, sheet: Sheet, piece: Box) -> list[Word]:
    """The words that have such a sign. Only those are looked at that have what Tesseract gives in its place."""
    suspects = [(word, test) for word in reading for read, test in _TESTS if read.search(word.text)]
    suspects = [(word, test) for word, test in suspects if not _SIGNS.search(word.text)]
    glyphs, found = sheet.glyphs_in(piece) if suspects else [], []
    for place, glyph in enumerate(glyphs):
        near, nearest = glyphs[max(place - 2, 0) : place + 3], max(reading, key=lambda each: each.box.overlap(glyph))
        found += [word for word, test in suspects if word is nearest and test(sheet, glyph, near)]
    return found


def _is_barred(sheet: Sheet, glyph: Box, near: list[Box]) -> bool:
    """It stands on a bar of its own width. That of ± may touch its cross."""
    if not (sheet.letter * 0.35 < glyph.height < sheet.letter * 1.05 and glyph.width > sheet.letter * 0.45):
        return False
    fills = sheet.ink_in(glyph).mean(axis=1)
    quarter = max(len(fills) // 4, 1)
    is_cross = fills[:quarter].max() < 0.3 and fills[quarter:-quarter].max(initial=0) > 0.9
    return (is_cross and fills[-quarter:].max() > 0.9) or any(
        0 <= bar.top - glyph.bottom < sheet.letter * 0.3
        and bar.height < sheet.letter * 0.2
        and glyph.overlap(bar) > max(glyph.width, bar.width) * 0.8
        for bar in near
    )


def _is_of_a_fraction(sheet: Sheet, glyph: Box, near: list[Box]) -> bool:
    """A small glyph in the corner that a stroke leaves. In a per cent sign it is a ring."""
    if not sheet.letter * 0.45 < glyph.height < sheet.letter * 0.7:
        return False
    is_in_a_corner = any(
        stroke.height > sheet.letter * 0.9
        and stroke.overlap(glyph) > glyph.width * 0.25
        and abs(stroke.top - glyph.top if glyph.x < stroke.x else stroke.bottom - glyph.bottom) < sheet.letter * 0.15
        for stroke in near
    )
    ink = sheet.ink_in(glyph)
    middle = ink[len(ink) * 2 // 5 : len(ink) * 2 // 3]
    is_ring = middle[:, :2].any(axis=1).all() and middle[:, -2:].any(axis=1).all() and not middle.all(axis=1).any()
    return is_in_a_corner and not is_ring


_TESTS = ((re.compile("[=<>+]"), _is_barred), (re.compile(r"\d\d|%"), _is_of_a_fraction))
