"""The filled rows of a sheet, and what each looks like among its neighbours."""

from datetime import date
from itertools import pairwise, takewhile

from graphs.documents import headers
from graphs.documents.grids import Grid
from graphs.documents.headers import ROWS_THAT_TELL, Entries, Entry, Kind
from graphs.documents.sheets.cells import Cell, Sheet


class Rows:
    """Its methods take a row by its position among the filled rows."""

    def __init__(self, sheet: Sheet) -> None:
        self.grid = Grid(([cell.text or cell.comments for cell in row] for row in sheet.rows), sheet.spans)
        self.places = self.grid.filled_rows()
        self.cells = sheet.rows
        self.row_numbers = sheet.row_numbers
        self.counts = [self.grid.width - self.grid.rows[place].count("") for place in self.places]
        steps = [sheet.row_numbers[lower] - sheet.row_numbers[upper] for upper, lower in pairwise(self.places)]
        least = min(steps, default=1)  # some programs write an empty line after each row
        self.follows_gap = [False, *(step > least for step in steps)]

    def filled(self, at: int) -> dict[int, Cell]:
        place = self.places[at]
        return {column: self.cells[place][column] for column, text in enumerate(self.grid.rows[place]) if text}

    def entries(self, at: int) -> Entries:
        return {column: Entry(cell.text, _kind_of(cell)) for column, cell in self.filled(at).items()}

    def below(self, at: int) -> list[Entries]:
        rows = range(at + 1, min(at + 1 + ROWS_THAT_TELL, len(self.places)))
        return list(map(self.entries, takewhile(lambda each: each <= at + 2 or not self.follows_gap[each], rows)))

    def has_figure(self, at: int) -> bool:
        return bool(headers.figures_in(self.entries(at)))

    def is_labelled(self, at: int) -> bool:
        return headers.is_labelled(self.grid.rows[self.places[at]])

    def is_series(self, at: int) -> bool:
        return headers.is_series(self.entries(at), self.below(at))

    def holds_names(self, at: int) -> bool:
        return not self.has_figure(at) or headers.holds_names(self.entries(at), self.below(at))

    def is_header(self, at: int) -> bool:
        return self.counts[at] > 1 and not self.is_labelled(at) and self.holds_names(at)

    def heads_figures(self, at: int) -> bool:
        """Whether it names a column of figures, which is the surest sign of a header."""
        names, columns = self.entries(at), headers.figure_columns(self.below(at))
        is_named = any(column in names and names[column].kind != kind for column, kind in columns.items())
        return (is_named or self.is_series(at)) and self.is_header(at)

    def heads_solid_figures(self, at: int) -> bool:
        """Whether a table of its own follows, and not a list of particulars that has some figures among them."""
        first = self.below(at)[:3]
        if len(first) < 3 or any(self.follows_gap[at + 1 : at + 4]):
            return False
        kinds = ({row[column].kind if column in row else "text" for row in first} for column in self.filled(at))
        return any(len(each) == 1 and each != {"text"} for each in kinds) and self.heads_figures(at)

    def header_depth(self, at: int, end: int | None = None) -> int:
        rows = range(at + 1, min(at + ROWS_THAT_TELL, end or len(self.places)))
        places = [self.places[each] for each in (at, *rows)]
        depth = self.grid.header_depth(places, self.grid.filled_columns(places))
        is_lower_names = depth > 1 and not (self.follows_gap[at + 1] and not self.grid.is_merged(places[0]))
        is_joined = self.grid.is_across(places[0]) and self.grid.is_merged(places[depth - 1])  # by a tall name
        lowest = at + depth - 1
        holds_names = is_lower_names and (
            is_joined or self.holds_names(lowest) or headers.qualifies_names(self.entries(lowest), self.below(lowest))
        )
        return depth if holds_names and not self.is_labelled(at) else 1


def _kind_of(cell: Cell) -> Kind:
    """Also by its looks, since a figure is often stored as a text."""
    if isinstance(cell.value, date):
        return "date"
    kind = headers.kind_of(cell.text)
    return "number" if kind == "text" and not isinstance(cell.value, str) else kind
