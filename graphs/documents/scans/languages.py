"""Reads a word again where it may have been taken for one of the other language, English or Russian."""

from graphs.documents.layout.geometry import Box
from graphs.documents.scans import lookalikes, scripts
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.tesseract import CERTAIN, SURE, Reading, Tesseract, Word, digits_in
from graphs.documents.scans.votes import best_reading

SHORT_LINE = 6  # letters. With fewer, it is likeliest to be in the language of its page


def check_languages(
    tesseract: Tesseract, sheet: Sheet, pieces: list[Box], readings: list[Reading], languages: list[str]
) -> None:
    """`languages` begin with that of the page."""
    is_russian, has_russian = scripts.is_russian(readings), scripts.has_russian(readings)
    for reading, piece in zip(readings, pieces, strict=True):
        is_short = len(reading) == 1 or sum(map(str.isalpha, "".join(word.text for word in reading))) < SHORT_LINE
        own = "rus" if is_russian and is_short else scripts.language_of(reading)
        if has_russian and own in languages:
            _check_in_own_language(tesseract, sheet, piece, reading, own)
        elif not has_russian and any(map(scripts.has_cyrillic, reading)):
            reading[:] = best_reading(tesseract, sheet, piece, languages[:1])
        for word in reading if is_russian and "eng" in languages else ():
            _check_in_english(tesseract, sheet, piece, word)


def _check_in_own_language(tesseract: Tesseract, sheet: Sheet, piece: Box, reading: Reading, language: str) -> None:
    """Read in both at once, «после» in a Russian line is "nocne", and "the" in an English one is «фе»."""
    is_foreign = scripts.seems_latin if language == "rus" else scripts.seems_russian
    foreign = [word for word in reading if is_foreign(word) and not scripts.may_be_latin_code(word)]
    for own in tesseract.read(sheet, piece, language) if foreign else ():
        for word in foreign:
            if word.box.overlap(own.box) > max(word.box.width, own.box.width) * 0.7 and _is_likelier(own, word):
                word.text, word.confidence = own.text, own.confidence


def _is_likelier(own: Word, foreign: Word) -> bool:
    if not scripts.seems_russian(own):
        is_a_word = len(foreign.text) == 1 and foreign.is_listed  # as «и» is, also between two Latin names
        return own.is_listed and own.confidence > min(SURE, foreign.confidence) and not is_a_word
    if lookalikes.looks_like(foreign.text, own.text):
        return own.is_listed or own.text.isupper()
    return own.is_listed and own.confidence > foreign.confidence


def _check_in_english(tesseract: Tesseract, sheet: Sheet, piece: Box, word: Word) -> None:
    """Read as Russian, the code "CF259A" is surely «СЕ259А», and the name "Canon" is «Сапоп».

    Read as English, a Russian code gains no such letter as F, and a Russian name is in no list of words.
    """
    is_code = scripts.may_be_latin_code(word)
    if not (is_code or scripts.may_be_latin_name(word)):
        return
    for english in tesseract.read(sheet, Box(word.box.left, piece.top, word.box.right, piece.bottom), "eng"):
        if is_code:
            is_it = digits_in([english]) == digits_in([word]) and scripts.is_latin(english)
        elif word.text.isupper():
            is_it = scripts.has_letter_unlike_russian(english)
        else:
            has_an_m = ("т", "m") in zip(word.text, english.text, strict=False)  # which no upright т looks like
            is_it = (english.is_listed or has_an_m) and english.confidence > CERTAIN
        if is_it and len(english.text) == len(word.text) and english.confidence > SURE:
            word.text = english.text
