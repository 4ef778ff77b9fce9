"""Puts what is written in a form beside its label, where that stands above its box, beside it or at the top of it."""

from dataclasses import replace
from itertools import chain, takewhile

from graphs.documents.layout.geometry import Box, Line, Text, bounds_of, lines_of, size_of, text_of
from graphs.documents.layout.phrases import TICK_BOXES, phrases_of

LABEL_CHARS = 60  # at most
LABEL_DIGITS = 6  # at most. With more, the line is the end of an address
CARD_SCALE = 1.4  # a box whose types differ more is a card, and holds no single value
LABEL_GAP = 1.2  # of the size of its type: the farthest that a label stands from its box's corner
BOX_LINES = 8  # a taller frame holds a section, not a value


def boxed_fields(cells: list[list[Line]]) -> list[str]:
    """Of a grid whose every cell has its label in small type, above what is filled in. Empty for a table."""
    small = min(size_of(lines[0]) for lines in cells) * 1.1
    labels = [list(takewhile(lambda line: size_of(line) < small, lines)) for lines in cells]
    values = [lines[len(label) :] for lines, label in zip(cells, labels, strict=True)]
    is_form = sum(map(bool, labels)) > len(cells) * 0.9 and sum(map(bool, values)) * 3 > len(cells)
    if not is_form or any(size_of(line) < small for line in chain(*values)):
        return []
    return [field_of(text_of(label), text_of(value)) for label, value in zip(labels, values, strict=True)]


def field_of(label: str, value: str) -> str:
    return f"{label.removesuffix(':')}: {value}".strip() if label else value


def with_labelled_values(words: list[Text], boxes: list[Box]) -> list[Text]:
    for box in boxes:
        if not (label := _label_above(box, words, boxes) or _wrapped_beside(box, words, boxes)):
            continue
        inside = {word for word in words if box.holds(word)}
        text = field_of(text_of(lines_of(label)), text_of(lines_of(inside)))
        left, _top, right, _bottom = bounds_of(label)
        level = min(inside, key=lambda word: word.y) if inside and right < box.left else label[0]
        taken = inside.union(label)
        words = [*(word for word in words if word not in taken), replace(level, left=left, right=right, text=text)]
    return words


def _wrapped_beside(box: Box, words: list[Text], boxes: list[Box]) -> list[Text]:
    """The label at the box's left, if it takes two lines. One of a single line reads rightly as it is."""
    level = [each for each in boxes if each.top < box.y < each.bottom and each.right < box.left]
    start = max((each.right for each in level), default=0)
    near = [
        word for word in words if start < word.x < box.left and box.top - word.size < word.y < box.bottom + word.size
    ]
    lines = phrases_of(near) if near and box.height < near[0].size * BOX_LINES / 2 else []
    if len(lines) != 2 or len(lines[0] + lines[1]) > 2 or any(each.holds(word) for each in boxes for word in near):
        return []
    (first,), (second,) = lines
    is_wrapped = second.y - first.y < first.size * 1.5 and second.text[0].islower() and first.overlap(second) > 0
    return list(chain(*lines_of(near))) if is_wrapped else []


def _label_above(box: Box, words: list[Text], boxes: list[Box]) -> list[Text]:
    """Empty also where the box is a table's first cell, or has a label at its side."""
    free = [word for word in words if abs(word.y - box.top) < 60 and not any(each.holds(word) for each in boxes)]
    above = [word for word in free if box.overlap(word) > 0 and 0 < box.top - word.y < word.size * (LABEL_GAP + 0.5)]
    if not above or abs((line := lines_of(above)[-1])[0].left - box.left) > line[0].size * LABEL_GAP:
        return []
    is_other_text = (
        any(word.text in TICK_BOXES for word in line) or sum(map(str.isdigit, text_of([line]))) > LABEL_DIGITS
    )
    sizes = [word.size for word in words if box.holds(word)] or [1]
    if is_other_text or max(sizes) > min(sizes) * CARD_SCALE:
        return []
    size = line[0].size
    label = Box(*bounds_of(line))
    runs_on = any(
        word not in line and label.touches(word, size / 2) and abs(word.y - label.y) < size / 2 for word in free
    )
    has_label_beside = any(box.top < word.y < box.bottom and word.x < box.left for word in free)
    has_box_under = any(0 <= each.top - box.bottom + 1 < size and each.overlap(box) > 0 for each in boxes)
    has_text_under = any(0 < word.y - box.bottom < size and box.overlap(word) > 0 for word in free)
    heads_column = has_box_under and not has_text_under and not line[-1].text.endswith(":")
    return [] if runs_on or has_label_beside or heads_column or box.height > size * BOX_LINES else line
