"""Tables whose columns are told only by how their cells line up."""

from dataclasses import replace
from itertools import chain, pairwise

from graphs.documents.layout.geometry import Box, Line, Text, bounds_of
from graphs.documents.layout.records import Table, cells_of, records_of, row_of
from graphs.documents.layout.rows import Row, as_one_line, rows_of, step_between
from graphs.documents.layout.sequence import joins_of
from graphs.documents.layout.values import is_data, is_date, is_value

HEADER_LINES = 8


def aligned_table(lines: list[Line], rules: list[Box]) -> Table | None:
    """None if the lines have no columns in common."""
    joins = joins_of(lines)
    if False not in joins:  # no row follows another: they are blocks side by side, or columns written one by one
        joins = [None] * len(lines)
    head = _header_lines(list(rows_of(lines, joins)), rules)
    columns = _columns(lines[:head], lines[head:])
    if len(columns) < 2:
        return None
    body = [cells_of((_places_of(phrase, columns)[0], phrase) for phrase in line) for line in lines[head:]]
    rows = [row_of(record, len(columns)) for record in records_of(body, rules, joins[head:])]
    header = _header(lines[:head], columns) if head else None
    box = bounds_of(phrase for line in lines for phrase in line)
    return Table(*box, rows, columns, header) if len(rows) + bool(header) > 1 else None


def _header_lines(rows: list[Row], rules: list[Box]) -> int:
    """Those above the first values, or else those of the first row."""
    first_data = next((place for place, row in enumerate(rows) if is_data([each.text for each in chain(*row)])), None)
    head = first_data if first_data is not None and first_data <= HEADER_LINES else 1
    lines = list(map(as_one_line, rows))
    if 1 < head < len(rows):  # the first row of values may begin higher, where the widest space is
        steps = {place: step_between(lines[place - 1], lines[place]) for place in range(1, head + 1)}
        widest = max(steps, key=steps.__getitem__)
        if steps[head] < steps[widest] * 0.95 and max(map(len, lines[widest:head])) * 2 <= len(lines[widest - 1]):
            head = widest
    values = [each for line in lines[head : head + 1] for each in line if is_value(each.text)]
    head = next((place for place in range(1, head) if _is_a_row(lines[place - 1], lines[place], values)), head)
    return sum(map(len, rows[: _header_height(lines[:head], rules, _row_step(lines[head:]))]))


def _is_a_row(above: Line, line: Line, values: list[Text]) -> bool:
    """Under a whole header, a row may have only dates, or no values. More of the header would stand over those."""
    is_named = 1 < len(line) <= len(above) and line[0].overlap(above[0]) > 0
    is_empty = all(each.overlap(value) <= 0 for each in line for value in values)
    is_dated = len(line) == len(above) > 2 and any(is_date(each.text) for each in line)
    return is_named and (is_dated or (is_empty and not any(each.text[0].islower() for each in line)))


def _row_step(body: list[Line]) -> float:
    return min((step_between(above, below) for above, below in pairwise(body)), default=float("inf"))


def _header_height(lines: list[Line], rules: list[Box], row_step: float) -> int:
    """Of the lines above the first values, the last may be the first row's own, or the name of a section."""
    if not lines:
        return 0
    left, _top, right, _bottom = bounds_of(chain(*lines))
    for height, (above, below) in enumerate(pairwise(lines), 1):
        is_underlined = any(above[0].y < rule.y < below[0].y and rule.width > (right - left) * 0.9 for rule in rules)
        step = step_between(above, below)
        names_section = len(below) == 1 and step > row_step * 0.9 and below[0].left < above[0].right
        is_far = step > 1.5 * below[0].size or names_section
        are_alike = len(below) == len(above) and abs(below[0].left - above[0].left) < 1
        is_to_the_left = below[0].right < above[0].left and step > below[0].size
        has_fewer_cells = len(below) < len(above)
        if (
            (is_underlined and len(below) <= len(above))
            or (is_far and are_alike)
            or (has_fewer_cells and (is_far or is_to_the_left))
        ):
            return height
    return len(lines)


def _columns(head: list[Line], body: list[Line]) -> list[Box]:
    """Narrow cells show where the columns are, so they are placed first. The header only adds empty columns."""
    columns: list[Box] = []
    for lines in ([line for line in body if len(line) > 1], head):
        for phrase in sorted((phrase for line in lines for phrase in line), key=lambda phrase: phrase.width):
            under = [column for column in columns if column.overlap(phrase) > 0]
            if not under:
                columns.append(Box(*bounds_of([phrase])))
            elif len(under) == 1 and lines is not head:
                under[0].left, under[0].right = min(under[0].left, phrase.left), max(under[0].right, phrase.right)
    columns.sort(key=lambda column: column.left)
    place = 0
    while place < len(columns) - 1:
        if _are_one(columns[place], columns[place + 1], head, body):
            columns[place : place + 2] = [Box(*bounds_of(columns[place : place + 2]))]
        else:
            place += 1
    return _with_headings_joined(columns, head, [line for line in body if len(line) > 1])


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


def _places_of(phrase: Text, columns: list[Box]) -> list[int]:
    overlaps = [column.overlap(phrase) for column in columns]
    return [place for place, overlap in enumerate(overlaps) if overlap > 0] or [overlaps.index(max(overlaps))]


def _header(lines: list[Line], columns: list[Box]) -> list[str]:
    """A heading over several columns is part of the name of each."""
    names = [""] * len(columns)
    lines = [*lines[:-1], [part for phrase in lines[-1] for part in _by_column(phrase, columns)]]
    for line in reversed(lines):
        for phrase, places in reversed(list(zip(line, _headed_by(line, columns, names), strict=True))):
            for place in places[:1] if line is lines[-1] else places:
                names[place] = f"{phrase.text} {names[place]}".strip()
    return names


def _by_column(phrase: Text, columns: list[Box]) -> Line:
    """The headings of narrow columns may be only a space apart."""
    under, words = [columns[place] for place in _places_of(phrase, columns)], phrase.text.split()
    if len(under) == 1 or len(under) != len(words):
        return [phrase]
    return [
        replace(phrase, left=each.left, right=each.right, text=word) for each, word in zip(under, words, strict=True)
    ]


def _headed_by(line: Line, columns: list[Box], names_below: list[str]) -> list[list[int]]:
    """The columns of each heading. It may be narrower than they are, but then their own names repeat."""
    headed = [_places_of(phrase, columns) for phrase in line]
    repeated = [place for place, name in enumerate(names_below) if name and names_below.count(name) > 1]
    over = [at for at, places in enumerate(headed) if repeated and repeated[0] <= places[0] <= repeated[-1]]
    if len(over) > 1 and len(repeated) % len(over) == 0:
        size = len(repeated) // len(over)
        groups = [repeated[start : start + size] for start in range(0, len(repeated), size)]
        are_over = all(group[0] <= headed[at][0] <= group[-1] for at, group in zip(over, groups, strict=True))
        if are_over and len({tuple(names_below[place] for place in group) for group in groups}) == 1:
            for at, group in zip(over, groups, strict=True):
                headed[at] = list(range(group[0], group[-1] + 1))
    return headed
