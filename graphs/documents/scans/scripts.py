"""Chooses between Latin and Cyrillic for letters that look the same in both, as in "HP" and «со»."""

import re
from itertools import pairwise

from graphs.documents.scans.tesseract import CERTAIN, Reading, Word

TELLING_LETTERS = 3

_LATIN, _CYRILLIC = "ABCEHKMOPTXaceopxy", "АВСЕНКМОРТХасеорху"
_TO_LATIN, _TO_CYRILLIC = str.maketrans(_CYRILLIC, _LATIN), str.maketrans(_LATIN, _CYRILLIC)
_ONLY_LATIN = re.compile(f"(?![{_LATIN}])[A-Za-z]")
_ONLY_CYRILLIC = re.compile(f"(?![{_CYRILLIC}])[А-яЁё]")
_CAPITALS = re.compile(r"[АВСЕНКМОРТУХ]{5,}\W?")
_NAME = re.compile(r"[АВГСЕНКМОРТХ][агдеикопрстух]{3,}\W?")  # each letter is near a Latin one, as «п» is to n
_INITIAL = re.compile(r"[А-Я]\.,?$")
_SURNAME = re.compile(r"[А-Я][а-яё]+(?:[оеё]ва?|[иы]на?|кий|кая|ко|[ую]к|ян|ич)")
_ROMAN = {"П": "II", "Ш": "III", "ГУ": "IV", "1У": "IV", "ТУ": "IV"}

# These are of words in Latin letters, whichever they were read in.
_CODE = re.compile(r"\W*(?=(?:\W*[A-Z\d]){2})[^a-z]*[A-Z][^a-z]*")
_PAPER_OR_PART = re.compile(r"\W*(?:A[345]|(?=(?:\d*[A-Z]){2})(?=(?:[A-Z]*\d){3})[A-Z\d]+)\W*")
# Common abbreviations, long words, and the plate of a car.
_RUSSIAN = re.compile(r"\W*(?:OOO|O?AO|TOO|HKO|TB|TC|COK|HA|HE|OT|[A-Z]{5,}|[A-Z]\d{3}[A-Z]{2}\d*)\W*")


def in_latin(text: str) -> str:
    """With Latin letters for the Russian ones that look the same."""
    return text.translate(_TO_LATIN)


def is_russian(readings: list[Reading]) -> bool:
    text = "".join(word.text for reading in readings for word in reading)
    return len(_ONLY_CYRILLIC.findall(text)) > len(_ONLY_LATIN.findall(text))


def has_russian(readings: list[Reading]) -> bool:
    """Mostly, or in a word that is beyond doubt. A short word may be an English one, as «ог» is "or"."""
    certain = (word for reading in readings for word in reading if word.confidence >= CERTAIN)
    return is_russian(readings) or any(len(_ONLY_CYRILLIC.findall(word.text)) > 2 for word in certain)


def seems_russian(word: Word) -> bool:
    return bool(_ONLY_CYRILLIC.search(word.text)) or ("№" in word.text and word.confidence < CERTAIN)


def has_cyrillic(word: Word) -> bool:
    return seems_russian(word) or bool(re.search("[А-я]", word.text))


def seems_latin(word: Word) -> bool:
    return bool(re.search("[A-Za-z]", word.text))


def language_of(reading: Reading) -> str:
    """Tesseract's code of it, for a line that is long enough to tell."""
    cyrillic, latin = (
        sum(sum(map(str.isalpha, word.text)) for word in reading if script.search(word.text))
        for script in (_ONLY_CYRILLIC, _ONLY_LATIN)
    )
    if max(cyrillic, latin) < max(TELLING_LETTERS, min(cyrillic, latin) * 2):
        return ""
    return "rus" if cyrillic > latin else "eng"


def is_latin(word: Word) -> bool:
    return bool(_ONLY_LATIN.search(word.text)) and not _ONLY_CYRILLIC.search(word.text)


def is_latin_code(word: Word) -> bool:
    return is_latin(word) and bool(_CODE.fullmatch(word.text))


def has_letter_unlike_russian(word: Word) -> bool:
    return bool(_ONLY_LATIN.search(word.text.replace("Y", "")))


def may_be_latin_code(word: Word) -> bool:
    """It has capitals and perhaps digits, and none of its letters tells its script."""
    latin = word.text.translate(_TO_LATIN)
    is_either = not (_ONLY_LATIN.search(latin) or _ONLY_CYRILLIC.search(latin))
    return is_either and bool(_CODE.fullmatch(latin)) and not _RUSSIAN.fullmatch(latin)


def may_be_latin_name(word: Word) -> bool:
    return not word.is_listed and bool(_NAME.fullmatch(word.text) or _CAPITALS.fullmatch(word.text))


def choose_scripts(readings: list[Reading]) -> None:
    """A word whose own letters do not tell takes the script of its line or page, but for a code among Latin words."""
    is_page_russian = is_russian(readings)
    latin = {word for reading in readings for word in reading if is_latin(word)}
    cells = [reading[0] for reading in readings if len(reading) == 1 and re.search(r"\d", reading[0].text)]
    codes = [cell for cell in cells if cell in latin and _CODE.fullmatch(cell.text)]
    latin.update(
        cell for cell in cells if may_be_latin_code(cell) and any(cell.box.overlap(code.box) > 0 for code in codes)
    )
    for reading in readings:
        is_english = not any(map(seems_russian, reading)) and sum(map(is_latin, reading)) > 2
        is_line_russian = language_of(reading) == "rus" or (is_page_russian and not is_english)
        words = [word for word in reading if any(map(str.isalpha, word.text))]
        latin.update(w for w in words if may_be_latin_code(w) and _PAPER_OR_PART.fullmatch(w.text.translate(_TO_LATIN)))
        for word, neighbour in (*pairwise(words), *pairwise(reversed(words))):
            if word in latin and may_be_latin_code(neighbour):
                latin.add(neighbour)
        for word in words:
            is_russian_word = _ONLY_CYRILLIC.search(word.text) or (is_line_russian and word not in latin)
            if not (_ONLY_CYRILLIC.search(word.text) and _ONLY_LATIN.search(word.text)):
                word.text = word.text.translate(_TO_CYRILLIC if is_russian_word else _TO_LATIN)
        if is_line_russian:
            _mend_digits_for_letters(reading)


def _mend_digits_for_letters(reading: Reading) -> None:
    """«ООО» before a firm's name looks like 000, the initial «З.» like 3, and III like «Ш»."""
    texts = ["", *(word.text for word in reading), ""]
    for word, before, after in zip(reading, texts, texts[2:], strict=False):
        if word.text == "000" and not before[-1:].isdigit() and after.startswith(("«", '"', "“")):
            word.text = "ООО"
        elif word.text in _ROMAN and after.startswith(("кв", "полугод")):
            word.text = _ROMAN[word.text]
        elif (
            word.text.startswith("3.")
            and not word.text[2:].isalnum()
            and (_INITIAL.match(before) or (_SURNAME.fullmatch(before) and _INITIAL.match(after)))
        ):
            word.text = "З" + word.text[1:]
