"""Tables of documents and pages, which people also use to set things side by side."""

from graphs.documents.grids import Span, grid_as_markdown
from graphs.documents.tables import RULE, cell_text, rows_of

NO_NAME = "\ufdd6"  # fills an empty cell of a header, which would otherwise be taken for part of its neighbour


def table_as_markdown(rows: list[list[str]], spans: list[Span], header_rows: int | None, is_layout: bool) -> str:
    """Each cell is Markdown. A table with only one row or one column of text counts as layout too."""
    filled = [row for row in rows if any(row)]
    columns = sorted({place for row in filled for place, cell in enumerate(row) if cell})
    if is_layout or len(filled) < 2 or len(columns) < 2:
        return "\n\n".join(_layout_row([row[place] for place in columns if place < len(row)]) for row in filled)
    cells = [list(map(_flattened, row)) for row in rows]
    if columns == [0, 1] and len(cells[0]) > 1 and cells[0][1] and not cells[0][0]:
        cells[0][0] = NO_NAME  # or the name of the only column would be a title
    return grid_as_markdown(cells, spans, header_rows).replace(NO_NAME, "").strip()


def _layout_row(cells: list[str]) -> str:
    """Short cells stay on one line, with the empty ones between them, so that a value stays in its place."""
    filled = list(filter(None, cells))
    if len(filled) == 1 or any("\n" in cell or cell.startswith("#") for cell in filled):
        return "\n\n".join(filled)
    return " | ".join(cells).strip(" |")


def _flattened(cell: str) -> str:
    """Markdown has no blocks in a cell, so a table inside one becomes a line for each row."""
    lines = []
    for block in cell.split("\n\n"):
        if RULE.fullmatch([*block.split("\n", 2), ""][1]):
            lines += [
                "; ".join(cell_text(each).strip() for each in row) for row in rows_of(block) if "".join(row).strip()
            ]
        else:
            lines += [line.strip() for line in block.split("\n")]
    return "\n".join(filter(None, lines))
