"""Markdown tables. `grids` makes one from the cells of a document, with their titles and merged ranges."""

import re
from itertools import zip_longest

Row = list[str]

RULE = re.compile(r"\|( *:?-+:? *\|)+")
_TABLE = re.compile(r"(?:^\|.*\|(?:\n|\Z))+", re.MULTILINE)


def with_tidy_tables(markdown: str) -> str:
    return _TABLE.sub(_tidied, markdown)


def as_table(rows: list[Row]) -> str:
    """The first row is the header."""
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))


def as_tidy_table(rows: list[Row]) -> str:
    if not (rows := [row for row in ([cell.strip() for cell in each] for each in rows) if any(row)]):
        return ""
    # A title fills one cell. Where every row does, the table has one column.
    start = next((place for place, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    titles = "".join(f"{''.join(row)}\n\n" for row in rows[:start])
    columns = [column for column in zip_longest(*rows[start:], fillvalue="") if any(column)]
    return titles + as_table([list(row) for row in zip(*columns, strict=True)])


def as_cell(text: str) -> str:
    return text.strip().replace("|", "\\|").replace("\n", "<br>")


def cell_text(cell: str) -> str:
    return cell.replace("\\|", "|").replace("<br>", "\n")


def rows_of(table: str) -> list[Row]:
    """Without the rule under its header."""
    header, _rule, *lines = table.rstrip("\n").split("\n")
    return [re.split(r"(?<!\\)\|", line)[1:-1] for line in (header, *lines)]


def _tidied(table: re.Match[str]) -> str:
    lines = table[0].splitlines()
    if len(lines) < 2 or not RULE.fullmatch(lines[1]):
        return table[0]
    return as_tidy_table(rows_of(table[0]))
