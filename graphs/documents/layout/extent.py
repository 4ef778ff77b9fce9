"""Tells how far down a page a table goes, when no lines are drawn around it."""

from itertools import chain, pairwise

from graphs.documents.layout.geometry import (
    Line,
    is_staggered,
    level_of,
    size_of,
)
from graphs.documents.layout.gutters import ROW_STEP, Part, free_parts, gaps_in
from graphs.documents.layout.phrases import GUTTER
from graphs.documents.layout.records import is_value


def table_at_top(rows: list[Part]) -> list[Line]:
    """The first lines, for as long as they leave a gutter free. It ends where the next table's header begins."""
    if not isinstance(first := rows[0], list):
        return []
    staggered = [line for line in rows[1:2] if isinstance(line, list) and is_staggered(first, line)]
    if not (gutters := gaps_in([*first, *chain(*staggered)], size_of(first) * GUTTER)):
        return []
    run = [first]
    for line in rows[1:]:
        if not isinstance(line, list) or level_of(line) - level_of(run[-1]) > _farthest_step(run):
            break
        width = size_of(line) * GUTTER
        if not (free := [part for gutter in gutters for part in free_parts(gutter, line, width * 0.5)]):
            break
        if _is_heading(line, run) or _is_another_header(line, run, len(free)):
            break
        if len(line) > 1:
            gutters = free if len(line) <= max(map(len, run)) else gaps_in(line, width) or free
        run.append(line)
    while len(run[-1]) == 1 and not _ends_a_cell(run):
        run.pop()
    parted = [line for line in run if len(line) > 1]
    return run if len(parted) > 1 and (any(map(_has_values, parted)) or _lines_up(parted)) else []


def _lines_up(lines: list[Line]) -> bool:
    """Whether most cells share an edge or their centre with a cell near by. The wide spaces of running text do not."""
    matches = [
        any(
            min(abs(cell.left - other.left), abs(cell.x - other.x), abs(cell.right - other.right)) < cell.size / 3
            for near in (*lines[max(place - 3, 0) : place], *lines[place + 1 : place + 4])
            for other in near[1:]
        )
        for place, line in enumerate(lines)
        for cell in line[1:]
    ]
    return sum(matches) * 2 > len(matches)


def _farthest_step(run: list[Line]) -> float:
    steps = [level_of(below) - level_of(above) for above, below in pairwise(run[-8:])]
    return max([size_of(run[-1]) * ROW_STEP, *(step * 1.2 for step in steps)])


def _is_heading(line: Line, run: list[Line]) -> bool:
    return len(line) == 1 and line[0].size > max(map(size_of, run[-3:])) * 1.15


def _is_another_header(line: Line, run: list[Line], gutters: int) -> bool:
    """It has no values, and either its columns or the space above it set it apart from the table so far."""
    if len(line) < 2 or len(run) < 2 or _has_values(line):
        return False
    step = level_of(line) - level_of(run[-1])
    is_apart = step > max(level_of(below) - level_of(above) for above, below in pairwise(run[-12:])) * 1.2
    follows_values = any(map(_has_values, run[-3:]))
    has_new_column = any(all(cell.overlap(other) <= 0 for each in run[:12] for other in each) for cell in line)
    return gutters * 2 < len(line) - 1 or is_apart + follows_values + has_new_column > 1


def _has_values(line: Line) -> bool:
    return any(is_value(phrase.text) for phrase in line)


def _ends_a_cell(run: list[Line]) -> bool:
    """Whether the last line, of one phrase, goes on with a cell of the line above."""
    [last], is_close = run[-1], level_of(run[-1]) - level_of(run[-2]) < size_of(run[-1]) * 1.6
    margin = min(line[0].left for line in run)
    fits = all(last.right < line[1].left for line in run if len(line) > 1)
    return is_close and (last.left > margin + last.size * 2 or last.text[0].islower() or fits)
