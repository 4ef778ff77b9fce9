import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from graphs.documents import chunks, extract
from graphs.documents.extract import Unreadable
from tests.knowledge.files import pdf, word

CLEAN = "# Правила\n\nОфис открыт с девяти.\nThe cat is Biscuit."


def passages(suffix, content):
    return extract.extract(suffix, content).passages


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\xa0"),
        "\n\n" + CLEAN.replace("\n\n", "  \n \n\n\n") + "\n\n",
    ],
    ids=["clean", "bom", "crlf", "cr", "no-break spaces", "blank lines"],
)
def test_text_is_the_same_however_it_was_saved(suffix, saved):
    assert passages(suffix, saved.encode()) == [(None, CLEAN)]


def test_a_pdf_keeps_its_page_numbers_past_a_blank_page():
    assert passages(".pdf", pdf("One.", "", "Three.")) == [(1, "One."), (3, "Three.")]


def test_a_pdf_that_opens_without_a_password_is_read():
    assert passages(".pdf", pdf("One.", password="")) == [(1, "One.")]


def test_a_word_table_keeps_its_rows_and_says_a_merged_cell_once():
    def add_table(document):
        table = document.add_table(2, 2)
        table.cell(0, 0).merge(table.cell(0, 1)).text = "Цены"
        table.cell(1, 0).text, table.cell(1, 1).text = "Tea", "3"
        document.add_paragraph("After")

    assert passages(".docx", word("Before", then=add_table)) == [(None, "Before\n\nЦены\n\nTea | 3\n\nAfter")]


def test_word_is_read_as_it_is_shown_with_tracked_changes_and_content_controls():
    block = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p>
        <w:r><w:t>Pay:</w:t></w:r>
        <w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins><w:r><w:t>20</w:t></w:r></w:ins>
    </w:p></w:sdtContent></w:sdt>"""
    content = word(then=lambda document: document.element.body.insert(0, parse_xml(block)))
    assert passages(".docx", content) == [(None, "Pay:20")]


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".txt", CLEAN.encode("cp1251"), "encoding"),
        (".txt", CLEAN.encode("utf-16"), "encoding"),
        (".md", "plain".encode("utf-16-le"), "encoding"),
        (".txt", b" \r\n\n", "no_text"),
        (".pdf", pdf(""), "no_text"),
        (".docx", word(""), "no_text"),
        (".pdf", pdf("Secret.", password="word"), "encrypted"),
        (".docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "old_word"),
        (".pdf", pdf("One.", "Two.")[:-200], "damaged"),
        (".docx", word("One.")[:-200], "damaged"),
        (".pdf", word("One."), "damaged"),
        (".docx", pdf("One."), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_has_a_cause(suffix, content, cause):
    with pytest.raises(Unreadable, match=cause):
        passages(suffix, content)


def test_a_zip_bomb_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(extract, "UNPACKED_BYTES", 2_000_000)
    content = io.BytesIO(word("One."))
    assert passages(".docx", content.getvalue())
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/media/padding", bytes(2_000_000))
    with pytest.raises(Unreadable, match="too_large"):
        passages(".docx", content.getvalue())


@given(st.lists(st.sampled_from([" ", ". ", "\n", "\n\n"]), max_size=30))
def test_passages_are_bounded_and_lose_no_word(gaps):
    text = "".join(f"w{number}{gap}" for number, gap in enumerate(gaps * 40))
    found = list(chunks.split(text))
    assert all(len(passage) <= chunks.PASSAGE_CHARS for passage in found)
    assert {each for passage in found for each in passage.split()} == set(text.split())


def test_text_with_no_spaces_is_cut_too():
    assert list(map(len, chunks.split("я" * 2000))) == [800, 800, 400]
