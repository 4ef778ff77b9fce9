import io
import re
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm

from graphs.documents import formats, marks
from graphs.documents.contents import Contents, Unreadable
from graphs.documents.office.stand_ins import StandIns
from tests.documents.office_files import BUDGET, remarks, saved
from tests.knowledge.files import passages, pdf, picture, whole, word

TEXT_FORMATS = [".docx", ".doc", ".odt", ".rtf"]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return parse_xml(f"<w:p {nsdecls('w', 'm')}>{''.join(runs)}</w:p>")


def word_of(*runs):
    return word(then=lambda document: document.element.body.insert(0, paragraph(*runs)))


def archive_of(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return content.getvalue()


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


@pytest.mark.parametrize("suffix", TEXT_FORMATS)
def test_a_contract_reads_as_it_is_shown_in_every_format(suffix):
    text = whole(suffix, saved(f"contract{suffix}"))
    assert text.split("\n\n")[:7] == [
        "Договор K-4471",
        "# Supply contract",
        "Area 10³ m, H₂O, 1st May. Was ~~50~~ or ~~60~~ now **40**.",
        r"Путь C:\temp\*.txt [draft] a_b 5*3 <b> 20²",
        "The fee is 250 euros [Comment by Anna: Too high, ask for 200] a month.",
        "Pay: 20",
        "Name: Ivan Petrov",
    ]
    assert "Dept: Logistics\n\n☒ Agreed." in text
    assert "☒ Insured ±5" in text
    assert text.endswith(f"1. Close\n2. Drain\n\n- dot\n\n{BUDGET}\n\nValid until 1 June 2027")
    assert "HIDDEN" not in text


@pytest.mark.parametrize("suffix", [".docx", ".doc", ".odt"])
def test_a_tick_stands_beside_its_label_and_a_letterheads_logo_is_no_remark(suffix):
    assert "☒ Express ☐ Pickup" in whole(suffix, saved(f"contract{suffix}"))
    assert remarks(suffix, saved(f"contract{suffix}")) == []


def test_an_rtf_gives_its_ticks_or_says_that_it_has_none_saved():
    box = rb"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres%d\ffdefres1}}}{\fldrslt}}"
    assert whole(".rtf", rb"{\rtf1 %s Yes %s No}" % (box % 25, box % 0)) == "☒ Yes ☐ No"
    assert "which of its check boxes" in remarks(".rtf", saved("contract.rtf"))[0]


@pytest.mark.parametrize("suffix", TEXT_FORMATS)
def test_a_lease_keeps_its_clauses_notes_and_empty_cells_in_every_format(suffix):
    assert whole(suffix, saved(f"lease{suffix}")).replace("\n\n", "\n").split("\n") == [
        "ООО «Ромашка» · Договор № 17/2026",
        "# Договор аренды",
        "г. Москва | 1 марта 2026 г.",
        "1. Предмет",
        "   a. Площадь 120 м².",
        "   b. Ставка 1500[^1] руб.",
        "2. Срок: **11 месяцев**, см. [правила](https://example.com/a_b).",
        "[^1]: За м², без НДС.",
        "Платежи",
        "| Дата | Назначение | Дебет | Кредит |",
        "| --- | --- | --- | --- |",
        "| 01.03 | Аренда<br>за март | 180 000,00 |  |",
        "| 05.03 | Возврат |  | 75,00 |",
        "| Итого |  | 180 000,00 | 75,00 |",
        "## Подписи",
        *("**Арендодатель**", "ИНН 7701", "______ Иванов", "**Арендатор**", "ИНН 7802", "______ Петров"),
        "Конфиденциально",
    ]


@pytest.mark.parametrize(
    ("text", "written"),
    [("-3", "⁻³"), ("n+1", "ⁿ⁺¹"), ("1,2", "¹,²"), ("2.5", "^(2.5)"), ("note ", "^(note) "), ("th", "th"), ("®", "®")],
)
def test_raised_text_never_joins_the_number_before_it(text, written):
    assert marks.raised(text) == written


def test_a_power_cut_into_runs_is_one():
    raised = '<w:vertAlign w:val="superscript"/>'
    assert whole(".docx", word_of(run("10"), run("2", raised), run(".5", raised))) == "10^(2.5)"


def test_a_number_moved_off_the_baseline_is_raised_and_a_line_is_not():
    moved = '<w:position w:val="8"/>'
    assert whole(".docx", word_of(run("10"), run("3", moved), run(" in all", moved))) == "10³ in all"


def test_an_equation_is_read():
    power = "<m:sSup><m:e><m:r><m:t>x</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    assert whole(".docx", word_of(run("Area "), f"<m:oMath>{power}</m:oMath>")) == "Area $x^{2}$"


def test_a_hidden_item_takes_no_number():
    def write(document):
        items = [document.add_paragraph(text, "List Number") for text in ("Close", "Secret", "Drain")]
        items[1].runs[0].font.hidden = True
        items[1]._p.pPr.append(parse_xml(f"<w:rPr {nsdecls('w')}><w:vanish/></w:rPr>"))

    assert whole(".docx", word(then=write)) == "1. Close\n2. Drain"


@pytest.mark.parametrize(
    ("footer", "kept"),
    [
        ("Page # of #", ""),
        ("- # -", ""),
        ("# | Page", ""),
        ("Стр. # из #", ""),
        ("K-4471\t#/#", "K-4471"),
        ("Rev. 2 – Page # – 1 June", "Rev. 2 1 June"),
    ],
)
def test_a_footer_is_read_without_its_page_numbers(footer, kept):
    number = f'<w:fldSimple w:instr=" PAGE ">{run("7")}</w:fldSimple>'
    line = paragraph(number.join(map(run, footer.split("#"))))
    content = word("Body", then=lambda document: document.sections[0].footer._element.append(line))
    assert whole(".docx", content) == f"Body\n\n{kept}".strip()


def test_each_header_that_is_shown_is_read_once():
    def write(document):
        document.sections[0].first_page_header.paragraphs[0].text = "Switched off"
        for text in ("Acme", "Acme", "Annex"):
            header = document.add_section().header
            header.is_linked_to_previous = False
            header.paragraphs[0].text = text

    assert whole(".docx", word("Body", then=write)) == "Acme\n\nAnnex\n\nBody"


def test_a_table_inside_a_cell_keeps_its_rows():
    def write(document):
        outer = document.add_table(2, 2)
        inner = outer.cell(1, 1).add_table(2, 2)
        cells = [*outer._cells[:3], *inner._cells]
        for cell, text in zip(cells, ["Part", "Sizes", "Bolt", "Size", "Price", "M6", "3"], strict=True):
            cell.text = text

    assert whole(".docx", word(then=write)).endswith("| Bolt | Size; Price<br>M6; 3 |")


def with_picture(width_cm, *paragraphs):
    return word(*paragraphs, then=lambda document: document.add_picture(io.BytesIO(picture(600, 400)), Cm(width_cm)))


@pytest.mark.parametrize(("width_cm", "told"), [(12, ["Pictures that were not read: 1."]), (3, [])])
def test_a_figure_is_a_remark_and_a_logo_is_not(width_cm, told):
    assert remarks(".docx", with_picture(width_cm, "Many words. " * 20)) == told


def test_a_pasted_scan_is_read_in_its_place(monkeypatch):
    read = formats.read
    monkeypatch.setattr(formats, "read", lambda *_file: Contents([(None, "Total 1,284.50")], "PNG", is_recognised=True))
    found = read(".docx", with_picture(15, "Invoice"))
    assert (found.pages[0][1].split(), found.remarks) == (["Invoice", "Total", "1,284.50"], [])
    assert found.is_recognised


def test_an_embedded_sheet_is_a_remark():
    sheet = '<w:r><w:object><o:OLEObject xmlns:o="urn:schemas-microsoft-com:office:office"/></w:object></w:r>'
    assert "Embedded objects" in remarks(".docx", word_of(run("See"), sheet))[0]


@pytest.mark.parametrize("suffix", [".docx", ".doc", ".odt"])
def test_clauses_keep_their_numbers_and_letters_across_paragraphs_and_tables(suffix):
    text = whole(suffix, saved(f"clauses{suffix}"))
    labels = re.findall(r"(?m)^[# ]*([\d.]+\.|\w\)) ", text)
    assert labels == ["1.", "1.1.", "1.2.", "1.2.1.", "а)", "б)", "1.3.", "2.", "2.1.", "2.2."]
    assert "# 2. Цена" in text
    assert "| № | Товар | Кол-во шт. | Цена руб. |" in text
    assert "|  |  |\n| --- | --- |\n| ИНН | 7701234567 |" in text


def test_a_list_level_with_no_number_has_no_full_stop():
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "style")
    )
    content = f"""<office:document-content {" ".join(spaces)}><office:automatic-styles><text:list-style style:name="L">
        <text:list-level-style-number text:level="1" style:num-format="" style:num-suffix="."/>
        </text:list-style></office:automatic-styles><office:body><office:text><text:list text:style-name="L">
        <text:list-item><text:p>One</text:p></text:list-item></text:list></office:text></office:body>
        </office:document-content>"""
    parts = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}
    assert whole(".odt", archive_of(parts)) == "One"


def test_a_list_in_rtf_may_have_russian_letters():
    level = r"{\listlevel\levelnfc58\levelstartat1{\leveltext\'02\'00);}{\levelnumbers\'01;}}"
    tables = r"{\*\listtable{\list" + level + r"\listid1}}{\*\listoverridetable{\listoverride\listid1\ls1}}"
    assert whole(".rtf", (r"{\rtf1" + tables + r"\pard\ls1 one\par\pard\ls1 two\par}").encode()) == "а) one\nб) two"


def book(**parts):
    chapter = """<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><link rel="stylesheet" href="a.css"/></head>
        <body><h1><a id="one"/>Чай</h1>
        <p>10<span class="up">3</span><span class="gone">secret</span></p></body></html>"""
    index = """<package><metadata><title>Tea</title></metadata><manifest><item id="a" href="one%20a.xhtml"/></manifest>
        <spine><itemref idref="a"/></spine></package>"""
    return archive_of(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/i.opf"/></rootfiles></container>',
            "b/i.opf": index,
            "b/one a.xhtml": chapter,
            "b/a.css": ".up { vertical-align: super } .gone { display: none }",
        }
        | {f"META-INF/{name}.xml": xml for name, xml in parts.items()}
    )


def test_a_book_is_read_with_its_styles_and_its_title():
    assert formats.read(".epub", book()) == Contents([(None, "# Чай\n\n10³")], "EPUB", [], "Tea")


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".epub", book(encryption='<a><CipherReference URI="b/one%20a.xhtml"/></a>'), "copy-protected"),
        (".odt", archive_of({"META-INF/manifest.xml": "<a><encryption-data/></a>", "content.xml": "?"}), "encrypted"),
        (".rtf", rb"{\rtf1 {\b Cut off", "damaged"),
        (".rtf", rb"{\rtf1 " + b"{" * 10_000, "damaged"),
        (".doc", saved("contract.doc")[:3000], "damaged"),
        (".ppt", saved("deck.ppt")[:3000], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_locked_or_damaged_document_has_a_cause(suffix, content, cause):
    with pytest.raises(Unreadable, match=cause):
        passages(suffix, content)


def test_a_stand_in_is_never_a_character_of_the_file():
    stand_ins = StandIns("".join(map(chr, range(0xC1, 0x100))))
    assert [stand_ins.for_text(text, 1) for text in ("☒", "☒", "☐")] == ["À", "À", ""]
    assert (stand_ins.texts, stand_ins.have_run_out) == ({ord("À"): "☒"}, True)


def test_a_tab_keeps_two_signers_apart_but_not_a_clause_from_its_number():
    lines = ["Ann Lee\t\tTom Hay", "1.1\tPrice", "Name:\tAnn"]
    content = word(then=lambda document: list(map(document.add_paragraph, lines)))
    assert whole(".docx", content).split("\n\n")[-3:] == ["Ann Lee | Tom Hay", "1.1 Price", "Name: Ann"]


@pytest.mark.parametrize(("asked", "answer"), [("Нужное подчеркнуть: ", "<u>да</u>"), ("Ответ: ", "да")])
def test_an_underlined_answer_is_marked_where_the_form_asks_for_that(asked, answer):
    content = word_of(run(asked), run("да", '<w:u w:val="single"/>'), run(" / нет", '<w:u w:val="none"/>'))
    assert whole(".docx", content).startswith(f"{asked}{answer} / нет")


@pytest.mark.parametrize("suffix", TEXT_FORMATS)
def test_underlined_answers_are_marked_in_every_format_and_a_blank_is_not(suffix):
    lines = whole(suffix, saved("questionnaire" + suffix)).strip().split("\n\n")
    assert lines[1:] == ["Оплата: наличными / <u>по счёту</u>", "Доставка: <u>да</u> / нет", "Подпись"]


def test_a_line_that_a_tab_sets_under_the_second_signer_stays_there():
    lines = [
        "Client\tAgent",
        "Ann Lee\tTom Hay",
        "\tLicence 804",
        "Terms",
        "Leeds\t4 May",
        "\tIndented",
        "2.2.2.\t65 % in advance",
    ]
    content = word(then=lambda document: list(map(document.add_paragraph, lines)))
    read = whole(".docx", content).strip().split("\n\n")
    assert read[2:] == ["| Licence 804", "Terms", "Leeds | 4 May", "Indented", "2.2.2. 65 % in advance"]


def test_an_rtf_underline_of_any_style_leaves_out_its_tabs_and_keeps_an_emoji():
    content = rb"{\rtf1 Please underline: {\uldash\tab yes\uc1\u-10179?\uc1\u-8704?\tab} no}"
    assert whole(".rtf", content).strip() == "Please underline: <u>yes😀</u> | no"
