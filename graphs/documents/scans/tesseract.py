"""Asks Tesseract for the words in one piece of a sheet."""

import re
import statistics
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from tesserocr import PSM, RIL, PyTessBaseAPI, iterate_level

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.running_text import TextRun

CERTAIN, SURE, DOUBTFUL, NOISE = 90, 75, 60, 30  # of Tesseract's confidence in a word, which runs to 100
DOUBT_MARK = "(?)"
PAPER = 235  # of 255. What is lighter is made white, as the border around a piece is
MARGIN = 3  # of pixels around a piece, for the faint edges of its letters

DIGIT = re.compile(r"\d")
_THRICE = re.compile(r"(.+?)[.,]?\1[.,]?\1[.,]?")


@dataclass(eq=False)
class Word:
    text: str
    confidence: float
    box: Box  # in pixels, from the top of a capital down to the baseline
    is_listed: bool = False  # among the words that Tesseract knows

    def doubt(self) -> None:
        self.confidence = min(self.confidence, DOUBTFUL - 1)


Reading = list[Word]  # of one piece


def digits_in(reading: Reading) -> str:
    return "".join(filter(str.isdigit, "".join(word.text for word in reading)))


def confidence_of(reading: Reading) -> float:
    weights = [len(word.text) for word in reading]
    return statistics.fmean([word.confidence for word in reading], weights) if reading else 0


class Tesseract:
    def __init__(self, folder: Path, first_language: str) -> None:
        self._folder = folder
        self.first_language = first_language  # in which numbers are read

    def read(self, sheet: Sheet, piece: Box, languages: str, scale: float = 1, only: str = "") -> Reading:
        """`only` has the characters that may be read, if not all may."""
        (cut, on_sheet), border = closed_up(sheet, piece), sheet.letter // 2
        y = piece.top - MARGIN
        api = self._recognised(
            ImageOps.expand(cut, border, 255), languages, scale, only, piece.height < sheet.letter * 2
        )
        reading: Reading = []
        for found in iterate_level(words, RIL.WORD) if (words := api.GetIterator()) else ():
            if found.Empty(RIL.WORD) or not (text := found.GetUTF8Text(RIL.WORD).strip()):
                continue
            left, _top, right, _bottom = (side / scale - border for side in found.BoundingBox(RIL.WORD))
            _left, top, _right, bottom = (side / scale - border for side in found.BoundingBox(RIL.TEXTLINE))
            if ends := found.Baseline(RIL.WORD):
                bottom = min(bottom, (ends[0][1] + ends[1][1]) / 2 / scale - border)
            height = bottom - top if bottom - top > sheet.letter * 1.35 else sheet.letter
            box = Box(on_sheet(left), y + bottom - height, on_sheet(right), y + bottom)
            reading.append(Word(text, found.Confidence(RIL.WORD), box, found.WordIsFromDictionary()))
        _fit_to_ink(reading, sheet, piece)
        return reading

    def read_alone(self, sheet: Sheet, piece: Box, expected: re.Pattern[str], language: str = "") -> str:
        """A character or two, which Tesseract misreads unless they stand in a row. Empty if not as `expected`."""
        cut = _cut(sheet, piece)
        row = Image.new("L", (cut.width * 5, cut.height * 2), 255)
        for place in (1, 2, 3):
            row.paste(cut, (cut.width * place, cut.height // 2))
        for height in (32, 22, 44):
            api = self._recognised(row, language or self.first_language, height / piece.height, "", is_one_line=True)
            if (found := _THRICE.fullmatch("".join(api.GetUTF8Text().split()))) and expected.fullmatch(found[1]):
                return found[1]
        return ""

    def _recognised(
        self, cut: Image.Image, languages: str, scale: float, only: str, is_one_line: bool
    ) -> PyTessBaseAPI:
        cut = cut.resize((round(cut.width * scale), round(cut.height * scale)), Image.Resampling.LANCZOS)
        api = _api(self._folder, languages)
        api.SetVariable("tessedit_char_whitelist", only)
        api.SetPageSegMode(PSM.SINGLE_LINE if is_one_line else PSM.SINGLE_BLOCK)
        api.SetImageBytes(cut.tobytes(), *cut.size, 1, cut.width)
        api.SetSourceResolution(300)
        api.Recognize()
        return api


def _fit_to_ink(reading: Reading, sheet: Sheet, piece: Box) -> None:
    """Tesseract tells only roughly where a word ends. It is at the widest gap near there."""
    inked = np.flatnonzero(sheet.ink_in(piece).any(axis=0)) + int(piece.left)
    gaps = [(int(inked[at]) + 1, int(inked[at + 1])) for at in np.flatnonzero(np.diff(inked) > 1)]
    for before, word in pairwise(reading if piece.height < sheet.letter * 2 else ()):
        start, end = sorted((before.box.right, word.box.left))
        near = [gap for gap in gaps if gap[1] > start - sheet.letter * 0.7 and gap[0] < end + sheet.letter * 0.7]
        if own := [gap for gap in near if before.box.left < gap[0] and gap[1] < word.box.right]:
            before.box.right, word.box.left = max(
                own, key=lambda gap: (gap[1] - gap[0]) * 3 - abs(sum(gap) - start - end) / 2
            )


def closed_up(sheet: Sheet, piece: Box) -> tuple[Image.Image, Callable[[float], float]]:
    """Its picture with no wide gaps, in which Tesseract sees dashes, and where a place across it is on the sheet."""
    parts = piece.parts if isinstance(piece, TextRun) else [piece]
    cuts = [_cut(sheet, Box(part.left, piece.top, part.right, piece.bottom)) for part in parts]
    space = sheet.letter // 3
    starts = list(accumulate((cut.width + space for cut in cuts), initial=0))
    closed = Image.new("L", (starts.pop() - space, cuts[0].height), 255)
    for start, cut in zip(starts, cuts, strict=True):
        closed.paste(cut, (start, 0))

    def on_sheet(x: float) -> float:
        place = max(bisect_right(starts, x + space / 2) - 1, 0)
        return parts[place].left - MARGIN + x - starts[place]

    return closed.point(lambda shade: min(shade * 255 // PAPER, 255)), on_sheet


def _cut(sheet: Sheet, piece: Box) -> Image.Image:
    return sheet.picture.crop((piece.left - MARGIN, piece.top - MARGIN, piece.right + MARGIN, piece.bottom + MARGIN))


@cache
def _api(folder: Path, languages: str) -> PyTessBaseAPI:
    return PyTessBaseAPI(str(folder), languages, variables={"tessedit_do_invert": "0"})
