"""Finds where two columns meet with no more than a space between them.

So do a spreadsheet's numbers, which are set to the right, and the text of its next column, which is set to the left.
"""

import re
from itertools import chain, pairwise

from graphs.documents.layout.geometry import TOUCHING, Line, Text
from graphs.documents.layout.values import is_value

NEAR_LINES = 5
SPACES = (0.21, 0.36)  # the narrowest and the widest of usual fonts, as multiples of their size
LEVEL = 0.3  # edges that are closer are one

_WORD = re.compile(r"[\d.,]{0,2}[^\W\d]")  # as "75cl" is too. Three digits may be the rest of a number


def words_after_seams(lines: list[Line]) -> set[Text]:
    """A heading may be among them, but only a number shows where a seam is."""
    edges = [
        word.left
        for place, line in enumerate(lines)
        for before, word in pairwise(line)
        if not word.follows_space and TOUCHING < (word.left - before.right) / word.size < 1
        if _WORD.match(word.text) and is_value(before.text) and not is_value(f"{before.text} {word.text}")
        if _ends_a_cell(before, word, lines[max(place - NEAR_LINES, 0) : place + NEAR_LINES])
    ]
    unspaced = (word for word in chain(*lines) if not word.follows_space) if edges else ()
    return {word for word in unspaced if any(abs(word.left - edge) < LEVEL for edge in edges)}


def _ends_a_cell(number: Text, word: Text, lines: list[Line]) -> bool:
    """Where the gap might be a space, numbers of other lengths must end there too. Those of "1 kg" are all alike."""
    gap = (word.left - number.right) / word.size
    level = [each for each in chain(*lines) if abs(each.right - number.right) < LEVEL and is_value(each.text)]
    starts = (after for line in lines for each, after in pairwise(line) if after.left - each.right > each.size)
    is_a_margin = any(abs(each.left - word.left) < LEVEL for each in starts)
    return gap < SPACES[0] or is_a_margin or len({round(each.left) for each in level} if gap < SPACES[1] else level) > 1
