import pytest

from tests.documents.pages import HEADER, STATEMENT, cells_in, drawn, lines_at, table
from tests.knowledge.files import placed, whole


@pytest.mark.parametrize("v_align", ["TOP", "MIDDLE"])
@pytest.mark.parametrize("lines", ["ALL", "NONE", "HORIZONTAL_LINES", "NO_HORIZONTAL_LINES", "INTERNAL", "MINIMAL"])
def test_a_credit_stays_under_its_heading_however_the_table_is_drawn(lines, v_align):
    content = drawn(table([HEADER, *STATEMENT], borders_layout=lines, v_align=v_align))
    assert cells_in(whole(".pdf", content)) == [HEADER, *STATEMENT]


def test_a_merged_value_stands_in_each_of_its_rows_and_two_rows_of_header_are_one():
    def draw(page):
        with page.table(first_row_as_headings=False) as made:
            made.row([{"text": "Sales by town", "colspan": 4}])
            made.row([{"text": "Region", "rowspan": 2}, {"text": "Town", "rowspan": 2}, {"text": "2026", "colspan": 2}])
            made.row(["Plan", "Actual"])
            made.row([{"text": "North", "rowspan": 2}, "Oslo", "10", "12"])
            made.row(["Bergen", "", "7"])

    text = whole(".pdf", drawn(draw))
    assert text.startswith("Sales by town\n\n")
    assert cells_in(text) == [
        ["Region", "Town", "2026 Plan", "2026 Actual"],
        ["North", "Oslo", "10", "12"],
        ["North", "Bergen", "", "7"],
    ]


def test_a_heading_between_two_unruled_columns_names_both():
    lines = [
        [(215, "2026"), (375, "2025")],
        [(180, "Plan"), (250, "Actual"), (340, "Plan"), (410, "Actual")],
        [(50, "Cash"), (180, "120"), (250, "135"), (340, "90"), (410, "(45)")],
        [(50, "Loans"), (180, "700"), (340, "650"), (410, "640")],
    ]
    content = placed(*((x, 100 + 15 * row, 11, text) for row, line in enumerate(lines) for x, text in line))
    assert cells_in(whole(".pdf", content)) == [
        ["", "2026 Plan", "2026 Actual", "2025 Plan", "2025 Actual"],
        ["Cash", "120", "135", "90", "(45)"],
        ["Loans", "700", "", "650", "640"],
    ]


def test_a_table_does_not_take_in_the_summary_above_it():
    text = whole(
        ".pdf",
        lines_at(
            (100, (50, "Alder Ltd"), (380, "Sort code"), (480, "20-41-77")),
            (114, (50, "Leeds"), (380, "Balance"), (480, "8,420.15")),
            (134, (50, "Date"), (150, "Details"), (380, "Paid out"), (480, "Paid in")),
            (148, (50, "1 Mar"), (150, "Rent"), (380, "430.19")),
            (162, (50, "2 Mar"), (150, "Refund"), (480, "75.00")),
        ),
    )
    assert cells_in(text.split("\n\n")[-1])[::2] == [
        ["Date", "Details", "Paid out", "Paid in"],
        ["2 Mar", "Refund", "", "75.00"],
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [["Item", "Unit", "Price"], ["Cable", "m", "3.00"], ["iPhone", "pc", "on request"], ["Bolt", "pc", "1.00"]],
        [["Region", "Town", "Sum"], ["North", "Oslo", "120"], ["", "Bergen", "n/a"], ["South", "Riga", "90"]],
        [["Item", "Unit", "Price"], ["Fruit", "", ""], ["apples", "kg", "1.20"], ["pears", "kg", "2.00"]],
    ],
)
def test_a_row_with_no_number_or_in_lower_case_stays_a_row(rows):
    lines = ((100 + 14 * at, *((50 + 120 * x, text) for x, text in enumerate(row))) for at, row in enumerate(rows))
    assert cells_in(whole(".pdf", lines_at(*lines))) == rows


def test_a_ruled_row_with_two_dates_in_a_cell_is_one_row():
    rows = [HEADER, ["1", "Rent of the flat in Long Road", "01.03.2026 31.03.2026", "", "400.00"], *STATEMENT]
    assert cells_in(whole(".pdf", drawn(table(rows)))) == rows


def test_a_price_over_two_columns_holds_for_both_and_a_label_is_said_once():
    def draw(page):
        with page.table(first_row_as_headings=False) as made:
            made.row(["Zone", "Small", "Medium", "Large"])
            made.row(["London", "6", {"text": "Free", "colspan": 2}])
            made.row(["Islands", {"text": "25", "colspan": 2}, "9"])
            made.row([{"text": "Total", "colspan": 3}, "9"])

    assert cells_in(whole(".pdf", drawn(draw)))[1:] == [
        ["London", "6", "Free", "Free"],
        ["Islands", "25", "25", "9"],
        ["Total", "", "", "9"],
    ]


def test_an_amount_in_small_type_under_another_is_no_second_payment():
    rows = [("Hotel", "3 102,00", "17 010,00 KZT"), ("Taxi", "900,00", "4 950,00 KZT"), ("Rent", "400,00", "")]
    pieces = [(50, 100, 10, "Payee"), (300, 100, 10, "Sum")]
    for y, (payee, amount, foreign) in zip((124, 154, 184), rows, strict=True):
        pieces += [(50, y, 10, payee), (300, y, 10, amount), (50, y + 11, 8, "Card"), (300, y + 11, 8, foreign)]
    assert cells_in(whole(".pdf", placed(*pieces)))[1] == ["Hotel Card", "3 102,00 17 010,00 KZT"]


def test_a_header_whose_cells_wrap_unevenly_stays_over_its_values():
    first = [(50, 100 + 12 * at, 10, word) for at, word in enumerate(["Name", "of", "part"])]
    second = [(300, 94 + 12 * at, 10, word) for at, word in enumerate(["Price", "for", "each", "box"])]
    rows = [(50, 146, 10, "Bolt"), (300, 152, 10, "7.00"), (50, 158, 10, "M8")]
    rows += [(x, y, 10, text) for y in (176, 194) for x, text in ((50, "Nut"), (300, "2.00"))]
    header, row, *_rest = cells_in(whole(".pdf", placed(*first, *second, *rows)))
    assert (header, row) == (["Name of part", "Price for each box"], ["Bolt M8", "7.00"])


def cell_by_cell(rows, step=12):
    """With no lines, and no more space between its rows than within them. A cell's lines are parted by a slash."""
    pieces, y = [], 100
    for row in rows:
        cells = [cell.split("/") for cell in row]
        pieces += [
            (50 + 130 * x, y + step * at, 10, text) for x, cell in enumerate(cells) for at, text in enumerate(cell)
        ]
        y += step * max(map(len, cells))
    return placed(*pieces)


@pytest.mark.parametrize(
    "rows",
    [
        [["Service", "Basic", "Plus"], ["Imaging/(CT, PET)", "None", "Half after/Deductible"], ["Eyes", "", "Free"]],
        [["Item", "Qty/ordered", "Qty/sent"], ["Board/Oak", "12", "8"], ["Glue", "2", ""]],
        [["Agreed", "Post", "Name"], ["yes", "Head of/Works", "Ann Lee"], ["", "Accountant", "Tom Hay"]],
        [["Code", "Item", "Price"], ["C-1", "Tile glue/White", "685"], ["", "Paints", ""], ["K-2", "Primer", "890"]],
    ],
)
def test_the_order_of_a_files_text_tells_the_rows_that_its_spacing_does_not(rows):
    assert cells_in(whole(".pdf", cell_by_cell(rows))) == [[cell.replace("/", " ") for cell in row] for row in rows]


def test_a_table_that_is_written_column_by_column_keeps_its_rows():
    rows = [["Item", "Hours", "Pay"], ["Basic", "160", "2,960"], ["Extra", "12", "337"]]
    content = placed(*((50 + 130 * x, 100 + 12 * y, 10, rows[y][x]) for x in range(3) for y in range(3)))
    assert cells_in(whole(".pdf", content)) == rows


def test_a_spreadsheets_number_does_not_join_the_text_in_the_next_cell():
    rows = [["Name of the part", "Price", "Stock"], ["Tile glue", "460", "in stock"], ["Primer", "79", "low"]]

    def draw(page):
        for at, (name, price, stock) in enumerate(rows):
            page.text(50, 100 + 14 * at, name)
            page.text(300 - page.get_string_width(price) - (0 if at else 15), 100 + 14 * at, price)
            page.text(302.5, 100 + 14 * at, stock)

    assert cells_in(whole(".pdf", drawn(draw))) == rows


def test_a_size_and_its_unit_stay_one_cell_where_the_file_has_no_spaces():
    def draw(page):
        for at, (name, unit, price) in enumerate([("Coffee", "kg", "16.50"), ("Tea", "box", "6.10")]):
            for x, text in ((50, name), (200, "12"), (200 + page.get_string_width("12 "), unit), (300, price)):
                page.text(x, 100 + 14 * at, text)

    assert cells_in(whole(".pdf", drawn(draw)))[1:] == [["Coffee", "12 kg", "16.50"], ["Tea", "12 box", "6.10"]]


def test_details_under_a_table_that_keep_to_none_of_its_columns_are_not_its_rows():
    rows = [["Date", "Details", "Sum"], ["1 Mar", "Rent", "400.00"], ["2 Mar", "Power", "60.00"]]
    lines = [(100 + 14 * at, *zip((50, 120, 300), row, strict=True)) for at, row in enumerate(rows)]
    text = whole(".pdf", lines_at(*lines, (146, (50, "Account"), (170, "00418")), (160, (50, "Branch"), (170, "12"))))
    assert [cells_in(each)[-2:] for each in text.split("\n\n")] == [rows[1:], [["Account", "00418"], ["Branch", "12"]]]


def test_a_row_with_only_a_date_is_no_part_of_the_header():
    rows = [["Task", "Due", "Cost"], ["Survey", "13 Nov 2026", "Open"], ["Paint", "1 Dec 2026", "950"]]
    assert cells_in(whole(".pdf", cell_by_cell(rows))) == rows


def test_the_sign_of_an_accountants_format_stays_with_its_own_amount():
    def draw(page):
        for at, row in enumerate([("Customer", "1-30", "31-60"), ("Acme", "1,200.00", "-"), ("Birch", "-", "330.00")]):
            page.text(50, 100 + 14 * at, row[0])
            for left, text in zip((200, 300), row[1:], strict=True):
                page.text(left, 100 + 14 * at, "$" * bool(at))
                page.text(left + (93 if at else 60) - page.get_string_width(text), 100 + 14 * at, text)

    assert cells_in(whole(".pdf", drawn(draw))) == [
        ["Customer", "1-30", "31-60"],
        ["Acme", "$ 1,200.00", "$ -"],
        ["Birch", "$ -", "$ 330.00"],
    ]


def test_a_currencys_sign_that_ends_a_cell_stays_in_it():
    rows = [["Item", "Price, $", "2025"], ["Desk", "1200,- $", "90"]]
    assert cells_in(whole(".pdf", cell_by_cell(rows))) == rows


def test_a_line_in_small_type_is_of_the_row_above_it():
    rows = [(100, "Payee", "Sum"), (112, "Shell", "24.76"), (124, "Hotel", "216.40"), (148, "Market", "149.45")]
    pieces = [(x, y, 9, text) for y, *texts in rows for x, text in zip((50, 300), texts, strict=True)]
    content = placed(*pieces[:6], (60, 136, 7, "200.00 EUR at 1.082"), *pieces[6:])
    assert cells_in(whole(".pdf", content))[2:] == [["Hotel 200.00 EUR at 1.082", "216.40"], ["Market", "149.45"]]


@pytest.mark.parametrize("top", [86, 106])
def test_headings_with_no_lines_between_them_name_the_ruled_columns_below(top):
    rows = [["Stage", "Share", "Sum"], ["Deposit", "30%", "1,215"], ["Final", "70%", "2,835"]]

    def draw(page):
        page.rect(45, top, 300, 146 - top)
        for at, row in enumerate(rows):
            for column, text in enumerate(row):
                page.text(50 + 100 * column, 100 + 20 * at, text)
                if at:
                    page.rect(45 + 100 * column, 86 + 20 * at, 100, 20)

    assert cells_in(whole(".pdf", drawn(draw))) == rows


@pytest.mark.parametrize(
    ("totals", "cells"),
    [
        ([(160, (250, "Subtotal"), (400, "771.00")), (172, (250, "Tax"), (400, "18.43"))], ["Tax", "18.43"]),
        (
            [(160, (200, "NET"), (330, "TAX"), (400, "DUE")), (172, (200, "771.00"), (400, "789.43"))],
            ["771.00", "", "789.43"],
        ),
    ],
)
def test_totals_with_names_of_their_own_do_not_stand_under_the_headings_of_the_items(totals, cells):
    rows = [("Item", "Qty", "Price", "Sum"), ("Beans", "12", "41.50", "498.00"), ("Cups", "4", "68.25", "273.00")]
    lines = [(y, *zip((50, 200, 330, 400), row, strict=True)) for y, row in zip((112, 124, 136), rows, strict=True)]
    items, last = whole(".pdf", lines_at(*lines, *totals)).split("\n\n")
    assert (cells_in(items), cells_in(last)[-1]) == (list(map(list, rows)), cells)


def test_a_balance_above_a_table_and_a_note_under_a_code_join_neither_its_header_nor_that_code():
    text = whole(
        ".pdf",
        lines_at(
            (80, (50, "Opening balance:"), (150, "512.00")),
            (100, (50, "No."), (90, "Code"), (150, "Bank"), (300, "Debit")),
            (112, (50, "412"), (90, "01"), (150, "0445"), (300, "48.00")),
            (124, (90, "Rent of May")),
            (136, (50, "413"), (90, "17"), (150, "0440"), (300, "1.90")),
        ),
    )
    assert text.startswith("Opening balance: 512.00\n\n")
    assert cells_in(text)[:3] == [
        ["No.", "Code", "Bank", "Debit"],
        ["412", "01", "0445", "48.00"],
        ["", "Rent of May", "", ""],
    ]


def test_a_word_and_the_numbers_under_one_centred_heading_are_one_column():
    content = lines_at(
        (100, (50, "Wine"), (222, "Vintage"), (330, "Price")),
        (114, (50, "Chablis"), (258, "2023"), (330, "18.40")),
        (128, (50, "Brut"), (200, "NV"), (330, "29.00")),
    )
    assert [row[1] for row in cells_in(whole(".pdf", content))] == ["Vintage", "2023", "NV"]


def test_small_print_in_several_columns_is_of_the_row_above_it():
    pieces = [(50, 80, 10, "Dish"), (200, 80, 10, "From"), (350, 80, 10, "Price")]
    for y, dish, detail, place, price in (
        (100, "Pastry", "With jam", "Oslo", "6.50"),
        (128, "Bowl", "Vegan", "Riga", "7.25"),
    ):
        pieces += [(50, y, 10, dish), (200, y, 10, place), (350, y, 10, price)]
        pieces += [(50, y + 12, 8, detail), (200, y + 12, 8, "Daily")]
    assert cells_in(whole(".pdf", placed(*pieces)))[1:] == [
        ["Pastry With jam", "Oslo Daily", "6.50"],
        ["Bowl Vegan", "Riga Daily", "7.25"],
    ]


def test_a_line_that_leads_to_a_price_does_not_part_a_dish_from_its_small_print():
    def draw(page):
        for y, dish, detail, price in ((100, "Pastry", "With jam", "6.50"), (128, "Bowl", "Vegan", "7.25")):
            page.line(90, y + 2, 295, y + 2)
            for x, down, size, text in ((50, 0, 10, dish), (300, 0, 10, price), (50, 12, 8, detail)):
                page.set_font(size=size)
                page.text(x, y + down, text)

    assert cells_in(whole(".pdf", drawn(draw)))[1:] == [["Pastry With jam", "6.50"], ["Bowl Vegan", "7.25"]]


def test_amounts_under_a_merged_heading_are_of_the_header():
    def draw(page):
        with page.table(first_row_as_headings=False) as made:
            made.row([{"text": "Item", "rowspan": 2}, {"text": "Copies", "colspan": 2}])
            made.row(["100", "500"])
            made.row(["Flyer", "12", "9"])

    assert cells_in(whole(".pdf", drawn(draw))) == [["Item", "Copies 100", "Copies 500"], ["Flyer", "12", "9"]]


def test_addresses_under_a_letterhead_do_not_join_the_table_below_them():
    above = [(40, (50, "Brandt"), (450, "Delivery note"))]
    above += [
        (84 + 11 * at, (50, name), (450, note))
        for at, (name, note) in enumerate(
            zip(["Oakfield", "Church Lane", "Derby", "England"], ["Note A", "By van", "Order B", "Paid"], strict=True)
        )
    ]
    rows = [["Item", "Ordered", "Delivered", "To follow"], ["Towels", "20", "14", "6"], ["Mops", "8", "", "8"]]
    below = [(146 + 17 * at, *zip((50, 300, 380, 450), row, strict=True)) for at, row in enumerate(rows)]
    assert cells_in(whole(".pdf", lines_at(*above, *below)).split("\n\n")[-1]) == rows


def test_options_above_a_table_and_a_footer_below_it_are_no_part_of_it():
    def draw(page):
        page.text(50, 80, "Terms:")
        for x, label in ((180, "Net 15"), (300, "Net 30")):
            page.rect(x, 71, 10, 10)
            page.text(x + 15, 80, label)
        for at, row in enumerate(rows):
            for x, text in zip((50, 300), row, strict=True):
                page.text(x, 100 + 18 * at, text)
        page.set_font(size=8)
        page.text(50, 166, "Norton Ltd")
        page.text(300, 166, "1 / 2")

    rows = [["Item", "Price"], ["Bolt", "4.00"], ["Nut", "3.70"]]
    options, prices, footer = whole(".pdf", drawn(draw)).split("\n\n")
    assert (options, cells_in(prices), footer) == ("Terms: ☐ Net 15 ☐ Net 30", rows, "Norton Ltd | 1 / 2")


def test_a_heading_names_all_the_columns_that_it_is_centred_over():
    content = lines_at(
        (100, (50, "Item"), (312, "Price for a box")),
        (112, (295, "Few"), (340, "Some"), (385, "Many")),
        (128, (50, "Bolt"), (295, "4.00"), (340, "3.70"), (385, "3.10")),
    )
    assert cells_in(whole(".pdf", content))[0][1:] == [f"Price for a box {name}" for name in ("Few", "Some", "Many")]


def test_a_table_goes_on_after_the_total_of_a_section():
    content = lines_at(
        (100, (50, "Date"), (100, "Card"), (150, "Shop"), (500, "Sum")),
        (114, (50, "01/09"), (100, "Ann"), (150, "Staples"), (500, "74.00")),
        (128, (50, "02/09"), (100, "Ann"), (150, "Delta"), (500, "20.00")),
        (142, (400, "Total"), (500, "94.00")),
        (156, (50, "03/09"), (100, "Tom"), (150, "Uline"), (500, "13.00")),
    )
    assert "\n\n" not in (text := whole(".pdf", content))
    assert cells_in(text)[-2:] == [["", "", "", "Total", "94.00"], ["03/09", "Tom", "Uline", "", "13.00"]]


def test_a_narrow_heading_names_all_the_columns_that_it_is_centred_over():
    def draw(page):
        for y, row in (
            (100, {260: "Day", 410: "Night"}),
            (114, {70: "Course", 200: "Short", 260: "Middle", 320: "Long", 380: "Short", 440: "Any"}),
            (132, {70: "English", 200: "385", 260: "365", 320: "340", 380: "295", 440: "275"}),
            (150, {70: "French", 200: "410", 260: "390", 320: "370", 380: "320", 440: "305"}),
        ):
            for x, text in row.items():
                page.text(x - page.get_string_width(text) / 2, y, text)

    header = cells_in(whole(".pdf", drawn(draw)))[0]
    assert header == ["Course", "Day Short", "Day Middle", "Day Long", "Night Short", "Night Any"]


def test_a_letterhead_is_no_header_of_the_prices_below_it():
    rows = [["Oil change", "90"], ["Air filter", "35"]]
    prices = [
        (x, 90 + 14 * at, 10, text) for at, row in enumerate(rows) for x, text in zip((50, 500), row, strict=True)
    ]
    text = whole(".pdf", placed((50, 65, 20, "Price list"), (470, 65, 10, "Approved"), *prices))
    assert cells_in(text) == [["", ""], *rows]


def test_a_clause_beside_its_heading_is_no_header_and_keeps_its_second_line():
    clause = ["The lease begins on delivery and runs for four years. The lessee may not", "cancel it."]
    content = lines_at(
        (100, (50, "Term"), (150, clause[0])), (112, (150, clause[1])), (132, (50, "Rent"), (150, "It is due monthly."))
    )
    assert cells_in(whole(".pdf", content))[1] == ["Term", " ".join(clause)]


def test_an_amount_that_wraps_within_a_sentence_begins_no_row():
    header, row = ["Date", "Details", "Debit"], ["05.03.2026", "Internet for February, with tax of\n200.00", "1,200.00"]
    content = drawn(table([header, row, row], col_widths=(7, 20, 7), borders_layout="ALL"))
    assert cells_in(whole(".pdf", content))[1:] == [[cell.replace("\n", " ") for cell in row]] * 2


def test_a_heading_names_the_columns_that_the_line_under_it_reaches_over():
    def draw(page):
        page.text(50, 88, "Piece")
        page.text(285, 88, "Timber")
        page.line(195, 92, 400, 92)
        for y, row in ((104, ["", "Ash", "Oak", "Elm"]), (124, ["Table", "140", "320", "890"])):
            for x, text in zip((50, 200, 290, 375), row, strict=True):
                page.text(x, y, text)

    assert cells_in(whole(".pdf", drawn(draw)))[0] == ["Piece", "Timber Ash", "Timber Oak", "Timber Elm"]


def test_words_in_the_place_of_several_prices_hold_for_each():
    def draw(page):
        with page.table(first_row_as_headings=False) as made:
            made.row(["Zone", "Half", "Full", "Economy"]), made.row(["North", "39.50", "46.00", "30.00"])
            row = made.row(["Isles"])
            row.cell("Not available", colspan=2), row.cell("68.00")
            made.row(["South", "41.00", "48.00", "32.00"])

    assert cells_in(whole(".pdf", drawn(draw)))[2] == ["Isles", "Not available", "Not available", "68.00"]
