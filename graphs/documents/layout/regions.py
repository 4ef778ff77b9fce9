"""Divides a page into columns, tables and running text, in the order in which they are read."""

from collections.abc import Iterator

from graphs.documents.layout.aligned import aligned_table
from graphs.documents.layout.columns import columns_at_top
from graphs.documents.layout.extent import table_at_top
from graphs.documents.layout.geometry import (
    Block,
    Box,
    Line,
    Text,
    lines_of,
)
from graphs.documents.layout.gutters import Part, boxes_of
from graphs.documents.layout.records import Table
from graphs.documents.layout.sequence import joins_of


def parts_of(lines: list[Line], blocks: list[Table | Block], rules: list[Box]) -> Iterator[Part]:
    rows: list[Part] = sorted([*lines, *blocks], key=lambda row: (round((box := boxes_of(row)[0]).top), box.left))
    goes_on = {line[0] for line, is_joined in zip(lines, joins_of(lines), strict=True) if is_joined}
    while rows:
        count, sides = columns_at_top(rows)
        if sides:
            for side in sides:
                side_lines = lines_of(each for each in side if isinstance(each, Text))
                yield from parts_of(side_lines, [each for each in side if isinstance(each, Table | Block)], rules)
        elif (count := len(run := table_at_top(rows, goes_on))) > 1 and (table := aligned_table(run, rules)):
            yield table
        else:
            count = 1
            yield rows[0]
        del rows[:count]
