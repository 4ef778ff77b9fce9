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


TERMS = [
    "1. The Supplier shall maintain the equipment at 14 Quay Street for 24 months from 1 February 2027.",
    "2. The Customer shall pay 1,450.00 a month within 30 days of invoice. Late sums bear interest at the base rate.",
    "3. Either party may end this Agreement by giving 90 days of written notice to the other at its registered office.",
    "4. The total liability of the Supplier shall not exceed 250,000 in any contract year.",
]
PARTIES = [["The Supplier", "The Customer"], ["Kestrel Ltd", "Alder Ltd"], ["Helen Ward", "Tom Ashby"]]
FIELDS = [
    ("Order", "58213"),
    ("Driver", "Ann Lee"),
    ("Fax", ""),
    ("Cartons damaged", "48"),
    ("Town", "Leeds"),
    ("Paid", "412.80"),
]


def contract(page):
    """Its place and date, two columns of clauses, and its parties all leave one gutter free."""
    page.text(50, 50, "Leeds")
    page.text(460, 50, "12 January 2027")
    for x, y, clauses in ((50, 70, TERMS[:2]), (305, 70, TERMS[2:])):
        page.set_y(y)
        for clause in clauses:
            page.set_x(x)
            page.multi_cell(240, 13, clause, align="J", new_x="LEFT", new_y="NEXT", padding=(0, 0, x / 60))
    for at, row in enumerate(PARTIES):
        for x, text in zip((50, 305), row, strict=True):
            page.text(x, 200 + 14 * at, text)


def form(label_down, line_down=None):
    """Three fields to a row. Each label, in smaller type, and each line stands so far under its value."""

    def draw(page):
        for at, (label, value) in enumerate(FIELDS):
            x, y = 50 + 170 * (at % 3), 80 + 32 * (at // 3)
            for size, down, text in ((9.5, label_down, label), (12, 0, value)):
                page.set_font(size=size)
                page.text(x, y + down, text)
            if line_down:
                page.line(x, y + line_down, x + 150, y + line_down)

    return draw
