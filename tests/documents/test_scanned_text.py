"""How the words and the layout of a scan are read. What becomes of its pages is in test_scans."""

import pytest

from graphs.documents import formats
from graphs.documents.layout.geometry import Box
from graphs.documents.scans import lookalikes, shifted
from graphs.documents.scans.tesseract import Word
from tests.documents.pages import FIELDS, PARTIES, SAMPLES, TERMS, cells_in, contract, drawn, form, photographed, saved
from tests.knowledge.files import passages

pytestmark = pytest.mark.slow


@pytest.fixture(params=[False, True], ids=["alone", "with the second model"])
def _either_way(request, installed, model_folder, monkeypatch):
    monkeypatch.setenv("PROVOD_OCR_MODEL", str(model_folder) if request.param else "")


either_way = pytest.mark.usefixtures("_either_way")


def text_of(suffix, content):
    return "\n\n".join(text for _page, text in passages(suffix, content))


def scan_of(draw):
    return text_of(".png", saved(photographed(drawn(draw), 0.7), "PNG"))


@either_way
def test_two_columns_of_clauses_are_read_in_order_between_their_date_and_their_parties():
    text = scan_of(contract)
    assert " ".join(text.partition("\n|")[0].split()) == " ".join(["Leeds | 12 January 2027", *TERMS])
    assert cells_in(text) == PARTIES


@pytest.mark.parametrize("layout", [(-14,), (-14, 4), (14, 4)], ids=["above", "above a line", "under a line"])
@either_way
def test_a_forms_labels_are_told_from_its_values_by_their_size(layout):
    lines = filter(None, scan_of(form(*layout)).splitlines())
    assert list(lines) == [f"{label}: {value}".strip() for label, value in FIELDS]


@either_way
def test_each_line_of_a_justified_contract_in_two_languages_is_read_in_its_own():
    text = " ".join(text_of(".jpg", (SAMPLES / "bilingual.jpg").read_bytes()).split())
    for clause in (
        "Стороны не отвечают за просрочку, вызванную пожаром, наводнением или иными обстоятельствами непреодолимой "
        "силы, если сообщили о них в течение 5 рабочих дней.",
        "Право собственности на Товар переходит к Покупателю после оплаты 2 500 000 руб. Риск переходит при передаче.",
        "Title to the Goods passes to the Buyer after the payment of £25,000. Risk passes on delivery to the Site.",
    ):
        assert clause in text


@either_way
def test_a_line_under_a_value_leaves_its_letters_their_tails():
    def draw(page):
        page.text(50, 80, "Senior buyer of Quay Joinery, thirty days in Logistics")
        page.line(45, 81.6, 400, 81.6)

    assert scan_of(draw) == "Senior buyer of Quay Joinery, thirty days in Logistics"


@either_way
def test_a_number_that_hangs_in_the_margin_is_read_with_its_clause():
    clauses = [f"{number}. The buyer shall inspect the goods on the day of their delivery" for number in range(1, 10)]

    def draw(page):
        page.set_font("times", size=9)
        for at, clause in enumerate(clauses):
            page.text(50, 60 + 18 * at, clause[:2])
            page.text(74, 60 + 18 * at, clause[3:])

    assert list(filter(None, scan_of(draw).splitlines())) == clauses


@either_way
def test_a_typewriters_amounts_and_addresses_stay_whole():
    def draw(page):
        page.set_font("courier", "B", 12)
        page.text(50, 80, "Send $15,000.00 of $2,860,000 to accounts@alder.example today")

    assert scan_of(draw) == "Send $15,000.00 of $2,860,000 to accounts@alder.example today"


@pytest.mark.parametrize(
    ("read", "right"),
    [
        ("Approved by lan Cole, lnvoice 7", "Approved by Ian Cole, Invoice 7"),
        ("150 ру6. за м3, дом 6", "150 руб. за м3, дом 6"),
        ("Al alloy from El Paso", "Al alloy from El Paso"),
        ("Mr Mcllroy of Склад ЗБ", "Mr McIlroy of Склад 3Б"),
        ("$C-243 for £A8,741.95", "SC-243 for £48,741.95"),
        ("12 Ibs or 8 0z from №y Farm", "12 lbs or 8 oz from Ivy Farm"),
        ("Alder ltd has a lan cable for $A250.00", "Alder ltd has a lan cable for $A250.00"),
    ],
)
def test_what_no_word_is_spelt_like_is_mended(read, right):
    words = [Word(text, 95, Box(0, 0, 1, 1)) for text in read.split()]
    lookalikes.mend_spelling(words)
    assert [word.text for word in words] == right.split()


@pytest.mark.parametrize(
    ("read", "rival", "right"),
    [
        ("BO017", "B0017", "B0017"),
        ("Bx-0140", "BX-0140", "BX-0140"),
        ("С11", "G11", "G11"),
        ("NIA", "N/A", "N/A"),
        ("HAC", "НДС", "НДС"),
        ("PO17", "PO17", "PO17"),
        ("#4.50", "£4.50", "£4.50"),
        ("0", "о", "о"),
    ],
)
def test_a_zero_a_currency_or_a_word_counts_if_one_reading_has_it(read, rival, right):
    word = Word(read, 93, Box(0, 0, 60, 30))
    lookalikes.choose(word, [Word(rival, 94, word.box)], is_among_latin=True)
    assert word.text == right


@either_way
def test_the_letters_of_codes_are_told_from_digits_and_signs_by_their_shapes():
    lines = ["Invoice SI70412 for $170.00", "Account KEN004 owes $500", "Detroit, MI 48277", "but I have Part II"]

    def draw(page):
        for at, line in enumerate(lines):
            page.text(50, 60 + 16 * at, line)

    assert scan_of(draw).splitlines() == lines


@either_way
def test_a_large_bold_o_is_no_tick_box():
    def draw(page):
        page.text(50, 110, "The prices hold until the end of the month, and include the tax on all goods")
        page.set_font("helvetica", "B", 20)
        page.text(50, 80, "GOOD ROOFS")

    assert scan_of(draw).startswith("# GOOD ROOFS")


@either_way
def test_a_row_of_dots_takes_no_word_with_it():
    def draw(page):
        page.text(50, 60, "The hirer has read these terms and accepts them")
        page.text(50, 90, f"Signed {'.' * 60}")
        page.text(50, 120, f"Total {'.' * 50} 45.00")

    assert scan_of(draw).split("\n\n")[1:] == ["Signed", "Total | 45.00"]


@either_way
def test_russian_units_and_the_letters_of_numbers_are_read_and_a_three_that_may_be_a_letter_is_marked():
    text = text_of(".png", (SAMPLES / "short-words.png").read_bytes())
    assert text.splitlines()[:3] == [
        "Поставка по договору № 493/Э и приказу № 57-Ф",
        "Оплата по заявке № 104/3(?) и счёту № 211/7",
        "Паспорт серии 40 18 выдан в городе Твери",
    ]
    assert [row[1] for row in cells_in(text)[1:]] == ["м", "кг", "л", "М", "шт."]


def test_a_name_in_both_scripts_gets_its_russian_start():
    word = Word("BBIur-LS", 65, Box(0, 0, 60, 30))
    lookalikes.choose(word, [Word("ВВГнг-[$", 9, word.box)], is_among_latin=True)
    assert word.text == "ВВГнг-LS"


def test_digits_among_letters_with_tails_are_not_raised():
    heights = {"р": (8, 44), "ф": (0, 44), "и": (8, 30), "8": (0, 30)}
    glyphs = [Box(24 * at, heights[each][0], 24 * at + 20, heights[each][1]) for at, each in enumerate("ириф888рриир")]
    assert shifted.shifted_in(glyphs, 30) == []


def test_the_ring_of_a_per_cent_sign_is_no_raised_zero():
    glyphs = [(0, 0, 20, 30), (24, 0, 44, 30), (48, 0, 60, 17), (57, 0, 75, 30), (72, 13, 84, 30), (95, 8, 115, 30)]
    assert shifted.shifted_in([Box(*each) for each in glyphs], 30) == []


@either_way
def test_a_stamp_that_is_clear_of_the_text_is_a_remark():
    def draw(page):
        page.text(50, 60, "The hirer has read these terms and accepts them")
        page.set_draw_color(40, 60, 200)
        page.set_line_width(1.5)
        page.ellipse(300, 130, 80, 80)

    [remark] = formats.read(".png", saved(photographed(drawn(draw)), "PNG")).remarks
    assert "stamp" in str(remark)


@either_way
def test_a_name_that_a_stamp_touches_is_marked():
    def draw(page):
        page.text(50, 60, "The hirer has read these terms and accepts them")
        page.text(250, 170, "Director")
        page.text(375, 170, "Yershovsky")
        page.set_draw_color(40, 60, 200)
        page.set_line_width(1.5)
        page.ellipse(300, 130, 80, 80)

    assert scan_of(draw).endswith("sky(?)")
