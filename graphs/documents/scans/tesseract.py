"""Asks Tesseract for the words in one piece of a sheet."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image, ImageOps
from tesserocr import PSM, RIL, PyTessBaseAPI, iterate_level

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.pieces import Sheet

CERTAIN, SURE, DOUBTFUL, NOISE = 90, 75, 60, 30  # of Tesseract's confidence in a word, which runs to 100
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


class Tesseract:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, sheet: Sheet, piece: Box, languages: str, scale: float = 1, only: str = "") -> Reading:
        """`only` has the characters that may be read, if not all may."""
        cut, border = _cut(sheet, piece), sheet.letter // 2
        x, y = piece.left - MARGIN, piece.top - MARGIN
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
            box = Box(x + left, y + bottom - height, x + right, y + bottom)
            reading.append(Word(text, found.Confidence(RIL.WORD), box, found.WordIsFromDictionary()))
        return reading

    def read_alone(self, sheet: Sheet, piece: Box, language: str, expected: re.Pattern[str]) -> str:
        """A character or two, which Tesseract misreads unless they stand in a row. Empty if not as `expected`."""
        cut = _cut(sheet, piece)
        row = Image.new("L", (cut.width * 5, cut.height * 2), 255)
        for place in (1, 2, 3):
            row.paste(cut, (cut.width * place, cut.height // 2))
        for height in (32, 22, 44):
            text = self._recognised(row, language, height / piece.height, "", is_one_line=True).GetUTF8Text()
            if (found := _THRICE.fullmatch("".join(text.split()))) and expected.fullmatch(found[1]):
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


def _cut(sheet: Sheet, piece: Box) -> Image.Image:
    return sheet.picture.crop((piece.left - MARGIN, piece.top - MARGIN, piece.right + MARGIN, piece.bottom + MARGIN))


@cache
def _api(folder: Path, languages: str) -> PyTessBaseAPI:
    return PyTessBaseAPI(str(folder), languages, variables={"tessedit_do_invert": "0"})
