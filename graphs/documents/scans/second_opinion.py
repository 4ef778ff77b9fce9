"""Checks the numbers and Latin words that Tesseract read against a second model's reading of their line."""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from graphs.documents.layout.geometry import Box
from graphs.documents.scans import scripts
from graphs.documents.scans.paddle import Character, Paddle
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.tesseract import CERTAIN, Reading, Word, closed_up, digits_in

# Of the likelihood of a character in which the two differ.
BEYOND_DOUBT, LIKELY, POSSIBLE = 0.95, 0.8, 0.5
SHORT_WORD = 4  # letters. A longer one is not in Tesseract's list by chance, as "pic" is for "plc"

_ALIKE = str.maketrans("‘’“”–—−×х", "''\"\"---xx")
_TWINS = str.maketrans("l0", "io")  # in many fonts, only the rest of its word tells I from l
_FOREIGN = re.compile("[\u0370-\u1dff\u2c00-\uffff]")  # Greek, Chinese and Japanese, which it sees in Russian words
_WORD = re.compile(r"\W*[A-Za-z][a-z']{2,}\W*")


def check_reading(paddle: Paddle, reading: Reading, sheet: Sheet, piece: Box, is_russian: bool) -> None:
    words = [
        word for word in reading if _may_be_checked(word, is_russian) and paddle.knows(scripts.in_latin(word.text))
    ]
    if not words or piece.height > sheet.letter * 2.5:
        return
    picture, on_sheet = closed_up(sheet, piece)
    read = _by_word([each._replace(x=on_sheet(each.x)) for each in paddle.read(picture)], reading)
    after_latin = {word for before, word in pairwise(reading) if scripts.is_latin(before) and len(before.text) > 2}
    for word in words:
        if read[word]:
            _check_word(word, read[word], is_russian and word not in after_latin)


def _by_word(characters: list[Character], reading: Reading) -> dict[Word, list[Character]]:
    """Its places are rough, so what it reads as one word goes only to those of Tesseract's that it mostly fills."""

    def nearest(character: Character, words: list[Word]) -> Word:
        return min(words, key=lambda word: max(word.box.left - character.x, character.x - word.box.right))

    groups = [list(group) for is_space, group in groupby(characters, lambda each: each.text.isspace()) if not is_space]
    counts = [Counter(nearest(each, reading) for each in group) for group in groups]
    read: dict[Word, list[Character]] = defaultdict(list)
    for group, count in zip(groups, counts, strict=True):
        own = [word for word in count if count[word] == max(other[word] for other in counts)]
        for character in group:
            read[nearest(character, own or reading)].append(character)
    return read


def _may_be_checked(word: Word, is_russian: bool) -> bool:
    if scripts.seems_russian(word):
        return False
    return not is_russian or bool(digits_in([word])) or scripts.is_latin(word)


def _check_word(word: Word, characters: list[Character], is_russian: bool) -> None:
    other = "".join(each.text for each in characters)
    own, theirs = _plain(word.text), _plain(other)
    if own == theirs:
        word.confidence = max(word.confidence, CERTAIN)
        return
    changes = [each for each in SequenceMatcher(None, own, theirs, autojunk=False).get_opcodes() if each[0] != "equal"]
    changed = [each for *_own, start, end in changes for each in characters[start:end]]
    likelihood = min(each.likelihood for each in changed or characters)
    is_a_word = word.is_listed and word.confidence >= CERTAIN and _WORD.fullmatch(word.text)
    are_twins = own.translate(_TWINS) == theirs.translate(_TWINS) and (len(own) < 3 or "0" not in own + theirs)
    if _FOREIGN.search(other) or _letters_of(own) == _letters_of(theirs) != "":
        return
    if (is_a_word and (likelihood < LIKELY or len(own) > SHORT_WORD)) or (are_twins and likelihood < BEYOND_DOUBT):
        return
    # It takes Russian letters for Latin ones or for digits, and a short word for nothing.
    is_trusted = not is_russian or (len(own) == len(theirs) > 2 and likelihood > LIKELY)
    if is_trusted and likelihood > POSSIBLE and len(theirs) >= len(own) - 1:
        word.text, word.confidence = other, CERTAIN
    elif digits_in([word]) and digits_in([word]) != "".join(filter(str.isdigit, other)) and not is_russian:
        word.doubt()


def _plain(text: str) -> str:
    """Without what tells two right readings apart."""
    return scripts.in_latin(text).translate(_ALIKE).casefold()


def _letters_of(text: str) -> str:
    """Readings that differ only in their points and quotes have the same."""
    return re.sub(r"[.,:;'\"-]", "", text)
