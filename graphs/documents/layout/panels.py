"""Finds the boxes that are read by themselves: a sidebar, a summary beside an address, cards side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from graphs.documents.layout.geometry import Box, Line, Text
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.rules import SNAP

FEWEST_LINES = 3
SIDEBAR_LINES = 5  # at least


class Panel(NamedTuple):
    box: Box
    lines: list[Line]

    @property
    def is_sidebar(self) -> bool:
        return self.box.height > self.box.width and len(self.lines) >= SIDEBAR_LINES


def panels_among(boxes: Sequence[Box], words: list[Text]) -> tuple[list[Panel], list[Text]]:
    """`boxes` are frames and coloured areas. Also gives the words that are in no panel."""
    panels, page = [], words
    for box in sorted(boxes, key=lambda box: box.width * box.height):
        beside = [word for word in page if box.top < word.y < box.bottom and not box.holds(word)]
        lines = phrases_of([word for word in words if box.holds(word)]) if beside else []
        if len(lines) >= FEWEST_LINES and (_is_a_card(box, beside, boxes) or not _are_level(lines, beside)):
            panels.append(Panel(box, lines))
            words = [word for word in words if not box.holds(word)]
    return panels, words


def _is_a_card(box: Box, beside: list[Text], boxes: Sequence[Box]) -> bool:
    """All that is beside it stands in boxes like it, with room between them."""
    others = [each for each in boxes if abs(each.width - box.width) < SNAP and not each.touches(box, SNAP)]
    return all(any(other.holds(word) for other in others) for word in beside)


def _are_level(lines: list[Line], beside: list[Text]) -> bool:
    """As those of a table's coloured column are with the rest of their rows."""
    return sum(any(abs(line[0].bottom - word.bottom) < 0.7 for word in beside) for line in lines) * 2 >= len(lines)
