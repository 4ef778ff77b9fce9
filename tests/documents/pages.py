"""PDF files and scans of them, drawn for a test."""

import io
from pathlib import Path

import pypdfium2
from fpdf import FPDF
from PIL import Image

from graphs.documents.tables import rows_of
from tests.knowledge.files import placed

SAMPLES = Path(__file__).with_name("samples")
CLAUSE = "The supplier shall deliver the goods within thirty days of each order, and the buyer shall inspect them. "
HEADER = ["Date", "Details", "Debit", "Credit", "Balance"]
STATEMENT = [
    ["01.03.2026", "Opening", "", "", "1,000.00"],
    ["02.03.2026", "Rent", "400.00", "", "600.00"],
    ["05.03.2026", "Refund of the deposit for the flat in Long Road", "", "75.00", "675.00"],
    ["09.03.2026", "Power", "60.00", "", "615.00"],
]


def drawn(*pages):
    """Each page is a function that draws on it, in points."""
    made = FPDF(unit="pt")
    made.set_font("helvetica", size=11)
    for draw in pages:
        made.add_page()
        draw(made)
    return bytes(made.output())


def lines_at(*lines):
    """Each is how far down it stands, and its texts with how far across."""
    return placed(*((x, y, 10, text) for y, *texts in lines for x, text in texts))


def table(rows, **options):
    """A page with a table whose header is set to the left, and whose amounts to the right."""

    def draw(page):
        layout = {"col_widths": (7, 14, 7, 7, 7), "line_height": 13, "padding": 4} | options
        with page.table(**layout, first_row_as_headings=False) as made:
            for texts in rows:
                row = made.row()
                for column, text in enumerate(texts):
                    row.cell(text, align="R" if column > 1 and texts != HEADER else "L")

    return draw


def photographed(pdf, degrees=0):
    page = pypdfium2.PdfDocument(pdf)[0].render(200 / 72, crop=(0, 560, 0, 0), grayscale=True).to_pil()
    return page.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def saved(picture, kind, **options):
    picture.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def cells_in(markdown):
    """Of its only table."""
    lines = "\n".join(line for line in markdown.splitlines() if line.startswith("|"))
    return [[cell.strip() for cell in row] for row in rows_of(lines)]
