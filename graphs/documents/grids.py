"""The rules for merged cells, titles and headers, which the tables of every format share."""

from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from graphs.documents import headers
from graphs.documents.headers import ROWS_THAT_TELL, Entries, Entry
from graphs.documents.tables import Row, as_cell, as_table

HEADER_ROWS = 4  # at most, where the source marks none


class Span(NamedTuple):
    """A merged range, by its top left cell, counted from 0."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


def grid_as_markdown(rows: Iterable[Sequence[str]], spans: Iterable[Span] = (), header_rows: int | None = None) -> str:
    """A table with its titles above it. `header_rows` is the number of leading rows that the source marks as header."""
    grid = Grid(rows, spans)
    if not (places := grid.filled_rows()):
        return ""
    start = next((at for at, place in enumerate(places) if not grid.is_title(place, places[at + 1 : at + 2])), 0)
    titles, places = [grid.line(place) for place in places[:start]], places[start:]
    columns = grid.filled_columns(places)
    marked = sum(place < (header_rows or 0) for place in places)
    first, *below = map(grid.entries, places[: 1 + ROWS_THAT_TELL])
    is_headless = header_rows == 0 or (not marked and bool(below) and headers.is_plainly_data(first, below))
    depth = 0 if is_headless else max(marked * (marked < len(places)), grid.header_depth(places, columns))
    body = ([grid.rows[row][column] for row, column in grid.sources(place, columns)] for place in places[depth:])
    table = as_table([list(map(as_cell, row)) for row in (grid.column_names(places[:depth], columns), *body)])
    return "\n\n".join((*titles, table))


class Grid:
    """Texts in rows of one width. A merged range has its text in its top left cell, and its other cells are empty."""

    def __init__(self, rows: Iterable[Sequence[str]], spans: Iterable[Span] = ()) -> None:
        self.rows: list[Row] = [list(map(str.strip, row)) for row in rows]
        self.width = max(map(len, self.rows), default=0)
        for row in self.rows:
            row += [""] * (self.width - len(row))
        self._spans: dict[tuple[int, int], Span] = {}  # by each cell that they cover
        self._merged_rows: set[int] = set()
        for span in spans:
            if span.row < len(self.rows) and span.column < self.width and self.rows[span.row][span.column]:
                self._merge(span)

    def _merge(self, span: Span) -> None:
        for row in range(span.row, min(span.row + span.rows, len(self.rows))):
            self._merged_rows.add(row)
            for column in range(span.column, min(span.column + span.columns, self.width)):
                if self._spans.setdefault((row, column), span) is span and (row, column) != span[:2]:
                    self.rows[row][column] = ""

    def filled_rows(self) -> list[int]:
        return [place for place, row in enumerate(self.rows) if any(row)]

    def filled_columns(self, places: Iterable[int]) -> list[int]:
        rows = [self.rows[place] for place in places]
        return [column for column in range(self.width) if any(row[column] for row in rows)]

    def entries(self, place: int) -> Entries:
        return {column: Entry(text, headers.kind_of(text)) for column, text in enumerate(self.rows[place]) if text}

    def is_merged(self, place: int) -> bool:
        """Whether a merged range covers a cell of this row."""
        return place in self._merged_rows

    def is_across(self, place: int) -> bool:
        """Whether a text of this row is merged across several columns."""
        spans = (self._spans.get((place, column)) for column, text in enumerate(self.rows[place]) if text)
        return any(span and span.columns > 1 for span in spans)

    def line(self, place: int) -> str:
        """A row that is no part of a table."""
        return " ".join(filter(None, self.rows[place]))

    def origin(self, row: int, column: int) -> tuple[int, int]:
        """The cell whose text a person sees here."""
        span = self._spans.get((row, column))
        return (span.row, span.column) if span else (row, column)

    def sources(self, place: int, columns: Sequence[int]) -> list[tuple[int, int]]:
        """The cells whose values stand in a row. A label that leads the row, such as "Total", stands in it once."""
        origins = [self.origin(place, column) for column in columns]
        leading = origins[0]
        return [
            leading,
            *((place, at) if each == leading else each for at, each in zip(columns[1:], origins[1:], strict=True)),
        ]

    def is_title(self, place: int, following: Sequence[int]) -> bool:
        """A title is alone in its row. So may be the name of a group of columns, but it leaves the first to others."""
        first, *others = (column for column, text in enumerate(self.rows[place]) if text)
        if others:
            return False
        span = self._spans.get((place, first))
        return not (span and span.columns > 1 and any(any(self.rows[below][:first]) for below in following))

    def header_depth(self, places: Sequence[int], columns: Sequence[int]) -> int:
        """The number of rows in a header that begins in the first of these rows."""
        depth = 1
        while depth < min(HEADER_ROWS, len(places) - 1):
            row, *below = map(self.entries, places[depth : depth + ROWS_THAT_TELL])
            names_parts = self._names_parts(places[: depth + 1], columns)
            corner = self.origin(places[depth - 1], columns[0])
            shares_corner = corner == self.origin(places[depth], columns[0]) or not self.rows[corner[0]][corner[1]]
            if not (names_parts or headers.qualifies_names(row, below, shares_corner)):
                break
            if headers.recurs(row, below) and not (names_parts and self.is_merged(places[depth - 1])):
                break
            depth += 1
        return depth

    def _names_parts(self, places: Sequence[int], columns: Sequence[int]) -> bool:
        """Whether the last of these rows names the parts of what the one before it names."""
        upper, lower = self._header_origins(places, columns)[-2:]
        texts = [self.rows[places[-1]][column] for column in columns]
        runs = groupby(zip(upper, texts, strict=True), lambda pair: pair[0])
        under_each = [[text for _name, text in run] for name, run in runs if name]
        singles = [under[0] for under in under_each if len(under) == 1]
        has_figures = any(headers.kind_of(text) not in ("text", "year") for text in texts)  # a year may be a name
        if not any(sum(map(bool, under)) > 1 for under in under_each):  # units under a few names, beside tall ones
            is_joined = any(above and above == below for above, below in zip(upper, lower, strict=True))
            return is_joined and sum(map(bool, texts)) < len(texts) / 2 and not has_figures
        if has_figures:  # the days of a month, say, with nothing under the other names
            return bool(singles) and not any(singles)
        return not (singles and all(singles))

    def column_names(self, places: Sequence[int], columns: Sequence[int]) -> Row:
        """A header of several rows as one."""
        levels = self._header_origins(places, columns)
        stacks = (dict.fromkeys(filter(None, (level[at] for level in levels))) for at in range(len(columns)))
        return [" ".join(" ".join(self.rows[row][column] for row, column in stack).split()) for stack in stacks]

    def _header_origins(self, places: Sequence[int], columns: Sequence[int]) -> list[list[tuple[int, int] | None]]:
        """Where nothing is merged, as in CSV, a name also covers the empty cells to its right that head names."""
        levels = []
        for place, below in zip_longest(places, places[1:]):
            level: list[tuple[int, int] | None] = []
            for at, column in enumerate(columns):
                row, left = origin = self.origin(place, column)
                if self.rows[row][left]:
                    level.append(origin)
                elif at and below is not None and not self.is_merged(place):
                    level.append(level[-1] if self.rows[below][column] and self.rows[below][columns[at - 1]] else None)
                else:
                    level.append(None)
            levels.append(level)
        return levels
