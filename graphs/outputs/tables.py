"""The tables in a value, with their cells in the types that a spreadsheet or a chart needs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from graphs.documents.sheets.delimited import typed_column
from graphs.engine.file_values import with_names_for_files
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text, parse_json
from graphs.tables.rows import days_in, distinct_names, is_table, names_in

LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_FOOTNOTE = re.compile(r"^\[\^(\w+)\]:", re.MULTILINE)


class Table(NamedTuple):
    title: str
    columns: dict[str, list[Any]]


def parsed(markdown: str) -> SyntaxTreeNode:
    markdown = _FOOTNOTE.sub("[^\\1]\N{WORD JOINER}:", markdown)  # or it is lost, as a link's definition
    return SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).parse(markdown))


def tables_in(value: Value) -> list[Table]:
    """An object of lists has several. Text is read as JSON, or else as Markdown. Raises Failure if there is none."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = parse_json(re.sub(r"\A\s*```(?:json)?|```\s*\Z", "", value))
    if isinstance(value, str):
        tables = list(_in_markdown(value))
    elif isinstance(value, dict) and value and all(is_table(each) or each == [] for each in value.values()):
        tables = [_of_rows(title, rows) for title, rows in value.items()]
    elif isinstance(value, dict) or is_table(value) or (isinstance(value, list) and not any(value)):
        tables = [_of_rows("", [value] if isinstance(value, dict) else value)]
    else:
        tables = []
    if not tables:
        shown = as_text([value])[1:-1][:80]
        raise Failure(_("It needs a list of objects, or a Markdown table, but got: %(value)s", value=shown))
    return tables


def _of_rows(title: str, rows: list[Value]) -> Table:
    rows = [row for row in rows if isinstance(row, dict)]
    columns = {name: [_cell(row.get(name)) for row in rows] for name in names_in(rows)}
    return Table(title, {name: days_in(cells) or cells for name, cells in columns.items()})


def _cell(value: Value) -> Any:
    return as_text(with_names_for_files(value)) if isinstance(value, dict | list) else value


def _in_markdown(text: str) -> Iterator[Table]:
    title = ""
    for node in parsed(text).walk():
        if node.type == "heading":
            title = text_of(node)
        elif node.type == "table":
            header, *rows = [list(map(text_of, row.children)) for part in node.children for row in part.children]
            columns = [_typed([row[place] for row in rows]) for place in range(len(header))]
            yield Table(title, dict(zip(distinct_names(header), columns, strict=True)))
            title = ""


def _typed(texts: list[str]) -> list[Any]:
    """Figures only where the whole column has nothing else, and no sign of a percentage would be lost."""
    values = [cell.value if cell.text else None for cell in typed_column(texts, ".")]
    is_text = any(isinstance(value, str) for value in values) or any(text.endswith("%") for text in texts)
    return [text or None for text in texts] if is_text else list(values)


def text_of(node: SyntaxTreeNode) -> str:
    leaves = (each for each in node.walk() if not each.children)
    return LINE_BREAK.sub("\n", "".join(" " if each.type.endswith("break") else each.content for each in leaves))
