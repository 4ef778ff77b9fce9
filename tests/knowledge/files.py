"""Files to upload, made in memory, and what the reader makes of a file."""

import io

import docx
import openpyxl
import pptx
from fpdf import FPDF
from PIL import Image

from graphs.documents import extract


def passages(suffix, content):
    return extract.extract(suffix, content).passages


def whole(suffix, content):
    return "\n\n".join(text for _page, text in extract.extract(suffix, content, 0).passages)


def pdf(*pages, password=None):
    made = FPDF()
    made.set_font("helvetica")
    if password is not None:
        made.set_encryption(owner_password="owner", user_password=password)
    for text in pages:
        made.add_page()
        made.write(8, text)
    return bytes(made.output())


def word(*paragraphs, then=lambda document: None):
    made, content = docx.Document(), io.BytesIO()
    for text in paragraphs:
        made.add_paragraph(text)
    then(made)
    made.save(content)
    return content.getvalue()


def placed(*pieces):
    """A page of PDF with each text at its place: across, down, the size of its type, and the text."""
    made = FPDF(unit="pt")
    made.add_page()
    for across, down, size, text in pieces:
        made.set_font("helvetica", size=size)
        made.text(across, down, text)
    return bytes(made.output())


def sheet(*rows, then=lambda page: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    then(book.active)
    book.save(content)
    return content.getvalue()


def slides(title, text):
    deck, content = pptx.Presentation(), io.BytesIO()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = title, text
    deck.save(content)
    return content.getvalue()


def picture(width=40, height=20, kind="PNG", orientation=1):
    exif, content = Image.Exif(), io.BytesIO()
    exif[0x0112] = orientation
    Image.new("RGB", (width, height), "teal").save(content, kind, exif=exif)
    return content.getvalue()
