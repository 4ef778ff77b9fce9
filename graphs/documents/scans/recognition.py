"""The words in one picture, with their places."""

import re
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from graphs.documents import marks
from graphs.documents.layout.geometry import ASCENT, DESCENT, Box, Text
from graphs.documents.scans import PIXELS_A_POINT, lookalikes, scripts, shifted
from graphs.documents.scans.cells import mend_columns
from graphs.documents.scans.languages import check_languages
from graphs.documents.scans.paddle import Paddle
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.points import drop_specks
from graphs.documents.scans.second_opinion import check_reading
from graphs.documents.scans.shapes import check_shapes
from graphs.documents.scans.short_words import mend_short_words
from graphs.documents.scans.signs import misread_in
from graphs.documents.scans.sizes import set_heights
from graphs.documents.scans.spaces import mark_wide_spaces, mend_spaces
from graphs.documents.scans.struck import struck_width
from graphs.documents.scans.tesseract import (
    CERTAIN,
    DOUBT_MARK,
    DOUBTFUL,
    NOISE,
    SURE,
    Reading,
    Tesseract,
    Word,
    confidence_of,
    digits_in,
)
from graphs.documents.scans.votes import best_reading

SURE_SHARE = 0.6  # of a page's letters
TRIAL_PIECES = 8  # so many tell which way up a page is, and its language
LETTERHEAD = 0.2  # of a page. A figure that stands there, clear of the text, is a logo
TYPE_SIZE = 1.4  # of the height of a capital


class Recognised(NamedTuple):
    words: list[Text]  # in points
    rules: list[Box]
    sure_letters: int
    letters: int
    turn: int
    skew: float
    has_stamp: bool  # or another figure

    @property
    def is_sure(self) -> bool:
        return self.sure_letters > self.letters * SURE_SHARE


class Recogniser:
    def __init__(self, folder: Path, languages: list[str], paddle: Paddle | None) -> None:
        self._tesseract, self._languages, self._paddle = Tesseract(folder, languages[0]), languages, paddle

    def read(self, picture: Image.Image, lightest: Image.Image) -> Recognised:
        """Of an evenly lit picture, whichever way up it lies. `lightest` is as `Sheet` takes it."""
        sheet, language = self._upright(picture, lightest)
        readings = self._readings(sheet, language)
        mend_columns(self._tesseract, sheet, [reading[0] for reading in readings if len(reading) == 1], language)
        letters = _letters_in(readings)
        covered = [word for each in readings for word in each if any(stamp.holds(word.box) for stamp in sheet.stamps)]
        spoilt = [word for each in readings for word in each if _may_be_spoilt(word, sheet)]
        for word in covered:
            if word.confidence < SURE and sum(map(str.isalnum, word.text)) < 3:
                word.text = ""  # what is left of the stamp
            word.doubt()
        readings = [[word for word in each if word.text and not _is_logo(word, sheet)] for each in readings]
        readings = list(filter(_is_text, readings))
        scripts.choose_scripts(readings)
        for reading in readings:
            lookalikes.mend_spelling(reading)
        for word in (word for word in spoilt if sum(map(str.isalpha, word.text)) > 1):
            word.text = _marked(word.text)
        words = [_as_text(word, place > 0, sheet) for each in readings for place, word in enumerate(each)]
        mark_wide_spaces(words)
        signs = [*((dash, "-") for dash in sheet.dashes), *((box, marks.tick(on)) for box, on in sheet.tick_boxes)]
        for place, sign in (each for each in signs if not any(stamp.holds(each[0]) for stamp in sheet.stamps)):
            box = Box(place.left, place.y - sheet.letter * 0.55, place.right, place.y + sheet.letter * 0.45)
            words.append(_as_text(Word(sign, CERTAIN, box), False, sheet))
        rules = list(map(_in_points, sheet.rules))
        has_stamp = bool(covered) or any(stamp.y > sheet.picture.height * LETTERHEAD for stamp in sheet.stamps)
        return Recognised(words, rules, *letters, sheet.turn, sheet.skew, has_stamp)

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
        readings = [best_reading(self._tesseract, sheet, piece, languages) for piece, _shifted in lines]
        check_languages(self._tesseract, sheet, [piece for piece, _shifted in lines], readings, languages)
        has_russian = scripts.has_russian(readings)
        for reading, (piece, small) in zip(readings, lines, strict=True):
            drop_specks(reading, sheet, piece)
            is_line_russian = has_russian and scripts.language_of(reading) != "eng"
            if self._paddle:
                check_reading(self._paddle, reading, sheet, piece, is_line_russian)
            for each in small if reading else ():
                shifted.mark(each, reading)
            if is_line_russian or not self._paddle:  # which tells them apart better
                check_shapes(reading, sheet, piece)
            if is_line_russian and "rus" in languages:
                mend_short_words(self._tesseract, sheet, piece, reading)
            for word in misread_in(reading, sheet, piece):
                word.text = _marked(word.text)
            mend_spaces(reading, sheet, piece)
        set_heights(readings, [sheet.glyphs_in(piece) for piece, _shifted in lines], sheet.letter)
        return [reading for reading in readings if reading]

    def _levelled(self, sheet: Sheet, piece: Box) -> tuple[Box, list[shifted.Shifted]]:
        """The piece once its raised and lowered characters have been set on its line, and those characters."""
        found = shifted.shifted_in(sheet.glyphs_in(piece), sheet.letter)
        for each in found:
            each.text = self._tesseract.read_alone(sheet, each, shifted.LEGIBLE)
            if each.text:
                piece = sheet.move(each, each.on_line, piece)
        return piece, found


def _marked(text: str) -> str:
    """As doubtful, and only once."""
    return text.removesuffix(DOUBT_MARK) + DOUBT_MARK


def _in_points(box: Box) -> Box:
    return Box(*(side / PIXELS_A_POINT for side in (box.left, box.top, box.right, box.bottom)))


def _as_text(word: Word, follows_space: bool, sheet: Sheet) -> Text:
    """A line through a digit hides a part of it, so a struck number has to be certain."""
    text, box, struck = word.text, _in_points(word.box), struck_width(word.box, sheet.strikes)
    is_struck = struck > word.box.width * (0.3 if digits_in([word]) else 0.7)  # letters that touch may look struck
    is_in_part = min(struck, word.box.width - struck) > sheet.letter  # as an old price that the new one touches
    must_be_exact = digits_in([word]) or scripts.is_latin_code(word)
    if must_be_exact and (word.confidence < (CERTAIN if is_struck else DOUBTFUL) or is_in_part):
        text = _marked(text)
    size, text = box.height * TYPE_SIZE, f"~~{text}~~" if is_struck else text
    return Text(box.left, box.bottom - ASCENT * size, box.right, box.bottom + DESCENT * size, text, size, follows_space)


def _letters_in(readings: list[Reading]) -> tuple[int, int]:
    """Those that are sure, and all. Any mark is surely some word of one or two letters, so those count for nothing."""
    words = [(sum(map(str.isalnum, word.text)), word.confidence) for reading in readings for word in reading]
    sure = sum(letters for letters, confidence in words if confidence > SURE and letters > 2)
    return sure, sure + sum(letters for letters, confidence in words if confidence <= SURE)


def _may_be_spoilt(word: Word, sheet: Sheet) -> bool:
    """It may be a stamp's own, or have lost a letter when the stamp was erased."""
    is_at_a_stamp = any(stamp.touches(word.box, sheet.letter / 2) for stamp in sheet.stamps)
    return is_at_a_stamp and not (word.is_listed and word.confidence >= CERTAIN)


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
    return confidence_of(reading) > NOISE or any(sum(map(str.isdigit, word.text)) > 1 for word in reading)
