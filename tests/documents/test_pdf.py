import io

import pypdfium2
import pytest
from fpdf.fonts import FontFace

from graphs.documents import extract
from graphs.documents.contents import Unreadable
from graphs.documents.pdf import reader
from tests.documents.pages import CLAUSE, HEADER, STATEMENT, cells_in, drawn, table
from tests.knowledge.files import passages, pdf, placed, whole


def test_a_pdf_keeps_its_page_numbers_past_a_blank_page():
    assert passages(".pdf", pdf("One.", "", "Three.")) == [(1, "One."), (3, "Three.")]


def test_a_pdf_that_opens_without_a_password_is_read():
    assert passages(".pdf", pdf("One.", password="")) == [(1, "One.")]


def test_a_pdf_of_too_many_pages_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "MOST_PAGES", 2)
    with pytest.raises(Unreadable, match="more than 2 pages"):
        passages(".pdf", pdf("One.", "Two.", "Three."))


@pytest.mark.parametrize("turn", [90, 180, 270])
@pytest.mark.parametrize("by", ["the page's rotation", "its contents"])
def test_a_turned_page_reads_as_an_upright_one(turn, by):
    def draw(page):
        with page.rotation(turn if by == "its contents" else 0, 297, 400):
            page.set_y(300)
            table([HEADER, *STATEMENT])(page)

    document, content = pypdfium2.PdfDocument(drawn(draw)), io.BytesIO()
    document[0].set_rotation(0 if by == "its contents" else turn)
    document.save(content)
    assert cells_in(whole(".pdf", content.getvalue())) == [HEADER, *STATEMENT]


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        ([("Visitors 41,250", ""), ("3", "SUP")], "Visitors 41,250³"),
        ([("10", ""), ("3", "SUP"), (", or so", "")], "10³, or so"),
        ([("H", ""), ("2", "SUB"), ("O", "")], "H₂O"),
    ],
)
def test_raised_and_lowered_characters_stay_so(pieces, text):
    def draw(page):
        for piece, position in pieces:
            page.char_vpos = position or "LINE"
            page.write(text=piece)

    assert whole(".pdf", drawn(draw)) == text


def test_the_mark_that_begins_a_footnote_does_not_join_its_number():
    assert whole(".pdf", placed((50, 96, 7, "2"), (54, 100, 11, "45 days"))) == "²45 days"


def test_a_drop_cap_begins_its_word():
    content = placed((50, 114, 36, "O"), (79, 98, 11, "nce upon a time"), (79, 112, 11, "there was a king."))
    assert whole(".pdf", content) == "Once upon a time\nthere was a king."


def test_a_struck_price_is_marked_and_an_underlined_one_is_not():
    def draw(page):
        for text, style in (("Price: ", ""), ("99.00", "S"), (" now ", ""), ("80.00", "U")):
            page.set_font(style=style)
            page.write(text=text)

    assert whole(".pdf", drawn(draw)) == "Price: ~~99.00~~ now 80.00"


def test_comments_and_typed_notes_are_read_and_a_drawing_is_a_remark():
    def draw(page):
        page.text(50, 100, "Signed on")
        page.free_text_annotation("4 May", 110, 88, 60, 16)
        page.set_xy(50, 200)
        with page.highlight("Too soon", title="Ann"):
            page.write(text="ten days")
        page.ink_annotation([(300, 300), (340, 330)])

    read = extract.extract(".pdf", drawn(draw), 0)
    assert read.passages == [(1, "Signed on 4 May\n\nten days\n\n“ten days” [Comment by Ann: Too soon]")]
    assert list(map(str, read.about["remarks"])) == [
        "Stamps, drawings or files that were added to pages were not read: 1."
    ]


@pytest.mark.parametrize("slant", [0, 40])
def test_a_watermark_does_not_enter_the_lines_that_it_crosses(slant):
    def draw(page):
        page.multi_cell(0, 14, CLAUSE * 3, align="L")
        with page.rotation(slant, 100, 70), page.use_font_face(FontFace(size_pt=30)):
            page.text(100, 70, "DRAFT COPY")

    assert whole(".pdf", drawn(draw)).split() == f"{CLAUSE * 3} DRAFT COPY".split()


def test_a_price_that_is_struck_in_white_on_a_dark_card_is_marked_and_raised_cents_are_cents():
    def draw(page):
        page.set_fill_color(20, 70, 90)
        page.rect(40, 60, 200, 70, "F", round_corners=True)
        page.set_text_color(255)
        page.set_draw_color(255)
        page.text(50, 100, "Was $149 now $129")
        page.line(73, 96.5, 99, 96.5)
        page.set_font(size=7)
        page.text(149, 96, ".50")

    assert whole(".pdf", drawn(draw)) == "Was ~~$149~~ now $129.50"
