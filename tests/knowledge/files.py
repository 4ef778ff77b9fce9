"""Files to upload, made in memory."""

import io

import docx
from fpdf import FPDF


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
