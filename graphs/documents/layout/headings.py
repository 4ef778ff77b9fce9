"""The header of a table that has no lines around its cells: where it ends, and which columns each heading names."""

from dataclasses import replace
from itertools import chain, pairwise

from graphs.documents.layout.geometry import SMALLER, Box, Line, Text, bounds_of
from graphs.documents.layout.gutters import places_of
from graphs.documents.layout.rows import Row, as_one_line, step_between
from graphs.documents.layout.rules import across_of
from graphs.documents.layout.values import are_fields, has_digits, is_data, is_date, is_value

HEADER_LINES = 8
HEADING_CHARS = 55  # at most, in one line


def header_height(rows: list[Row], rules: list[Box]) -> int:
    """In lines: those above the first values, or else those of the first row."""
    first_data = next((place for place, row in enumerate(rows) if is_data([each.text for each in chain(*row)])), None)
    head = first_data if first_data is not None and first_data <= HEADER_LINES else 1
    lines = list(map(as_one_line, rows))
    if are_fields([[each.text for each in line] for line in lines]) or _begins_with_a_clause(lines):
        return 0
    if 1 < head < len(rows):  # the first row of values may begin higher, where the widest space is
        steps = {place: step_between(lines[place - 1], lines[place]) for place in range(1, head + 1)}
        widest = max(steps, key=steps.__getitem__)
        if steps[head] < steps[widest] * 0.95 and max(map(len, lines[widest:head])) * 2 <= len(lines[widest - 1]):
            head = widest
    values = [each for line in lines[head : head + 1] for each in line if is_value(each.text)]
    head = next((place for place in range(1, head) if _is_a_row(lines[place - 1], lines[place], values)), head)
    head = next((place for place in range(1, head) if _is_like_the_next(*lines[place - 1 : place + 2])), head)
    return sum(map(len, rows[: _rows_of_header(lines[:head], rules, _row_step(lines[head:]))]))


def _begins_with_a_clause(lines: list[Line]) -> bool:
    """With its heading at its side."""
    text = lines[0][-1].text
    return len(lines[0]) == 2 and len(text) > (HEADING_CHARS / 2 if text[0].islower() else HEADING_CHARS)


def _is_a_row(above: Line, line: Line, values: list[Text]) -> bool:
    """Under a whole header, a row may have only dates, or no values. More of the header would stand over those."""
    is_named = 1 < len(line) <= len(above) and line[0].overlap(above[0]) > 0
    is_empty = all(each.overlap(value) <= 0 for each in line for value in values)
    is_dated = len(line) == len(above) > 2 and any(is_date(each.text) for each in line)
    return is_named and (is_dated or (is_empty and not any(each.text[0].islower() for each in line)))


def _is_like_the_next(above: Line, line: Line, below: Line) -> bool:
    """It stands midway between its neighbours and has a name. Both it and the line above have figures."""
    is_even = abs(step_between(above, line) - step_between(line, below)) < line[0].size * 0.1
    is_named = line[0].text[0].isupper() and abs(line[0].left - above[0].left) + abs(line[0].left - below[0].left) < 2
    has_a_code = any(has_digits(cell.text) and not is_date(cell.text) for cell in above)
    have_figures = has_a_code and any(has_digits(cell.text) for cell in line)
    return is_even and is_named and have_figures


def _row_step(body: list[Line]) -> float:
    return min((step_between(above, below) for above, below in pairwise(body)), default=float("inf"))


def _rows_of_header(lines: list[Line], rules: list[Box], row_step: float) -> int:
    """Of the lines above the first values, the last may be the first row's own, or the name of a section."""
    if not lines:
        return 0
    left, _top, right, _bottom = bounds_of(chain(*lines))
    for height, (above, below) in enumerate(pairwise(lines), 1):
        is_underlined = any(above[0].y < rule.y < below[0].y and rule.width > (right - left) * 0.9 for rule in rules)
        step = step_between(above, below)
        is_a_name = len(below) == 1 and not below[0].text[0].islower()
        is_set_off = step > row_step * 0.9 or below[0].size * SMALLER > above[0].size
        names_section = is_a_name and is_set_off and below[0].left < above[0].right
        is_far = step > 1.5 * below[0].size or names_section
        is_named = len(below) == len(above) or (below[0].text[0].isupper() and step > 1.8 * below[0].size)
        are_alike = is_named and abs(below[0].left - above[0].left) < 1
        is_to_the_left = below[0].right < above[0].left and step > below[0].size
        is_a_named_row = len(below) == len(above) + 1 > 2 and all(
            a.offset(b) < 2 for a, b in zip(above, below[1:], strict=True)
        )
        has_fewer_cells = len(below) < len(above)
        if (
            (is_underlined and len(below) <= len(above))
            or (is_far and are_alike)
            or (is_a_named_row and step > 1.8 * below[0].size)
            or (has_fewer_cells and (is_far or is_to_the_left))
        ):
            return height
    return len(lines)


def header_of(lines: list[Line], columns: list[Box], rules: list[Box]) -> list[str]:
    """A heading over several columns is part of the name of each."""
    names = [""] * len(columns)
    upper = [[_as_wide_as_its_rule(phrase, line, columns, rules) for phrase in line] for line in lines[:-1]]
    lines = [*upper, [part for phrase in lines[-1] for part in _by_column(phrase, columns)]]
    for line in reversed(lines):
        for phrase, places in reversed(list(zip(line, _headed_by(line, columns, names), strict=True))):
            for place in places[:1] if line is lines[-1] else places:
                names[place] = f"{phrase.text} {names[place]}".strip()
    return names


def _as_wide_as_its_rule(heading: Text, line: Line, columns: list[Box], rules: list[Box]) -> Text:
    """A line that is drawn under it alone shows which columns it heads."""
    for rule in across_of([rule for rule in rules if 0 < rule.y - heading.y < heading.size * 1.5]):
        under = [column for column in columns[1:] if rule.overlap(column) > column.width * 0.7]
        if under and rule.overlap(columns[0]) < 0 and [each for each in line if rule.overlap(each) > 0] == [heading]:
            return replace(heading, left=under[0].left, right=under[-1].right)
    return heading


def _by_column(phrase: Text, columns: list[Box]) -> Line:
    """The headings of narrow columns may be only a space apart."""
    under, words = [columns[place] for place in places_of(phrase, columns)], phrase.text.split()
    if len(under) == 1 or len(under) != len(words) or phrase.left > under[0].x:
        return [phrase]
    return [
        replace(phrase, left=each.left, right=each.right, text=word) for each, word in zip(under, words, strict=True)
    ]


def _headed_by(line: Line, columns: list[Box], names_below: list[str]) -> list[list[int]]:
    """The columns of each heading. It may be narrower than they are, but then their own names repeat."""
    headed = [places_of(phrase, columns) for phrase in line]
    if groups := _groups_under(line, columns, names_below):
        return headed[: -len(groups)] + groups
    for at, phrase in enumerate(line if any(names_below) else ()):
        headed[at] = _centred_under(phrase, headed[at], columns, {*range(len(columns))} - {*chain(*headed)})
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


def _groups_under(line: Line, columns: list[Box], names_below: list[str]) -> list[list[int]]:
    """Empty unless the last headings share out the last columns, each centred over several with names of their own.

    A name in lower case among others that are not is the end of a heading that wraps.
    """
    groups: list[list[int]] = []
    end = len(columns)
    for heading in reversed(line):
        starts = (at for at in range(1, end - 1) if abs(Box(*bounds_of(columns[at:end])).x - heading.x) < heading.size)
        names = names_below[(start := next(starts, 0)) : end]
        wraps = any(name[:1].islower() for name in names) and any(name[:1].isupper() for name in names)
        if (
            not start
            or not all(names)
            or wraps
            or sum(Box(*bounds_of(columns[start:end])).overlap(each) > 0 for each in line) > 1
        ):
            break
        groups.insert(0, list(range(start, end)))
        end = start
    return groups if len(groups) > 1 else []


def _centred_under(heading: Text, places: list[int], columns: list[Box], free: set[int]) -> list[int]:
    """With one more column, if the heading is centred only over that many."""
    left, _top, right, _bottom = bounds_of(columns[place] for place in places)
    if len(places) > 1 and min(abs(heading.left - left), abs(heading.right - right)) > heading.size / 3:
        for each in (places, [*places, places[-1] + 1], [places[0] - 1, *places]):
            if (
                set(each) <= free.union(places)
                and abs(Box(*bounds_of(columns[at] for at in each)).x - heading.x) < heading.size
            ):
                return each
    return places
