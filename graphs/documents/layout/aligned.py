"""Tables whose columns are told only by how their cells line up."""

from collections.abc import Iterator
from itertools import chain

from graphs.documents.layout.geometry import Box, Line, Text, bounds_of
from graphs.documents.layout.gutters import places_of
from graphs.documents.layout.headings import header_height, header_of
from graphs.documents.layout.records import Table, cells_of, records_of, row_of
from graphs.documents.layout.rows import rows_of
from graphs.documents.layout.sequence import joins_of
from graphs.documents.layout.values import is_value


def aligned_table(lines: list[Line], rules: list[Box]) -> Table | None:
    """None if the lines have no columns in common."""
    joins = joins_of(lines)
    if False not in joins:  # no row follows another: they are blocks side by side, or columns written one by one
        joins = [None] * len(lines)
    head = header_height(list(rows_of(lines, joins)), rules)
    columns = _columns(lines[:head], lines[head:])
    if len(columns) < 2:
        return None
    body = [cells_of(_placed(line, columns)) for line in lines[head:]]
    rows = [row_of(record, len(columns)) for record in records_of(body, rules, joins[head:])]
    header = header_of(lines[:head], columns, rules) if head else None
    box = bounds_of(phrase for line in lines for phrase in line)
    return Table(*box, rows, columns, header) if len(rows) + bool(header) > 1 else None


def _columns(head: list[Line], body: list[Line]) -> list[Box]:
    """Narrow cells show where the columns are, so they are placed first. The header only adds empty columns."""
    columns: list[Box] = []
    for lines in ([line for line in body if len(line) > 1], head):
        for phrase in sorted((phrase for line in lines for phrase in line), key=lambda phrase: phrase.width):
            under = [column for column in columns if column.overlap(phrase) > 0]
            if not under:
                columns.append(Box(*bounds_of([phrase])))
            elif len(under) == 1 and lines is not head and not _is_astray(phrase, under[0]):
                under[0].left, under[0].right = min(under[0].left, phrase.left), max(under[0].right, phrase.right)
    columns.sort(key=lambda column: column.left)
    place = 0
    while place < len(columns) - 1:
        if _are_one(columns[place], columns[place + 1], head, body):
            columns[place : place + 2] = [Box(*bounds_of(columns[place : place + 2]))]
        else:
            place += 1
    return _with_headings_joined(columns, head, [line for line in body if len(line) > 1])


def _is_astray(phrase: Text, column: Box) -> bool:
    return column.offset(phrase) > phrase.size and column.overlap(phrase) < phrase.width / 2


def _placed(line: Line, columns: list[Box]) -> Iterator[tuple[int, Text]]:
    """Words that are centred over the last columns, as "on request" in the place of prices, hold for each."""
    places = [places_of(phrase, columns)[0] for phrase in line]
    yield from zip(places[:-1], line, strict=False)
    last, free = line[-1], range(max(places[:-1], default=len(columns)) + 1, len(columns))
    is_centred = len(free) > 1 and abs(Box(*bounds_of(columns[free[0] :])).x - last.x) < last.size
    is_over_all = is_centred and not is_value(last.text) and _is_astray(last, columns[places[-1]])
    yield from ((place, last) for place in (free if is_over_all else places[-1:]))


def _are_one(left: Box, right: Box, head: list[Line], body: list[Line]) -> bool:
    """Whether text runs over the gap between them in more lines than it stops there."""
    crossing = parted = 0
    for line in (*head, *(line for line in body if len(line) > 1)):
        if any(phrase.overlap(left) > 0 and phrase.overlap(right) > 0 for phrase in line):
            crossing += 1
        else:
            parted += all(any(phrase.overlap(column) > 0 for phrase in line) for column in (left, right))
    return crossing > parted


def _with_headings_joined(columns: list[Box], head: list[Line], body: list[Line]) -> list[Box]:
    """A heading may be set to the left of its column and the numbers to the right, so that they share no part."""

    def is_used(column: Box, lines: list[Line]) -> bool:
        return any(column.overlap(phrase) > 0 for line in lines for phrase in line)

    kept: list[Box] = []
    for column in columns:
        is_after_heading = kept and not is_used(kept[-1], body) and not is_used(column, head)
        is_after_values = kept and not is_used(kept[-1], head) and not is_used(column, body)
        if len(kept) == 1 and any(column.overlap(each) > 0 and is_value(each.text) for each in chain(*head)):
            is_after_values = False  # a year with no figures, beside the names of the rows
        if is_after_heading or is_after_values or (len(kept) > 1 and _are_both_ends(kept[-1], column, head, body)):
            kept[-1] = Box(*bounds_of([kept[-1], column]))
        elif is_used(column, body) or is_used(column, head[-1:]) or not _stands_between(column, columns, head):
            kept.append(column)
    return kept


def _are_both_ends(left: Box, right: Box, head: list[Line], body: list[Line]) -> bool:
    """A spreadsheet sets a column's words to the left and its numbers to the right, here under a centred heading."""
    both = Box(*bounds_of([left, right]))
    headings = [each for line in head[-1:] for each in line if both.overlap(each) > 0]
    if len(headings) != 1 or abs(headings[0].x - both.x) > headings[0].size:
        return False
    return not any(all(any(end.overlap(each) > 0 for each in line) for end in (left, right)) for line in body)


def _stands_between(column: Box, columns: list[Box], head: list[Line]) -> bool:
    """Whether it is only a heading over the two columns at its sides."""
    place = columns.index(column)
    sides = columns[max(place - 1, 0) : place + 2 : 2]
    return len(sides) == 2 and place > 0 and all(any(side.overlap(each) > 0 for each in head[-1]) for side in sides)
