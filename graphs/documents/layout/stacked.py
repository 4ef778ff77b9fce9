"""Puts a form's values beside the labels in smaller type that stand above them, with no box around either."""

from dataclasses import replace
from itertools import chain, pairwise

from graphs.documents.layout.forms import LABEL_CHARS, field_of
from graphs.documents.layout.geometry import SMALLER, Line, Text, is_same_type, lines_of, size_of, text_of
from graphs.documents.layout.gutters import ROW_STEP
from graphs.documents.layout.phrases import TICK_BOXES
from graphs.documents.layout.values import is_value

SMALLEST = 0.55  # of the size of its value. Over larger type, it is a word above a title
# As multiples of the size of the value's type.
VALUE_STEP = 2.0  # from a label down to its value, at most
WRAPPED_STEP = 1.45
INDENT = 0.7  # as of a value in a shaded box

Fields = dict[Text, Line]  # the labels of one line, each with the lines of its value


def with_stacked_fields(lines: list[Line]) -> list[Line]:
    """Such fields stand side by side. Where some do, one that is alone in the same two types is a field too."""
    rows: list[Fields] = []
    taken: set[Text] = set()
    for place, line in enumerate(lines):
        above = [each for each in lines[place - 1] if each not in taken] if place else []
        if row := _fields_in([each for each in line if each not in taken], above, lines[place + 1 : place + 7]):
            rows.append(row)
            taken.update(row, *row.values())
    shared = [types for row in rows if len(row) > 1 for types in _types_of(row)]
    fields = {label: value for row in rows if set(shared) & set(_types_of(row)) for label, value in row.items()}
    if sum(map(bool, fields.values())) < 2:
        return lines
    gone = {*fields, *chain(*fields.values())}
    written = [replace(label, text=field_of(label.text, text_of([each] for each in fields[label]))) for label in fields]
    return lines_of([*written, *(phrase for phrase in chain(*lines) if phrase not in gone)])


def _types_of(row: Fields) -> list[tuple[int, int]]:
    return [(round(label.size), round(value[0].size)) for label, value in row.items() if value]


def _fields_in(line: Line, above: Line, below: list[Line]) -> Fields:
    """Empty where the line is a table's header, or the small print of the row above."""
    pairs = {label: value for label in line if (value := _value_under(label, below)) and _may_be_a_label(label)}
    if not pairs:
        return {}
    first, value = next(iter(pairs.items()))
    labels = [each for each in line if _may_be_a_label(each) and abs(each.size - first.size) < first.size * 0.1]
    place = next(place for place, each in enumerate(below) if value in each)
    beside = [each for each in below[place] if each.right > labels[0].left or len(labels) == 1]
    is_small_print = len(above) > 1 and first.y - above[0].y < value.y - first.y
    has_values_beside = any(each.left > labels[0].left and each.height * SMALLER > first.size for each in line)
    if (
        is_small_print
        or has_values_beside
        or not {*beside} <= {*pairs.values()}
        or _has_more_rows(labels, below[place:])
    ):
        return {}
    return {label: _with_wrapped(pairs[label], below) if label in pairs else [] for label in labels}


def _may_be_a_label(phrase: Text) -> bool:
    is_in_one_type = phrase.height * SMALLER < phrase.size  # and so has no value of its own beside it
    return is_in_one_type and len(phrase.text) < LABEL_CHARS and phrase.text[0].isupper() and ": " not in phrase.text


def _value_under(label: Text, below: list[Line]) -> Text | None:
    if all(each.size * SMALLER <= label.size for line in below[:2] for each in line):
        return None
    value = next((each for each in chain(*below[:2]) if each.overlap(label) > 0), None)
    if value and SMALLEST < label.size / value.size < SMALLER and value.y - label.y < value.size * VALUE_STEP:
        return value if _is_under(label, value) else None
    return None


def _has_more_rows(labels: Line, lines: list[Line]) -> bool:
    """Whether more values follow those of the first line, with no labels of their own."""
    size, to_small = size_of(lines[0]), 0.0
    small: Line = []  # the last line in small type: the next labels, or the small print of a row
    for above, line in pairwise(lines):
        step = line[0].y - above[0].y
        if step > size * ROW_STEP or size < size_of(line) * SMALLER or any(each.text[0] in TICK_BOXES for each in line):
            return False
        if size_of(line) < size * SMALLER and sum(is_value(each.text) for each in line) < 2:
            small, to_small = line, step
            continue
        if small and to_small > step * 0.8 and all(any(_is_under(label, each) for label in small) for each in line):
            return False
        if sum(any(_is_under(label, each) for label in labels) for each in line) > 1:
            return True
    return False


def _is_under(label: Text, value: Text) -> bool:
    return label.offset(value) < value.size * INDENT


def _with_wrapped(value: Text, below: list[Line]) -> Line:
    lines = [value]
    for each in chain(*below):
        is_next = 0 < each.y - lines[-1].y < value.size * WRAPPED_STEP and _is_under(value, each)
        if is_next and is_same_type(each, value):
            lines.append(each)
    return lines
