"""Tells columns of text, and blocks that stand side by side, from the columns of a table."""

import math
from itertools import chain, pairwise

from graphs.documents.layout.geometry import (
    Block,
    Box,
    Text,
)
from graphs.documents.layout.gutters import ROW_STEP, Gap, Part, boxes_of, free_parts, gaps_in, sides_of, texts_among
from graphs.documents.layout.phrases import BULLETS, GUTTER, TICK_BOXES
from graphs.documents.layout.sequence import is_interleaved, is_written_in_rows
from graphs.documents.layout.values import CLAUSE_NUMBER, has_digits, is_value

BLOCK_LINES = 3  # at least, in each of two blocks that stand side by side
SENTENCE_CHARS = 45  # at least, in the first of two lines that are a paragraph
PROSE_CHARS = 20  # in a usual line of a column of text. The cells of most tables have fewer


def columns_at_top(rows: list[Part]) -> tuple[int, list[list[Box]]]:
    """How many of the rows are set in columns of text, and what stands to each side of the first gutter."""
    if len(rows) < 2:
        return 0, []
    first = [*boxes_of(rows[0]), *boxes_of(rows[1])]
    size = min((each.size for each in first if isinstance(each, Text)), default=10)
    for left, right in gaps_in(first, size * GUTTER):
        taken: list[list[Box]] = []
        floor = first[0].bottom
        for boxes in map(boxes_of, rows):
            free = free_parts((left, right), boxes, size * GUTTER)
            if not free or min(box.top for box in boxes) - floor > size * ROW_STEP:
                break
            left, right = free[0] if len(free) == 1 else _likeliest(free, rows[: len(taken) + BLOCK_LINES * 2])
            floor = max(floor, *(box.bottom for box in boxes))
            taken.append(boxes)
        while 0 < len(taken) < len(rows) and _are_level_blocks(taken[-1][0], boxes_of(rows[len(taken)])[0]):
            taken.pop()
        before, after = sides_of(taken, left)
        count = _rows_in_sequence(before, after)
        following = zip(before[count : count + 2], after[count : count + 2], strict=True)
        is_header = any(is_value(text) for one, other in following for text in _texts_of(one + other))
        has_table = any(is_written_in_rows([texts_among(boxes) for boxes in side[:count]]) for side in (before, after))
        if (is_header and not has_table) or not _are_blocks(before[:count], after[:count]):
            count = _rows_of_twin_tables(before, after) or (len(taken) if _are_columns(before, after) else 0)
        if count:
            return count, [[box for boxes in side[:count] for box in boxes] for side in (before, after)]
    return 0, []


def _likeliest(gaps: list[Gap], rows: list[Part]) -> Gap:
    """The one whose sides the file has one after the other for the most rows, and then the widest."""

    def merit(gap: Gap) -> tuple[int, float]:
        return _rows_in_sequence(*sides_of(list(map(boxes_of, rows)), gap[0])), gap[1] - gap[0]

    return max(gaps, key=merit)


def _rows_in_sequence(before: list[list[Box]], after: list[list[Box]]) -> int:
    """Of how many rows the file has all of one side before any of the other. It has a table row by row."""
    last_left, first_right = -math.inf, math.inf
    for count, (one, other) in enumerate(zip(before, after, strict=True)):
        last_left = max([last_left, *_orders_of(one)])
        first_right = min([first_right, *_orders_of(other)])
        if last_left >= first_right:
            return count
    return len(before) if first_right < math.inf else 0


def _are_blocks(before: list[list[Box]], after: list[list[Box]]) -> bool:
    """For sides that the file has one after the other. So it has a form's labels and values, but those are level."""
    left, right = ([at for at, boxes in enumerate(side) if boxes] for side in (before, after))
    sides = [texts_among([*chain(*side)]) for side in (before, after)]
    if min(len(left), len(right)) < BLOCK_LINES:
        runs_over = all(each.text[0].islower() for each in (*sides[0][1:], *sides[1][:1]))
        fewest = PROSE_CHARS if runs_over else SENTENCE_CHARS
        return all(
            len(side) == 2 and len(side[0].text) > fewest and side[1].top < side[0].bottom + side[0].size / 2
            for side in sides
        )
    if all(_is_prose(side) or sum(each.text[0].islower() for each in side) * 2 > len(side) for side in sides):
        return True
    has_own_names = sum(not is_value(text) for boxes in after for text in _texts_of(boxes)[:1]) > len(right) * 0.8
    is_an_address = {has_digits(each.text) for each in sides[0]} == {False, True}
    is_left_apart = is_an_address or is_written_in_rows(list(map(texts_among, before)))
    if has_own_names and is_left_apart and is_written_in_rows(list(map(texts_among, after))):
        return True
    level = sum(
        abs(before[at][0].bottom - after[at][0].bottom) < before[at][0].height * 0.3 for at in right if at in left
    )
    are_tables = all(
        sum(len(side[at]) > 1 for at in rows) * 2 > len(rows) for side, rows in ((before, left), (after, right))
    )
    return level < min(len(left), len(right)) * (1 if are_tables else 0.75)


def _are_columns(before: list[list[Box]], after: list[list[Box]]) -> bool:
    """Both hold running text, or one does and takes no heed of the other's lines."""
    near = [[each[-1] for each in before if each], [each[0] for each in after if each]]
    if not all(near) or sum(bool(CLAUSE_NUMBER.fullmatch(text)) for text in _texts_of(near[0])) * 2 > len(near[0]):
        return False
    in_step = sum(bool(one and other) for one, other in zip(before, after, strict=True))
    is_prose = [_is_prose(texts_among(side)) for side in near]
    if all(is_prose):
        values = sum(any(map(is_value, _texts_of(boxes))) for boxes in before + after)
        return values * 3 < len(before) and not _have_capitals_together(before, after)
    is_long = any(prose and len(side) >= 8 for prose, side in zip(is_prose, near, strict=True))
    has_block = any(not isinstance(each, Text) for side in near for each in side)
    if (has_block and any(is_prose)) or (is_long and in_step * 2 < min(map(len, near))):
        return not is_interleaved(texts_among([*chain(*before)]), texts_among([*chain(*after)]))
    return False


def _orders_of(boxes: list[Box]) -> list[int]:
    return [phrase.order for phrase in texts_among(boxes) if phrase.order is not None]


def _texts_of(boxes: list[Box]) -> list[str]:
    return [phrase.text for phrase in texts_among(boxes)]


def _are_level_blocks(one: Box, other: Box) -> bool:
    """As cards in a row are. If one of them crosses the gutter, none is in a column."""
    return isinstance(one, Block) and isinstance(other, Block) and abs(one.top - other.top) < 1


def _rows_of_twin_tables(before: list[list[Box]], after: list[list[Box]]) -> int:
    """Zero unless they have the same header, which begins at the left one's edge."""
    edge = min((boxes[0].left for boxes in before if boxes), default=0)
    are_twins = any(
        len(texts := _texts_of(one)) > 1 and texts == _texts_of(other) and one[0].left < edge + one[0].width
        for one, other in zip(before[:3], after[:3], strict=True)
    )
    return max(at + 1 for at, boxes in enumerate(after) if boxes or len(before[at]) > 1) if are_twins else 0


def _have_capitals_together(before: list[list[Box]], after: list[list[Box]]) -> bool:
    """As the cells of a table's rows do, and the paragraphs of two columns seldom."""
    one, other = (
        {at for at, boxes in enumerate(side) if any(text[0].isupper() for text in _texts_of(boxes))}
        for side in (before, after)
    )
    return len(one & other) > max(2, len(one | other) * 0.7)


def _is_prose(phrases: list[Text]) -> bool:
    """It is a list, or most of it is in long lines whose sentences go on in the next."""
    if sum(each.text[0] in BULLETS for each in phrases) > 1:
        return True
    running = {
        line
        for above, below in pairwise(phrases)
        if len(above.text) >= PROSE_CHARS and not _begins_anew(below.text)
        if below.text[0] not in TICK_BOXES
        for line in (above, below)
    }
    return sum(len(each.text) for each in running) * 2 > sum(len(each.text) for each in phrases)


def _begins_anew(text: str) -> bool:
    """A term in quotes does, as in a list of definitions. A name in quotes may stand within a sentence."""
    return text[0].isupper() or text[0].isdigit() or (text[0] in '“«"' and text[-1] in '”»"')
