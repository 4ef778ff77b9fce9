"""Gives a table its header again where it goes on, in the next column or on the next page."""

import re
from itertools import pairwise

from graphs.documents.layout.geometry import size_of, text_of
from graphs.documents.layout.gutters import Part
from graphs.documents.layout.page import Page
from graphs.documents.layout.records import Table
from graphs.documents.layout.rules import SNAP
from graphs.documents.layout.values import has_digits

RUNNING_LINES = 3  # at most, in the header of a page
COLUMN_ROWS = 10  # at least, in a table that fills a column of its page and goes on in the next

_ACCOUNT = re.compile(r"\d{8}")


def repeat_headers_over_columns(parts: list[Part]) -> None:
    for earlier, table in pairwise(parts):
        if isinstance(earlier, Table) and isinstance(table, Table) and table.left > earlier.right:
            goes_on = table.bottom < earlier.top or len(earlier.rows) >= COLUMN_ROWS
            is_same = goes_on and len(earlier.columns) == len(table.columns)
            table.header = table.header or (earlier.header if is_same else None)


def repeat_headers_over_pages(pages: list[Page], heading_size: float) -> None:
    """It also gets back the columns that happen to be empty there. A table under a heading is another."""
    for before, page in pairwise(pages):
        earlier, table = next(reversed(_tables_on(before, page)), None), next(iter(_tables_on(page, before)), None)
        if not (earlier and earlier.header and table and _lacks_a_header(table, earlier)):
            continue
        if earlier.bottom < before.height / 2:
            continue
        repeated = {text_of([part]) for part in before.parts if isinstance(part, list)}
        above = [part for part in page.parts[: page.parts.index(table)] if isinstance(part, list)]
        new = [line for line in above if text_of([line]) not in repeated]
        if len(new) <= RUNNING_LINES and not any(size_of(line) > heading_size for line in new):
            _continue(earlier, table)


def _tables_on(page: Page, neighbour: Page) -> list[Table]:
    """A lone row is a boxed header or footer if it is next to a table, or the neighbour lacks its columns."""
    edges = [column.left for part in neighbour.parts if isinstance(part, Table) for column in part.columns]
    tables = {place: part for place, part in enumerate(page.parts) if isinstance(part, Table)}

    def goes_on(place: int) -> bool:
        has_columns = all(any(abs(column.left - edge) < SNAP for edge in edges) for column in tables[place].columns)
        return has_columns and tables.keys().isdisjoint((place - 1, place + 1))

    return [table for place, table in tables.items() if len(table.all_rows) > 1 or goes_on(place)]


def _lacks_a_header(table: Table, earlier: Table) -> bool:
    """Any first row of text is taken for a header. It is none if it only ends a row, or has two parties' accounts."""
    if not table.header:
        return True
    are_accounts = len(table.header) == 2 and all(map(_ACCOUNT.search, table.header))
    is_an_end = sum(map(bool, table.header)) * 2 < len(table.header) and table.header != earlier.header
    return is_an_end or (are_accounts and not has_digits("".join(earlier.header or ())))


def _continue(earlier: Table, table: Table) -> None:
    """Nothing changes unless their columns line up."""
    overlaps = [[column.overlap(each) for column in earlier.columns] for each in table.columns]
    places = [each.index(max(each)) for each in overlaps]
    if min(map(max, overlaps)) > 0 and len(set(places)) == len(places) > len(earlier.columns) / 2:
        filled = (dict(zip(places, row, strict=True)) for row in table.all_rows)
        table.rows = [[row.get(place, "") for place in range(len(earlier.columns))] for row in filled]
        table.header, table.columns = earlier.header, earlier.columns
