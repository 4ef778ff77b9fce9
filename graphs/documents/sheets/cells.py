"""A sheet's cells with their stored values, whichever kind of file they come from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import NamedTuple

from graphs.documents.contents import Unreadable
from graphs.documents.grids import Span
from graphs.engine.phrases import Phrase, _

CELLS = 5_000_000  # in a file, with the empty ones between them

HIDDEN_UNREAD = _("Hidden sheets and columns were not read.")
HIDDEN_ROWS_UNREAD = _("Rows that were hidden by hand were not read.")
FORMULAS_UNSAVED = _("Some formulas have no saved value. Open the file in a spreadsheet program, and save it again.")
PICTURES_UNREAD = _("Pictures on sheets were not read.")

Value = str | bool | int | float | date | time | timedelta | None  # None is a formula with no saved value

# A cell as JSON: a text, or else a typed value's "kind", how it is "stored", and its "format" or how it is "shown"
RawCell = str | dict[str, str]


class Cell(NamedTuple):
    value: Value
    text: str  # the value for a reader, which no format has rounded away
    format: str = ""  # a format code as in Excel, such as "0.00%"
    is_struck: bool = False  # struck through, as a price that no longer holds is
    link: str = ""
    comments: str = ""  # as `marks.comment` writes them


EMPTY = Cell("", "")
UNSAVED = Cell(None, "")


@dataclass
class Sheet:
    """Empty rows are left out and a run of empty columns is one, so that a far cell costs nothing."""

    name: str = ""
    rows: list[list[Cell]] = field(default_factory=list)
    row_numbers: Sequence[int] = ()  # of each of `rows` in the file, from 0
    spans: Sequence[Span] = ()
    page_header: str = ""
    page_footer: str = ""
    text_boxes: Sequence[str] = ()


class Workbook(NamedTuple):
    sheets: list[Sheet]
    remarks: list[Phrase]


class SheetBuilder:
    """Collects what a reader finds on a sheet. Rows and columns count from 0, as they are in the file."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cells: defaultdict[int, dict[int, Cell]] = defaultdict(dict)
        self.spans: list[Span] = []
        self.hidden_columns: set[int] = set()
        self.hidden_rows: set[int] = set()  # by hand: those of a filter or a folded group are part of the table
        self.is_hidden = False
        self.page_header = self.page_footer = ""
        self.text_boxes: list[str] = []
        self.remarks: list[Phrase] = []

    def add_comment(self, row: int, column: int, comment: str) -> None:
        cell = self.cells[row].get(column, EMPTY)
        self.cells[row][column] = cell._replace(comments=cell.comments + comment)

    def add_link(self, row: int, column: int, address: str) -> None:
        if cell := self.cells[row].get(column):
            self.cells[row][column] = cell._replace(link=address)

    def built(self) -> Sheet:
        spans = [shown for span in self.spans if (shown := self._with_shown_corner(span))]
        if [number for number in self.hidden_rows if self.cells.pop(number, None)]:
            self.remarks.append(HIDDEN_ROWS_UNREAD)
        filled = set[int]().union(*self.cells.values())
        if filled & self.hidden_columns:
            self.remarks.append(HIDDEN_UNREAD)
        columns = self._with_gaps(sorted(filled - self.hidden_columns))
        numbers = sorted(number for number, row in self.cells.items() if row)
        if len(numbers) * len(columns) > CELLS:
            raise Unreadable("too_large")
        rows = [[row.get(column, EMPTY) for column in columns] for row in map(self.cells.pop, numbers)]
        if any(UNSAVED in row for row in rows):
            self.remarks.append(FORMULAS_UNSAVED)
        spans = spans_among(spans, numbers, columns)
        return Sheet(self.name, rows, numbers, spans, self.page_header, self.page_footer, self.text_boxes)

    def _with_shown_corner(self, span: Span) -> Span | None:
        """A merged value is still seen when the first of its rows or columns is hidden."""
        bottom, right = span.row + span.rows, span.column + span.columns
        row = next((each for each in range(span.row, bottom) if each not in self.hidden_rows), None)
        column = next((each for each in range(span.column, right) if each not in self.hidden_columns), None)
        if row is None or column is None or span.column not in self.cells[span.row]:
            return None
        self.cells[row][column] = self.cells[span.row].pop(span.column)
        return Span(row, column, bottom - row, right - column)

    def _with_gaps(self, filled: list[int]) -> list[int]:
        after = (column + 1 for column in filled[:-1])
        return sorted({*filled, *after} - self.hidden_columns)


def workbook_of(found: Iterable[SheetBuilder]) -> Workbook:
    book, cells = Workbook([], []), 0
    for builder in found:
        if builder.is_hidden:
            book.remarks.append(HIDDEN_UNREAD)
            continue
        book.sheets.append(sheet := builder.built())
        book.remarks.extend(builder.remarks)
        if (cells := cells + sum(map(len, sheet.rows))) > CELLS:
            raise Unreadable("too_large")
    return book._replace(remarks=list(dict.fromkeys(book.remarks)))


def spans_among(spans: Iterable[Span], rows: Sequence[int], columns: Sequence[int]) -> list[Span]:
    """The merged ranges as they lie once only these rows and columns are left."""
    found = []
    for span in spans:
        top, bottom = (bisect_left(rows, edge) for edge in (span.row, span.row + span.rows))
        left, right = (bisect_left(columns, edge) for edge in (span.column, span.column + span.columns))
        if top < bottom and left < right:
            found.append(Span(top, left, bottom - top, right - left))
    return found
