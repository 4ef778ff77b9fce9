"""Chooses between characters that Tesseract takes for each other, such as O, Q and 0."""

import re
from itertools import pairwise

from graphs.documents.scans.scripts import (
    has_letter_unlike_russian,
    in_latin,
    is_latin,
    may_be_latin_code,
    seems_russian,
)
from graphs.documents.scans.tesseract import CERTAIN, SURE, Reading, Word, digits_in

_AS_DIGITS = str.maketrans("OОЗДSб", "003456")  # letters that look like them
# What Tesseract spells a letter as, where that cannot be meant.
_MISSPELLINGS = {
    re.compile(r"^l(?=[cdfgkmnprsvz][a-z]|t[a-ce-z])"): "I",  # lnvoice
    re.compile(r"(?<=^Mc)l"): "I",  # Mcllroy
    re.compile(r"^I(?=bs?\W?$)"): "l",  # Ibs
    re.compile(r"^0(?=z\W?$)"): "o",  # 0z
    re.compile(r"^№(?=[a-z])"): "Iv",  # №y
    re.compile(r"^\$(?=[A-Z]-\d)"): "S",  # $C-243
    re.compile(r"(?<=[£€])A(?=[\d.,]*\.\d\d)"): "4",  # £A5.00
    re.compile(r"(?<=[а-я][аеиоуы])6(?!\d)"): "б",  # ру6.
    re.compile(r"^З(?=[млБ]$)|(?<=^«)З(?=»$)|(?<=^А)З(?=\W?$)"): "3",  # Зм, «З» мая, and paper of size АЗ
    re.compile(r"(?<=^м)з(?=\W?$)"): "³",  # мз
    re.compile(r"^3(?=[А-Я]+-\d)"): "З",  # 3К-594
}
_NUMBERED_PARTS = ("Part", "Schedule", "Annex", "Appendix", "Article", "Section", "Level", "Phase", "Grade")
_UNITS = {"1b": "lb", "1bs": "lbs", "OZ": "oz"}
# Russian letters, each beside a Latin one that it is taken for.
_ALIKE = set(
    zip("АБВГГДЕЗИКЛМНОПРСТУХЬабвгезикклммнопрсттухь", "ABBTFAE3UKNMHONPCTYXba6Bre3ukKnmMHonpctTyxb", strict=True)
)


def mend_spelling(reading: Reading) -> None:
    for word in reading:
        for misspelling, letter in _MISSPELLINGS.items():
            word.text = misspelling.sub(letter, word.text)
    for word, after in pairwise(reading):
        if word.text == "lan" and after.text[:1].isupper():
            word.text = "Ian"
        elif word.text[-1:].isdigit():
            after.text = _UNITS.get(after.text, after.text)
        elif word.text in _NUMBERED_PARTS and after.text.rstrip(".,") == "Il":
            after.text = after.text.replace("l", "I")


def looks_like(latin: str, russian: str) -> bool:
    """As "nocne" looks like «после»."""
    return len(latin) == len(russian) and all(a == b or (a, b) in _ALIKE for a, b in zip(russian, latin, strict=True))


def choose(word: Word, rivals: list[Word], is_among_latin: bool) -> None:
    """`rivals` are what stands in its place in each reading of its line."""
    for prefer in _PREFERENCES:
        prefer(word, rivals)
    if is_among_latin:
        _prefer_latin_name(word, rivals)


def _prefer_number(word: Word, rivals: list[Word]) -> None:
    """Where one reading has "SOOML" and another "500ML", it is the number, in doubt unless it is the surer."""
    for rival in rivals if not digits_in([word]) else ():
        is_number = len(digits_in([rival])) > 1 and int(digits_in([rival])) > 0
        if is_number and rival.text == word.text.translate(_AS_DIGITS):
            if rival.confidence >= word.confidence:
                word.text = rival.text
            elif word.confidence < CERTAIN:
                word.text = rival.text
                word.doubt()


def _prefer_zeros(word: Word, rivals: list[Word]) -> None:
    """In a code, what stands before a digit and is also read as 0 is one: "B0017"."""
    for place in (found.start() for found in re.finditer(r"(?<=\w)[OО](?=\d)", word.text)):
        if any(len(rival.text) == len(word.text) and rival.text[place] == "0" for rival in rivals):
            word.text = f"{word.text[:place]}0{word.text[place + 1 :]}"


def _prefer_tails(word: Word, rivals: list[Word]) -> None:
    """Tesseract overlooks the tail of a Q far more often than it makes one up."""
    for rival in rivals:
        if (
            "Q" in rival.text
            and rival.confidence > SURE
            and rival.text.replace("Q", "O") == word.text.replace("О", "O")
        ):
            word.text = rival.text


def _prefer_currency(word: Word, rivals: list[Word]) -> None:
    """The data for Russian has no £."""
    if word.text.startswith("#") and any(rival.text == f"£{word.text[1:]}" for rival in rivals):
        word.text = f"£{word.text[1:]}"


def _prefer_preposition(word: Word, rivals: list[Word]) -> None:
    """«о» is a word, and lower than a zero."""
    if word.text == "0" and any(rival.text == "о" and rival.confidence > word.confidence for rival in rivals):
        word.text = "о"


def _prefer_latin_code(word: Word, rivals: list[Word]) -> None:
    """Read in Russian alone, "G11" comes out as «С11» with no doubt. The Latin reading is the right one."""
    for rival in rivals if digits_in([word]) and may_be_latin_code(word) else ():
        is_same = len(rival.text) == len(word.text) and digits_in([rival]) == digits_in([word])
        if is_same and is_latin(rival) and has_letter_unlike_russian(rival) and rival.confidence >= CERTAIN:
            word.text = rival.text


def _prefer_capitals(word: Word, rivals: list[Word]) -> None:
    """In a code such as "BX-0140", only its height tells X from x."""
    if word.text[0].isupper() and digits_in([word]):
        texts = [rival.text for rival in rivals]
        if texts.count(word.text.upper()) > texts.count(word.text):
            word.text = word.text.upper()


def _prefer_slash(word: Word, rivals: list[Word]) -> None:
    """Tesseract reads "N/A" as "NIA" far more often than the other way round."""
    for rival in rivals if word.text.isalpha() else ():
        if "/" in rival.text and rival.confidence > SURE and rival.text.replace("/", "I") == word.text:
            word.text = rival.text


def _prefer_russian_start(word: Word, rivals: list[Word]) -> None:
    """A name in both scripts, such as «ВВГнг-LS», is read wholly in one. Its start is then no Latin word."""
    if word.confidence < SURE and (latin := re.fullmatch(r"[A-Z]{2,}[a-z]+(-[A-Z]+)", word.text)):
        starts = (found[0] for rival in rivals if (found := re.match(r"[А-я]+(?=-)", rival.text)))
        word.text = next((start + latin[1] for start in starts), word.text)


def _prefer_russian_word(word: Word, rivals: list[Word]) -> None:
    """Among Latin letters, «НДС» is "HAC", which would then be written «НАС»."""
    for rival in rivals if word.text.isalpha() and may_be_latin_code(word) else ():
        if rival.confidence >= CERTAIN and seems_russian(rival) and looks_like(in_latin(word.text), rival.text):
            word.text = rival.text


def _prefer_latin_name(word: Word, rivals: list[Word]) -> None:
    """For a word among Latin ones. In two languages at once, Tesseract is as sure of «Гада» as it is of "Lada"."""
    for rival in rivals if len(word.text) > 3 and word.text.istitle() and seems_russian(word) else ():
        if (
            is_latin(rival)
            and len(rival.text) == len(word.text)
            and rival.confidence > max(CERTAIN, word.confidence - 2)
        ):
            word.text = rival.text


def as_digit(cell: Word) -> str:
    """Empty unless it is one letter that looks like one."""
    return digit if len(cell.text) == 1 and (digit := cell.text.translate(_AS_DIGITS)).isdigit() else ""


def as_row_number(cell: Word, above: list[Word]) -> str:
    """Empty unless the two cells above count up, and it looks like the next number."""
    numbers = [int(each.text) for each in above if each.text.isdecimal()]
    following = str(numbers[1] + 1) if len(numbers) == 2 and numbers[1] == numbers[0] + 1 else ""
    return following if cell.text.translate(_AS_DIGITS) == following else ""


_PREFERENCES = (
    _prefer_number,
    _prefer_zeros,
    _prefer_tails,
    _prefer_currency,
    _prefer_preposition,
    _prefer_latin_code,
    _prefer_capitals,
    _prefer_slash,
    _prefer_russian_start,
    _prefer_russian_word,
)
