"""Finds codes such as PN-4231 in a question, for exact matching: embeddings cannot tell similar codes apart."""

import re
import unicodedata
from typing import NamedTuple

MAX_CODES = 20  # taken from one text
MAX_CODE_CHARS = 64
MIN_SERIES_CODES = 2  # a text with this many codes of one series is taken for a catalogue

# Thai, Lao, Japanese, Chinese and Korean put no space around a code.
_CHARACTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_TOKEN = re.compile(rf"{_CHARACTER}+(?:(?:[-_]|(?<=\d)\.(?=\d)|/(?=\d)){_CHARACTER}+)*")
_PARTS = re.compile(r"\d+|[^\W\d_]+")
_NUMBER_WITH_A_WORD = re.compile(r"[\d.]+(?:-?[^\W\d_]+)+")  # 500mg, 1990s, 10-year-old
_PERIOD = re.compile(r"\d\d?-[^\W\d_]{3,}-\d{2,4}|[QH]\d[-/]\d{2,4}|\d{4}-?[QH]\d")  # 15-Mar-2026, Q1-2026
_PART_NUMBER = re.compile(r"[A-ZА-Я]+-(?!(?:19|20)\d\d$)\d{3,}")
_CODE_ENDS = rf"(?![-_]?{_CHARACTER}|\.\d)"
_DASHES = str.maketrans("‐‑–−", "----", "\\")  # a backslash is Markdown's escape
_LOOKALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")  # Cyrillic letters that are typed for Latin ones


class ExactCode(NamedTuple):
    written: str
    parts: tuple[str, ...]  # its runs of letters and of digits, folded

    def is_in(self, text: str) -> bool:
        """Whether the text has exactly this code: PN-4231 is in “pn4231,” but not in “PN-42310” or “PN-4231-B”."""
        return bool(re.search(self._pattern + _CODE_ENDS, _folded(text)))

    def has_a_variant_in(self, text: str) -> bool:
        """Whether the text has this code, alone or with a suffix, as in PN-4231-B and M10x40."""
        return bool(re.search(self._pattern + r"(?!\d)", _folded(text)))

    def series_in(self, text: str) -> set[str]:
        """The codes with the same letters and about as many digits, such as PN-4000. FY26 is not of FY2026's series."""
        series = (rf"\d{{{len(part) - 1 or 1},{len(part) + 1}}}" if part.isdecimal() else part for part in self.parts)
        spaces = " " if self.written.isupper() else ""  # “under 16” is no neighbour of under-12
        return set(re.findall(_joined(self.parts, tuple(series), spaces) + _CODE_ENDS, _folded(text)))

    def is_surely_absent(self, text: str) -> bool:
        """Whether the text cannot answer about it in other words either, as it can about FY2026 or Office365.

        That is so if it lists others of the series, or has neither the letters nor the digits of a part's number.
        """
        if self.has_a_variant_in(text):
            return False
        is_unknown = set(self.parts).isdisjoint(_PARTS.findall(_folded(text)))
        is_listed = not self.may_be_a_grade and len(self.series_in(text)) >= MIN_SERIES_CODES
        return is_listed or (is_unknown and bool(_PART_NUMBER.fullmatch(self.written)))

    @property
    def may_be_a_grade(self) -> bool:
        """Whether it is as short as IP67 or M10, which describe a property as often as they name an item."""
        return "-" not in self.written and sum(map(str.isdecimal, self.written)) < 3

    @property
    def _pattern(self) -> str:
        return _joined(self.parts, self.parts)

    @property
    def has_letters(self) -> bool:
        return not all(map(str.isdecimal, self.parts))


def codes_in(text: str) -> list[ExactCode]:
    tokens = (token for token in _TOKEN.findall(_normalised(text)) if len(token) <= MAX_CODE_CHARS and _is_code(token))
    by_parts = {tuple(_PARTS.findall(_folded(token))): token for token in tokens}
    return [ExactCode(written, parts) for parts, written in by_parts.items()][:MAX_CODES]


def _is_code(token: str) -> bool:
    """Letters with digits (PN-4231, E42, A-7) or a long number (00123). Not a year, a quantity, or a word like MP3."""
    digits = sum(map(str.isdecimal, token))
    if not any(map(str.isalpha, token)):
        return digits >= 5 or (digits == len(token) == 4 and not "1000" <= token < "2100")
    if _PERIOD.fullmatch(token):
        return False
    if _NUMBER_WITH_A_WORD.fullmatch(token):
        return digits >= 4 and token.isupper()  # 6204ZZ
    return digits >= 2 or (digits == 1 and "-" in token and token.isupper())


def _joined(parts: tuple[str, ...], patterns: tuple[str, ...], spaces: str = " ") -> str:
    """A pattern for each part, joined by any separator, with nothing of a longer code before it."""
    joined = patterns[0]
    for previous, part, pattern in zip(parts, parts[1:], patterns[1:], strict=False):
        if previous.isdecimal() and part.isdecimal():
            joined += f"[-_./]{pattern}"
        else:  # with a space after one letter, “a 7” would pass for A-7
            joined += f"[-_./{spaces}]?{pattern}" if len(previous) > 1 else f"[-_./]?{pattern}"
    # People name PN-4231 by its number alone.
    start = r"(?<!\d[-_.])" if parts[0].isdecimal() else f"(?<!{_CHARACTER}[-_])"
    return rf"(?<!{_CHARACTER}){start}{joined}"


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES)


def _folded(text: str) -> str:
    return _normalised(text).casefold().translate(_LOOKALIKES)
