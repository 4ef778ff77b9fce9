"""Writes the parts of pages as Markdown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphs.documents.grids import grid_as_markdown
from graphs.documents.layout.geometry import Block, Box, Line, Text, level_of, size_of, text_of
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.records import Table
from graphs.documents.layout.regions import Part, parts_of
from graphs.documents.layout.ruled import ruled_tables

HEADING_SCALE = 1.15  # of the body's type
HEADING_CHARS = 120
LINE_STEP = 1.7  # of the size of the type. A longer step begins a paragraph


class Page(NamedTuple):
    parts: list[Part]  # in the order of reading
    sizes: Counter[float]  # how many of its words are in each size of type


def arranged(words: list[Text], rules: list[Box], blocks: Sequence[Block] = (), notes: Sequence[str] = ()) -> Page:
    """The notes come last, and so does what is written sideways, unless it is in a table's cell."""
    tables, loose = ruled_tables(words, rules)
    lines = phrases_of(word for word in loose if not word.is_sideways)
    across = [rule for rule in rules if rule.width > rule.height]
    last = [Block(0, 0, 0, 0, text) for text in (*(word.text for word in loose if word.is_sideways), *notes)]
    return Page([*parts_of(lines, [*tables, *blocks], across), *last], Counter(round(word.size, 1) for word in words))


def as_markdown(pages: list[Page]) -> list[str]:
    sizes = sum((page.sizes for page in pages), Counter[float]())
    body = max(sizes, key=sizes.__getitem__, default=0)
    _repeat_headers([page.parts for page in pages])
    return ["\n\n".join(_paragraphs(page.parts, body)) for page in pages]


def _repeat_headers(pages: list[list[Part]]) -> None:
    """A table that goes on over a page gets its header again, and the columns that happen to be empty there."""
    earlier = None
    for page in pages:
        tables = [part for part in page if isinstance(part, Table)]
        if earlier and tables and tables[0].header is None:
            _continue(earlier, tables[0])
        earlier = tables[-1] if tables and tables[-1].header else None


def _continue(earlier: Table, table: Table) -> None:
    """Nothing changes unless their columns line up."""
    overlaps = [[column.overlap(each) for column in earlier.columns] for each in table.columns]
    places = [each.index(max(each)) for each in overlaps]
    if min(map(max, overlaps)) > 0 and len(set(places)) == len(places) > len(earlier.columns) / 2:
        filled = (dict(zip(places, row, strict=True)) for row in table.rows)
        table.rows = [[row.get(place, "") for place in range(len(earlier.columns))] for row in filled]
        table.header, table.columns = earlier.header, earlier.columns


def _paragraphs(page: list[Part], body: float) -> Iterator[str]:
    lines: list[Line] = []
    for part in page:
        if lines and not (isinstance(part, list) and _goes_on(lines[-1], part)):
            yield _prose(lines, body)
            lines = []
        if isinstance(part, list):
            lines.append(part)
        elif isinstance(part, Block):
            yield part.markdown
        else:
            yield from (*part.titles, _table(part))
    if lines:
        yield _prose(lines, body)


def _goes_on(above: Line, line: Line) -> bool:
    sizes = size_of(above), size_of(line)
    return max(sizes) < min(sizes) * HEADING_SCALE and 0 < level_of(line) - level_of(above) < min(sizes) * LINE_STEP


def _prose(lines: list[Line], body: float) -> str:
    text, size = text_of(lines, "\n"), size_of(lines[0])
    if size < body * HEADING_SCALE or len(text) > HEADING_CHARS:
        return text
    return f"{'#' if size > body * HEADING_SCALE**3 else '##'} {text_of(lines)}"


def _table(table: Table) -> str:
    """Labels with their values, as on a form, are lines of text: the first pair is no header."""
    rows = [table.header, *table.rows] if table.header else table.rows
    if rows[0][0].endswith(":") and sum(row[0].endswith(":") for row in rows) * 2 > len(rows):
        return "\n".join(" ".join(filter(None, row)) for row in rows)
    return grid_as_markdown(rows, header_rows=int(bool(table.header))).strip()
