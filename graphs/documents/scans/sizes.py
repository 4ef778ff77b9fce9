"""The size of the type in a scan, by which a label is told from its value and a heading from its text."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.tesseract import Reading

SMALL_LETTER = 0.72  # of the height of a capital
SAME = 0.11  # heights that differ by less are of one type, which noise and blur have changed
FEWEST_LETTERS = 5  # in a line that shows a size of its own

_RUSSIAN_CAPITALS = re.compile(r"[А-ЯЁ.,²³]+")
_SMALL = re.compile(r"[acegmnopqrsuvwxyzав-иклмнопрстух-я]")
_TALL = re.compile(r"[A-ZА-Я\dbdfhklбф()]")


def set_heights(readings: list[Reading], glyphs: list[Sequence[Box]], letter: int) -> None:
    """Gives each word the height of a capital of its type. `glyphs` are those of each reading."""
    letters = list(map(_letters_among, glyphs))
    for reading, own in zip(readings, letters, strict=True):
        _mend_case(reading, own)
    texts = ["".join(word.text for word in reading) for reading in readings]
    heights = _heights_of(readings, letters)
    kinds = _kinds_of(texts, heights) or [letter]
    for reading, text, own, height in zip(readings, texts, letters, heights, strict=True):
        kind = next(
            (kind for kind in sorted(kinds, key=lambda kind: abs(kind - height)) if _are_same(height, kind)), None
        )
        is_small_text = not kind and _RUSSIAN_CAPITALS.fullmatch(text) and _are_same(height / SMALL_LETTER, kinds[0])
        is_hard_to_place = len(text) < FEWEST_LETTERS or (len(reading) == 1 and not _SMALL.search(text))
        for word in reading:
            if own and is_hard_to_place:  # for Tesseract
                word.box.bottom = _baseline_of(own)
            word.box.top = word.box.bottom - (kind or (height if height > kinds[0] * 1.2 else kinds[0]))
            if is_small_text:
                word.text = word.text.lower()


def _kinds_of(texts: list[str], heights: list[float]) -> list[float]:
    """The heights of the page's types, from the most used."""
    counts = Counter[float]()
    for text, height in zip(texts, heights, strict=True):
        if height and len(text) >= FEWEST_LETTERS and not _RUSSIAN_CAPITALS.fullmatch(text):
            counts[height] += len(text)
    kinds: list[float] = []
    for height, _count in counts.most_common():
        if not any(_are_same(height, kind) for kind in kinds):
            kinds.append(height)
    return kinds


def _mend_case(reading: Reading, letters: list[Box]) -> None:
    """Most Russian capitals differ from the small letters only in their height, so «или» may be read as «ИЛИ»."""
    if letters and any(word.text.islower() and len(word.text) > 3 for word in reading):
        small = sorted(glyph.height for glyph in letters)[len(letters) // 5]
        for word in (word for word in reading if _RUSSIAN_CAPITALS.fullmatch(word.text)):
            own = [glyph.height for glyph in letters if word.box.left < glyph.x < word.box.right]
            if own and max(own) < small * 1.15:
                word.text = word.text.lower()


def _letters_among(glyphs: Sequence[Box]) -> list[Box]:
    """Without points and commas, and without a logo."""
    tall = sorted(glyph.height for glyph in glyphs)[len(glyphs) * 4 // 5] if glyphs else 0
    return [glyph for glyph in glyphs if tall * 0.45 < glyph.height < tall * 2]


def _baseline_of(letters: list[Box], guess: float | None = None) -> float:
    """It is above the tails of letters, and below quotes. Tesseract's guess decides where there are many of either."""
    bottoms = sorted(glyph.bottom for glyph in letters for _column in range(int(glyph.width)))
    likeliest, highest = bottoms[len(bottoms) // 3], bottoms[len(bottoms) // 10]
    is_lower = guess is not None and likeliest - guess > max(abs(highest - guess), 2)
    return highest if is_lower else likeliest


def _heights_of(readings: list[Reading], letters: list[list[Box]]) -> list[float]:
    """Of a capital in each line. Its small letters tell best, since there are many and all of one height."""
    measured = list(map(_measured, readings, letters))
    ratio = statistics.median([small / tall for small, tall in measured if small and tall] or [SMALL_LETTER])
    return [round(small / ratio or tall, 1) for small, tall in measured]


def _measured(reading: Reading, letters: list[Box]) -> tuple[float, float]:
    """The heights of its small letters and of its tall ones. Each is zero where too few tell."""
    text = "".join(word.text for word in reading)
    if not (letters and any(map(str.isalnum, text))):
        return 0, 0
    baseline = _baseline_of(letters, reading[0].box.bottom) if len(text) >= FEWEST_LETTERS else _baseline_of(letters)
    heights = sorted(baseline - each.top for each in letters if each.bottom > baseline - each.height / 2)
    small, tall = (min(len(kind.findall(text)), len(heights)) for kind in (_SMALL, _TALL))
    return (
        _mean_near(heights[small // 3], heights) if small > 2 else 0,
        _mean_near(heights[-1 - tall // 3], heights) if tall else 0,
    )


def _mean_near(height: float, heights: list[float]) -> float:
    """It is finer than a pixel."""
    return statistics.fmean(each for each in heights if abs(each - height) <= max(height * 0.08, 1))


def _are_same(height: float, other: float) -> bool:
    return abs(height - other) < max(height, other) * SAME
