"""Puts what is written on a line beside the caption under that line."""

import re
from dataclasses import replace
from typing import NamedTuple

from graphs.documents.layout.forms import field_of
from graphs.documents.layout.geometry import (
    ASCENT,
    DESCENT,
    SMALLER,
    Box,
    Line,
    Text,
    bounds_of,
    is_same_type,
    joined,
    lines_of,
    text_of,
)
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.rules import SNAP
from graphs.documents.layout.values import has_digits, is_value

SMALL_PRINT = 8.5  # at most
BLANKS = 3  # at least, on a page where each has a line to itself
CAPTION_STEP = 2.5  # of the size of the type: from a value down to its caption, at most

_IN_BRACKETS = re.compile(r"\([^\d()]+\)")


class _Blank(NamedTuple):
    rule: Box
    caption: Line
    value: list[Text]

    @property
    def is_in_brackets(self) -> bool:
        return self.caption[0].text.startswith("(") and self.caption[-1].text.endswith(")")


def with_captioned_values(words: list[Text], rules: list[Box], walls: list[Box]) -> list[Text]:
    """`rules` run across the page, each in one piece, and `walls` run down it."""
    blanks = _blanks_in(words, rules, walls)
    for blank in (each for each in blanks if _is_of_a_form(each, blanks)):
        rule, caption, value = blank
        label, size, taken = text_of([caption]), caption[0].size, {*caption, *value}
        text = field_of(label[1:-1] if blank.is_in_brackets else label, text_of(lines_of(value)))
        baseline = max((word.baseline for each in _level_with(blank, blanks) for word in each.value), default=rule.y)
        right = min(rule.right, rule.left + len(text) * size / 2) - size
        order = min((word.order for word in taken if word.order is not None), default=None)
        field = Text(
            rule.left, baseline - ASCENT * size, right, baseline + DESCENT * size, text, size, True, order=order
        )
        words = [*(word for word in words if word not in taken), field]
    return words


def with_bracketed_captions(lines: list[Line]) -> list[Line]:
    """Several captions in brackets on one line name what stands above them, also where no line is drawn."""
    kept = lines[:1]
    for line in lines[1:]:
        above = kept[-1]
        are_captions = len(line) > 1 and all(_IN_BRACKETS.fullmatch(each.text) for each in line)
        are_captions = are_captions and not all(" " in each.text and each.text.istitle() for each in line)  # signers
        values = [[each for each in above if each.overlap(caption) > 0] for caption in line] if are_captions else []
        if sum(map(len, values)) == len(above) and line[0].y - above[0].y < above[0].size * CAPTION_STEP:
            kept[-1] = [
                replace(caption, text=field_of(caption.text[1:-1], text_of([each] for each in value)))
                for caption, value in zip(line, values, strict=True)
            ]
        else:
            kept.append(line)
    return kept


def _blanks_in(words: list[Text], rules: list[Box], walls: list[Box]) -> list[_Blank]:
    blanks: list[_Blank] = []
    captions: set[Text] = set()
    for rule in rules if words else ():
        if (caption := _caption_under(rule, words)) and not _is_in_a_box(caption[0], rule, walls):
            near = [word for word in words if abs(word.y - rule.y) < word.size * 4 and rule.overlap(word) > 0]
            lower = [each for each in rules if 0 < each.y - rule.y < caption[0].size * 5]
            free = [
                word for word in near if word not in captions and not any(_is_on(each, word, 0.9) for each in lower)
            ]
            if caption[0] in free and (blank := _blank_of(rule, caption, free)):
                blanks.append(blank)
                captions.update(caption)
    return blanks


def _is_in_a_box(word: Text, top: Box, walls: list[Box]) -> bool:
    return any(abs(wall.x - top.left) < SNAP and wall.top < word.y < wall.bottom for wall in walls)


def _is_on(rule: Box, word: Text, reach: float) -> bool:
    return 0 < rule.y - word.y < word.size * reach and rule.overlap(word) > 0


def _caption_under(rule: Box, words: list[Text]) -> Line:
    """The words of the one phrase that is there."""
    below = [word for word in words if 0 < word.y - rule.y < word.size * 1.6 and rule.overlap(word) > 0]
    if not below or len(lines := phrases_of(below)) > 1 or len(lines[0]) > 1 or is_value(lines[0][0].text):
        return []
    phrase = lines[0][0]
    beside = [
        word
        for word in words
        if abs(word.baseline - phrase.baseline) < phrase.size / 3 and phrase.touches(word, phrase.size)
    ]
    is_of_a_longer_line = any(
        word not in below or _is_larger(word, min(below, key=lambda each: each.size)) for word in beside
    )
    return [] if is_of_a_longer_line else lines_of(below)[0]


def _blank_of(rule: Box, caption: Line, near: list[Text]) -> _Blank | None:
    """None where the text under the line runs on, or is the next field's label: then this one's is above it."""
    phrase, above = joined(caption), [word for word in near if word.y < rule.y]
    value = [word for word in above if _is_on(rule, word, 1.3)]
    blank = _Blank(rule, caption, value + _wrapped_above(value, above, rule))
    if any(
        word not in caption and 0 < word.y - phrase.y < phrase.size * 1.5 and not _is_larger(word, phrase)
        for word in near
    ):
        return None
    labels = (word for word in above if word not in blank.value and is_same_type(word, phrase))
    has_label = any(abs(label.left - phrase.left) < 2 for label in labels)
    # A scan does not tell types apart that are nearly of a size.
    is_small = all(_is_larger(word, phrase) or (word.is_rough and is_same_type(word, phrase)) for word in value)
    return blank if blank.is_in_brackets or (is_small and not has_label) else None


def _wrapped_above(value: list[Text], above: list[Text], rule: Box) -> list[Text]:
    """The first line of a value that did not fit on its blank."""
    if not value:
        return []
    first = min(value, key=lambda word: word.left)
    line = [word for word in above if 0.5 < (first.y - word.y) / first.size < 1.3]
    if not (line and is_same_type(line[0], first)):
        return []
    box = Box(*bounds_of(line))
    return line if rule.overlap(box) > box.width - 2 and box.width + first.width > rule.width * 0.95 else []


def _is_larger(word: Text, caption: Text) -> bool:
    return word.size * SMALLER > caption.size


def _is_of_a_form(blank: _Blank, blanks: list[_Blank]) -> bool:
    """Underlined headings have text under them too. But that is no small print, and none of them is a number."""
    caption, level = blank.caption[0], _level_with(blank, blanks)
    alike = [each for each in blanks if abs(each.caption[0].size - caption.size) < caption.size * 0.12]
    has_numbers = any(_is_a_number(text_of(lines_of(each.value))) for each in alike)
    has_numbers = has_numbers and not any(has_digits(text_of([each.caption])) for each in alike)
    if any(each.value for each in level) and len(level) > 1:
        is_small_print = caption.size <= SMALL_PRINT and all(_is_larger(word, caption) for word in blank.value)
        return is_small_print or blank.is_in_brackets or has_numbers
    is_centred = abs(Box(*bounds_of(blank.caption)).x - blank.rule.x) < blank.rule.width / 6
    return bool(blank.value and blank.is_in_brackets and is_centred) or (len(alike) >= BLANKS and has_numbers)


def _is_a_number(text: str) -> bool:
    """Or a code, or a telephone's number: it has more digits than letters."""
    return is_value(text) or sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def _level_with(blank: _Blank, blanks: list[_Blank]) -> list[_Blank]:
    return [each for each in blanks if abs(blank.rule.y - each.rule.y) < blank.caption[0].size * 2]
