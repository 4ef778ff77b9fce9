"""Which lines are of which row, and of which table, where no lines are drawn around cells."""

from tests.documents.pages import cells_in, drawn, lines_at
from tests.knowledge.files import whole


def rows_at(xs, *rows):
    """Each row begins with how far down it stands."""
    return [(y, *zip(xs, texts, strict=True)) for y, *texts in rows]


def test_an_amount_on_the_last_line_of_its_entry_is_not_given_to_the_next_payee():
    lines = rows_at(
        (50, 120, 330, 400),
        (100, "Type", "Details", "Out", "In"),
        (118, "VIS", "ROYAL OAK", "661.24", ""),
        (136, "CR", "BRIGHTPLAN", "", "317.03"),
        (153.2, "CR", "J WHITLOCK", "", ""),
        (164.4, "", "Deposit", "", "609.53"),
        (181.6, "SO", "ASHBY ESTATES", "", ""),
        (192.8, "", "Rent", "902.33", ""),
    )
    assert cells_in(whole(".pdf", lines_at(*lines)))[2:] == [
        ["CR", "BRIGHTPLAN", "", "317.03"],
        ["CR", "J WHITLOCK Deposit", "", "609.53"],
        ["SO", "ASHBY ESTATES Rent", "902.33", ""],
    ]


def test_fields_that_name_a_group_of_rows_do_not_take_the_place_of_the_header():
    header, row = ["Date", "Code", "Billed", "Allowed", "Paid"], ["09/08/25", "D120", "68.00", "54.00", "50.00"]
    lines = rows_at((50, 130, 250, 320, 400), (100, *header), (138, *row), (178, *row))
    lines += rows_at((50, 230), (122, "Patient: Ann Lee", "Claim: 25-771"), (162, "Patient: Tom Hay", "Claim: 25-772"))
    cells = cells_in(whole(".pdf", lines_at(*sorted(lines))))
    assert (cells[0], cells[2::2]) == (header, [row, row])
    assert [each[0] for each in cells[1::2]] == ["Patient: Ann Lee; Claim: 25-771", "Patient: Tom Hay; Claim: 25-772"]


def test_terms_under_two_addresses_are_of_neither_party():
    address = [
        (114 + 12 * at, *[text] * 2)
        for at, text in enumerate(["Aldous Medical Engineering", "Unit 9, Brook Park, Reading", "Company 05520194"])
    ]
    terms = [["Start", "1 May 2027", "Term", "36 months"], ["Billed", "Each quarter", "Notice", "90 days"]]
    lines = rows_at((50, 300), (100, "Provider", "Customer"), *address) + rows_at(
        (50, 130, 300, 380), (160, *terms[0]), (178, *terms[1])
    )
    assert cells_in(whole(".pdf", lines_at(*lines)).split("\n\n")[-1]) == [[""] * 4, *terms]


def test_a_field_above_a_table_and_a_title_above_a_list_join_no_row():
    header = ["Code", "Description", "Qty", "Net"]
    items = rows_at(
        (50, 130, 300, 400), (128, *header), (145, "1801", "Bags", "24", "99.60"), (162, "1802", "Bins", "6", "70.80")
    )
    assert cells_in(whole(".pdf", lines_at((100, (290, "Account"), (395, "LIN004")), *items)))[0] == header
    draw = rows_at((54, 250), (116, "Ending balance", "655.12"), (136, "Reserve", "150.00"), (156, "Bills", "42.18"))
    assert cells_in(whole(".pdf", lines_at((100, (50, "Owner draw")), *draw)))[-3] == ["Ending balance", "655.12"]


def test_a_word_that_wraps_at_its_hyphen_gains_no_space():
    def draw(page):
        with page.table() as made:
            made.row(["Item", "Price"]), made.row(["Bubble-\nwrap", "4.50"])

    assert cells_in(whole(".pdf", drawn(draw)))[1] == ["Bubble-wrap", "4.50"]
