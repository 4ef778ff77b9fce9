"""Markdown tables. `grids` makes one from the cells of a document, with their titles and merged ranges."""

import re

Row = list[str]

RULE = re.compile(r"\|( *:?-+:? *\|)+")


def as_table(rows: list[Row]) -> str:
    """The first row is the header."""
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))


def as_cell(text: str) -> str:
    return text.strip().replace("|", "\\|").replace("\n", "<br>")


def cell_text(cell: str) -> str:
    return cell.replace("\\|", "|").replace("<br>", "\n")


def rows_of(table: str) -> list[Row]:
    """Without the rule under its header."""
    header, _rule, *lines = table.rstrip("\n").split("\n")
    return [re.split(r"(?<!\\)\|", line)[1:-1] for line in (header, *lines)]


def with_first_rows(markdown: str, count: int) -> str:
    """Each long table keeps its header and its first rows, and says how many it has."""

    def cut(table: re.Match[str]) -> str:
        lines = table[0].splitlines()
        if (rows := len(lines) - 2) <= 2 * count:
            return table[0]
        return "\n".join([*lines[: 2 + count], f"\n(This table has {rows} rows. These are only the first {count}.)\n"])

    return re.sub(r"^(?:\|.*\n?)++", cut, markdown, flags=re.MULTILINE)
