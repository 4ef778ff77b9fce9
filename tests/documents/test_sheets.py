import pytest

from graphs.documents import extract, sheets
from tests.knowledge.files import sheet, whole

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
    assert whole(".xlsx", content) == f"Прайс\n\n{PRICES}"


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
    assert (read.passages, read.about["remarks"]) == (
        [(None, PRICES)],
        [sheets.LEFT_OUT[each] for each in ("formulas", "hidden")],
    )
    assert extract.extract(".xlsx", sheet(*ROWS)).about["remarks"] == []
