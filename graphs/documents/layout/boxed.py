"""The numbers of a form that have a box for each digit."""

from dataclasses import replace
from itertools import pairwise

from graphs.documents.layout.geometry import Box, Text, bounds_of, lines_of

Row = tuple[Box, Text]  # of boxes, and the characters in them as one word


def is_a_number(box: Box, count: int, words: list[Text]) -> bool:
    """Of a row of `count` boxes. A digit or two may be cells of a table, unless their boxes are narrow."""
    is_narrow = box.width < box.height * count * 1.2 and any(word.text.isdigit() for word in words)
    return all(len(word.text) == 1 for word in words) and (len(words) > 2 or is_narrow)


def number_in(box: Box, count: int, characters: list[Text]) -> Text:
    """The row has `count` boxes. One that is left empty is a space."""
    characters = sorted(characters, key=lambda each: each.x)
    first, last = characters[0], characters[-1]
    text = first.text + "".join(" " * (b.x - a.x > box.width / count * 1.5) + b.text for a, b in pairwise(characters))
    return replace(first, right=last.right, text=text)


def with_points_joined(rows: list[Row], words: list[Text]) -> tuple[list[Box], list[Text]]:
    """The parts of a date or an amount have a point between their rows. Also gives the bounds of each lone one."""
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
    numbers = {number: box for box, number in wholes}
    alone = [numbers[line[0]] for line in lines_of(numbers) if len(line) == 1]
    return alone, [*(each for each in words if each not in used), *numbers]
