"""Finds what is read by itself: a sidebar, a summary beside an address, cards side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise, takewhile

from graphs.documents.layout.geometry import SMALLER, Block, Box, Line, Text, bounds_of, lines_of
from graphs.documents.layout.gutters import ROW_STEP, Part
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.rules import SNAP
from graphs.documents.layout.values import has_digits, is_value

FEWEST_LINES = 3
SIDEBAR_LINES = 5  # at least
MOST_FIELDS = 8


@dataclass(slots=True, eq=False)
class Panel(Block):
    """It takes its place on the page as a block does, and is then read from its lines."""

    lines: list[Line]
    is_sidebar: bool = False


def panels_in(boxes: Sequence[Box], words: list[Text]) -> tuple[list[Panel], list[Text]]:
    """`boxes` are frames and coloured areas. Also gives the words that are in no panel."""
    panels, page = [], words
    for box in sorted(boxes, key=lambda box: box.width * box.height):
        inside = [word for word in words if box.holds(word)]
        beside = [word for word in page if box.top < word.y < box.bottom and not box.holds(word)]
        lines = phrases_of(inside) if len(lines_of(beside)) > 1 else []
        is_a_card = len(lines) >= FEWEST_LINES and _is_a_card(box, boxes, inside + beside)
        if is_a_card or (len(lines) >= FEWEST_LINES and not _is_a_column(lines, beside)):
            is_at_a_side = len({word.x < box.x for word in beside}) == 1
            is_sidebar = is_at_a_side and not is_a_card and box.height > box.width and len(lines) >= SIDEBAR_LINES
            panels.append(
                Panel(*bounds_of([box]), "", _with_its_title_first(lines) if is_a_card else lines, is_sidebar)
            )
            words = [word for word in words if not box.holds(word)]
    return panels, words


def _with_its_title_first(lines: list[Line]) -> list[Line]:
    """A badge above a card's title would read as the end of the card before it. So the two change places."""
    badge, title, *rest = lines
    is_larger = all(title[0].size * SMALLER > each[0].size for each in (badge, rest[0]))
    if len(badge + title) > 2 or not is_larger or has_digits(title[0].text):
        return lines
    return [[_level_with(title[0], badge[0])], [_level_with(badge[0], title[0])], *rest]


def _level_with(text: Text, other: Text) -> Text:
    return replace(text, top=other.bottom - text.height, bottom=other.bottom, order=other.order)


def _is_a_card(box: Box, boxes: Sequence[Box], words: list[Text]) -> bool:
    """All these words stand in boxes like it, and none of those has only the names for the others' figures."""
    cards = [box, *(each for each in boxes if abs(each.width - box.width) < SNAP and not each.touches(box, SNAP))]
    texts = ["".join(word.text for word in words if card.holds(word)) for card in cards]
    are_alike = len({has_digits(text) for text in texts if text}) == 1
    return are_alike and all(any(card.holds(word) for card in cards) for word in words)


def _is_a_column(lines: list[Line], beside: list[Text]) -> bool:
    """Of a table. Its lines are level with the rest of their rows, or nearly so if the file has those between them."""
    first, last = lines[0][0].order or 0, lines[-1][0].order or 0
    tolerance = lines[0][0].size / 4 if any(first < (word.order or 0) < last for word in beside) else 0.7
    return sum(any(abs(line[0].bottom - word.bottom) < tolerance for word in beside) for line in lines) * 2 >= len(
        lines
    )


def after_their_left(parts: list[Part]) -> list[Part]:
    """Under a line that heads both sides, a panel is read after the lines at its left, even if it begins higher."""
    for place, (headings, panel) in enumerate(list(pairwise(parts)), 1):
        if isinstance(panel, Panel) and isinstance(headings, list) and headings[0].right < panel.left < headings[-1].x:
            beside = takewhile(partial(_is_at_the_left, panel), parts[place + 1 :])
            parts.insert(place + len(list(beside)), parts.pop(place))
    return parts


def _is_at_the_left(panel: Panel, part: Part) -> bool:
    return isinstance(part, list) and part[0].y < panel.bottom and part[-1].right < panel.left


def fields_beside_an_address(lines: list[Line]) -> tuple[list[Panel], list[Line]]:
    """An account's details need no box: their rows are farther apart than its lines. Also gives the other lines."""
    for pairs in _lists_of_pairs(lines):
        box, step = Box(*bounds_of(chain(*pairs))), min(below[0].y - above[0].y for above, below in pairwise(pairs))
        near = [each for line in lines for each in line if box.top - step / 2 < each.y < box.bottom + step / 2]
        address = [each for each in near if each.right < box.left]
        steps = [below.y - above.y for above, below in pairwise(address)]
        is_a_block = FEWEST_LINES <= len(address) <= len(pairs) + 2 and max(steps) < min(min(steps) * 1.2, step * 0.87)
        if is_a_block and len(near) == len(address) + 2 * len(pairs):
            others = lines_of(each for each in chain(*lines) if not box.holds(each))
            return [Panel(*bounds_of([box]), "", pairs)], others
    return [], lines


def _lists_of_pairs(lines: list[Line]) -> list[list[Line]]:
    """Each pair is a label and its value, which end their line. A list's labels stand one under another."""
    lists: list[list[Line]] = []
    for label, value in (line[-2:] for line in lines if 1 < len(line) < 4 and not is_value(line[-2].text)):
        above = lists[-1][-1][0] if lists else None
        if not (above and abs(above.left - label.left) < SNAP and label.y - above.y < label.size * ROW_STEP):
            lists.append([])
        lists[-1].append([label, value])
    return [each for each in lists if FEWEST_LINES <= len(each) <= MOST_FIELDS]
