"""Tells where a table's rows begin when no line is drawn between them, and a cell may take several lines of text."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, pairwise

from graphs.documents.layout.geometry import (
    CELL_STEP,
    SMALLER,
    Box,
    Text,
    bounds_of,
    is_staggered,
    joined,
    size_of,
    unwrapped,
)
from graphs.documents.layout.rows import TIGHT
from graphs.documents.layout.sequence import Joins
from graphs.documents.layout.values import are_labelled, is_in_force, is_value, label_of

WRAPPED_CHARS = 20  # at least, in a line whose cell goes on with a capital or a number. A section's name has fewer
BETWEEN_FIELDS = "; "  # of a line that names a section, once they have been made one phrase

Cells = dict[int, Text]  # one line of text, by the numbers of the columns that it fills


@dataclass(slots=True, eq=False)
class Table(Box):
    rows: list[list[str]]
    columns: list[Box]  # where each stands
    header: list[str] | None  # None: it begins with values, as does one that goes on from the page before
    titles: Sequence[str] = ()  # rows above the header that reach over the whole table

    @property
    def all_rows(self) -> list[list[str]]:
        return [self.header, *self.rows] if self.header else self.rows


def cells_of(phrases: Iterable[tuple[int, Text]]) -> Cells:
    """From the phrases of one line, each with its column."""
    cells: Cells = {}
    for column, phrase in phrases:
        cells[column] = joined([cells[column], phrase]) if column in cells else phrase
    return cells


def value_columns(line: Cells) -> set[int]:
    return {column for column, cell in line.items() if is_in_force(cell.text)}


def records_of(lines: list[Cells], rules: list[Box], joins: Joins = ()) -> list[list[Cells]]:
    """The lines of each row. A row has one main line, which holds its values."""
    if len(lines) < 2:
        return [lines] if lines else []
    evidence, records = _Evidence(lines, rules, joins or [None] * len(lines)), [[lines[0]]]
    for place, line in enumerate(lines[1:], 1):
        is_second_main = evidence.main[place] and any(evidence.main[place - len(records[-1]) : place])
        stands_alone = (is_second_main and _has_own_values(line, records[-1])) or _is_a_note(line, records[-1])
        if not stands_alone and evidence.goes_on(place, is_second_main):
            records[-1].append(line)
        else:
            records.append([line])
    return records


class _Evidence:
    """Each list has an item for each line, about that line or the way to it from the line above."""

    def __init__(self, lines: list[Cells], rules: list[Box], joins: Joins) -> None:
        self._lines, self._joins = lines, joins
        boxes = [Box(*bounds_of(line.values())) for line in lines]
        self._steps = [math.inf, *(below.y - above.y for above, below in pairwise(boxes))]
        rules = [rule for rule in rules if boxes[0].y < rule.y < boxes[-1].y]
        rules = [rule for rule in rules if not any(map(partial(_is_of_a_line, rule), lines, boxes))]
        self._is_parted = [False, *(any(_parts(rule, *pair) for rule in rules) for pair in pairwise(boxes))]
        valued = {column for line in lines for column in value_columns(line)} - {0}
        self.main = [len(line) > 1 and bool(valued.intersection(line) if valued else 0 in line) for line in lines]
        self._is_ruled = sum(self._is_parted) > 1 and sum(self._is_parted) >= sum(self.main) * 0.7 - 1
        self._columns = {
            column: Box(*bounds_of(line[column] for line in lines if column in line)) for column in set().union(*lines)
        }
        self._capitalised = _capitalised_columns(list(compress(lines, self.main)), self._columns)
        self._is_exact = not any(cell.is_rough for cell in lines[0].values())
        self._may_wrap = not self._is_exact or any(join is not None for join in joins)  # or its order would show it
        self._tight = self._tight_step()

    def goes_on(self, place: int, is_second_main: bool) -> bool:
        """Whether the line is of one row with the line above. The surest signs come first."""
        above, line, step = self._lines[place - 1], self._lines[place], self._steps[place]
        if self._is_parted[place] or (self._is_a_field(above) and self._is_a_field(line)):
            return False
        if self._is_small_print(place):
            return True
        if self._joins[place] is not None:
            return bool(self._joins[place])
        if step > max(size_of(list(each.values())) for each in (above, line)) * CELL_STEP:
            return False
        if self._begins_a_row(place) or self._is_far_from_its_cells(place):
            return False
        if (
            (step < self._tight and not (self._is_exact and _are_both_named(above, line)))
            or is_staggered(list(above.values()), list(line.values()))
            or (len(line) == 1 and _is_smaller(line, above))
        ):
            return True
        if is_second_main:
            return False
        return self._is_ruled or self._reads_on(place)

    def _is_a_field(self, line: Cells) -> bool:
        """It has a label in its first column and a value beside that, or a field for each of two parties."""
        is_of_parties = len(self._columns) == 2 and are_labelled(cell.text for cell in line.values())
        return len(line) > 1 and 0 in line and (line[0].text.endswith(":") or is_of_parties)

    def _begins_a_row(self, place: int) -> bool:
        """It follows the fields that name a section, or stands between two rows' values and far nearer to the lower."""
        above, line, step = self._lines[place - 1], self._lines[place], self._steps[place]
        if above.keys() == {0} and label_of(above[0].text.partition(BETWEEN_FIELDS)[2]):
            return self.main[place]
        is_nearer = self.main[place - 1 : place + 2] == [True, False, True] and self._steps[place + 1] < step * TIGHT
        return is_nearer and not any(cell.text[0].islower() for cell in line.values())

    def _is_far_from_its_cells(self, place: int) -> bool:
        """The line above is in other columns. It may stand midway between two rows, and must not join them."""
        above, line = self._lines[place - 1], self._lines[place]
        if place < 2 or not (self.main[place - 2] and self.main[place] and above.keys().isdisjoint(line)):
            return False
        size = size_of(list(line.values()))
        return self._steps[place - 1] < size * 1.1 and sum(self._steps[place - 1 : place + 1]) > size * CELL_STEP

    def _is_small_print(self, place: int) -> bool:
        """Of the row above. A label in small type stands nearer to the line under it."""
        above, line, step = self._lines[place - 1], self._lines[place], self._steps[place]
        is_nearer = step < min([size_of(list(above.values())) * CELL_STEP, *self._steps[place + 1 : place + 2]])
        return len(self._lines) > 2 and is_nearer and _is_smaller(line, above) and not value_columns(line)

    def _reads_on(self, place: int) -> bool:
        """Where neither lines, order nor spacing tell, the text itself has to."""
        above, line, step = self._lines[place - 1], self._lines[place], self._steps[place]
        telling = self._capitalised | (line.keys() - {0} if len(line) == 1 else set())
        in_lower_case = {column for column in telling.intersection(line) if line[column].text[0].islower()}
        if len(above) == 1 and in_lower_case.intersection(above) - {0}:
            return True
        if self._is_exact and size_of(list(line.values())) < min(self._steps) < self._tight:
            return False  # this table's cells wrap more tightly
        wraps = self._wraps(place)
        if self.main[place] or 0 in line:
            return 0 in in_lower_case or (self._may_wrap and min(len(above), len(line)) == 1 and wraps)
        is_last = place + 1 == len(self._lines)
        if not is_last and self._steps[place + 1] < step * TIGHT:
            return False
        begins_next_row = not (wraps or is_last) and self._wraps(place + 1)  # whose other cells stand at its foot
        return bool(in_lower_case) or (len(line) == 1 and not begins_next_row)

    def _tight_step(self) -> float:
        """Lines that are closer are lines of one row. A file's own text is placed exactly, and a scan's is not."""
        known = [
            self._steps[place]
            for place, (above, line) in enumerate(pairwise(self._lines), 1)
            if self._joins[place] is False
            or self._is_parted[place]
            or (self.main[place] and _has_own_values(line, [above]))
        ]
        if known and self._is_exact:
            return min(known) * 0.96
        return sorted(self._steps[1:])[(len(self._steps) - 1) * 3 // 4] * TIGHT

    def _wraps(self, place: int) -> bool:
        """Whether the line's first word in a column would not have fitted on the line above."""
        for column in self._lines[place].keys() & self._lines[place - 1].keys():
            above, below = self._lines[place - 1][column], self._lines[place][column]
            first_word = below.width * (len(below.text.split()[0]) + 1) / len(below.text)
            limit = min((box.left for at, box in self._columns.items() if at > column), default=math.inf)
            if len(above.text) >= WRAPPED_CHARS and self._columns[column].right - first_word < above.right < limit:
                return True
        return False


def _capitalised_columns(lines: list[Cells], columns: Iterable[int]) -> set[int]:
    """Those whose cells mostly do not begin in lower case. There, a line that does goes on with a cell."""
    cases = {column: [line[column].text[0].islower() for line in lines if column in line] for column in columns}
    return {column for column, are_lower in cases.items() if sum(are_lower) * 2 <= len(are_lower)}


def _are_both_named(above: Cells, line: Cells) -> bool:
    """As the fields of a form are, whose rows may differ a little in height."""
    return above.keys() & line.keys() > {0} and line[0].text[0].isupper() and not _is_smaller(line, above)


def _is_smaller(line: Cells, other: Cells) -> bool:
    return size_of(list(line.values())) < size_of(list(other.values())) * SMALLER


def _is_of_a_line(rule: Box, line: Cells, box: Box) -> bool:
    """It underlines or strikes one of its texts, or leads the eye from one to the next."""
    if not box.top < rule.y < box.bottom + 1:
        return False
    overlap = max(cell.overlap(rule) for cell in line.values())
    return overlap > rule.width - 3 or (overlap < 1 and box.left < rule.x < box.right)


def _parts(rule: Box, above: Box, below: Box) -> bool:
    return above.y < rule.y < below.y and max(rule.overlap(above), rule.overlap(below)) > 0


def _is_a_note(line: Cells, record: list[Cells]) -> bool:
    """Text that begins under a number and runs on is no part of that number."""
    return len(line) == 1 and any(
        column in value_columns(record[0]) and cell.width > record[0][column].width * 3 and " " in cell.text
        for column, cell in line.items()
    )


def _has_own_values(line: Cells, record: list[Cells]) -> bool:
    """Then it is a row, however close it stands. Not so in smaller type, or with nothing to name it."""
    if not (value_columns(line) - {0} and any(value_columns(each) - {0} for each in record)):
        return False
    is_named = 0 in line or any(not (is_value(cell.text) or cell.text[0].islower()) for cell in line.values())
    return not _is_smaller(line, record[0]) and (is_named or len(value_columns(line)) > 1)


def row_of(record: list[Cells], width: int) -> list[str]:
    return [unwrapped(line[column].text for line in record if column in line) for column in range(width)]
