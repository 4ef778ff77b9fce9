"""Reads "1 / 2" at the foot of a page, which Tesseract takes for a word such as "Lid"."""

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.tesseract import CERTAIN, DIGIT, NOISE, Reading, Tesseract, Word

FOOT = 0.9  # of the page's height
GLYPHS = (3, 5)


def page_number_in(tesseract: Tesseract, sheet: Sheet, piece: Box) -> Reading:
    """Empty unless the piece is digits around one stroke. It is in doubt if one of them is illegible."""
    glyphs = sheet.glyphs_in(piece) if piece.top > sheet.picture.height * FOOT else []
    if not GLYPHS[0] <= len(glyphs) <= GLYPHS[1] or sum(map(sheet.is_slash, glyphs[1:-1])) != 1:
        return []
    signs = ["/" if sheet.is_slash(each) else tesseract.read_alone(sheet, each, DIGIT) for each in glyphs]
    if not any(map(str.isdigit, signs)):
        return []
    return [Word("".join(sign or "?" for sign in signs), CERTAIN if all(signs) else NOISE + 1, piece)]
