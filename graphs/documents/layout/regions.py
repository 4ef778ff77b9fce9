"""Divides a page into columns, tables and running text, in the order in which they are read."""

from collections.abc import Iterator
from dataclasses import replace

from graphs.documents.layout.aligned import aligned_table
from graphs.documents.layout.columns import columns_at_top
from graphs.documents.layout.extent import table_at_top
from graphs.documents.layout.geometry import (
    CELL_STEP,
    Block,
    Box,
    Line,
    Text,
    bounds_of,
    is_aligned,
    lines_of,
)
from graphs.documents.layout.gutters import ROW_STEP, Part, boxes_of
from graphs.documents.layout.records import BETWEEN_FIELDS, Table
from graphs.documents.layout.sequence import joins_of
from graphs.documents.layout.text_columns import text_columns_in
from graphs.documents.layout.values import are_labelled, is_data


def parts_of(lines: list[Line], blocks: list[Table | Block], rules: list[Box]) -> Iterator[Part]:
    lines = _with_sections_named(lines)
    rows: list[Part] = sorted([*lines, *blocks], key=lambda row: (round((box := boxes_of(row)[0]).top), box.left))
    goes_on = {line[0] for line, is_joined in zip(lines, joins_of(lines), strict=True) if is_joined}
    done = 0
    for start, end, sides in text_columns_in(rows):
        yield from _parts_down(rows[done:start], goes_on, rules)
        yield from _parts_across(sides, rules)
        done = end
    yield from _parts_down(rows[done:], goes_on, rules)


def _with_sections_named(lines: list[Line]) -> list[Line]:
    """Fields that stand between the rows of a wider table, as "Patient: … Claim: …", are the name of one section."""
    named = list(lines)
    for place, (above, line, below) in enumerate(zip(lines, lines[1:], lines[2:], strict=False), 1):
        is_between = (
            1 < len(line) < min(len(above), len(below)) and below[0].y - above[0].y < line[0].size * ROW_STEP * 2
        )
        is_named = is_between and are_labelled(each.text for each in line) and line[0].left < below[0].left + 1
        if is_named and is_data([each.text for each in below]) and not all(is_aligned(each, above) for each in line):
            # It keeps the first field's place, so that the gaps between the columns stay free.
            named[place] = [replace(line[0], text=BETWEEN_FIELDS.join(each.text for each in line))]
    return named


def with_whole_paragraphs(parts: list[Part]) -> list[Part]:
    """A name or a table that stands beside an address begins between two of its lines. It goes before or after it."""
    for place in range(1, len(parts) - 1):
        above, part, below = (Box(*bounds_of(boxes_of(each))) for each in parts[place - 1 : place + 2])
        if _is_next_line(parts[place - 1], parts[place + 1]) and max(part.overlap(above), part.overlap(below)) < 0:
            start = place - 1
            while part.x < above.x and start and _is_next_line(parts[start - 1], parts[start]):
                start -= 1
            parts.insert(start if part.x < above.x else place + 1, parts.pop(place))
    return parts


def _is_next_line(above: Part, below: Part) -> bool:
    if not (isinstance(above, list) and isinstance(below, list) and len(above) == len(below) == 1):
        return False
    return (
        above[0].overlap(below[0]) > 0 and 0 < below[0].y - above[0].y < min(above[0].size, below[0].size) * CELL_STEP
    )


def _parts_across(sides: list[list[Box]], rules: list[Box]) -> Iterator[Part]:
    for side in sides:
        lines = lines_of(each for each in side if isinstance(each, Text))
        yield from parts_of(lines, [each for each in side if isinstance(each, Table | Block)], rules)


def _parts_down(rows: list[Part], goes_on: set[Text], rules: list[Box]) -> Iterator[Part]:
    while rows:
        count, sides = columns_at_top(rows)
        if sides:
            yield from _parts_across(sides, rules)
        elif (count := len(run := table_at_top(rows, goes_on))) > 1 and (table := aligned_table(run, rules)):
            yield table
        else:
            count = 1
            yield rows[0]
        del rows[:count]
