"""Codes in a question, such as PN-4231. Models that go by meaning cannot tell one from the next."""

import re
import unicodedata
from typing import NamedTuple

MOST_CODES = 20  # of one text
LONGEST_CODE = 64

# Thai, Lao, Japanese, Chinese and Korean put no space around a code.
_CHARACTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_TOKEN = re.compile(rf"{_CHARACTER}+(?:(?:[-_]|(?<=\d)\.(?=\d)|/(?=\d)){_CHARACTER}+)*")
_PARTS = re.compile(r"\d+|[^\W\d_]+")
_NUMBER_WITH_A_WORD = re.compile(r"[\d.]+(?:-?[^\W\d_]+)+")  # 500mg, 1990s, 10-year-old
_DASHES = str.maketrans("‐‑–−", "----", "\\")  # a backslash is Markdown's escape
_LOOKALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")  # Cyrillic letters that are typed for Latin ones


class Code(NamedTuple):
    written: str
    parts: tuple[str, ...]  # its runs of letters and of digits, folded

    def is_in(self, text: str) -> bool:
        """As a whole: PN-4231 is in “pn4231,” but not in “PN-42310” or “PN-4231-B”."""
        return bool(re.search(_pattern(self.parts, self.parts), _folded(text)))

    def has_its_series_in(self, text: str) -> bool:
        """Whether the text holds a code with the same letters, such as PN-4000."""
        series = tuple(r"\d+" if part.isdecimal() else part for part in self.parts)
        return bool(re.search(_pattern(self.parts, series), _folded(text)))

    def is_surely_absent(self, text: str) -> bool:
        """Whether the text cannot mean it in other words either, as “fiscal 2026” means FY2026.

        That is so if it holds others of the series, or lacks the code's long number.
        """
        if self.is_in(text):
            return False
        long_numbers = {part for part in self.parts if part.isdecimal() and len(part) >= 3}
        return self.has_its_series_in(text) or not long_numbers <= set(_PARTS.findall(_folded(text)))

    @property
    def has_letters(self) -> bool:
        return not all(map(str.isdecimal, self.parts))


def codes_in(text: str) -> list[Code]:
    tokens = (token for token in _TOKEN.findall(_normalised(text)) if len(token) <= LONGEST_CODE and _is_code(token))
    by_parts = {tuple(_PARTS.findall(_folded(token))): token for token in tokens}
    return [Code(written, parts) for parts, written in by_parts.items()][:MOST_CODES]


def _is_code(token: str) -> bool:
    """Letters with digits (PN-4231, E42, A-7) or a long number (00123). Not a year, a quantity, or a word like MP3."""
    digits = sum(map(str.isdecimal, token))
    if not any(map(str.isalpha, token)):
        return digits >= 5 or (digits == len(token) == 4 and not "1000" <= token < "2100")
    if _NUMBER_WITH_A_WORD.fullmatch(token):
        return digits >= 4 and token.isupper()  # 6204ZZ
    return digits >= 2 or (digits == 1 and "-" in token and token.isupper())


def _pattern(parts: tuple[str, ...], patterns: tuple[str, ...]) -> str:
    """A pattern for each part, joined by any separator, with nothing of a longer code on either side."""
    joined = patterns[0]
    for previous, part, pattern in zip(parts, parts[1:], patterns[1:], strict=False):
        if previous.isdecimal() and part.isdecimal():
            joined += f"[-_./]{pattern}"
        else:  # with a space after one letter, “a 7” would pass for A-7
            joined += f"[-_./ ]?{pattern}" if len(previous) > 1 else f"[-_./]?{pattern}"
    # People name PN-4231 by its number alone.
    start = r"(?<!\d[-_.])" if parts[0].isdecimal() else f"(?<!{_CHARACTER}[-_])"
    return rf"(?<!{_CHARACTER}){start}{joined}(?![-_]?{_CHARACTER}|\.\d)"


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES)


def _folded(text: str) -> str:
    return _normalised(text).casefold().translate(_LOOKALIKES)
