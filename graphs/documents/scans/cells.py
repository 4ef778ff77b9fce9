"""Checks a word that stands alone in a scan against those above and below it."""

import re

from graphs.documents.layout.values import is_value
from graphs.documents.scans import lookalikes
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.tesseract import CERTAIN, DOUBT_MARK, DOUBTFUL, NOISE, Tesseract, Word, digits_in

_AFTER_A_LOST_SIGN = re.compile(r"[2358][\d,]+\.\d\d")  # the digits that a currency's sign is taken for


def mend_columns(tesseract: Tesseract, sheet: Sheet, cells: list[Word], language: str) -> None:
    """A few unsure letters between two numbers, as "ATA" for 17.1, are a number too."""
    for cell in cells:
        if _AFTER_A_LOST_SIGN.fullmatch(cell.text) and _have_a_sign(*_around(cell, cells)):
            cell.doubt()
        if len(cell.text) > 5 or is_value(cell.text):
            continue
        above, below = _around(cell, cells)
        over, under = (sum(is_value(each.text) for each in side) for side in (above, below))
        is_number = (over and under) or (cell.confidence < DOUBTFUL and above and over + under > 1)
        if digit := lookalikes.as_row_number(cell, above) or (lookalikes.as_digit(cell) if over + under > 2 else ""):
            cell.text, cell.confidence = digit, CERTAIN
        elif is_number and cell.confidence < CERTAIN:
            digits = "".join(each.text for each in tesseract.read(sheet, cell.box, language, only="0123456789.,"))
            cell.text, cell.confidence = digits or cell.text + DOUBT_MARK, NOISE + 1


def _around(cell: Word, cells: list[Word]) -> tuple[list[Word], list[Word]]:
    """The two above it, and the two below."""
    column = sorted((each for each in cells if each.box.overlap(cell.box) > 0), key=lambda each: each.box.y)
    return column[: column.index(cell)][-2:], column[column.index(cell) + 1 :][:2]


def _have_a_sign(above: list[Word], below: list[Word]) -> bool:
    amounts = [each for each in above + below if digits_in([each])]
    return len(amounts) > 1 and all(each.text[0] in "£$€" for each in amounts)
