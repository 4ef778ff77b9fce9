"""Tells how far down a page a table goes, when no lines are drawn around it."""

import math
import re
import statistics
from itertools import chain, pairwise, takewhile
from typing import cast

from graphs.documents.layout.geometry import CELL_STEP, Line, Text, is_aligned, size_of
from graphs.documents.layout.gutters import ROW_STEP, Part, free_parts, gaps_in
from graphs.documents.layout.phrases import GUTTER, TICK_BOXES
from graphs.documents.layout.rows import Row, as_one_line, rows_of, step_between
from graphs.documents.layout.values import are_labelled, are_ranges, has_digits, is_data, is_date, is_value, label_of

HEADER_ROWS = 2  # more rows with no values are a table of text
CLAUSE_CHARS = 12
TITLE_SCALE = 1.45  # of the type below it
FIELD_STEP = 5  # of the size of the type. A form leaves room to write in

_OPTION = re.compile(f"[{TICK_BOXES}].")


def table_at_top(parts: list[Part], goes_on: set[Text]) -> list[Line]:
    """The first lines, for as long as they leave a gutter free. It ends where the next table's header begins.

    A line whose first phrase is in `goes_on` is known to be of one row with the line above.
    """
    lines = cast(list[Line], list(takewhile(lambda part: isinstance(part, list), parts)))
    rows = rows_of(lines, (line[0] in goes_on for line in lines))
    taken = [next(rows, [])]
    run = [as_one_line(taken[0])]
    if not (run[0] and (gutters := gaps_in(run[0], size_of(run[0]) * GUTTER * 0.5))):
        return []
    if _has_a_title(taken[0], lines[: len(taken[0]) + 2]):
        return []
    for row in rows:
        line = as_one_line(row)
        width = size_of(line) * GUTTER
        free = [part for gutter in gutters for part in free_parts(gutter, line, width * 0.5)]
        is_a_note = _has_a_note_for_values(line, run[-1])
        if not free or _begins_something_else(line, run) or (not is_a_note and _has_other_columns(line, taken)):
            break
        if _divides_a_column(line, taken):
            break
        if len(taken) == 1 and _stands_clear(run[0], line, lines[len(taken[0]) + len(row) :][:1]):
            return []
        is_a_break = _is_heading(line, run) or _begins_totals(line, run)
        if is_a_break and not _goes_on_in(lines[sum(map(len, taken)) + 1 :], run):
            break
        if not (is_a_note or _may_be_a_header(taken)) and _is_another_header(row, run, len(free)):
            break
        if len(line) > 1:
            gutters = free if len(line) <= max(map(len, run)) else gaps_in(line, width) or free
        run.append(line)
        taken.append(row)
    while len(run) > 1 and len(run[-1]) == 1 and not _ends_a_cell(run):
        del run[-1], taken[-1]
    lines = list(chain(*taken))
    parted = [line for line in lines if len(line) > 1]
    return lines if len(parted) > 1 and (any(map(_has_values, parted)) or _lines_up(parted)) else []


def _has_a_note_for_values(line: Line, above: Line) -> bool:
    """A row's name, and words such as "on request" in the place of its prices."""
    return len(line) == 2 < len(above) and line[1].text[0].islower() and is_aligned(line[0], above[:1])


def _has_a_title(row: Row, near: list[Line]) -> bool:
    """A letterhead has, with other text at its right. It begins no table."""
    first = min(chain(*row), key=lambda phrase: phrase.left)
    below = max((each.size for each in chain(*near) if each.y > first.bottom), default=first.size)
    return first.size > below * TITLE_SCALE and not has_digits(first.text)


def _begins_something_else(line: Line, run: list[Line]) -> bool:
    step = step_between(run[-1], line)
    is_far = step > _farthest_step(run) and not (
        _are_fields_of_parties(run[-1], line) and step < line[0].size * FIELD_STEP
    )
    follows_options = len(run) == 1 and _are_options(run[0]) and not any(cell.text[0] in TICK_BOXES for cell in line)
    are_fields = 1 < len(line) < max(map(len, run)) and _are_labelled(line) and not _are_labelled(run[-1])
    is_wrapped = step < size_of(line) * CELL_STEP and line[0].left > run[-1][0].right
    are_fields = are_fields and not (is_wrapped and all(is_aligned(cell, run[-1]) for cell in line))
    return is_far or follows_options or are_fields or _follows_a_dateline(line, run) or _is_footer(line, run)


def _are_fields_of_parties(above: Line, line: Line) -> bool:
    are_two = len(above) == len(line) == 2 and all(abs(a.left - b.left) < 1 for a, b in zip(above, line, strict=True))
    are_named_alike = are_two and label_of(line[0].text) == label_of(line[1].text) != ""
    return are_named_alike or (are_two and _are_labelled(above) and not _are_options(line))


def _are_labelled(line: Line) -> bool:
    return are_labelled(cell.text for cell in line)


def _follows_a_dateline(line: Line, run: list[Line]) -> bool:
    """A contract has its place and its date at the two margins, above clauses that may leave a gutter free."""
    is_dateline = len(run[0]) == 2 and is_date(run[0][1].text) and max(map(len, run[1:]), default=1) == 1
    return is_dateline and len(line[-1].text) > CLAUSE_CHARS and line[-1].left < run[0][1].left - line[-1].size


def _is_footer(line: Line, run: list[Line]) -> bool:
    steps = _steps_in(run[-8:])
    is_apart = step_between(run[-1], line) > max(steps, default=math.inf) * 1.4
    return is_apart and size_of(line) < min(map(size_of, run[-3:])) * 0.85


def _lines_up(lines: list[Line]) -> bool:
    """Whether most cells share an edge or their centre with a cell near by. The wide spaces of running text do not."""
    matches = []
    for place, line in enumerate(lines):
        near = [cell for each in lines[max(place - 3, 0) : place + 4] if each is not line for cell in each[1:]]
        matches += [is_aligned(cell, near) for cell in line[1:]]
    starts = [[cell for before, cell in pairwise(line) if cell.left - before.right > cell.size * 3] for line in lines]
    has_second_margin = any(all(is_aligned(cell, each) for each in starts[1:]) for cell in starts[0])
    return has_second_margin or sum(matches) * 2 > len(matches)


def _has_other_columns(line: Line, taken: list[Row]) -> bool:
    """The table has columns that line up, and the line keeps to none of them. Values need not keep to a header's."""
    lines = list(chain(*taken[-12:]))
    margin = min(each[0].right for each in lines)
    cells = [[cell for cell in each if cell.left > margin] for each in lines]
    above, tolerance = list(chain(*cells)), 1 / 3 if line[0].is_rough else 0.08
    values = [cell for cell in above if is_value(cell.text)]
    own = [cell for cell in line if cell.left > margin]
    are_parties = len(line) == max(map(len, lines)) == 2 and not _has_values(line)  # who sign after a blank
    if len(line) < 2 or are_parties or any(is_aligned(cell, above, tolerance) for cell in own):
        return False
    if any(is_value(cell.text) and cell.overlap(other) > 0 for cell in own for other in values):  # as "(45)" and "60"
        return False
    if not any(is_aligned(cell, chain(*cells[:place])) for place, each in enumerate(cells) for cell in each):
        return False
    if is_data([cell.text for cell in line]):
        return is_data([cell.text for cell in values]) or sum(len(row[0]) > 1 for row in taken) > HEADER_ROWS
    return bool(values) or sum(len(each) > 1 for each in lines) > 2


def _divides_a_column(line: Line, taken: list[Row]) -> bool:
    """Whether it has several cells under one of the table's. Only the lower line of a header does so in one table."""
    parted = [each for each in chain(*taken[-12:]) if len(each) > 1]
    if len(parted) <= HEADER_ROWS + 1 or len(line) < max(map(len, parted)) + 2:
        return False
    return sum(any(sum(cell.overlap(each) > 0 for each in line) > 1 for cell in above) for above in parted) > 1


def _stands_clear(first: Line, line: Line, following: list[Line]) -> bool:
    """Whether the first line is too far above a whole header to be its upper line."""
    step = step_between(first, line)
    is_far = any(step > max(step_between(line, each) * 1.4, size_of(line) * 2.4) for each in following)
    return is_far and len(line) > len(first) and not _has_values(line) and any(map(_has_values, following))


def _may_be_a_header(taken: list[Row]) -> bool:
    """Or its upper line, which has other columns than the lower."""
    return len(taken) == len(taken[0]) == 1 and not any(":" in cell.text for cell in taken[0][0])


def _are_options(line: Line) -> bool:
    return sum(bool(_OPTION.search(cell.text)) for cell in line) > 1


def _begins_totals(line: Line, run: list[Line]) -> bool:
    """Their names stand in none of the table's columns."""
    is_short = len(run) > 2 and 1 < len(line) <= 3 < max(map(len, run)) and is_value(line[-1].text)
    return is_short and not is_value(line[-2].text) and all(line[-2].overlap(cell) <= 0 for cell in chain(*run))


def _goes_on_in(lines: list[Line], run: list[Line]) -> bool:
    """Whether rows in the same columns come next, with no header of their own, as after a section's name or total."""
    line = next((each for each in lines[:3] if len(each) > 1), [])
    cells = list(chain(*run[-8:]))
    are_under = sum(is_aligned(cell, cells) for cell in line) > len(line) * 0.7
    return len(line) > 3 and are_under and is_data([cell.text for cell in line])


def _steps_in(run: list[Line]) -> list[float]:
    return [step_between(above, below) for above, below in pairwise(run)]


def _farthest_step(run: list[Line]) -> float:
    steps = _steps_in(run[-8:])
    return max([size_of(run[-1]) * ROW_STEP, *(step * 1.2 for step in steps)])


def _is_heading(line: Line, run: list[Line]) -> bool:
    return len(line) == 1 and line[0].size > max(map(size_of, run[-3:])) * 1.15


def _is_another_header(row: Row, run: list[Line], gutters: int) -> bool:
    """It has no values, and either its columns or the space above it set it apart from the table so far."""
    line = as_one_line(row)
    figures = [cell.text for cell in (row[0] if len(row[0]) >= len(line) else line) if is_value(cell.text)]
    if len(line) < 2 or (figures and not are_ranges(figures)):
        return False
    steps = _steps_in(run[-12:])
    is_apart = step_between(run[-1], line) > max(steps[-3:], default=size_of(line) * CELL_STEP) * 1.2
    has_new_column = any(all(cell.overlap(other) <= 0 for each in run[:12] for other in each) for cell in line)
    values = [cell for each in run[-3:] for cell in each if is_value(cell.text)]
    follows_values = any(has_new_column or cell.overlap(value) > 0 for cell in line for value in values)
    if sum(any(cell.overlap(value) > 0 for value in values) for cell in line) > 2 and steps:  # words over most values
        has_a_title = len(run[-1]) == 1 and len({cell.text for cell in line}) == len(line)
        is_apart = step_between(run[-1], line) > statistics.median(steps) * 1.5 or is_apart or has_a_title
    return gutters * 2 < len(line) - 1 or is_apart + follows_values + has_new_column > 1


def _has_values(line: Line) -> bool:
    return any(is_value(phrase.text) for phrase in line)


def _ends_a_cell(run: list[Line]) -> bool:
    """Whether the last line, of one phrase, goes on with a cell of the line above."""
    [last], is_close = run[-1], step_between(run[-2], run[-1]) < size_of(run[-1]) * 1.6
    if last.text[0] in TICK_BOXES and _are_options(run[-2]) and is_aligned(last, run[-2]):
        return True
    margin = min(line[0].left for line in run)
    fits = all(last.right < line[1].left for line in run if len(line) > 1)
    return is_close and (last.left > margin + last.size * 2 or last.text[0].islower() or fits)
