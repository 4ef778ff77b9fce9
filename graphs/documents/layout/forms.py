"""Puts what is written in a form beside its label, where that stands above its box or under its line."""

from dataclasses import replace
from itertools import chain, takewhile

from graphs.documents.layout.geometry import Box, Line, Text, bounds_of, lines_of, size_of, text_of
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.rules import across_of
from graphs.documents.layout.values import is_value

CAPTION_SIZE = 8.5  # at most, or a point more in brackets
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
    return [_field(text_of(label), text_of(value)) for label, value in zip(labels, values, strict=True)]


def _field(label: str, value: str) -> str:
    return f"{label.removesuffix(':')}: {value}".strip() if label else value


def with_captioned_values(words: list[Text], rules: list[Box]) -> list[Text]:
    """Such blanks stand side by side, or have a caption in brackets at their centre. An underlined heading has not."""
    small = [word for word in words if word.size <= CAPTION_SIZE + 1]
    found = [blank for rule in (across_of(rules) if small else ()) if (blank := _blank_on(rule, small, words))]
    for rule, caption, value in found:
        level = [written for other, _caption, written in found if abs(rule.y - other.y) < caption[0].size * 2]
        is_centred = abs(Box(*bounds_of(caption)).x - rule.x) < rule.width / 6
        if any(level) and (len(level) > 1 or (is_centred and caption[0].text.startswith("("))):
            label, taken = text_of([caption]), {*caption, *value}
            label = label[1:-1] if label.startswith("(") and label.endswith(")") else label
            text = _field(label, text_of(lines_of(value)))
            size = caption[0].size
            top, right = rule.y - size, min(rule.right, rule.left + len(text) * size / 2) - size
            words = [*(word for word in words if word not in taken), Text(rule.left, top, right, rule.y, text, size)]
    return words


def _blank_on(rule: Box, small: list[Text], words: list[Text]) -> tuple[Box, list[Text], list[Text]] | None:
    """The line, the one phrase in small type that is under it, and what is written on it in larger type."""
    below = [word for word in small if 0 < word.y - rule.y < word.size * 1.6 and rule.overlap(word) > 0]
    if not below or len(lines := phrases_of(below)) > 1 or len(lines[0]) > 1 or is_value(lines[0][0].text):
        return None
    caption = lines[0][0]
    near = [word for word in words if abs(word.y - rule.y) < word.size * 3 and rule.overlap(word) > 0]
    value = [word for word in near if 0 < rule.y - word.y < word.size * 1.3]
    has_more_lines = any(word not in below and 0 < word.y - caption.y < caption.size * 1.5 for word in near)
    is_small = caption.size <= CAPTION_SIZE or caption.text.startswith("(")
    is_in_larger_type = all(word.size > caption.size * 1.1 for word in value)
    return (rule, lines_of(below)[0], value) if is_small and is_in_larger_type and not has_more_lines else None


def with_labelled_values(words: list[Text], boxes: list[Box]) -> list[Text]:
    for box in boxes:
        if not (label := _label_above(box, words, boxes)):
            continue
        inside = {word for word in words if box.holds(word)}
        text = _field(text_of([label]), text_of(lines_of(inside)))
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
