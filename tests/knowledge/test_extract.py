import base64
import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from graphs.documents import chunks, extract, formats
from graphs.documents.contents import Unreadable
from tests.knowledge.files import pdf, picture, placed, sheet, slides, word

CLEAN = "# Правила\n\nОфис открыт с девяти.\nThe cat is Biscuit."


def passages(suffix, content):
    return extract.extract(suffix, content).passages


def whole(suffix, content):
    return "\n\n".join(text for _page, text in extract.extract(suffix, content, 0).passages)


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

    assert whole(".docx", word("Before", then=add_table)) == "Before\n\nЦены\n\n| Tea | 3 |\n| --- | --- |\n\nAfter"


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
        (".txt", picture(), "not_text"),
        (".csv", b'a,b\n"1,2\n3,4\n', "open_quote"),
        (".txt", b" \r\n\n", "no_text"),
        (".pdf", pdf(""), "scan"),
        (".html", b"<div id=app></div><script>draw()</script>", "scripted"),
        (".png", picture(), "picture"),
        (".docx", word(""), "no_text"),
        (".pdf", pdf("Secret.", password="word"), "encrypted"),
        (".docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
        (".pdf", pdf("One.", "Two.")[:-200], "damaged"),
        (".docx", word("One.")[:-200], "damaged"),
        (".pdf", b"<html>Not found</html>", "damaged"),
        (".xlsx", b"a,b", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_has_a_cause(suffix, content, cause):
    with pytest.raises(Unreadable, match=cause):
        passages(suffix, content)


def test_a_zip_bomb_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(formats, "UNPACKED_BYTES", 2_000_000)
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


PRICES = """| Артикул | Название | Цена |
| --- | --- | --- |
| 00123 | Насос садовый | 12,50 |
| A-7 | Кран шаровой | 3,10 |"""
ROWS = [["Артикул", "Название", "Цена"], ["00123", "Насос садовый", "12,50"], ["A-7", "Кран шаровой", "3,10"]]
SEMICOLONS = "".join(f"{';'.join(row)}\r\n" for row in ROWS)


@pytest.mark.parametrize(
    ("content", "read_as"),
    [
        (SEMICOLONS.encode("utf-8-sig"), "CSV, UTF-8"),
        (SEMICOLONS.encode("cp1251"), "CSV, WINDOWS-1251"),
        (SEMICOLONS.replace(";", "\t").encode("utf-16"), "CSV, UTF-16"),
        (f"sep=;\r\n{SEMICOLONS};;\r\n".encode(), "CSV, UTF-8"),
        (SEMICOLONS.replace("\r\n", ";\n\n").encode(), "CSV, UTF-8"),
        ("".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS).encode(), "CSV, UTF-8"),
    ],
    ids=["with a mark", "windows", "unicode text", "a hint for excel", "empty rows and column", "commas"],
)
def test_a_table_is_the_same_however_it_was_saved(content, read_as):
    read = extract.extract(".csv", content)
    assert (read.passages, read.about["read_as"]) == ([(None, PRICES)], read_as)


@pytest.mark.parametrize("text", ["BMW makes cars.", "MZ stands for Mozambique.", "ID3 tags name a song."])
def test_text_that_begins_as_a_binary_format_does_is_text(text):
    assert whole(".txt", text.encode()) == text


def test_a_title_above_a_sheets_header_does_not_take_its_place():
    content = sheet([None, "Прайс"], [], *([None, *row] for row in ROWS))
    assert whole(".xlsx", content) == f"Прайс\n\n{PRICES}"


def test_word_keeps_its_headings_and_the_numbers_of_a_list():
    def write(document):
        document.add_heading("Steps", 1)
        for text in ("Close", "Drain"):
            document.add_paragraph(text, "List Number")

    assert whole(".docx", word(then=write)) == "# Steps\n\n1. Close\n2. Drain"


@pytest.mark.parametrize(
    ("suffix", "content", "text"),
    [
        (".pptx", slides("Plan", "Ship"), "## Plan\n\n- Ship"),
        (".rtf", rb"{\rtf1\ansi\ansicpg1251 \'ca\'ee\'f2}", "Кот"),
        (".json", b'{"a":"\\u041a\\u043e\\u0442","n":1.10}', '{\n "a": "Кот",\n "n": 1.10\n}'),
        (".html", b"<style>p{}</style><nav>Menu</nav><form><h1>Tea</h1><script>x()</script>Hot</form>", "# Tea\n\nHot"),
        (".html", '<meta charset="koi8-r"><p>Кот спит</p>'.encode("koi8-r"), "Кот спит"),
        (".docx", pdf("One."), "One."),
    ],
    ids=["slides", "rtf", "json", "html", "html in its charset", "a pdf by another name"],
)
def test_other_kinds_become_markdown(suffix, content, text):
    assert whole(suffix, content) == text


def test_a_pdf_keeps_columns_apart_and_rows_together():
    left = ["Refunds are paid within", "thirty days of the claim."]
    right = ["Late returns carry a fee", "of five percent a month."]
    table = [("Part", "Price"), ("Hinge", "7"), ("Bolt", "2")]
    content = placed(
        (50, 50, 20, "Terms"),
        *(
            (across, 90 + 14 * row, 12, text)
            for across, lines in ((50, left), (300, right))
            for row, text in enumerate(lines)
        ),
        *(
            (50 + 200 * column, 300 + 14 * row, 12, text)
            for row, cells in enumerate(table)
            for column, text in enumerate(cells)
        ),
        (50, 500, 12, "Visitors 41,250"),
        (130, 495, 7, "3"),
    )
    assert whole(".pdf", content).split("\n\n") == [
        "# Terms",
        "\n".join(left),
        "\n".join(right),
        "| Part | Price |\n| --- | --- |\n| Hinge | 7 |\n| Bolt | 2 |",
        "Visitors 41,250³",
    ]


def test_a_passage_has_its_headings_from_page_to_page():
    pages = [(1, "# Guide\n\n## Tea\n\nBoil.\n\n```\n# no heading\n```"), (2, "Pour.\n\n## Empty\n\n## Milk\n\nCold.")]
    assert list(chunks.passages_of(pages)) == [
        (1, "# Guide\n## Tea\n\nBoil.\n\n```\n# no heading\n```"),
        (2, "# Guide\n## Tea\n\nPour."),
        (2, "# Guide\n## Empty"),
        (2, "# Guide\n## Milk\n\nCold."),
    ]


@pytest.mark.parametrize("size", [200, 800])
def test_a_table_is_cut_between_rows_and_repeats_its_header(size):
    top, rows = "# Stock\n\n| Part | Price |\n| --- | --- |\n", [f"| PN-{n} | {n} |" for n in range(600)]
    found = [text for _page, text in chunks.passages_of([(None, top + "\n".join(rows))], size)]
    assert all(text.startswith(top) and len(text) <= size for text in found)
    assert [row for text in found for row in text.removeprefix(top).split("\n")] == rows


def test_a_photograph_is_turned_upright_and_scaled_down():
    read = extract.extract(".jpg", picture(4000, 2000, "JPEG", orientation=6), 0)
    made = Image.open(io.BytesIO(base64.b64decode(read.passages[0][1])))
    assert (read.about["picture_type"], made.size, dict(made.getexif())) == ("image/jpeg", (784, 1568), {})


@pytest.mark.parametrize(
    ("suffix", "text", "cells"),
    [
        (".csv", "Товар;Цена, руб.\nБолт;1,50", "| Болт | 1,50 |"),
        (".csv", "Гайка;2,25\nБолт;1,50", "| Болт | 1,50 |"),
        (".tsv", "Name, first\tTown\nLee, Ann\tOslo", "| Lee, Ann | Oslo |"),
        (".csv", "sep=,\na;b,c\nd;e,f", "| d;e | f |"),
        (".csv", 'name,tags\nA,x;y\nB,"z|w\nv"', "| B | z\\|w<br>v |"),
        (".csv", ",2025\n,Spring\nTea,3,,,note,more", "| Tea | 3 | note | more |"),
        (".csv", "Part,Price\nBolt,2\nNut,3,see,the,note", "| Part | Price |  |  |  |\n| ---"),
    ],
)
def test_a_tables_cells_stay_whole(suffix, text, cells):
    assert cells in whole(suffix, text.encode())


def test_a_sheet_gives_the_rows_that_a_filter_hides_and_names_what_it_leaves_out():
    def hide(page):
        page.row_dimensions[2].hidden = page.column_dimensions["D"].hidden = True
        page["D1"], page["E9"] = "Margin", "=1+1"

    read = extract.extract(".xlsx", sheet(*ROWS, then=hide))
    assert (read.passages, read.about["left_out"]) == ([(None, PRICES)], ["formulas", "hidden"])
    assert extract.extract(".xlsx", sheet(*ROWS)).about["left_out"] == []


@pytest.mark.parametrize(
    ("suffix", "content", "text"),
    [
        (".html", b"<p>41,250<sup>3</sup>", "41,250^3^"),
        (".txt", CLEAN.encode("cp866"), CLEAN),
        (".txt", "Größe: groß, Preis 5 €".encode("cp1252"), "Größe: groß, Preis 5 €"),
        (".md", b"It begins with %PDF-1.7", "It begins with %PDF-1.7"),
        (".xls", b"<TABLE><tr><th>a<th>b<tr><td>1<td>2</TABLE>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
    ],
    ids=["a footnote", "dos", "short and western", "speaks of pdf", "html named xls"],
)
def test_text_is_not_taken_for_something_else(suffix, content, text):
    assert whole(suffix, content) == text
