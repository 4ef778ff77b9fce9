"""Marks words that are struck through, since such a price or clause must not read as one that holds."""

from bisect import bisect_left
from operator import attrgetter

from graphs.documents.layout.geometry import Box, Text, bounds_of


def mark_struck(words: list[Text], rules: list[Box], annotated: list[Box]) -> None:
    """By a line in the page itself, or by an annotation that covers them."""
    struck = {word for box in annotated for word in words if box.holds(word)}
    across = [rule for rule in rules if rule.width > rule.height]
    upright = sorted((word for word in words if not word.is_sideways), key=attrgetter("y")) if across else []
    levels = [word.y for word in upright]
    for rule in across:
        near = upright[bisect_left(levels, rule.y - 5) : bisect_left(levels, rule.y + 5)]
        line = [word for word in near if abs(word.y - rule.y) < word.size * 0.17]
        # A line that strikes text ends with that text. One of a table or a chart runs on.
        if line and rule.width < Box(*bounds_of(line)).overlap(rule) + line[0].size * 2:
            struck.update(word for word in line if rule.overlap(word) > word.width * 0.7)
    for word in struck:
        word.text = f"~~{word.text}~~"
