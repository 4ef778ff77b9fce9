"""Writes the parts of pages as Markdown."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from graphs.documents import marks
from graphs.documents.grids import grid_as_markdown
from graphs.documents.layout.continued import repeat_headers_over_columns, repeat_headers_over_pages
from graphs.documents.layout.geometry import Block, Line, level_of, size_of, text_of
from graphs.documents.layout.gutters import Part
from graphs.documents.layout.page import Page
from graphs.documents.layout.records import Table
from graphs.documents.layout.values import CLAUSE_NUMBER, are_fields, is_date, is_value, label_of

HEADING_SCALE = 1.15  # of the body's type
HEADING_SIZE = 10.9  # at least, or each line would be one on a page of small print
HEADING_CHARS = 120
FAR = 3  # of the size of the type
LINE_STEP = 1.7  # of the size of the type. A longer step begins a paragraph


def as_markdown(pages: list[Page]) -> list[str]:
    sizes = sum((page.sizes for page in pages), Counter[float]())
    body = max(sizes, key=sizes.__getitem__, default=0)
    for page in pages:
        repeat_headers_over_columns(page.parts)
    repeat_headers_over_pages(pages, body * HEADING_SCALE)
    return ["\n\n".join(_paragraphs(page.parts, body)) for page in pages]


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
    lines = [
        each
        for line in lines
        for each in ([[field] for field in line] if _have_own_labels([each.text for each in line]) else [line])
    ]
    text, size = "\n".join(map(_line, lines)), size_of(lines[0])
    is_an_amount = is_value(first := lines[0][0].text) and not (is_date(first) or CLAUSE_NUMBER.fullmatch(first))
    if size < max(body * HEADING_SCALE, HEADING_SIZE) or len(text) > HEADING_CHARS or is_an_amount:
        return text
    return f"{'#' if size > body * HEADING_SCALE**3 else '##'} {' '.join(text.splitlines())}"


def _line(line: Line) -> str:
    """Texts that stand far apart, as two signers do, are kept apart."""
    groups = [[line[0]]]
    for before, phrase in pairwise(line):
        if phrase.left - before.right > phrase.size * FAR or is_value(before.text):
            groups.append([])
        groups[-1].append(phrase)
    return marks.apart(text_of([group]) for group in groups)


def _have_own_labels(texts: list[str]) -> bool:
    """Where a label repeats, as "Name" does under two parties, its place tells whose it is."""
    return len(set(map(label_of, texts)) - {""}) == len(texts)


def _table(table: Table) -> str:
    """Labels with their values, and clauses with their numbers, are lines of text: the first is no header."""
    rows = table.all_rows
    if all(_have_own_labels(list(filter(None, row))) for row in rows):
        return "\n".join(cell for row in rows for cell in row if cell)
    if len(rows) == 1:
        return marks.apart(rows[0])
    has_labels = rows[0][0].endswith(":") and sum(row[0].endswith(":") for row in rows) * 2 > len(rows)
    are_numbered = all(CLAUSE_NUMBER.fullmatch(row[0]) for row in rows if row[0])
    has_clauses = are_numbered and all(len(row) == 2 and not is_value(row[1]) for row in rows)
    if has_labels or has_clauses:
        return "\n".join(" ".join(filter(None, row)) for row in rows)
    return grid_as_markdown(rows, header_rows=int(bool(table.header) and not are_fields(rows))).strip()
