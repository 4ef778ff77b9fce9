"""The words in one picture, with their places."""

import re
import statistics
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps
from tesserocr import PSM, RIL, PyTessBaseAPI, iterate_level

from graphs.documents import marks
from graphs.documents.layout.geometry import ASCENT, DESCENT, Box, Text
from graphs.documents.layout.records import is_value
from graphs.documents.scans import PIXELS_A_POINT
from graphs.documents.scans.pieces import Sheet

DOUBT_MARK = "(?)"
CERTAIN, SURE, DOUBTFUL, NOISE = 90, 75, 60, 30  # of Tesseract's confidence in a word, which runs to 100
SURE_SHARE = 0.6  # of a page's letters
TRIAL_PIECES = 8  # so many tell which way up a page is, and its language
TYPE_SIZE = 1.4  # of the height of a capital

_LATIN, _CYRILLIC = "ABCEHKMOPTXaceopxy", "АВСЕНКМОРТХасеорху"  # they look the same


class Recognised(NamedTuple):
    words: list[Text]  # in points
    rules: list[Box]
    sure_letters: int
    letters: int
    turn: int
    skew: float
    has_stamp: bool  # or another figure that lies over text

    @property
    def is_sure(self) -> bool:
        return self.sure_letters > self.letters * SURE_SHARE


@dataclass
class _Word:
    text: str
    confidence: float
    box: Box  # in pixels, from the top of a capital down to the baseline


Reading = list[_Word]  # of one piece


class Recogniser:
    def __init__(self, folder: Path, languages: list[str]) -> None:
        self._folder, self._languages = folder, languages

    def read(self, picture: Image.Image, lightest: Image.Image) -> Recognised:
        """Of an evenly lit picture, whichever way up it lies. `lightest` is as `Sheet` takes it."""
        sheet, language = self._upright(picture, lightest)
        readings = [reading for piece in sheet.pieces if (reading := self._best_reading(sheet, piece, language))]
        self._mend_columns(sheet, [reading[0] for reading in readings if len(reading) == 1], language)
        letters = _letters_in(readings)
        covered = [word for each in readings for word in each if any(stamp.holds(word.box) for stamp in sheet.stamps)]
        for word in covered:
            if word.confidence < SURE and sum(map(str.isalnum, word.text)) < 3:
                word.text = ""  # what is left of the stamp
            word.confidence = min(word.confidence, DOUBTFUL - 1)
        readings = [[word for word in each if word.text] for each in readings]
        words = [_as_text(word, place > 0) for each in filter(_is_text, readings) for place, word in enumerate(each)]
        signs = [*((dash, "-") for dash in sheet.dashes), *((box, marks.tick(on)) for box, on in sheet.tick_boxes)]
        for place, sign in (each for each in signs if not any(stamp.holds(each[0]) for stamp in sheet.stamps)):
            box = Box(place.left, place.y - sheet.letter * 0.55, place.right, place.y + sheet.letter * 0.45)
            words.append(_as_text(_Word(sign, CERTAIN, box), False))
        _in_one_script(words)
        rules = list(map(_in_points, sheet.rules))
        return Recognised(words, rules, *letters, sheet.turn, sheet.skew, bool(covered))

    def _upright(self, picture: Image.Image, lightest: Image.Image) -> tuple[Sheet, str]:
        """With the language that most of it is in."""
        trials = []
        for turn in (0, 90, 270, 180):
            sheet = Sheet(picture, lightest, turn)
            longest = sorted(sheet.pieces, key=lambda piece: -piece.width / max(piece.height, sheet.letter))
            counts = {
                language: _letters_in([self._reading(sheet, piece, language) for piece in longest[:TRIAL_PIECES]])
                for language in self._languages
            }
            language = max(counts, key=lambda each: counts[each][0])
            sure, letters = counts[language]
            if sure > max(letters * SURE_SHARE, TRIAL_PIECES * 3):
                return sheet, language
            trials.append((sure * (1 if turn else 1.5), sheet, language))
        most_sure, sheet, language = max(trials, key=lambda trial: trial[0])
        if not most_sure:  # a photograph with no text, whose every mark need not be tried
            del sheet.pieces[TRIAL_PIECES * 3 :]
        return sheet, language

    def _best_reading(self, sheet: Sheet, piece: Box, language: str) -> Reading:
        """What is not certain is read again, with the other languages and in other sizes. So is every number."""
        every = "+".join(dict.fromkeys([language, *self._languages]))
        readings: list[Reading] = []
        for languages, scale in dict.fromkeys([(language, 1.0), (every, 0.7), (every, 1.0), (every, 1.5)]):
            readings.append(reading := self._reading(sheet, piece, languages, scale))
            for word in reading:
                self._check_points(sheet, piece, word, is_alone=len(reading) == 1)
            is_confirmed = not _digits_in(reading) or _digits_in(reading) in map(_digits_in, readings[:-1])
            if reading and is_confirmed and min(word.confidence for word in reading) >= CERTAIN:
                break

        def merit(reading: Reading) -> float:
            """A lone word is likeliest to be in the page's language."""
            digits = _digits_in(reading)
            votes = sum(digits == _digits_in(other) for other in readings if other is not reading) if digits else 0
            is_lone_word = len(reading) == 1 and not any(map(_digits_in, readings))
            return _confidence_of(reading) + (10 if is_lone_word else 2) * (reading is readings[0]) + 5 * votes

        best = max(readings, key=merit)
        if [word.text for word in best] == ["4"] and piece.width < piece.height * 0.5:
            return [_Word("1", SURE, best[0].box)]  # no 4 is so narrow, but a lone 1 is often read as one
        for word in best:
            digits = _digits_in([word])
            if digits and not any(digits in _digits_in(other) for other in readings if other is not best):
                word.confidence = min(word.confidence, DOUBTFUL - 1)
        return best

    def _mend_columns(self, sheet: Sheet, cells: list[_Word], language: str) -> None:
        """A few unsure letters between two numbers, as "ATA" for 17.1, are a number too."""
        for cell in cells:
            if cell.confidence >= CERTAIN or len(cell.text) > 5 or is_value(cell.text):
                continue
            column = sorted((each for each in cells if each.box.overlap(cell.box) > 0), key=lambda each: each.box.y)
            above, below = column[: column.index(cell)][-2:], column[column.index(cell) + 1 :][:2]
            if all(any(is_value(each.text) for each in side) for side in (above, below)):
                digits = "".join(each.text for each in self._reading(sheet, cell.box, language, only="0123456789.,"))
                cell.text, cell.confidence = digits or cell.text + DOUBT_MARK, NOISE + 1

    def _check_points(self, sheet: Sheet, piece: Box, word: _Word, is_alone: bool) -> None:
        """Tesseract often misses a decimal point, and is sure of "44" for 4.4, or of "AZ" for 1.7. The ink tells."""
        if not (word.text.isdigit() or (is_alone and len(word.text) < 5)) or piece.height > sheet.letter * 2:
            return
        box = piece if is_alone else Box(word.box.left, piece.top, word.box.right, piece.bottom)
        glyphs = sheet.glyphs_in(box)
        tall = [glyph for glyph in glyphs if glyph.height > word.box.height * 0.7]
        baseline = max((glyph.bottom for glyph in tall), default=0)
        points = [each for each in glyphs[1:-1] if each.top > baseline - word.box.height * 0.35]
        if len(points) != 1 or len(tall) + 1 != len(glyphs) or re.search(r"\w[.,]\w", word.text):
            return
        digits = word.text
        if not digits.isdigit():
            digits = "".join(each.text for each in self._reading(sheet, box, self._languages[0], only="0123456789"))
        if len(digits) == len(tall):
            place, is_comma = glyphs.index(points[0]), points[0].bottom > baseline + word.box.height * 0.1
            word.confidence = word.confidence if word.text.isdigit() else 0
            word.text = digits[:place] + ".,"[is_comma] + digits[place:]
        else:
            word.confidence = min(word.confidence, DOUBTFUL - 1)

    def _reading(self, sheet: Sheet, piece: Box, languages: str, scale: float = 1, only: str = "") -> Reading:
        tesseract, margin, border = _tesseract(self._folder, languages), 3, sheet.letter // 2
        x, y = piece.left - margin, piece.top - margin
        cut = ImageOps.expand(sheet.picture.crop((x, y, piece.right + margin, piece.bottom + margin)), border, 255)
        cut = cut.resize((round(cut.width * scale), round(cut.height * scale)), Image.Resampling.LANCZOS)
        tesseract.SetVariable("tessedit_char_whitelist", only)
        tesseract.SetPageSegMode(PSM.SINGLE_LINE if piece.height < sheet.letter * 2 else PSM.SINGLE_BLOCK)
        tesseract.SetImageBytes(cut.tobytes(), *cut.size, 1, cut.width)
        tesseract.SetSourceResolution(300)
        tesseract.Recognize()
        reading: Reading = []
        for found in iterate_level(words, RIL.WORD) if (words := tesseract.GetIterator()) else ():
            if found.Empty(RIL.WORD) or not (text := found.GetUTF8Text(RIL.WORD).strip()):
                continue
            left, _top, right, _bottom = (side / scale - border for side in found.BoundingBox(RIL.WORD))
            _left, top, _right, bottom = (side / scale - border for side in found.BoundingBox(RIL.TEXTLINE))
            if ends := found.Baseline(RIL.WORD):
                bottom = min(bottom, (ends[0][1] + ends[1][1]) / 2 / scale - border)
            height = bottom - top if bottom - top > sheet.letter * 1.35 else sheet.letter
            box = Box(x + left, y + bottom - height, x + right, y + bottom)
            reading.append(_Word(text, found.Confidence(RIL.WORD), box))
        return reading


@cache
def _tesseract(folder: Path, languages: str) -> PyTessBaseAPI:
    return PyTessBaseAPI(str(folder), languages, variables={"tessedit_do_invert": "0"})


def _in_points(box: Box) -> Box:
    return Box(*(side / PIXELS_A_POINT for side in (box.left, box.top, box.right, box.bottom)))


def _as_text(word: _Word, follows_space: bool) -> Text:
    box, is_doubtful = _in_points(word.box), word.confidence < DOUBTFUL and any(map(str.isdigit, word.text))
    size, text = box.height * TYPE_SIZE, word.text.removesuffix(DOUBT_MARK) + DOUBT_MARK if is_doubtful else word.text
    return Text(box.left, box.bottom - ASCENT * size, box.right, box.bottom + DESCENT * size, text, size, follows_space)


def _digits_in(reading: Reading) -> str:
    return "".join(filter(str.isdigit, "".join(word.text for word in reading)))


def _confidence_of(reading: Reading) -> float:
    weights = [len(word.text) for word in reading]
    return statistics.fmean([word.confidence for word in reading], weights) if reading else 0


def _letters_in(readings: list[Reading]) -> tuple[int, int]:
    """Those that are sure, and all. Any mark is surely some word of one or two letters, so those count for nothing."""
    words = [(sum(map(str.isalnum, word.text)), word.confidence) for reading in readings for word in reading]
    sure = sum(letters for letters, confidence in words if confidence > SURE and letters > 2)
    return sure, sure + sum(letters for letters, confidence in words if confidence <= SURE)


def _is_text(reading: Reading) -> bool:
    """A stroke of a signature or a stamp is not. What may be a number is kept, or its cell would read as empty."""
    if not any(re.search(r"[\w*%$€£₽№]", word.text) for word in reading):
        return False
    return _confidence_of(reading) > NOISE or any(sum(map(str.isdigit, word.text)) > 1 for word in reading)


def _in_one_script(words: list[Text]) -> None:
    """With two languages, Tesseract may read the Russian «на» as "Ha". Such a word takes the script of its page."""
    text = "".join(word.text for word in words)
    is_russian = len(re.findall("[а-я]", text, re.IGNORECASE)) > len(re.findall("[a-z]", text, re.IGNORECASE))
    foreign, own = (_LATIN, _CYRILLIC) if is_russian else (_CYRILLIC, _LATIN)
    for word in words:
        if all(letter in foreign + own for letter in filter(str.isalpha, word.text)):
            word.text = word.text.translate(str.maketrans(foreign, own))
