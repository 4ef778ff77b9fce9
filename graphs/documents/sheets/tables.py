"""Finds the tables on a sheet, among its titles, date lines and notes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from graphs.documents.headers import ROWS_THAT_TELL, Entries, are_periods, figure_columns
from graphs.documents.sheets.cells import EMPTY, Cell, Sheet, spans_among
from graphs.documents.sheets.rows import Rows

LINES_ABOVE_HEADER = 40  # how far below a line its table's header may be

_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d])\S+")
# What people write in place of a figure, and never as a column's name
_NO_FIGURE = re.compile(
    r"[^\w№#%]*|n/a|tb[acd]|poa|free|call|(?:up)?on request|sold out|нет|бесплатно|по запросу|под заказ|договорная",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\b(?:(?:sub)?total|due|итого?|всего|к оплате)\b", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:\S+\s+){3,}\S+[.!?]|.{100,}", re.DOTALL)

Line = list[Cell]  # the filled cells of a row that belongs to no table


class Table(NamedTuple):
    lines_above: list[Line]  # its title, dates and the like, with an empty line for each gap among them
    columns: list[str]  # their names, which are empty where there is no header
    rows: list[list[Cell]]  # a merged value is in each of its rows
    lines_below: list[Line]
    row_numbers: Sequence[int]  # of each of `rows` in the file
    column_places: Sequence[int]  # of each of `columns` in the sheet's rows


def tables_on(sheet: Sheet) -> Iterator[Table]:
    """From the top down, and from left to right. A sheet of nothing but notes gives a table with no columns."""
    layout = _Layout(sheet)
    if column := layout.column_between_tables():
        for columns in (range(column), range(column, layout.grid.width)):
            rows = [row[columns.start : columns.stop] for row in sheet.rows]
            spans = spans_among(sheet.spans, range(len(rows)), columns)
            for table in tables_on(Sheet(rows=rows, row_numbers=sheet.row_numbers, spans=spans)):
                yield table._replace(column_places=[columns[place] for place in table.column_places])
        return
    start = 0
    while start < len(layout.places):
        top = layout.top_of_table(start)
        end = layout.start_of_next(top)
        yield layout.table(start, top, end)
        start = end


class _Layout(Rows):
    """Where the tables begin and end among these rows."""

    def top_of_table(self, start: int) -> int:
        """The header, or else the first row of data. Where no row has two cells, the table has one column."""
        rows = range(start, len(self.places))
        if (first := next((at for at in rows if self.counts[at] > 1), None)) is None:
            is_under_title = len(rows) > 2 and self.follows_gap[start + 1] and not self.follows_gap[start + 2]
            return start + is_under_title
        top = next((at for at in rows[first - start :][:LINES_ABOVE_HEADER] if not self._is_above_table(at)), first)
        if (lone_name := self._lone_name_above(top, start)) is not None:
            return lone_name
        is_under_group = top > start and not self.follows_gap[top] and self.counts[top - 1] == 1
        return top - (is_under_group and not self.grid.is_title(self.places[top - 1], [self.places[top]]))

    def _lone_name_above(self, top: int, start: int) -> int | None:
        """The row that names the only column of figures, as "Total" does. Sections may begin between the two."""
        if self.counts[top] != 2 or self.holds_names(top):
            return None
        labels, figures = self.filled(top)
        above = next((at for at in range(top - 1, start - 1, -1) if list(self.filled(at)) != [labels]), None)
        return above if above is not None and list(self.filled(above)) == [figures] else None

    def _is_above_table(self, at: int) -> bool:
        """Whether it is a line such as "Date: 1 May", which a wider header follows."""
        if self.counts[at] == 1:
            return True
        if self.header_depth(at) > 1 or self.heads_solid_figures(at):
            return False
        widest = self.counts[at]
        for below in range(at + 1, min(at + LINES_ABOVE_HEADER, len(self.places) - 1)):
            if self.is_header(below) and self._is_header_of(below, at, widest):
                return True
            if not self.is_labelled(below):
                widest = max(widest, self.counts[below])
        return False

    def _is_header_of(self, at: int, line: int, widest: int) -> bool:
        """`widest` is the most cells in a row from `line` down to this one."""
        is_set_apart = any(self.follows_gap[line + 1 : at + 1])
        depth = self.header_depth(at)
        width = len({column for each in range(at, at + depth) for column in self.filled(each)})
        if self.is_labelled(line):
            return is_set_apart or width > self.counts[line] or self.heads_figures(at)
        if self._has_amounts_like_years(at, line):
            return False
        if self.heads_figures(at):
            return width > widest or (
                is_set_apart and line + 1 == at and self.follows_gap[at] and self.has_figure(line)
            )
        is_filled_below = self.counts[min(at + depth, len(self.counts) - 1)] > widest
        is_far_wider = width >= 2 * widest and not self._has_remarks(at, line)
        return width > widest and is_filled_below and (self.follows_gap[at] or self.has_figure(line) or is_far_wider)

    def _has_remarks(self, at: int, header: int) -> bool:
        """Whether it is a row of data with cells beyond the header's: others lack them, or they are not in its case."""
        columns = self.filled(header).keys()
        row = self.entries(at)
        are_lower = all(row[column].text[:1].islower() for column in row.keys() - columns)
        is_mixed = are_lower and row[min(row)].text[:1].isupper()
        return is_mixed or any(each.keys() == columns for each in self.below(at))

    def _has_amounts_like_years(self, at: int, header: int) -> bool:
        """Whether it is a row such as "Rent 2000 1950", under a header that names all its columns but the first."""
        _label, *columns = row = self.entries(at)
        are_figures = all(row[column].kind != "text" for column in columns)
        is_named = columns == list(self.filled(header)) and self.is_header(header)
        return are_figures and is_named and not (are_periods(self.entries(at)) or self.is_series(at))

    def start_of_next(self, top: int) -> int:
        """Where the lines above the next table begin. An empty row alone does not end a table."""
        for at in range(top + self.header_depth(top) + 1, len(self.places) - 1):
            if (self.follows_gap[at] or self.counts[at - 1] == 1) and self._begins_table(at, top):
                start = at
                while start - 1 > top + 1 and self._is_line(start - 1):
                    start -= 1
                return next((each for each in range(start, at + 1) if self.follows_gap[each]), start)
        return len(self.places)

    def _is_line(self, at: int) -> bool:
        return self.counts[at] == 1 or (self.is_labelled(at) and self.follows_gap[at] + self.follows_gap[at + 1] < 2)

    def _begins_table(self, at: int, top: int) -> bool:
        if self.counts[at] == 1 or not self.is_header(at):
            return False
        names, earlier = self.entries(at), self.entries(top)
        if [cell.text for cell in names.values()] == [cell.text for cell in earlier.values()]:
            return self.counts[at - 1] == 1
        if not any(self.follows_gap[max(top + 1, at - 2) : at + 1]):
            return False
        figures = figure_columns(map(self.entries, range(max(top + 1, at - ROWS_THAT_TELL), at)))
        texts = [cell.text for column, cell in names.items() if column in figures and cell.kind == "text"]
        is_cased = any(cell.text[:1].isupper() for cell in earlier.values())
        if any(_NO_FIGURE.fullmatch(text) or (is_cased and text[0].islower()) for text in texts):
            return False
        if self._is_like_its_neighbours(at, top):
            return False
        if self.has_figure(at) and not texts and not are_periods(self.entries(at)):
            return False
        if self.heads_figures(at):
            return (
                are_periods(self.entries(at))
                or names.keys() != earlier.keys()
                or self.counts[at - 1] == 1
                or len(texts) >= len(figures)
            )
        below = self.below(at)[:2]
        is_solid = not self.follows_gap[at + 1] and all(row.keys() == names.keys() for row in below)
        return is_solid and not self.has_figure(at) and bool(texts or (names.keys() - earlier.keys()))

    def _is_like_its_neighbours(self, at: int, top: int) -> bool:
        """Whether it seems a row of data: it has a value that recurs, a code among codes, or a gap."""
        names, below = self.entries(at), self.below(at)
        above = [self.entries(each) for each in range(max(top + 1, at - ROWS_THAT_TELL), at) if self.counts[each] > 1]
        for column, cell in names.items():
            over, under = ([row[column].text for row in rows if column in row] for rows in (above, below))
            is_code = over and under and all(map(_CODE.fullmatch, (cell.text, over[-1], under[0])))
            if is_code or (cell.text in over + under and cell.kind == "text"):
                return True
        if len({cell.text for cell in names.values()}) < len(names) and names.keys() == self.filled(top).keys():
            return True
        unnamed = {column for column in below[0] if column > min(names)} - names.keys()
        return bool(unnamed & self.filled(top).keys()) and self.header_depth(at) == 1

    def table(self, start: int, top: int, end: int) -> Table:
        is_form = all(map(self.is_labelled, range(top, min(top + 2, end))))
        depth = self.header_depth(top, end) if (self.holds_names(top) or top + 1 == end) and not is_form else 0
        bottom = self._end_of_rows(top, depth, end)
        columns = self.grid.filled_columns(self.places[top:bottom])
        header = self.places[top : top + depth]
        rows = [self._row(place, columns) for place in self.places[top + depth : bottom]]
        annotated = [[cell] for at in range(top, top + depth) for cell in self.filled(at).values() if cell.comments]
        above: list[Line] = []
        for at in range(start, top):
            above += [*[[]] * self.follows_gap[at], list(self.filled(at).values())]
        below = [list(self.filled(at).values()) for at in range(bottom, end)]
        numbers = [self.row_numbers[place] for place in self.places[top + depth : bottom]]
        return Table(above + annotated, self.grid.column_names(header, columns), rows, below, numbers, columns)

    def _end_of_rows(self, top: int, depth: int, end: int) -> int:
        """Notes and signatures stand apart under a table. Totals do too, but they have figures."""
        if max(self.counts[top:end]) == 1:  # a list, or else nothing but notes
            return top if _SENTENCE.fullmatch(self.grid.line(self.places[top])) else end
        named = set(self.grid.filled_columns(self.places[top : top + max(depth, 1)]))
        bottom = self._end_of_amounts(top + depth, end)
        for at in range(bottom - 1, top + depth, -1):
            columns = set(self.filled(at))
            if len(named) > 3 and self._is_closing_line(at, top + depth):
                bottom = at
                continue
            is_out_of_line = columns - named and columns.isdisjoint(self.filled(top + depth).keys() - named)
            if self.has_figure(at) or not (len(columns) == 1 or 2 * len(columns) < len(named) or is_out_of_line):
                break
            if self.follows_gap[at] or (len(columns) == 1 and self.grid.is_across(self.places[at])):
                bottom = at
        return bottom

    def _end_of_amounts(self, first: int, end: int) -> int:
        """Where the words under a bill begin: they have no amounts, and follow its total or break its first column."""
        data = [self.entries(at) for at in range(first, min(first + ROWS_THAT_TELL, end)) if self.counts[at] > 1]
        columns, left = figure_columns(data[:2]), min(data[0]) if data else 0
        if not (amounts := {column for column, kind in columns.items() if kind in ("number", "year")} - {left}):
            return end

        def has_amount(row: Entries) -> bool:
            return any(row[column].kind in ("number", "year") for column in amounts & row.keys())

        last = next((at for at in range(end - 1, first - 1, -1) if has_amount(self.entries(at))), end - 1)
        lacking = data[0].keys() - self.filled(last).keys()  # a row that lacks only its number or code is no total
        is_unnamed_total = left in lacking and (len(lacking) > 1 or self.counts[last] < 3)
        is_after_total = _TOTAL.search(self.grid.line(self.places[last])) or is_unnamed_total
        bottom = end
        for at in range(end - 1, last, -1):
            row = self.entries(at)
            breaks_column = left in columns and left in row and row[left].kind == "text"
            may_be_data = row.keys().isdisjoint(columns) or any(row.keys() >= each.keys() for each in data[:2])
            continues_column = left in row and row[left].kind == columns.get(left) == "number"
            is_out_of_place = (is_after_total or breaks_column) and not (may_be_data or continues_column)
            if not (self.is_labelled(at) or self.counts[at] == 1 or is_out_of_place):
                break
            if self.follows_gap[at] or (at == last + 1 and is_after_total):
                bottom = at
        return bottom

    def _is_closing_line(self, at: int, first: int) -> bool:
        """Whether it is a label and an amount at the left edge, as a closing balance is, under a column of dates."""
        row, data = self.entries(at), self.entries(first)
        kinds = [entry.kind for entry in row.values()]
        return list(row) == list(data)[:2] and kinds == ["text", "number"] and data[min(data)].kind == "date"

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
        last = self.entries(self.places.index(rows[1][-1]))
        kinds = [last[column].kind if column in last else "text" for column in right]
        is_listing = kinds[0] == "text" and len(set(kinds)) > 1  # it has names of its own for its rows, and figures
        if [texts[rows[0][0]][column] for column in left] == [texts[rows[1][0]][column] for column in right]:
            return True
        is_solid = all(side[-1] - side[0] < len(side) for side in rows)
        return is_listing and is_solid and rows[0] != rows[1] and not texts[rows[1][-1]][right[0]].endswith(":")
