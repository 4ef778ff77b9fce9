"""Tables that go on from one page to the next."""

import pytest
from fpdf import FontFace

from tests.documents.pages import HEADER, STATEMENT, cells_in, drawn, table
from tests.knowledge.files import passages, whole


def at_the_foot(draw):
    def lower(page):
        page.set_y(600)
        draw(page)

    return lower


def second_page(*pages):
    return cells_in(dict(passages(".pdf", drawn(*pages)))[2])


@pytest.mark.parametrize("lines", ["ALL", "NONE"])
def test_a_table_that_goes_on_over_a_page_keeps_its_header_and_its_empty_column(lines):
    later = [["11.03.2026", "Salary", "", "900.00", "1,515.00"], ["12.03.2026", "Gift", "", "5.00", "1,520.00"]]

    def under_a_heading(page):
        with page.use_font_face(FontFace(size_pt=16)):
            page.write(text="Another account\n\n")
        table(later, borders_layout=lines)(page)

    first = at_the_foot(table([HEADER, *STATEMENT], borders_layout=lines))
    assert second_page(first, table(later, borders_layout=lines)) == [HEADER, *later]
    assert not any(second_page(first, under_a_heading)[0])


def test_a_header_that_is_left_alone_on_its_page_heads_its_rows():
    assert second_page(at_the_foot(table([HEADER])), table(STATEMENT)) == [HEADER, *STATEMENT]


def test_a_last_row_that_is_alone_on_its_page_keeps_its_columns():
    assert second_page(at_the_foot(table([HEADER, *STATEMENT[:2]])), table(STATEMENT[2:3])) == [HEADER, STATEMENT[2]]


def test_the_details_of_two_parties_stay_under_their_names():
    rows = [["Supplier", "Buyer"], ["Kestrel Ltd", "Alder Ltd"], ["Account 55018842", "Account 70113309"]]
    rows.append(["Helen Ward", "Tom Ashby"])
    first, second = (table(each, col_widths=(1, 1), borders_layout="NONE") for each in (rows[:2], rows[2:]))
    assert second_page(at_the_foot(first), second) == [rows[0], *rows[2:]]


def test_the_end_of_a_row_that_is_cut_by_the_page_is_no_header():
    end = ["", "in Long Road", "", "", ""]
    assert second_page(at_the_foot(table([HEADER, *STATEMENT])), table([end, *STATEMENT])) == [HEADER, end, *STATEMENT]


def test_a_boxed_footer_heads_no_table():
    footer = table([["Acme Ltd", "Price list", "Form QP", "Issue B", "Public"]])

    def page_of(rows, y):
        def draw(page):
            page.set_y(y)
            table(rows)(page)
            page.set_y(750)
            footer(page)

        return draw

    text = whole(".pdf", drawn(page_of([HEADER, *STATEMENT], 600), page_of(STATEMENT, 40)))
    assert (text.count(" | ".join(HEADER)), text.count("\nAcme Ltd | Price list")) == (2, 2)


def test_a_header_with_a_long_number_in_it_is_kept():
    header = ["Date", "Account 40817002", "Debit", "Credit", "Balance"]
    assert second_page(at_the_foot(table([HEADER, *STATEMENT])), table([header, *STATEMENT]))[0] == header
