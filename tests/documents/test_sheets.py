"""Workbooks and CSV files as Markdown. The three `orders` files are one workbook, as LibreOffice saves it."""

import io
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from openpyxl.comments import Comment

from graphs.documents import extract
from graphs.documents.archives import Package
from graphs.documents.contents import Unreadable
from graphs.documents.prepared import CHARTS_UNREAD
from graphs.documents.sheets import delimited, xlsx
from graphs.documents.sheets.cells import (
    FORMULAS_UNSAVED,
    HIDDEN_ROWS_UNREAD,
    HIDDEN_UNREAD,
    PICTURES_UNREAD,
    workbook_of,
)
from graphs.documents.sheets.reader import read_workbook, rows_in
from graphs.documents.sheets.tables import tables_on
from tests.knowledge.files import passages, sheet, whole, word

SAMPLES = Path(__file__).parent / "samples"
ORDERS = r"""## Orders

K-4471

### Spring deliveries

~~Draft~~ Date: 01.03.2026

| Town | Code | 2026 Plan | 2026 Actual | Share | Hours | Paid | Note |
| --- | --- | --- | --- | --- | --- | --- | --- |
| Riga | 00123 | 0.49 | -1500.00 € | 15.5% | 30:05 | TRUE | 10³ in C:\temp\*.txt |
| Riga | 00007 | ~~2~~ | 12.50 € [Comment: Late] | 33.33% | 8:00 | FALSE | [Terms](https://example.com/terms) |

Prices are final

Terms & conditions apply

## Stock

| Part | Left |
| --- | --- |
| Bolt | 5 |
| Nut | 0 |"""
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


def test_a_title_above_a_sheets_header_does_not_take_its_place():
    content = sheet([None, "Прайс"], [], *([None, *row] for row in ROWS))
    assert whole(".xlsx", content) == f"### Прайс\n\n{PRICES}"


@pytest.mark.parametrize(
    ("suffix", "text", "cells"),
    [
        (".csv", "Товар;Цена, руб.\nБолт;1,50", "| Болт | 1,50 |"),
        (".csv", "Гайка;2,25\nБолт;1,50", "| Болт | 1,50 |"),
        (".tsv", "Name, first\tTown\nLee, Ann\tOslo", "| Lee, Ann | Oslo |"),
        (".csv", "sep=,\na;b,c\nd;e,f", "| d;e | f |"),
        (".csv", 'name,tags\nA,x;y\nB,"z|w\nv"', "| B | z\\|w<br>v |"),
        (".csv", ",2025\n,Spring\nTea,3,,,note,more", "| Tea | 3 | note | more |"),
        (".csv", "3,5\n4,25\n7", "|  |\n| --- |\n| 3,5 |\n| 4,25 |"),
        (".csv", "Цена, руб.\n3,5\n-1 200,00", "| Цена, руб. |\n| --- |\n| 3,5 |\n| -1 200,00 |"),
        (".csv", "id,count\n3,5", "| 3 | 5 |"),
        (".xls", "Part\tPrice\nBolt\t2", "| Bolt | 2 |"),
        (".csv", "Part,Price\nBolt,2\nNut,3,see,the,note", "| Part | Price |  |  |  |\n| ---"),
    ],
)
def test_a_tables_cells_stay_whole(suffix, text, cells):
    assert cells in whole(suffix, text.encode())


def remarks_on(content):
    return extract.extract(".xlsx", content).about["remarks"]


def changed(content, change):
    """A workbook with what openpyxl cannot write."""
    change(package := Package(content))
    return package.saved()


def values_in(found):
    [table] = tables_on(found)
    return [[cell.value for cell in row] for row in table.rows]


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_workbook_reads_alike_in_each_format_and_names_what_is_left_out(suffix):
    read = extract.extract(suffix, (SAMPLES / f"orders{suffix}").read_bytes(), 0)
    assert read.passages == [(None, ORDERS)]
    unread = {HIDDEN_UNREAD, HIDDEN_ROWS_UNREAD, PICTURES_UNREAD, CHARTS_UNREAD}
    assert set(read.about["remarks"]) == unread


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_cases_get_the_same_cells_from_each_format(suffix):
    rows = rows_in((SAMPLES / f"orders{suffix}").read_bytes())[0]
    town, code, plan, *_others = filter(None, rows[6])
    assert (town, code["shown"], plan["stored"]) == ("Riga", "00007", "2")


def test_cases_may_be_in_a_documents_table():
    def add_table(document):
        for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("message", "expected"), strict=True):
            cell.text = text

    assert rows_in(word("Cases", then=add_table)) == [[["message", "expected"]]]


def test_a_workbooks_table_holds_the_stored_values():
    orders, _stock = workbook_of(xlsx.sheets_in(Package((SAMPLES / "orders.xlsx").read_bytes()))).sheets
    assert values_in(orders)[0][:7] == ["Riga", 123, 0.49, -1500, 0.155, timedelta(hours=30, minutes=5), True]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["00123", "12", "4081781009991000431"], ["00123", 12, "4081781009991000431"]),
        (["1,500", "2.25", "15%"], [1500, 2.25, 0.15]),
        (["1,500", "2,25", "-1 200,5"], [1.5, 2.25, -1200.5]),
        (["04.03.2026", "2026-03-04 9:05"], [date(2026, 3, 4), datetime(2026, 3, 4, 9, 5)]),
        (["03/04/2026", "12/31/2026"], [date(2026, 3, 4), date(2026, 12, 31)]),
        (["03/04/2026", "31/12/2026"], [date(2026, 4, 3), date(2026, 12, 31)]),
        (["03/04/2026", "05/06/2026"], ["03/04/2026", "05/06/2026"]),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_a_csv_cell_is_typed_by_its_column(cells, values):
    found = delimited.sheet_in("Name\tValue\n" + "".join(f"A\t{cell}\n" for cell in cells))
    assert [value for _name, value in values_in(found)] == values


def test_each_passage_carries_the_title_and_the_true_header():
    content = sheet(["Прайс"], ["Дата:", "01.12.2026"], [], ROWS[0], *[ROWS[1]] * 100)
    dated, *parts = (text for _page, text in passages(".xlsx", content))
    assert dated == "### Прайс\n\nДата: 01.12.2026"
    assert len(parts) > 1
    assert all(part.startswith("### Прайс\n\n| Артикул | Название | Цена |\n") for part in parts)


def test_a_far_cell_costs_nothing():
    def stray(page):
        page["XFD1048576"] = "end"

    assert whole(".xlsx", sheet(*ROWS, then=stray)) == f"{PRICES}\n\nend"


def test_rows_of_a_filter_or_a_folded_group_are_read():
    def filtered(page):
        page.auto_filter.ref, page.row_dimensions[2].hidden = "A1:C3", True

    for hide in (filtered, lambda page: page.row_dimensions.group(2, 3, hidden=True)):
        read = extract.extract(".xlsx", sheet(*ROWS, then=hide))
        assert (read.passages, read.about["remarks"]) == ([(None, PRICES)], [])


def test_a_merged_value_is_seen_past_its_hidden_corner():
    def arrange(page):
        page.merge_cells("A2:B3")
        page.column_dimensions["A"].hidden = page.row_dimensions[2].hidden = True

    assert "| Riga | 2 |" in whole(
        ".xlsx", sheet([None, "Town", "Sum"], ["Riga", None, 1], [None, None, 2], then=arrange)
    )


@pytest.mark.parametrize("saved", [None, "0"])
def test_a_formula_that_was_never_calculated_is_a_remark_and_not_a_zero(saved):
    def save(package):
        package.xml("xl/worksheets/sheet1.xml").find(".//{*}f").getnext().text = saved

    content = changed(sheet(["Part", "Sum"], ["Bolt", "=1+1"], ["Nut", 3]), save)
    assert "| Bolt |  |" in whole(".xlsx", content)
    assert remarks_on(content) == [FORMULAS_UNSAVED]


def test_a_workbook_of_nothing_but_such_formulas_says_so():
    with pytest.raises(Unreadable, match="no saved value"):
        whole(".xlsx", sheet(["=1+1"]))


def test_a_price_that_a_formula_gives_is_rounded_as_it_is_shown_and_a_typed_one_is_not():
    def as_money(page):
        page["B2"].number_format = page["B3"].number_format = '"$"0.00'

    def save(package):
        package.xml("xl/worksheets/sheet1.xml").find(".//{*}f").getnext().text = "6.5875"

    content = changed(sheet(["Part", "Price"], ["Bolt", "=7.75*0.85"], ["Oil", 1.459], then=as_money), save)
    assert whole(".xlsx", content).endswith("| Bolt | $6.59 |\n| Oil | $1.459 |")


def test_a_link_that_a_formula_makes_is_kept():
    def save(package):
        cell = package.xml("xl/worksheets/sheet1.xml").find(".//{*}f").getparent()
        cell.set("t", "str")
        cell[1].text = "Shop"

    content = changed(sheet(["Part", "Site"], ["Bolt", '=HYPERLINK("https://example.com/a b","Shop")']), save)
    assert "| Bolt | [Shop](https://example.com/a%20b) |" in whole(".xlsx", content)


def test_comments_on_a_header_and_on_an_empty_cell_are_read():
    def annotate(page):
        page["B1"].comment, page["B2"].comment = Comment("With VAT", "Ann"), Comment("Ask Bob", "Ann")

    text = whole(".xlsx", sheet(["Part", "Price"], ["Bolt"], ["Nut", 3], then=annotate))
    assert text.startswith(
        "Price [Comment: With VAT]\n\n| Part | Price |\n| --- | --- |\n| Bolt | [Comment: Ask Bob] |"
    )


def test_strict_open_xml_is_read():
    def make_strict(package):
        for part in ("xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/styles.xml"):
            for element in package.xml(part).iter():
                element.tag = "{http://purl.oclc.org/ooxml/spreadsheetml/main}" + element.tag.partition("}")[2]

    assert whole(".xlsx", changed(sheet(*ROWS), make_strict)) == PRICES


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_workbook_that_is_cut_off_is_called_damaged(suffix):
    with pytest.raises(Unreadable, match="damaged"):
        whole(suffix, (SAMPLES / f"orders{suffix}").read_bytes()[:3000])


def test_a_locked_workbook_is_called_so():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", b"\x8f\x01")
        archive.writestr("META-INF/manifest.xml", "<manifest><file-entry><encryption-data/></file-entry></manifest>")
    with pytest.raises(Unreadable, match="encrypted"):
        whole(".ods", content.getvalue())


def test_a_sheet_with_too_many_cells_is_refused_before_they_are_decoded(monkeypatch):
    monkeypatch.setattr(xlsx, "CELLS", 8)
    monkeypatch.delattr(xlsx._CellDecoder, "read_rows")
    with pytest.raises(Unreadable, match="too_large"):
        whole(".xlsx", sheet(*ROWS))


def test_a_closing_balance_does_not_stand_under_the_second_column():
    content = b"Date;Number;Payee;Sum\n01.12.2026;15;Alder;120,00\n02.12.2026;16;Birch;80,00\nClosing balance;900,50\n"
    assert whole(".csv", content).endswith("| Birch | 80,00 |\n\nClosing balance · 900,50")


@pytest.mark.parametrize(
    "content",
    [
        "Товар;Цена\nБолт;2,5\n".encode(),
        "<table><tr><td>Товар<td>Цена<tr><td>Болт<td>2,5</table>".encode("utf-16"),
    ],
    ids=["CSV", "HTML"],
)
def test_an_export_that_is_only_named_xls_is_read(content):
    assert whole(".xls", content) == "| Товар | Цена |\n| --- | --- |\n| Болт | 2,5 |"


def test_an_xml_workbook_of_excel_2003_keeps_each_cell_in_its_place():
    def cell(kind, value, attributes=""):
        return f"<Cell {attributes}><Data ss:Type='{kind}'>{value}</Data></Cell>"

    head = "".join(cell("String", name) for name in ("Day", "Debit", "Share"))
    row = cell("DateTime", "2026-03-02T00:00:00.000") + cell("Number", 0.25, "ss:Index='3' ss:StyleID='a'")
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = f"""<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">
        <Styles><Style ss:ID="a"><NumberFormat ss:Format="Percent"/></Style></Styles>
        <Worksheet ss:Name="Sheet1"><Table><Row>{head}</Row><Row>{row}</Row>
        <Row ss:Hidden="1">{cell("String", "secret")}</Row></Table></Worksheet></Workbook>"""
    table = "| Day | Debit | Share |\n| --- | --- | --- |\n| 2026-03-02 |  | 25.00% |"
    assert read_workbook(book.encode(), "xlsx", "Excel").pages == [(None, table)]


def test_the_title_is_the_line_that_stands_apart_from_a_letterhead():
    text = "Bank,044525\nAcme Ltd\n\nInvoice 15\n\nNo,Part,Sum\n1,Tea,6"
    assert whole(".csv", text.encode()).startswith("### Invoice 15\n\nBank · 044525\nAcme Ltd\n")


def test_a_csv_whose_table_is_too_long_is_refused_before_its_cells_are_typed(monkeypatch):
    monkeypatch.setattr(delimited, "TEXT_CHARS", 15)
    monkeypatch.delattr(delimited, "typed_column")
    with pytest.raises(Unreadable, match="too_large"):
        whole(".csv", b"a,b\n1,2\n")


def xml_workbook(name, before=""):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    cells = f'<Cell><Data>{name}</Data></Cell><Cell ss:StyleID="a"><Data ss:Type="Number">0.5</Data></Cell>'
    return f"""<?xml version="1.0"?>{before}<Workbook xmlns="{space}" xmlns:ss="{space}">
        <Styles><Style ss:ID="a"><NumberFormat ss:Format="0%"/></Style></Styles>
        <Worksheet ss:Name="A"><Table><Row>{cells}</Row><Row>{cells}</Row></Table></Worksheet></Workbook>""".encode()


@pytest.mark.parametrize(
    ("written", "before", "name"),
    [
        ("Tea<!-- green -->", "\n<!-- <b>export</b> -->\n", "Tea"),
        ("R&D &amp; Tom&notes &#38; A & B <![CDATA[&lt;]]>", "", "R&D & Tom&notes & A & B &lt;"),
    ],
)
def test_excels_xml_may_have_comments_and_bare_ampersands(written, before, name):
    assert whole(".xls", xml_workbook(written, before)).endswith(f"| {name} | 50% |")


def test_excels_xml_that_is_cut_off_is_refused():
    with pytest.raises(Unreadable, match="damaged"):
        whole(".xls", xml_workbook("R&D").partition(b"</Table>")[0])


def test_decimal_commas_in_the_lines_around_a_short_table_do_not_make_them_its_delimiter():
    text = "Opening;150,00\n\nDate;Payee;Out;In\n01.12;Ray;;442,00\n02.12;Base, Ltd;413,00;\n\nClosing;179,00\n"
    assert "| 02.12 | Base, Ltd | 413,00 |  |" in whole(".csv", text.encode())
