"""Chooses between characters that Tesseract takes for each other, such as O, Q and 0."""

from graphs.documents.scans.scripts import is_latin, seems_russian
from graphs.documents.scans.tesseract import CERTAIN, SURE, Word, digits_in

_AS_DIGITS = str.maketrans("OОЗДSб", "003456")  # letters that look like them


def prefer_number(word: Word, rivals: list[Word]) -> None:
    """Where one reading has "SOOML" and another "500ML", it is the number, in doubt unless it is the surer."""
    for rival in rivals if not digits_in([word]) else ():
        is_number = len(digits_in([rival])) > 1 and int(digits_in([rival])) > 0
        if is_number and rival.text == word.text.translate(_AS_DIGITS):
            if rival.confidence >= word.confidence:
                word.text = rival.text
            elif word.confidence < CERTAIN:
                word.text = rival.text
                word.doubt()


def prefer_tails(word: Word, rivals: list[Word]) -> None:
    """Tesseract overlooks the tail of a Q far more often than it makes one up."""
    for rival in rivals:
        if (
            "Q" in rival.text
            and rival.confidence > SURE
            and rival.text.replace("Q", "O") == word.text.replace("О", "O")
        ):
            word.text = rival.text


def prefer_latin_name(word: Word, rivals: list[Word]) -> None:
    """For a word among Latin ones. In two languages at once, Tesseract is as sure of «Гада» as it is of "Lada"."""
    for rival in rivals if len(word.text) > 3 and word.text.istitle() and seems_russian(word) else ():
        if (
            is_latin(rival)
            and len(rival.text) == len(word.text)
            and rival.confidence > max(CERTAIN, word.confidence - 2)
        ):
            word.text = rival.text


def as_row_number(cell: Word, above: list[Word]) -> str:
    """Empty unless the two cells above count up, and it looks like the next number."""
    numbers = [int(each.text) for each in above if each.text.isdecimal()]
    following = str(numbers[1] + 1) if len(numbers) == 2 and numbers[1] == numbers[0] + 1 else ""
    return following if cell.text.translate(_AS_DIGITS) == following else ""
