"""Checks the numbers and Latin words that Tesseract read against a second model's reading of their line."""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from graphs.documents.layout.geometry import Box
from graphs.documents.layout.values import is_value
from graphs.documents.scans import scripts
from graphs.documents.scans.paddle import Character, Paddle
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.tesseract import CERTAIN, Reading, Word, closed_up, digits_in

# Of the likelihood of a character in which the two differ.
BEYOND_DOUBT, LIKELY, POSSIBLE = 0.95, 0.8, 0.5
SHORT_WORD = 4  # letters. A longer one is not in Tesseract's list by chance, as "pic" is for "plc"

_ALIKE = str.maketrans("‘’“”–—−×х", "''\"\"---xx")
_TWINS = str.maketrans("l0", "io")  # in many fonts, only the rest of its word tells I from l
_POINTS = re.compile(r"[.,:;'\"-]")  # which Tesseract's reading has been checked for against the ink
_FOREIGN = re.compile("[\u0370-\u1dff℃℉\u2c00-\uffff]")  # Greek and East Asian signs, which it makes up
_LOST_POWER = re.compile(r"(?<=м)\?")  # as in «г/м?»
_WORD = re.compile(r"\W*[A-Za-z][a-z']{2,}\W*")


def check_reading(paddle: Paddle, reading: Reading, sheet: Sheet, piece: Box, is_russian: bool) -> None:
    """Confirms each word that Paddle can read too, replaces it with Paddle's, or puts it in doubt."""
    words = [
        word for word in reading if _may_be_checked(word, is_russian) and paddle.knows(scripts.in_latin(word.text))
    ]
    powers = [word for word in reading if _LOST_POWER.search(word.text)]
    if not (words or powers) or piece.height > sheet.letter * 2.5:
        return
    picture, on_sheet = closed_up(sheet, piece)
    read = _by_word([each._replace(x=on_sheet(each.x)) for each in paddle.read(picture)], reading)
    after_latin = {word for before, word in pairwise(reading) if scripts.is_latin(before) and len(before.text) > 2}
    for word in words:
        if read[word]:
            check_word(word, read[word], is_russian and word not in after_latin)
    for word in powers:
        if power := next((each.text for each in read[word] if each.text in "²³"), None):
            word.text = _LOST_POWER.sub(power, word.text)


def _by_word(characters: list[Character], reading: Reading) -> dict[Word, list[Character]]:
    """Paddle's places are rough, so each of its words goes only to those of Tesseract's that it mostly fills."""

    def nearest(character: Character, words: list[Word]) -> Word:
        return min(words, key=lambda word: max(word.box.left - character.x, character.x - word.box.right))

    groups = [list(group) for is_space, group in groupby(characters, lambda each: each.text.isspace()) if not is_space]
    counts = [Counter(nearest(each, reading) for each in group) for group in groups]
    read: dict[Word, list[Character]] = defaultdict(list)
    for group, count in zip(groups, counts, strict=True):
        filled = [word for word in count if count[word] == max(other[word] for other in counts)]
        for character in group:
            read[nearest(character, filled or reading)].append(character)
    return read


def _may_be_checked(word: Word, is_russian: bool) -> bool:
    if scripts.seems_russian(word):
        return False
    return not is_russian or bool(digits_in([word])) or scripts.is_latin(word)


def check_word(word: Word, characters: list[Character], is_russian: bool) -> None:
    other = "".join(each.text for each in characters)
    own, theirs = _plain(word.text), _plain(other)
    if own == theirs:
        word.confidence = max(word.confidence, CERTAIN)
    elif _FOREIGN.search(other) or _POINTS.sub("", own) == _POINTS.sub("", theirs):
        return
    elif _likelihood_of_changes(own, theirs, characters) > _likelihood_needed(word, own, theirs, is_russian):
        word.text, word.confidence = other, CERTAIN
    elif not is_russian and digits_in([word]) != "".join(filter(str.isdigit, other)) and len(theirs) >= len(own):
        word.doubt()


def _likelihood_of_changes(own: str, theirs: str, characters: list[Character]) -> float:
    """Zero where Paddle only leaves characters out, as it may beside a row of dots."""
    likelihoods = []
    for change, start, end, first, last in SequenceMatcher(None, own, theirs, autojunk=False).get_opcodes():
        if end - start - (last - first) > 1 or (change == "delete" and any(map(str.isalnum, own[start:end]))):
            return 0
        likelihoods += [each.likelihood for each in characters[first:last] if change != "equal"]
    return min(likelihoods, default=0)


def _likelihood_needed(word: Word, own: str, theirs: str, is_russian: bool) -> float:
    """For Paddle's reading to take the place of Tesseract's. None is greater than 1."""
    is_certain = word.confidence >= CERTAIN
    are_twins = own.translate(_TWINS) == theirs.translate(_TWINS) and (len(own) < 3 or "0" not in own + theirs)
    are_twins = are_twins or own.replace("/", "i") == theirs
    if is_russian:  # Paddle takes Russian letters for Latin ones or for digits
        return LIKELY if len(own) == len(theirs) and len(own) > 2 else 1
    if is_certain and word.is_listed and _WORD.fullmatch(word.text):
        return 1 if len(own) > SHORT_WORD else BEYOND_DOUBT if are_twins else LIKELY
    are_numbers = is_value(own) and is_value(theirs) and own[0].isdigit() == theirs[0].isdigit()
    return BEYOND_DOUBT if are_twins or (is_certain and are_numbers) else POSSIBLE


def _plain(text: str) -> str:
    """Without what tells two right readings apart."""
    return scripts.in_latin(text).translate(_ALIKE).casefold()
