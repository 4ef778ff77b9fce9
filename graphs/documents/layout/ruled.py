"""Tables whose cells are drawn with lines."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from graphs.documents.layout.boxed import is_a_number, number_in, with_points_joined
from graphs.documents.layout.forms import boxed_fields
from graphs.documents.layout.geometry import Block, Box, Line, Text, bounds_of, joined, lines_of, text_of
from graphs.documents.layout.grid import Grid, Place
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.records import Table, cells_of, records_of, row_of, value_columns
from graphs.documents.layout.rules import grids_of
from graphs.documents.layout.values import is_data, is_value

HEADER_ROWS = 4
ROW_LINES = 3  # at most, in each cell of a table that has one row
WORDED_CHARS = 20
FEW_BANDS = 2  # a header and a body: the rows are not ruled

_AMOUNT = re.compile(r"^[^.]*\d[.,]\d\d$")


def ruled_tables(words: list[Text], rules: list[Box]) -> tuple[list[Table | Block], list[Box], list[Text]]:
    """The tables and boxed forms, the frames that hold a single cell or number, and the words that are in no table."""
    tables: list[Table | Block] = []
    frames, numbers = [], []
    for across, down in sorted(grids_of(rules), key=lambda grid: Box(*bounds_of(grid[1])).height):
        box = Box(*bounds_of([*across, *down]))
        inside = [word for word in words if box.holds(word)]
        if len(across) == len(down) == 2:
            frames.append(box)
        elif len(across) == 2 and is_a_number(box, len(down) - 1, inside):
            numbers.append((box, number_in(box, max(len(down) - 1, 1), inside)))
            words = [word for word in words if word not in inside]
        elif inside and (table := _RuledTable(across, down, inside).read()):
            tables.append(table)
            words = [word for word in words if not box.holds(word)]
            if isinstance(table, Table) and not table.header:
                words = _without_header(table, words)
    boxes, words = with_points_joined(numbers, words)
    return tables, frames + boxes, words


def _without_header(table: Table, words: list[Text]) -> list[Text]:
    """Gives the table the headings that stand above its lines, as on a coloured band."""
    above = [word for word in words if table.overlap(word) > 0 and 0 < table.top - word.y < word.size * 1.5]
    line = next(reversed(phrases_of(above)), [])
    names = [[each.text for each in line if column.overlap(each) > each.width * 0.9] for column in table.columns]
    if (
        len(line) < len(names) - 1
        or sum(len(each) == 1 for each in names) < max(len(line), 2)
        or is_data([each.text for each in line])
    ):
        return words
    table.header = ["".join(each) for each in names]
    return [word for word in words if not any(phrase.holds(word) for phrase in line)]


class _RuledTable(Grid):
    def read(self) -> Table | Block | None:
        """None for a frame, and where the lines leave some columns unparted."""
        columns = sorted({column for _row, column in self.lines})
        if self._hides_columns():
            return None
        if fields := boxed_fields([lines for _cell, lines in sorted(self.lines.items())]):
            return Block(*bounds_of([self.box]), "\n".join(fields))
        if len(columns) < 2:
            return None
        bands, titles = sorted({row for row, _column in self.lines}), []
        while bands and len(cells := {self.cell_at[bands[0], column] for column in columns}) == 1:
            titles.append(text_of(self.lines.get(cells.pop(), ()), "\n"))
            del bands[0]
        header_bands = self._header_bands(bands, columns)
        rows = [texts for row in bands[len(header_bands) :] for texts in self._rows_in(row, columns)]
        header = [self._heading(header_bands, column) for column in columns] if header_bands else None
        places = list(map(self._column, columns))
        # A page may end after a table's header, or begin with its last row.
        is_a_row = len(columns) > 2 and all(len(lines) <= ROW_LINES for lines in self.lines.values())
        is_a_table = len(rows) + bool(header) + is_a_row > 1
        return Table(*bounds_of([self.box]), rows, places, header, titles) if is_a_table else None

    def _hides_columns(self) -> bool:
        """Whether most of the lines of some column have values that stand far apart."""
        lines_in: dict[int, list[Line]] = defaultdict(list)
        for (_row, column), lines in self.lines.items():
            lines_in[column] += lines
        for lines in lines_in.values():
            parted = sum(
                any(b.left - a.right > a.size and is_value(b.text) for a, b in pairwise(line)) for line in lines
            )
            if parted > 2 and parted * 2 > len(lines):
                return True
        return False

    def _header_bands(self, bands: list[int], columns: list[int]) -> list[int]:
        """The first row, with those that its merged cells head or reach into."""
        header: list[int] = []
        for row in bands[:HEADER_ROWS]:
            cells = [self.cell_at[row, column] for column in columns]
            above = [self.cell_at[header[-1], column] for column in columns] if header else []
            is_divided = any(
                a == b and c != d for (a, b), (c, d) in zip(pairwise(above), pairwise(cells), strict=False)
            )
            texts = [text_of(self.lines[cell][:1]) for cell in cells if cell[0] == row and cell in self.lines]
            names_reach_down = bool(header) and cells[0] == above[0]  # so do "100" and "500" stand under "Copies"
            if (is_data(texts) and not names_reach_down) or (header and not is_divided):
                break
            header.append(row)
        return header

    def _heading(self, bands: list[int], column: int) -> str:
        cells = dict.fromkeys(self.cell_at[row, column] for row in bands)
        return " ".join(text_of(self.lines[cell]) for cell in cells if cell in self.lines)

    def _rows_in(self, row: int, columns: list[int]) -> list[list[str]]:
        """Between two lines stands one row, or many where only the columns are drawn."""
        own: dict[Text, int] = {}  # each line of a cell that is in no other row, and its place in the row
        shared = [""] * len(columns)
        for cell in dict.fromkeys(self.cell_at[row, column] for column in columns):
            places = [place for place, column in enumerate(columns) if self.cell_at[row, column] == cell]
            lines = self.lines.get(cell, [])
            phrases = [phrase for line in lines for phrase in line]
            holds_for_each = len(places) > 1 and len(lines_of(phrases)) == len(phrases) and self._is_no_label(cell, row)
            if holds_for_each or cell[0] < row or self.cell_at.get((row + 1, cell[1])) == cell:
                for place in places if holds_for_each else places[:1]:
                    shared[place] = text_of(lines)
            elif len(places) == 1:
                own |= dict.fromkeys(map(joined, lines), places[0])
            else:  # as in a row of totals, where each amount still stands under its heading
                for phrase in phrases:
                    under = max(places, key=lambda place: self._column(columns[place]).overlap(phrase))
                    own[phrase] = under if is_value(phrase.text) else places[0]
        lines_of_cells = [cells_of((own[text], text) for text in line) for line in lines_of(own)]
        with_values = Counter(place for line in lines_of_cells if len(line) > 1 for place in value_columns(line) - {0})
        worded = {
            place for text, place in own.items() if len(text.text) > WORDED_CHARS
        }  # its amounts are of a sentence
        with_amounts = sum(any(_AMOUNT.search(line[at].text) for at in line.keys() - worded) for line in lines_of_cells)
        is_many = sum(with_values.values()) > len(with_values) * (3 if self.height > FEW_BANDS else 1)
        is_many = is_many or (with_amounts > 1 and with_values.total() > 1)
        records = records_of(lines_of_cells, []) if is_many else [lines_of_cells]
        rows = (row_of(record, len(columns)) for record in records)
        return [[text or other for text, other in zip(each, shared, strict=True)] for each in rows]

    def _is_no_label(self, cell: Place, row: int) -> bool:
        """A label, such as "Total", leads its row or its amount. A price over several columns holds for each."""
        after = (self.cell_at[row, column] for column in range(cell[1], self.width))
        texts = [text_of(self.lines.get(each, ())) for each in dict.fromkeys(after)]
        above = [self.cell_at[row - 1, at] for at in range(self.width) if row and self.cell_at[row, at] == cell]
        below = (lines for (down, at), lines in self.lines.items() if down > row and self.cell_at[row, at] == cell)
        is_under_values = bool(above) and all(is_value(text_of(self.lines.get(each, ()))) for each in above)
        is_among_values = is_under_values and any(is_value(text_of(lines)) for lines in below)
        is_named = cell[1] > 0 and self.cell_at[row, cell[1] - 1] in self.lines
        is_for_values = texts[0][:1].islower() or is_value(texts[0]) or (is_named and is_among_values)
        return cell[1] > 0 and (is_for_values or not any(map(is_value, texts)))

    def _column(self, column: int) -> Box:
        return Box(self.xs[column], self.box.top, self.xs[column + 1], self.box.bottom)
