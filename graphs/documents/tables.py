"""Markdown tables. A sheet as people keep it has a title above its header, and empty rows and columns."""

import re

Row = list[str]

RULE = re.compile(r"\|( *:?-+:? *\|)+")
_TABLE = re.compile(r"(?:^\|.*\|(?:\n|\Z))+", re.MULTILINE)


def with_tidy_tables(markdown: str) -> str:
    return _TABLE.sub(_tidied, markdown)


def as_table(rows: list[Row]) -> str:
    """The first row is the header."""
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))


def _tidied(table: re.Match[str]) -> str:
    lines = table[0].splitlines()
    if len(lines) < 2 or not RULE.fullmatch(lines[1]):
        return table[0]
    cells = (re.split(r"(?<!\\)\|", line)[1:-1] for line in (lines[0], *lines[2:]))
    rows = [row for row in ([cell.strip() for cell in each] for each in cells) if any(row)]
    if not rows:
        return ""
    start = _header_of(rows)
    titles = "".join(f"{' '.join(filter(None, row))}\n\n" for row in rows[:start])
    columns = [column for column in zip(*rows[start:], strict=True) if any(column)]
    return titles + as_table([list(row) for row in zip(*columns, strict=True)])


def _header_of(rows: list[Row]) -> int:
    """The first row that fills more than half as many cells as the fullest."""
    filled = [sum(map(bool, row)) for row in rows]
    most = max(filled)
    return next(place for place, count in enumerate(filled) if count * 2 > most)
