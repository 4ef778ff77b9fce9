"""Gives a table its header again where it goes on, in the next column or on the next page."""

import re
from itertools import pairwise

from graphs.documents.layout.geometry import size_of, text_of
from graphs.documents.layout.gutters import Part
from graphs.documents.layout.page import Page
from graphs.documents.layout.records import Table

RUNNING_LINES = 3  # at most, in the header of a page
COLUMN_ROWS = 10  # at least, in a table that fills a column of its page and goes on in the next

_LONG_NUMBER = re.compile(r"\d{5}")


def repeat_headers_over_columns(parts: list[Part]) -> None:
    for earlier, table in pairwise(parts):
        if isinstance(earlier, Table) and isinstance(table, Table) and table.left > earlier.right:
            goes_on = table.bottom < earlier.top or len(earlier.rows) >= COLUMN_ROWS
            is_same = goes_on and len(earlier.columns) == len(table.columns)
            table.header = table.header or (earlier.header if is_same else None)


def repeat_headers_over_pages(pages: list[Page], heading_size: float) -> None:
    """With the columns that happen to be empty there. A table under a heading is another."""
    for before, page in pairwise(pages):
        earlier = next((part for part in reversed(before.parts) if isinstance(part, Table)), None)
        table = next((part for part in page.parts if isinstance(part, Table)), None)
        if (
            not (earlier and earlier.header and table and _lacks_a_header(table, earlier))
            or earlier.bottom < before.height / 2
        ):
            continue
        repeated = {text_of([part]) for part in before.parts if isinstance(part, list)}
        above = [part for part in page.parts[: page.parts.index(table)] if isinstance(part, list)]
        new = [line for line in above if text_of([line]) not in repeated]
        if len(new) <= RUNNING_LINES and not any(size_of(line) > heading_size for line in new):
            _continue(earlier, table)


def _lacks_a_header(table: Table, earlier: Table) -> bool:
    """A first row of text is taken for one, but not the end of a row, nor one with an account's number."""
    if not table.header:
        return True
    is_an_end = sum(map(bool, table.header)) * 2 < len(table.header)
    return table.header != earlier.header and (is_an_end or any(map(_LONG_NUMBER.search, table.header)))


def _continue(earlier: Table, table: Table) -> None:
    """Nothing changes unless their columns line up."""
    overlaps = [[column.overlap(each) for column in earlier.columns] for each in table.columns]
    places = [each.index(max(each)) for each in overlaps]
    if min(map(max, overlaps)) > 0 and len(set(places)) == len(places) > len(earlier.columns) / 2:
        filled = (dict(zip(places, row, strict=True)) for row in table.all_rows)
        table.rows = [[row.get(place, "") for place in range(len(earlier.columns))] for row in filled]
        table.header, table.columns = earlier.header, earlier.columns
