from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.knowledge.files import passages, pdf, whole, word


def test_a_pdf_that_opens_without_a_password_is_read():
    assert passages(".pdf", pdf("One.", password="")) == [(1, "One.")]


def test_a_word_table_keeps_its_rows_and_says_a_merged_cell_once():
    def add_table(document):
        table = document.add_table(2, 2)
        table.cell(0, 0).merge(table.cell(0, 1)).text = "Цены"
        table.cell(1, 0).text, table.cell(1, 1).text = "Tea", "3"
        document.add_paragraph("After")

    assert whole(".docx", word("Before", then=add_table)) == "Before\n\nЦены\n\n| Tea | 3 |\n| --- | --- |\n\nAfter"


def test_word_is_read_as_it_is_shown_with_tracked_changes_and_content_controls():
    block = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p>
        <w:r><w:t>Pay:</w:t></w:r>
        <w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins><w:r><w:t>20</w:t></w:r></w:ins>
    </w:p></w:sdtContent></w:sdt>"""
    content = word(then=lambda document: document.element.body.insert(0, parse_xml(block)))
    assert passages(".docx", content) == [(None, "Pay:20")]


def test_word_keeps_its_headings_and_the_numbers_of_a_list():
    def write(document):
        document.add_heading("Steps", 1)
        for text in ("Close", "Drain"):
            document.add_paragraph(text, "List Number")

    assert whole(".docx", word(then=write)) == "# Steps\n\n1. Close\n2. Drain"
