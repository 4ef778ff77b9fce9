"""Puts what is written in a form's box beside the label that stands above the box."""

from dataclasses import replace

from graphs.documents.layout.geometry import Box, Text, bounds_of, lines_of, text_of

LABEL_GAP = 1.2  # of the size of its type: the farthest that a label stands from its box's corner
BOX_LINES = 8  # a taller frame holds a section, not a value


def with_labelled_values(words: list[Text], boxes: list[Box]) -> list[Text]:
    for box in boxes:
        if not (label := _label_above(box, words, boxes)):
            continue
        inside = {word for word in words if box.holds(word)}
        text = f"{text_of([label]).removesuffix(':')}: {text_of(lines_of(inside))}".strip()
        left, _top, right, _bottom = bounds_of(label)
        taken = inside.union(label)
        words = [*(word for word in words if word not in taken), replace(label[0], left=left, right=right, text=text)]
    return words


def _label_above(box: Box, words: list[Text], boxes: list[Box]) -> list[Text]:
    """Empty also where the box is a table's first cell, or has a label at its side."""
    free = [word for word in words if abs(word.y - box.top) < 60 and not any(each.holds(word) for each in boxes)]
    above = [word for word in free if box.overlap(word) > 0 and 0 < box.top - word.y < word.size * (LABEL_GAP + 0.5)]
    if not above or abs((line := lines_of(above)[-1])[0].left - box.left) > line[0].size * LABEL_GAP:
        return []
    size = line[0].size
    label = Box(*bounds_of(line))
    runs_on = any(
        word not in line and label.touches(word, size / 2) and abs(word.y - label.y) < size / 2 for word in free
    )
    has_label_beside = any(box.top < word.y < box.bottom and word.x < box.left for word in free)
    heads_column = any(0 <= each.top - box.bottom + 1 < size and each.overlap(box) > 0 for each in boxes)
    return [] if runs_on or has_label_beside or heads_column or box.height > size * BOX_LINES else line
