"""Puts what is written on a form's line beside the label at the left of that line."""

from dataclasses import replace

from graphs.documents.layout.forms import LABEL_CHARS, field_of
from graphs.documents.layout.geometry import Box, Line, Text, bounds_of, joined
from graphs.documents.layout.phrases import TICK_BOXES

# As multiples of the size of the type.
LABEL_GAP = 2  # from a label to its line, at most
INDENT = 2.5  # of a value that is not centred on its line
SHORTEST = 3


def with_filled_blanks(lines: list[Line], rules: list[Box]) -> list[Line]:
    """`rules` run across the page, each in one piece. A line of the page that has other text too is left alone."""
    return [_fields_in(line, rules) or line for line in lines]


def _fields_in(line: Line, rules: list[Box]) -> Line:
    if len(line) == 1:
        return []
    first = line[0]
    under = [rule for rule in rules if 0 < rule.y - first.y < first.size * 1.2 and rule.width > first.size * SHORTEST]
    fields: Line = []
    rest = list(line)
    for rule in sorted(under, key=lambda rule: rule.left):
        if not rest or not _is_its_label(label := rest.pop(0), rule):
            return []
        value = [each for each in rest if rule.left < each.x < rule.right]
        if value and not _is_written_on(rule, joined(value)):
            return []
        del rest[: len(value)]
        text = field_of(label.text, joined(value).text if value else "")
        fields.append(replace(label, right=bounds_of([label, *value])[2], text=text))
    is_filled = len(fields) < len(line)
    return fields if is_filled and not rest else []


def _is_its_label(label: Text, rule: Box) -> bool:
    is_a_name = label.text[0].isupper() and len(label.text) < LABEL_CHARS and not set(label.text) & set(TICK_BOXES)
    return is_a_name and -label.size / 3 < rule.left - label.right < label.size * LABEL_GAP


def _is_written_on(rule: Box, value: Text) -> bool:
    """An amount over the line of a total is set to the right."""
    return min(value.left - rule.left, abs(value.x - rule.x)) < value.size * INDENT
