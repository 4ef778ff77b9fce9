"""The words in one picture, with their places."""

import re
import statistics
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from graphs.documents import marks
from graphs.documents.layout.geometry import ASCENT, DESCENT, Box, Text, lines_of
from graphs.documents.layout.values import is_value
from graphs.documents.scans import PIXELS_A_POINT, lookalikes, scripts, shifted
from graphs.documents.scans.page_numbers import page_number_in
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.points import check_points
from graphs.documents.scans.signs import misread_in
from graphs.documents.scans.struck import struck_width
from graphs.documents.scans.tesseract import CERTAIN, DOUBTFUL, NOISE, SURE, Reading, Tesseract, Word, digits_in

DOUBT_MARK = "(?)"
SURE_SHARE = 0.6  # of a page's letters
TRIAL_PIECES = 8  # so many tell which way up a page is, and its language
TYPE_SIZE = 1.4  # of the height of a capital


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


class Recogniser:
    def __init__(self, folder: Path, languages: list[str]) -> None:
        self._tesseract, self._languages = Tesseract(folder), languages

    def read(self, picture: Image.Image, lightest: Image.Image) -> Recognised:
        """Of an evenly lit picture, whichever way up it lies. `lightest` is as `Sheet` takes it."""
        sheet, language = self._upright(picture, lightest)
        readings = self._readings(sheet, language)
        self._mend_columns(sheet, [reading[0] for reading in readings if len(reading) == 1], language)
        letters = _letters_in(readings)
        covered = [word for each in readings for word in each if any(stamp.holds(word.box) for stamp in sheet.stamps)]
        for word in covered:
            if word.confidence < SURE and sum(map(str.isalnum, word.text)) < 3:
                word.text = ""  # what is left of the stamp
            word.doubt()
        readings = [[word for word in each if word.text and not _is_logo(word, sheet)] for each in readings]
        readings = list(filter(_is_text, readings))
        scripts.choose_scripts(readings)
        words = [_as_text(word, place > 0, sheet) for each in readings for place, word in enumerate(each)]
        _mark_wide_spaces(words)
        signs = [*((dash, "-") for dash in sheet.dashes), *((box, marks.tick(on)) for box, on in sheet.tick_boxes)]
        for place, sign in (each for each in signs if not any(stamp.holds(each[0]) for stamp in sheet.stamps)):
            box = Box(place.left, place.y - sheet.letter * 0.55, place.right, place.y + sheet.letter * 0.45)
            words.append(_as_text(Word(sign, CERTAIN, box), False, sheet))
        rules = list(map(_in_points, sheet.rules))
        return Recognised(words, rules, *letters, sheet.turn, sheet.skew, bool(covered))

    def _upright(self, picture: Image.Image, lightest: Image.Image) -> tuple[Sheet, str]:
        """With the language that most of it is in."""
        trials = []
        for turn in (0, 90, 270, 180):
            sheet = Sheet(picture, lightest, turn)
            longest = sorted(sheet.pieces, key=lambda piece: -piece.width / max(piece.height, sheet.letter))
            counts = {
                language: _letters_in(
                    [self._tesseract.read(sheet, piece, language) for piece in longest[:TRIAL_PIECES]]
                )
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

    def _readings(self, sheet: Sheet, language: str) -> list[Reading]:
        """Of each piece that has words."""
        languages = list(dict.fromkeys([language, *self._languages]))
        lines = [self._levelled(sheet, piece) for piece in sheet.pieces]
        readings = [self._best_reading(sheet, piece, languages) for piece, _shifted in lines]
        is_russian = scripts.is_russian(readings)
        has_russian = is_russian or any(map(scripts.has_russian, readings))
        for reading, (piece, small) in zip(readings, lines, strict=True):
            if not has_russian and any(map(scripts.seems_russian, reading)):
                reading[:] = self._best_reading(sheet, piece, [language])
            for word in reading if is_russian and "eng" in languages else ():
                self._check_in_english(sheet, piece, word)
            for each in small if reading else ():
                shifted.mark(each, reading)
            for word in misread_in(reading, sheet, piece):
                word.text = word.text.removesuffix(DOUBT_MARK) + DOUBT_MARK
        return [reading for reading in readings if reading]

    def _levelled(self, sheet: Sheet, piece: Box) -> tuple[Box, list[shifted.Shifted]]:
        """The piece once its raised and lowered characters have been set on its line, and those characters."""
        found = shifted.shifted_in(sheet.glyphs_in(piece), sheet.letter)
        for each in found:
            each.text = self._tesseract.read_alone(sheet, each, self._languages[0], shifted.LEGIBLE)
            if each.text:
                piece = sheet.move(each, each.on_line, piece)
        return piece, found

    def _check_in_english(self, sheet: Sheet, piece: Box, word: Word) -> None:
        """Read as Russian, the code "CF259A" is surely «СЕ259А», and the name "Canon" is «Сапоп».

        Read as English, a Russian code gains no such letter as F, and a Russian name is in no list of words.
        """
        is_code = scripts.may_be_latin_code(word)
        if not (is_code or scripts.may_be_latin_name(word)):
            return
        for english in self._tesseract.read(sheet, Box(word.box.left, piece.top, word.box.right, piece.bottom), "eng"):
            if is_code:
                is_it = digits_in([english]) == digits_in([word]) and scripts.is_latin(english)
            else:
                is_it = english.is_listed
            if is_it and len(english.text) == len(word.text) and english.confidence > (SURE if is_code else CERTAIN):
                word.text = english.text

    def _best_reading(self, sheet: Sheet, piece: Box, languages: list[str]) -> Reading:
        """What is not certain in the first language is read again, in all and in other sizes. So is every number."""
        language, every = languages[0], "+".join(languages)
        readings: list[Reading] = []
        for tried, scale in dict.fromkeys([(language, 1.0), (every, 0.7), (every, 1.0), (every, 1.5)]):
            readings.append(reading := self._tesseract.read(sheet, piece, tried, scale))
            for word in reading:
                check_points(self._tesseract, self._languages[0], sheet, piece, word, is_alone=len(reading) == 1)
            is_confirmed = not digits_in(reading) or digits_in(reading) in map(digits_in, readings[:-1])
            if reading and is_confirmed and min(word.confidence for word in reading) >= CERTAIN:
                break
        is_low = piece.height < sheet.letter * 0.85
        best = max(readings, key=lambda reading: _merit(reading, readings, is_low))
        has_stroke = "/" in "".join(word.text for word in best)
        if not has_stroke and (number := page_number_in(self._tesseract, self._languages[0], sheet, piece)):
            return number
        for word in best:
            digits = digits_in([word])
            if digits and not any(digits in digits_in(other) for other in readings if other is not best):
                word.doubt()
            rivals = [rival for other in readings for rival in other if word.box.holds(rival.box)]
            lookalikes.prefer_number(word, rivals)
            lookalikes.prefer_tails(word, rivals)
            if any(map(scripts.is_latin, best)):
                lookalikes.prefer_latin_name(word, rivals)
        return best

    def _mend_columns(self, sheet: Sheet, cells: list[Word], language: str) -> None:
        """A few unsure letters between two numbers, as "ATA" for 17.1, are a number too."""
        for cell in cells:
            if len(cell.text) > 5 or is_value(cell.text):
                continue
            column = sorted((each for each in cells if each.box.overlap(cell.box) > 0), key=lambda each: each.box.y)
            above, below = column[: column.index(cell)][-2:], column[column.index(cell) + 1 :][:2]
            over, under = (sum(is_value(each.text) for each in side) for side in (above, below))
            is_number = (over and under) or (cell.confidence < DOUBTFUL and above and over + under > 1)
            if digit := lookalikes.as_row_number(cell, above):
                cell.text, cell.confidence = digit, CERTAIN
            elif is_number and cell.confidence < CERTAIN:
                digits = "".join(
                    each.text for each in self._tesseract.read(sheet, cell.box, language, only="0123456789.,")
                )
                cell.text, cell.confidence = digits or cell.text + DOUBT_MARK, NOISE + 1


def _merit(reading: Reading, readings: list[Reading], is_low: bool) -> float:
    """A lone word is likeliest to be in the page's language. If it `is_low` it has no capitals: «шт» is no "LUT"."""
    has_digits = any(map(digits_in, readings))
    votes = has_digits * sum(digits_in(reading) == digits_in(other) for other in readings if other is not reading)
    is_lone_word = len(reading) == 1 and not has_digits
    is_unsure = is_lone_word and (reading[0].confidence < CERTAIN or (is_low and reading[0].text.isupper()))
    may_be_russian = any(scripts.seems_russian(each) and each.confidence > NOISE for each in readings[0])
    is_foreign = is_unsure and scripts.is_latin(reading[0]) and may_be_russian
    bonus = (10 if is_lone_word else 2) * (reading is readings[0]) - 30 * is_foreign
    return _confidence_of(reading) + bonus + 5 * votes


def _mark_wide_spaces(words: list[Text]) -> None:
    """A till's or a typewriter's spaces are so wide that its lines are cut into pieces at them."""
    gaps = [(word.left - before.right) / word.size for line in lines_of(words) for before, word in pairwise(line)]
    if len(spaces := [gap for gap in gaps if gap < 1]) > 3 and statistics.median(spaces) > 0.5:
        for word in words:
            word.follows_space = True


def _in_points(box: Box) -> Box:
    return Box(*(side / PIXELS_A_POINT for side in (box.left, box.top, box.right, box.bottom)))


def _as_text(word: Word, follows_space: bool, sheet: Sheet) -> Text:
    """A line through a digit hides a part of it, so a struck number has to be certain."""
    text, box, struck = word.text, _in_points(word.box), struck_width(word.box, sheet.strikes)
    is_struck = struck > word.box.width * 0.3
    is_in_part = min(struck, word.box.width - struck) > sheet.letter  # as an old price that the new one touches
    if (word.confidence < (CERTAIN if is_struck else DOUBTFUL) or is_in_part) and any(map(str.isdigit, text)):
        text = text.removesuffix(DOUBT_MARK) + DOUBT_MARK
    size, text = box.height * TYPE_SIZE, f"~~{text}~~" if is_struck else text
    return Text(box.left, box.bottom - ASCENT * size, box.right, box.bottom + DESCENT * size, text, size, follows_space)


def _confidence_of(reading: Reading) -> float:
    weights = [len(word.text) for word in reading]
    return statistics.fmean([word.confidence for word in reading], weights) if reading else 0


def _letters_in(readings: list[Reading]) -> tuple[int, int]:
    """Those that are sure, and all. Any mark is surely some word of one or two letters, so those count for nothing."""
    words = [(sum(map(str.isalnum, word.text)), word.confidence) for reading in readings for word in reading]
    sure = sum(letters for letters, confidence in words if confidence > SURE and letters > 2)
    return sure, sure + sum(letters for letters, confidence in words if confidence <= SURE)


def _is_logo(word: Word, sheet: Sheet) -> bool:
    """A large round one passes for an O."""
    return (
        len(word.text) == 1
        and not word.text.isdigit()
        and word.confidence < CERTAIN
        and word.box.width > sheet.letter * 2.5
    )


def _is_text(reading: Reading) -> bool:
    """A stroke of a signature or a stamp is not. What may be a number is kept, or its cell would read as empty."""
    if not any(re.search(r"[\w*%$€£₽№]", word.text) for word in reading):
        return False
    return _confidence_of(reading) > NOISE or any(sum(map(str.isdigit, word.text)) > 1 for word in reading)
