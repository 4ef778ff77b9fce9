"""The numbers of a form that have a box for each digit."""

from dataclasses import replace
from itertools import pairwise

from graphs.documents.layout.geometry import Box, Text, bounds_of, lines_of

Row = tuple[Box, Text]  # of boxes, and the characters in them as one word


def number_in(box: Box, count: int, characters: list[Text]) -> Text:
    """The row has `count` boxes. One that is left empty is a space."""
    first, *_others, last = characters = sorted(characters, key=lambda each: each.x)
    text = first.text + "".join(" " * (b.x - a.x > box.width / count * 1.5) + b.text for a, b in pairwise(characters))
    return replace(first, right=last.right, text=text)


def with_points_joined(rows: list[Row], words: list[Text]) -> tuple[list[Box], list[Text]]:
    """The parts of a date or an amount have a point between their rows. Gives the bounds of each whole number too."""
    boxes = {number: box for box, number in rows}
    points = [word for word in words if word.text in (".", ",")] if rows else []
    wholes: list[Row] = []
    used: set[Text] = set()
    for number in (each for line in lines_of(boxes) for each in line):
        box, (last_box, last) = boxes[number], wholes[-1] if wholes else (boxes[number], number)
        gap = Box(last_box.right, box.top, box.left, box.bottom)
        is_next = 0 < gap.width < box.height * 2 and abs(last_box.y - box.y) < box.height / 2
        if is_next and (point := next(filter(gap.holds, points), None)):
            text = last.text + point.text + number.text
            wholes[-1] = Box(*bounds_of([last_box, box])), replace(last, right=number.right, text=text)
            used.add(point)
        else:
            wholes.append((box, number))
    return [box for box, _number in wholes], [
        *(each for each in words if each not in used),
        *(each for _box, each in wholes),
    ]
