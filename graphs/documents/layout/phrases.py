"""Tells the spaces between words from the gaps between columns."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from graphs.documents.layout.geometry import TOUCHING, Line, Text, joined, lines_of
from graphs.documents.layout.justified import stretched_gaps, with_loose_lines_joined
from graphs.documents.layout.seams import words_after_seams

# The widest gaps within a phrase, as multiples of the size of the type.
WORD_GAP = 0.42
SPACED_GAP = 1.0  # where the file has a space character
MARKER_GAP = 4.0  # after a bullet or a clause's number
TICK_GAP = 1.5  # between a box and its label
GUTTER = 0.75  # the narrowest gap between columns
MARGIN_LINES = 5  # where so many lines begin, a column does

CURRENCIES = {*"$€£¥₽₹"}
TICK_BOXES = "☐☑☒"
BULLETS = "•◦▪■●○‣·"

_MARKER = re.compile(f"[{BULLETS}{TICK_BOXES}]|" r"\(?(?:\d{1,3}|[^\W\d_]|[ivx]{2,4})[.)]|(?:\d{1,2}\.){2,}")
_AMOUNT = re.compile(r"[-−(]?\d|[-–—]$")


def phrases_of(words: Collection[Text]) -> list[Line]:
    """The lines of these words, each with its words joined into phrases."""
    if len(words) == 1:  # as most cells of a table have
        return [list(words)]
    lines = [_with_signs_joined(_without_shadows(line)) for line in lines_of(words)]
    starts = Counter(round(word.left) for line in lines for word in _after_gutters(line))
    margins = {left for left, count in starts.items() if count >= MARGIN_LINES}
    seams = words_after_seams(lines)
    return with_loose_lines_joined([list(map(joined, _groups_in(line, margins, seams))) for line in lines])


def _without_shadows(line: Line) -> Line:
    """A word may be drawn twice, for a shadow or to look bold."""
    return [line[0], *(b for a, b in pairwise(line) if a.text != b.text or b.left - a.left > b.width / 3)]


def _with_signs_joined(line: Line) -> Line:
    """An accountant's format sets a currency's sign at the left of its cell, nearer to the amount before it."""
    kept = line[:1]
    for word in line[1:]:
        sign = kept[-1]
        if sign.text in CURRENCIES and _AMOUNT.match(word.text) and not _ends_a_phrase(sign, kept[-2:-1]):
            is_far = word.left - sign.right > sign.size
            text = f"{sign.text}{' ' * (word.left - sign.right > TOUCHING * sign.size)}{word.text}"
            left = word.left if is_far else sign.left
            kept[-1] = replace(word, left=left, text=text, follows_space=sign.follows_space and not is_far)
        else:
            kept.append(word)
    return kept


def _ends_a_phrase(sign: Text, before: Line) -> bool:
    return any(sign.left - word.right < WORD_GAP * sign.size for word in before)


def _after_gutters(line: Line) -> list[Text]:
    return [line[0], *(word for before, word in pairwise(line) if word.left - before.right > GUTTER * word.size)]


def _groups_in(line: Line, margins: set[int], seams: set[Text]) -> list[list[Text]]:
    gaps = [(word.left - before.right) / min(word.size, before.size) for before, word in pairwise(line)]
    if max(gaps, default=0) < WORD_GAP and seams.isdisjoint(line):
        return [line]
    groups, stretched = [[line[0]]], stretched_gaps(line, gaps)
    for place, (word, gap) in enumerate(zip(line[1:], gaps, strict=True)):
        group = groups[-1]
        is_its_tick = word.text in TICK_BOXES and gap < min([TICK_GAP, *gaps[place + 1 : place + 2]])
        is_justified = place in stretched and round(word.left) not in margins and _follows(line[place], word)
        if (gap < WORD_GAP and word not in seams) or is_justified or is_its_tick or _goes_on(group, word, gap):
            group.append(word)
        else:
            groups.append([word])
    return groups


def _follows(before: Text, word: Text) -> bool:
    """Whether the file has no other text between them."""
    return (
        before.order is None or word.order is None or abs(word.order - before.order) <= 1 + (word.text[0] in CURRENCIES)
    )


def _goes_on(group: list[Text], word: Text, gap: float) -> bool:
    before = group[-1]
    if word.text == "." and word.left - before.right < group[0].size:  # dots that lead the eye to the next column
        return True
    is_spaced = word.follows_space or _is_one_letter_apart(group, word)
    if gap < SPACED_GAP and is_spaced and _follows(before, word):
        return True
    if len(group) > 1 or gap >= MARKER_GAP or not _MARKER.fullmatch(before.text):
        return False
    if before.text in TICK_BOXES:
        return word.text not in TICK_BOXES and gap < TICK_GAP
    return not _AMOUNT.match(word.text)


def _is_one_letter_apart(group: list[Text], word: Text) -> bool:
    """In a typewriter's font, a space is as wide as a letter."""
    gap = word.left - (before := group[-1]).right
    if word.is_rough:  # a scan has the bounds of the ink, which is narrower than the letters
        narrow, wide = sorted((each.width + each.size * 0.12) / len(each.text) for each in (before, word))
        is_even = narrow > word.size * 0.55 and wide < narrow * 1.15
        is_even = is_even and all(before.left - each.right > narrow for each in group[-2:-1])
        return is_even and gap < wide * 1.55 and any(map(str.islower, before.text))
    return all(abs(each.width / len(each.text) - gap) < gap * 0.02 for each in (before, word))
