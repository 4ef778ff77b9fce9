"""Tables of documents and pages, which people also use to set things side by side."""

from graphs.documents.grids import Span, grid_as_markdown
from graphs.documents.tables import RULE, cell_text, rows_of


def table_as_markdown(rows: list[list[str]], spans: list[Span], header_rows: int | None, is_layout: bool) -> str:
    """Each cell is Markdown. A table with only one row or one column of text counts as layout too."""
    filled = [cells for row in rows if (cells := [cell for cell in row if cell])]
    is_one_column = len({place for row in rows for place, cell in enumerate(row) if cell}) < 2
    if is_layout or len(filled) < 2 or is_one_column:
        return "\n\n".join(map(_layout_row, filled))
    return grid_as_markdown([list(map(_flattened, row)) for row in rows], spans, header_rows).strip()


def _layout_row(cells: list[str]) -> str:
    """Short cells stay on one line, so that a value stays beside its label."""
    return "\n\n".join(cells) if any("\n" in cell or cell.startswith("#") for cell in cells) else " | ".join(cells)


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
