"""Finds the tables on a sheet, among its titles, date lines and notes."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from graphs.documents.grids import Grid
from graphs.documents.sheets.cells import EMPTY, Cell, Sheet, spans_among

LINES_ABOVE_HEADER = 40  # how far below a line its table's header may be
ROWS_THAT_TELL = 8  # the rows under a header that show what its columns hold

_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?|\d\d?[./-]\d\d?[./-]\d{2,4}")
_NUMBER = re.compile(r"\W{0,3}\d[\d\W]*(?:руб\.?|р\.|[A-Z]{3}|[AP]M)?")
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d])\S+")
# What people write in place of a figure, and never as a column's name
_NO_FIGURE = re.compile(
    r"[^\w№#%]*|n/a|tb[acd]|poa|free|call|(?:up)?on request|sold out|нет|бесплатно|по запросу|под заказ|договорная",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?:\S+\s+){3,}\S+[.!?]|.{100,}", re.DOTALL)

Line = list[Cell]  # the filled cells of a row that belongs to no table


class Table(NamedTuple):
    lines_above: list[Line]  # its title, dates and the like
    columns: list[str]  # their names, which are empty where there is no header
    rows: list[list[Cell]]  # a merged value is in each of its rows
    lines_below: list[Line]


def tables_on(sheet: Sheet) -> Iterator[Table]:
    """From the top down, and from left to right. A sheet of nothing but notes gives a table with no columns."""
    layout = _Layout(sheet)
    if column := layout.column_between_tables():
        for columns in (range(column), range(column, layout.grid.width)):
            rows = [row[columns.start : columns.stop] for row in sheet.rows]
            spans = spans_among(sheet.spans, range(len(rows)), columns)
            yield from tables_on(Sheet(rows=rows, row_numbers=sheet.row_numbers, spans=spans))
        return
    start = 0
    while start < len(layout.places):
        top = layout.top_of_table(start)
        end = layout.start_of_next(top)
        yield layout.table(start, top, end)
        start = end


def _kind_of(cell: Cell) -> str:
    """Also by its looks, since a figure is often stored as a text."""
    if _YEAR.fullmatch(cell.text):
        return "year"
    if isinstance(cell.value, date) or _DATE.fullmatch(cell.text):
        return "date"
    return "text" if isinstance(cell.value, str) and not _NUMBER.fullmatch(cell.text) else "number"


class _Layout:
    """Its methods take a row by its position among the filled rows."""

    def __init__(self, sheet: Sheet) -> None:
        self.grid = Grid(([cell.text or cell.comments for cell in row] for row in sheet.rows), sheet.spans)
        self.places = self.grid.filled_rows()
        self.cells = sheet.rows
        self.counts = [self.grid.width - self.grid.rows[place].count("") for place in self.places]
        steps = [sheet.row_numbers[lower] - sheet.row_numbers[upper] for upper, lower in pairwise(self.places)]
        least = min(steps, default=1)  # some programs write an empty line after each row
        self.follows_gap = [False, *(step > least for step in steps)]

    def filled(self, at: int) -> dict[int, Cell]:
        place = self.places[at]
        return {column: self.cells[place][column] for column, text in enumerate(self.grid.rows[place]) if text}

    def top_of_table(self, start: int) -> int:
        """The header, or else the first row of data. Where no row has two cells, the table has one column."""
        rows = range(start, len(self.places))
        if (first := next((at for at in rows if self.counts[at] > 1), None)) is None:
            is_under_title = len(rows) > 2 and self.follows_gap[start + 1] and not self.follows_gap[start + 2]
            return start + is_under_title
        top = next((at for at in rows[first - start :][:LINES_ABOVE_HEADER] if not self._is_above_table(at)), first)
        is_under_group = top > start and not self.follows_gap[top] and self.counts[top - 1] == 1
        return top - (is_under_group and not self.grid.is_title(self.places[top - 1], [self.places[top]]))

    def _is_above_table(self, at: int) -> bool:
        """Whether it is a line such as "Date: 1 May", which a wider header follows."""
        if self.counts[at] == 1:
            return True
        if self._header_depth(at) > 1 or self._heads_figures(at, least_rows=3):
            return False
        widest = self.counts[at]
        for below in range(at + 1, min(at + LINES_ABOVE_HEADER, len(self.places) - 1)):
            if self._is_header(below) and self._is_header_of(below, at, widest):
                return True
            if not self._is_labelled(below):
                widest = max(widest, self.counts[below])
        return False

    def _is_header_of(self, at: int, line: int, widest: int) -> bool:
        """`widest` is the most cells in a row from `line` down to this one."""
        is_set_apart = any(self.follows_gap[line + 1 : at + 1])
        depth = self._header_depth(at)
        width = len({column for each in range(at, at + depth) for column in self.filled(each)})
        if self._is_labelled(line):
            return is_set_apart or width > self.counts[line] or self._heads_figures(at)
        if self._has_amounts_like_years(at, line):
            return False
        if self._heads_figures(at):
            return width > widest or (
                is_set_apart and line + 1 == at and self.follows_gap[at] and self._has_figure(line)
            )
        is_filled_below = self.counts[min(at + depth, len(self.counts) - 1)] > widest
        is_unlike_header = self.follows_gap[at] or self._has_figure(line) or width >= 2 * widest
        return width > widest and is_filled_below and is_unlike_header

    def _has_amounts_like_years(self, at: int, header: int) -> bool:
        """Whether it is a row such as "Rent 2000 1950", under a header that names all its columns but the first."""
        _label, *columns = row = self.filled(at)
        are_figures = all(_kind_of(row[column]) != "text" for column in columns)
        is_named = columns == list(self.filled(header)) and self._is_header(header)
        return are_figures and is_named and not (self._are_periods(at) or self._is_series(at))

    def _has_figure(self, at: int) -> bool:
        return any(_kind_of(cell) != "text" for cell in self.filled(at).values())

    def _is_labelled(self, at: int) -> bool:
        """Whether the row gives a value after a label with a colon."""
        label, value, *_others = [*filter(None, self.grid.rows[self.places[at]]), ":"]
        return label.endswith(":") and not value.endswith(":")

    def _rows_below(self, at: int) -> list[dict[int, Cell]]:
        below = range(at + 1, min(at + 1 + ROWS_THAT_TELL, len(self.places)))
        return [
            self.filled(each) for each in takewhile(lambda each: each <= at + 2 or not self.follows_gap[each], below)
        ]

    def _figure_columns(self, rows: Sequence[dict[int, Cell]]) -> dict[int, str]:
        """The columns that hold mostly figures in these rows, with their kind."""
        kinds: dict[int, list[str]] = {}
        for row in rows:
            for column, cell in row.items():
                kinds.setdefault(column, []).append(_kind_of(cell))
        usual = {column: max(sorted(set(found)), key=found.count) for column, found in kinds.items()}
        return {column: kind for column, kind in usual.items() if kind != "text"}

    def _heads_figures(self, at: int, least_rows: int = 1) -> bool:
        """Whether it names a column of figures, which is the surest sign of a header."""
        below, names = self._rows_below(at), self.filled(at)
        if least_rows > 1:  # a table of its own, and not a list of particulars that has some figures among them
            first = below[:least_rows]
            is_solid = len(first) == least_rows and not any(self.follows_gap[at + 1 : at + 1 + least_rows])
            kinds = ({_kind_of(row.get(column, EMPTY)) for row in first} for column in names)
            if not (is_solid and any(len(each) == 1 and each != {"text"} for each in kinds)):
                return False
        columns = self._figure_columns(below)
        is_named = any(column in names and _kind_of(names[column]) != kind for column, kind in columns.items())
        return (is_named or self._is_series(at)) and self._is_header(at)

    def _is_series(self, at: int) -> bool:
        """Whether its figures rise by ones or twos, as days of a month and sizes do, or are a run of dates."""
        values = [cell.value for cell in self.filled(at).values() if _kind_of(cell) != "text"]
        if len(values) < 3:
            return False
        days = [value.toordinal() for value in values if isinstance(value, date)]
        numbers = [value for value in values if isinstance(value, int)]
        steps = {later - earlier for earlier, later in pairwise(numbers)}
        is_even = len(numbers) == len(values) and steps in ({1}, {2})
        return is_even or (len(days) == len(values) and days == sorted(set(days)))

    def _are_periods(self, at: int) -> bool:
        """Whether its figures are several dates, or years that follow each other."""
        cells = [cell for cell in self.filled(at).values() if _kind_of(cell) != "text"]
        kinds = set(map(_kind_of, cells))
        if kinds == {"year"}:
            return {abs(int(one.text) - int(other.text)) for one, other in pairwise(cells)} == {1}
        return kinds == {"date"} and len(cells) > 1

    def _is_header(self, at: int) -> bool:
        return self.counts[at] > 1 and not self._is_labelled(at) and self._holds_names(at)

    def _holds_names(self, at: int) -> bool:
        """A figure is a name only above values of another kind, as a year is above amounts."""
        if not self._has_figure(at) or self._is_series(at):
            return True
        columns = self._figure_columns(self._rows_below(at))
        kinds = {column: _kind_of(cell) for column, cell in self.filled(at).items()}
        data = sum(kind == "number" or kind == columns.get(column) for column, kind in kinds.items())
        names = sum(column in columns and kind not in ("number", columns[column]) for column, kind in kinds.items())
        return names > 0 and names >= data

    def _header_depth(self, at: int, end: int | None = None) -> int:
        rows = range(at + 1, min(at + ROWS_THAT_TELL, end or len(self.places)))
        places = [self.places[each] for each in (at, *rows)]
        depth = self.grid.header_depth(places, self.grid.filled_columns(places))
        is_lower_names = depth > 1 and not (self.follows_gap[at + 1] and not self.grid.is_merged(places[0]))
        is_joined = self.grid.is_across(places[0]) and self.grid.is_merged(places[depth - 1])  # by a tall name
        holds_names = is_lower_names and (is_joined or self._holds_names(at + depth - 1))
        return depth if holds_names and not self._is_labelled(at) else 1

    def start_of_next(self, top: int) -> int:
        """Where the lines above the next table begin. An empty row alone does not end a table."""
        for at in range(top + self._header_depth(top) + 1, len(self.places) - 1):
            if (self.follows_gap[at] or self.counts[at - 1] == 1) and self._begins_table(at, top):
                start = at
                while start - 1 > top + 1 and self._is_line(start - 1):
                    start -= 1
                return next((each for each in range(start, at + 1) if self.follows_gap[each]), start)
        return len(self.places)

    def _is_line(self, at: int) -> bool:
        return self.counts[at] == 1 or (self._is_labelled(at) and self.follows_gap[at] + self.follows_gap[at + 1] < 2)

    def _begins_table(self, at: int, top: int) -> bool:
        if self.counts[at] == 1 or not self._is_header(at):
            return False
        names, earlier = self.filled(at), self.filled(top)
        if [cell.text for cell in names.values()] == [cell.text for cell in earlier.values()]:
            return self.counts[at - 1] == 1
        if not any(self.follows_gap[max(top + 1, at - 2) : at + 1]):
            return False
        figures = self._figure_columns([self.filled(each) for each in range(max(top + 1, at - ROWS_THAT_TELL), at)])
        texts = [cell.text for column, cell in names.items() if column in figures and _kind_of(cell) == "text"]
        is_cased = any(cell.text[:1].isupper() for cell in earlier.values())
        if any(_NO_FIGURE.fullmatch(text) or (is_cased and text[0].islower()) for text in texts):
            return False
        if self._is_like_its_neighbours(at, top):
            return False
        if self._has_figure(at) and not texts and not self._are_periods(at):
            return False
        if self._heads_figures(at):
            return (
                self._are_periods(at)
                or names.keys() != earlier.keys()
                or self.counts[at - 1] == 1
                or len(texts) >= len(figures)
            )
        below = self._rows_below(at)[:2]
        is_solid = not self.follows_gap[at + 1] and all(row.keys() == names.keys() for row in below)
        return is_solid and not self._has_figure(at) and bool(texts or (names.keys() - earlier.keys()))

    def _is_like_its_neighbours(self, at: int, top: int) -> bool:
        """Whether it seems a row of data: it has a value that recurs, a code among codes, or a gap."""
        names, below = self.filled(at), self._rows_below(at)
        above = [self.filled(each) for each in range(max(top + 1, at - ROWS_THAT_TELL), at) if self.counts[each] > 1]
        for column, cell in names.items():
            over, under = ([row[column].text for row in rows if column in row] for rows in (above, below))
            is_code = over and under and all(map(_CODE.fullmatch, (cell.text, over[-1], under[0])))
            if is_code or (cell.text in over + under and _kind_of(cell) == "text"):
                return True
        if len({cell.text for cell in names.values()}) < len(names) and names.keys() == self.filled(top).keys():
            return True
        unnamed = {column for column in below[0] if column > min(names)} - names.keys()
        return bool(unnamed & self.filled(top).keys()) and self._header_depth(at) == 1

    def table(self, start: int, top: int, end: int) -> Table:
        is_form = all(map(self._is_labelled, range(top, min(top + 2, end))))
        depth = self._header_depth(top, end) if (self._holds_names(top) or top + 1 == end) and not is_form else 0
        bottom = self._end_of_rows(top, depth, end)
        columns = self.grid.filled_columns(self.places[top:bottom])
        header = self.places[top : top + depth]
        rows = [self._row(place, columns) for place in self.places[top + depth : bottom]]
        annotated = [[cell] for at in range(top, top + depth) for cell in self.filled(at).values() if cell.comments]
        above, below = (
            [list(self.filled(at).values()) for at in range(*ends)] for ends in ((start, top), (bottom, end))
        )
        return Table(above + annotated, self.grid.column_names(header, columns), rows, below)

    def _end_of_rows(self, top: int, depth: int, end: int) -> int:
        """Notes and signatures stand apart under a table. Totals do too, but they have figures."""
        if max(self.counts[top:end]) == 1:  # a list, or else nothing but notes
            return top if _SENTENCE.fullmatch(self.grid.line(self.places[top])) else end
        named = set(self.grid.filled_columns(self.places[top : top + max(depth, 1)]))
        bottom = end
        for at in range(end - 1, top + depth, -1):
            columns = set(self.filled(at))
            if len(named) > 3 and self._is_closing_line(at, top + depth):
                bottom = at
                continue
            is_out_of_line = columns - named and columns.isdisjoint(self.filled(top + depth).keys() - named)
            if self._has_figure(at) or not (len(columns) == 1 or 2 * len(columns) < len(named) or is_out_of_line):
                break
            if self.follows_gap[at] or (len(columns) == 1 and self.grid.is_across(self.places[at])):
                bottom = at
        return bottom

    def _is_closing_line(self, at: int, first: int) -> bool:
        """Whether it is a label and an amount at the left edge, as a closing balance is, under a column of dates."""
        row, data = self.filled(at), self.filled(first)
        kinds = [_kind_of(cell) for cell in row.values()]
        return list(row) == list(data)[:2] and kinds == ["text", "number"] and _kind_of(data[min(data)]) == "date"

    def _row(self, place: int, columns: Sequence[int]) -> list[Cell]:
        texts, cells = self.grid.rows, self.cells
        if not self.grid.is_merged(place):
            return [cells[place][column] if texts[place][column] else EMPTY for column in columns]
        return [
            cells[row][column] if texts[row][column] else EMPTY for row, column in self.grid.sources(place, columns)
        ]

    def column_between_tables(self) -> int | None:
        """The first column of a table that stands to the right of another."""
        filled = enumerate(self.grid.filled_columns(self.places))
        runs = [[column for _at, column in run] for _gap, run in groupby(filled, lambda each: each[1] - each[0])]
        pairs = ((left, right) for left, right in pairwise(runs) if len(left) > 1 and len(right) > 1)
        return next((right[0] for left, right in pairs if self._are_two_tables(left, right)), None)

    def _are_two_tables(self, left: list[int], right: list[int]) -> bool:
        """An empty column may also be one table's spacing. Then the rows on its two sides begin and end together."""
        texts = self.grid.rows
        rows = [[at for at in self.places if sum(bool(texts[at][x]) for x in side) > 1] for side in (left, right)]
        if min(map(len, rows)) < 2:
            return False
        last = self.filled(self.places.index(rows[1][-1]))
        kinds = [_kind_of(last.get(column, EMPTY)) for column in right]
        is_listing = kinds[0] == "text" and len(set(kinds)) > 1  # it has names of its own for its rows, and figures
        if [texts[rows[0][0]][column] for column in left] == [texts[rows[1][0]][column] for column in right]:
            return True
        is_solid = all(side[-1] - side[0] < len(side) for side in rows)
        return is_listing and is_solid and rows[0] != rows[1] and not texts[rows[1][-1]][right[0]].endswith(":")
