import functools
import http.server
import re
import threading

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageDraw

from graphs.documents import extract
from graphs.documents.contents import Unreadable
from graphs.documents.layout.geometry import Box
from graphs.documents.scans import allowance, language_data, lookalikes, scripts
from graphs.documents.scans.pieces import Sheet
from graphs.documents.scans.tesseract import Word
from tests.documents.pages import HEADER, SAMPLES, STATEMENT, cells_in, drawn, photographed, saved, table
from tests.knowledge.files import passages, pdf, whole

INVOICE = "Invoice total due: 1,284.50 EUR"
pytestmark = pytest.mark.usefixtures("installed")


@pytest.fixture
def no_data(installed, monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    monkeypatch.setattr(language_data, "user_cache_path", lambda name: tmp_path / name)


def scanned(text=INVOICE):
    return lambda page: page.image(photographed(pdf(text)), 0, 0, 595)


def remarks_of(read):
    return " ".join(map(str, read.about["remarks"]))


def test_a_scan_is_read_beside_its_copiers_stamp():
    read = extract.extract(".pdf", (SAMPLES / "stamped-scan.pdf").read_bytes(), 0)
    assert read.passages[0][1].split("\n\n")[2:] == ["Total due: 1,284.50 EUR", "Scanned on the office copier, page 1"]
    assert (read.about["is_recognised"], read.about["remarks"]) == (True, [])


def test_only_the_scanned_pages_of_a_file_are_recognised():
    content = drawn(lambda page: page.write(text="Cover"), scanned())
    assert passages(".pdf", content) == [(1, "Cover"), (2, INVOICE)]
    assert not extract.extract(".pdf", pdf("Cover")).about["is_recognised"]


@pytest.mark.parametrize("shade", [0, 255], ids=["a long stamp", "a white stamp"])
def test_no_stamp_hides_a_scan(shade):
    def draw(page):
        page.image(photographed(pdf(f"{INVOICE}\n" * 8)), 0, 0, 595)
        page.set_fill_color(255 - shade)
        page.rect(20, 240, 555, 36, "F")
        page.set_text_color(shade)
        page.set_xy(30, 244)
        page.write(text="A true copy. " * (1 if shade else 14))

    text = whole(".pdf", drawn(draw))
    assert (text.count(INVOICE), "A true copy." in text) == (8, True)


def test_a_scanners_own_text_is_taken_and_not_read_twice():
    def draw(page):
        scanned()(page)
        with page.local_context(text_mode="INVISIBLE"):
            page.write(text="The scanner's words")

    assert whole(".pdf", drawn(draw)) == "The scanner's words"


@pytest.mark.parametrize(("lines", "degrees"), [("ALL", 1.5), ("NONE", -1), ("ALL", 91), ("HORIZONTAL_LINES", 180)])
def test_a_crooked_scan_of_a_table_keeps_its_empty_cells(lines, degrees):
    picture = photographed(drawn(table([HEADER, *STATEMENT], borders_layout=lines)), degrees)
    [(_page, text)] = passages(".jpg", saved(picture, "JPEG"))
    assert cells_in(text) == [HEADER, *STATEMENT]


def test_the_ticks_of_a_scanned_form_are_told_from_its_letters():
    def draw(page):
        for x, label in ((50, "GOOD ORDER"), (200, "DAMAGED")):
            page.rect(x, 91, 10, 10)
            page.text(x + 16, 100, label)
        page.polyline([(202, 96), (204.5, 99), (208, 93)])

    assert passages(".png", saved(photographed(drawn(draw)), "PNG")) == [(None, "☐ GOOD ORDER ☒ DAMAGED")]


def test_a_stamp_hides_no_line_and_a_number_under_it_is_marked():
    picture = photographed(pdf("The supplier has been paid in full: 84500\nThe buyer has no claims")).convert("RGB")
    stamp = Image.new("RGB", picture.size, "white")
    ImageDraw.Draw(stamp).ellipse((520, 20, 780, 280), outline=(70, 80, 220), width=5)
    read = extract.extract(".png", saved(ImageChops.darker(picture, stamp), "PNG"))
    assert " ".join(read.passages[0][1].split()).endswith("been paid in full: 84500(?) The buyer has no claims")
    assert "Pages with a stamp or a drawing" in remarks_of(read)


def test_struck_text_is_marked_and_underlined_text_is_not():
    def draw(page):
        for style, text in (("", "Was "), ("S", "$99.00"), ("", " for "), ("S", "thirty days"), ("U", " now $79.00")):
            page.set_font(style=style)
            page.write(text=text)

    text = whole(".pdf", drawn(lambda page: page.image(photographed(drawn(draw), 1), 0, 0, 595)))
    assert text.replace("(?)~~", "~~") == "Was ~~$99.00~~ for ~~thirty days~~ now $79.00"


def test_raised_and_lowered_digits_are_told_from_degrees_and_quotes():
    signs = 'Keep the buyer\'s "first" box at 25°C and add 10%'
    html = (
        f"<p>Take 10<sup>3</sup> cells, 54 m<sup>2</sup>, CO<sub>2</sub> and 1,500<sup>1</sup> more</p><p>{signs}</p>"
    )
    picture = photographed(drawn(lambda page: page.write_html(html, font_family="helvetica")), 1)
    [(_page, text)] = passages(".png", saved(picture, "PNG"))
    assert " ".join(text.split()) == f"Take 10³ cells, 54 m², CO₂ and 1,500¹ more {signs}"


@pytest.mark.parametrize(
    ("read", "right"),
    [
        ("Принтер НР LaserJet М404 co склада", "Принтер HP LaserJet M404 со склада"),
        ("Бумага А4 и картридж СЕ285А", "Бумага A4 и картридж CE285A"),
        ("Цемент M500 для машины A123BC77", "Цемент М500 для машины А123ВС77"),
        ("Поставщик OOO Samsung", "Поставщик ООО Samsung"),
        ("Директор 000 «Май» Зотов О. 3.", "Директор ООО «Май» Зотов О. З."),
    ],
)
def test_letters_of_either_script_follow_their_neighbours(read, right):
    words = [Word(text, 95, Box(0, 0, 1, 1)) for text in f"Накладная {read}".split()]
    scripts.choose_scripts([words])
    assert [word.text for word in words[1:]] == right.split()


def test_a_russian_photograph_from_a_phone_keeps_its_latin_code():
    content = (SAMPLES / "russian.heic").read_bytes()
    assert passages(".heic", content) == [
        (None, "Счёт на оплату от 12 марта\nРемень приводной PN-4231\nИтого к оплате 4 200 рублей")
    ]
    assert extract.extract(".heic", content, 0).about == {"picture_type": "image/jpeg"}


def test_a_tiff_of_many_pages_is_a_document_also_as_an_attachment():
    first, second = (photographed(pdf(text)) for text in (INVOICE, "Payment is due within thirty days"))
    read = extract.extract(".tif", saved(first, "TIFF", save_all=True, append_images=[second]), 0)
    assert read.passages == [(1, INVOICE), (2, "Payment is due within thirty days")]


def test_a_page_that_cannot_be_made_out_is_named_and_kept_as_a_picture():
    scrawl = Image.new("L", (800, 1100), 255)
    for y in range(100, 400, 60):
        ImageDraw.Draw(scrawl).line([(x, y + x * 7 % 23) for x in range(80, 700, 5)], 0, 2)
    read = extract.extract(
        ".pdf", drawn(lambda page: page.write(text="Cover"), lambda page: page.image(scrawl, 0, 0, 595)), 0
    )
    assert (read.passages, [page for page, _picture in read.about["unread_pages"]]) == ([(1, "Cover")], [2])
    assert remarks_of(read) == "Pages whose text could not be made out, or only in part: 2."


def test_pages_past_the_limit_are_named():
    allowance.begin(1, str)
    read = extract.extract(".pdf", drawn(scanned(), scanned(), scanned()))
    assert read.passages == [(1, INVOICE)]
    assert remarks_of(read).endswith("at most 1 pages of a file, so these were not read: 2–3.")


def test_without_the_data_the_page_is_named_with_the_command_that_gets_it(no_data):
    content = drawn(scanned())
    read = extract.extract(".pdf", content, 0)
    assert (read.passages, [page for page, _picture in read.about["unread_pages"]]) == ([], [1])
    assert "were not read: 1." in remarks_of(read) and remarks_of(read).endswith(language_data.install_command())
    with pytest.raises(Unreadable) as refused:
        passages(".pdf", content)
    assert language_data.install_command() in str(refused.value.args[0])


@pytest.mark.parametrize("is_real", [True, False], ids=["the data", "a proxy's page"])
def test_missing_data_is_fetched_and_kept_only_if_it_loads(installed, no_data, monkeypatch, tmp_path, is_real):
    (wrong := tmp_path / "wrong").mkdir()
    (wrong / "eng.traineddata").write_text("<html>Sign in</html>")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=installed if is_real else wrong)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("PROVOD_OCR_SOURCE", f"http://127.0.0.1:{server.server_port}/")
        read = extract.extract(".pdf", drawn(scanned()), 0)
        server.shutdown()
    kept = sorted(path.name for path in (tmp_path / "provod/tessdata").iterdir())
    assert (read.passages, kept) == (([(1, INVOICE)], ["eng.traineddata", "rus.traineddata"]) if is_real else ([], []))


def test_a_pasted_chart_gives_only_its_words_and_its_page_is_kept_as_a_picture():
    def chart(page):
        page.set_fill_color(70, 120, 200)
        for at, (name, length) in enumerate([("Housing", 140), ("Transport", 380), ("Services", 210)]):
            page.text(50, 80 + 60 * at, name)
            page.rect(120, 55 + 60 * at, length, 45, "F")
            page.text(130 + length, 80 + 60 * at, str(length))

    read = extract.extract(".pdf", drawn(lambda page: page.image(photographed(drawn(chart)), 0, 0, 595)), 0)
    assert read.passages == [
        (1, "[A drawing, which was not read. Its words: Housing 140; Transport 380; Services 210]")
    ]
    assert [page for page, _picture in read.about["unread_pages"]] == [1]


def test_the_wide_spaces_of_a_tills_receipt_part_no_columns():
    rows = [["Wood glue for oak", "6.49"], ["Masking tape in blue", "2.10"], ["Brass hinge with pin", "4.75"]]

    def receipt(page):
        page.set_font("courier", "B", 12)
        for at, (name, price) in enumerate(rows):
            page.text(50, 80 + 18 * at, f"{name:30}{price}")

    assert cells_in(passages(".png", saved(photographed(drawn(receipt)), "PNG"))[0][1])[1:] == rows


@pytest.mark.parametrize(("above", "number"), [("23", "4"), ("88", ""), ("56", "")])
def test_a_letter_that_looks_like_the_next_rows_number_is_that_number(above, number):
    *cells, last = (Word(text, 91, Box(0, 0, 20, 30)) for text in f"{above}Д")
    assert lookalikes.as_row_number(last, cells) == number


@pytest.mark.parametrize(("confidence", "text"), [(94, "QQ"), (50, "OO")])
def test_the_tail_of_a_q_counts_if_one_reading_is_sure_of_it(confidence, text):
    word = Word("OO", 96, Box(0, 0, 60, 30))
    lookalikes.choose(word, [Word("QQ", confidence, word.box)], is_among_latin=False)
    assert word.text == text


@pytest.mark.parametrize(("read", "rival", "text"), [("Гада", "Lada", "Lada"), ("по", "no", "по")])
def test_a_name_among_latin_words_is_latin_if_that_reading_is_as_sure(read, rival, text):
    word = Word(read, 93, Box(0, 0, 60, 30))
    lookalikes.choose(word, [Word(rival, 93, word.box)], is_among_latin=True)
    assert word.text == text


@pytest.mark.parametrize("text", ["A man Comes across a Sour Season on an Ocean ", "TOTAL 1,284.50 (EUR) 2026 "])
def test_a_capitals_height_is_found_however_few_letters_are_tall(text):
    def height(line):
        picture = photographed(pdf(line * 6))
        return Sheet(picture, picture, 0).letter

    assert abs(height(text) - height("HHH ")) <= 2  # round letters are a little taller


def test_the_numbers_of_clauses_keep_their_points():
    def clauses(page):
        page.set_font("times", size=12)
        for at, number in enumerate(["1.1.", "2.1.", "5.1."]):
            page.text(50, 80 + 30 * at, number)
            page.text(80, 80 + 30 * at, "The buyer shall inspect the goods")

    text = passages(".png", saved(photographed(drawn(clauses)), "PNG"))[0][1]
    assert re.findall(r"[\d.]{2,}", text) == ["1.1.", "2.1.", "5.1."]


def test_a_quarters_roman_number_is_no_russian_letter():
    words = [Word(text, 95, Box(0, 0, 1, 1)) for text in ("за", "Ш", "квартал")]
    scripts.choose_scripts([words])
    assert words[1].text == "III"


@pytest.mark.parametrize("number", ["1 / 1", "2 / 12"])
def test_the_number_at_the_foot_of_a_page_is_no_word(number):
    def draw(page):
        page.text(50, 60, INVOICE)
        page.set_font(size=8)
        page.text(520, 270, number)

    text = passages(".png", saved(photographed(drawn(draw)), "PNG"))[0][1]
    assert text.removeprefix(INVOICE).replace(" ", "").strip() == number.replace(" ", "")


@pytest.mark.parametrize(("amount", "marks"), [("2¼", 1), ("±5", 1), ("+5", 0), ("20%", 0)])
def test_a_number_with_a_sign_that_tesseract_lacks_is_marked(amount, marks):
    page = pypdfium2.PdfDocument(pdf(f"The length differs by {amount} from the drawing"))[0]
    picture = page.render(300 / 72, crop=(0, 700, 0, 0), grayscale=True).to_pil()
    assert passages(".png", saved(picture, "PNG"))[0][1].count("(?)") == marks
