"""Finds where two columns meet with no more than a space between them.

So do a spreadsheet's numbers, which are set to the right, and the text of its next column, which is set to the left.
"""

import re
from itertools import chain, pairwise

from graphs.documents.layout.geometry import TOUCHING, Line, Text
from graphs.documents.layout.values import is_value

NEAR_LINES = 5
SPACES = (0.21, 0.36)  # the narrowest and the widest of usual fonts, as multiples of their size

_WORD = re.compile(r"[\d.,]{0,2}[^\W\d]")  # as "75cl" is too. Three digits may be the rest of a number


def words_after_seams(lines: list[Line]) -> set[Text]:
    """A heading may be among them, but only a number shows where a seam is."""
    edges = [
        word.left
        for place, line in enumerate(lines)
        for before, word in pairwise(line)
        if _may_follow_a_seam(word) and TOUCHING < (word.left - before.right) / word.size < 1
        if _WORD.match(word.text) and is_value(before.text) and not is_value(f"{before.text} {word.text}")
        if _ends_a_cell(before, word, lines[max(place - NEAR_LINES, 0) : place + NEAR_LINES])
    ]
    words = filter(_may_follow_a_seam, chain(*lines)) if edges else ()
    return {word for word in words if any(abs(word.left - edge) < _tolerance(word) for edge in edges)}


def _may_follow_a_seam(word: Text) -> bool:
    """A scan does not tell a space from a gap."""
    return not word.follows_space or word.is_rough


def _tolerance(word: Text) -> float:
    """Edges that are closer are one."""
    return 1.2 if word.is_rough else 0.3


def _ends_a_cell(number: Text, word: Text, lines: list[Line]) -> bool:
    """Where the gap might be a space, numbers of other lengths must end there too. Those of "1 kg" are all alike."""
    gap, tolerance = (word.left - number.right) / word.size, _tolerance(word)
    level = [each for each in chain(*lines) if abs(each.right - number.right) < tolerance and is_value(each.text)]
    starts = (after for line in lines for each, after in pairwise(line) if after.left - each.right > each.size)
    is_a_margin = any(abs(each.left - word.left) < tolerance for each in starts)
    if word.is_rough:
        following = {after.text for line in lines for each, after in pairwise(line) if each in level}
        return len(level) > 1 and (is_a_margin or (len(following) > 1 and len({len(each.text) for each in level}) > 1))
    return gap < SPACES[0] or is_a_margin or len({round(each.left) for each in level} if gap < SPACES[1] else level) > 1
