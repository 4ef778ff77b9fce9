"""Any value as Markdown: a list of objects is a table, and text is itself."""

import re
from decimal import Decimal

from graphs.documents.tables import as_cell, as_table
from graphs.engine.file_values import is_stored_file
from graphs.engine.values import Value, as_text
from graphs.tables.rows import is_table, names_in

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.+Z-]*")


def as_markdown(value: Value, is_literal: bool = False) -> str:
    """With `is_literal`, a table's cells are escaped, so that a parser gives them back as they are."""
    if is_stored_file(value):
        name = _escaped(value["name"])
        return f"![{name}]({value['url']})" if value["type"].startswith("image/") else name
    if isinstance(value, list) and not (is_table(value) and not any(map(is_stored_file, value))):
        is_plain = all(isinstance(each, str | int | float) and "\n" not in str(each) for each in value)
        parts = [as_markdown(each, is_literal) for each in value if each is not None]
        return "\n".join(f"- {part}" for part in parts) if is_plain else "\n\n".join(parts)
    if not (rows := [value] if isinstance(value, dict) and value else value if isinstance(value, list) else None):
        return as_text(value)
    if isinstance(value, dict) and any(is_table(each) for each in value.values()):
        return "\n\n".join(f"## {name}\n\n{as_markdown(each, is_literal)}" for name, each in value.items())
    names = names_in(rows)
    cells = (names, *([_written(row.get(name)) for name in names] for row in rows if row))
    return as_table([[as_cell(_escaped(text) if is_literal else text) for text in row] for row in cells])


def _written(cell: Value) -> str:
    """With no exponent in a small number, and no T in a timestamp."""
    if isinstance(cell, float) and 0 < abs(cell) < 1:
        return f"{Decimal(repr(cell)):f}"
    return cell.replace("T", " ") if isinstance(cell, str) and _TIMESTAMP.fullmatch(cell) else as_text(cell)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>~&!]", r"\\\g<0>", text)
