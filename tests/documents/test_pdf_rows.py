"""Which lines are of which row, and of which table, where no lines are drawn around cells."""

from tests.documents.pages import cells_in, drawn, lines_at
from tests.knowledge.files import placed, whole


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
    lines += rows_at((50, 190), (122, "Patient: Ann Lee", "Claim: 25-771"), (162, "Patient: Tom Hay", "Claim: 25-772"))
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
    assert cells_in(whole(".pdf", lines_at(*lines)).split("\n\n")[-1]) == terms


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


def test_labelled_lines_in_two_cells_of_a_row_stay_with_their_own_parties():
    lines = rows_at(
        (50, 130, 260, 400),
        (100, "Date", "Payer", "Payee", "Amount"),
        (120, "01.03.2026", "Alder Ltd", "Birch Ltd", "400.00"),
        (131, "", "Tax no: 7701", "Tax no: 5002", ""),
        (151, "02.03.2026", "Cedar Ltd", "Elm Ltd", "60.00"),
    )
    assert cells_in(whole(".pdf", lines_at(*lines)))[1][1:3] == ["Alder Ltd Tax no: 7701", "Birch Ltd Tax no: 5002"]


def test_evenly_spaced_bands_keep_their_columns_under_their_groups_and_a_note_holds_for_all():
    def draw(page):
        bands = ["to 100", "101-500", "over 500", "to 1", "1-5", "over 5"]
        rows = {116: bands, 134: ["36.40", "35.60", "34.30", "8740", "8370", "7830"], 170: ["18.10"] * 6}
        centred = [(225 + 55 * at, y, text) for y, texts in rows.items() for at, text in enumerate(texts)]
        names = [(70, 104, "Town"), (70, 134, "Perm"), (70, 152, "Omsk"), (70, 170, "Tver")]
        for x, y, text in sorted(
            [*names, (280, 104, "Per kg"), (445, 104, "Per m3"), *centred, (362, 152, "on request")],
            key=lambda each: each[1::-1],
        ):
            page.text(x - page.get_string_width(text) / 2, y, text)

    header, _perm, omsk, _tver = cells_in(whole(".pdf", drawn(draw)))
    assert header[1:] == [
        "Per kg to 100",
        "Per kg 101-500",
        "Per kg over 500",
        "Per m3 to 1",
        "Per m3 1-5",
        "Per m3 over 5",
    ]
    assert omsk == ["Omsk", *["on request"] * 6]


def test_an_ageing_table_under_its_title_does_not_join_the_invoices_above_it():
    xs, ageing = (
        (50, 200, 290, 380, 470),
        [["", "Not due", "1-30", "31-60", "Total"], ["USD", "640.00", "865.50", "", "1505.50"]],
    )
    invoices = [(115 + 15 * at, "7714411", "24/02/26", "985.00", "100.00", "885.00") for at in range(3)]
    lines = rows_at(
        xs, (100, "Invoice", "Date", "Billed", "Paid", "Open"), *invoices, (188, *ageing[0]), (203, *ageing[1])
    )
    text = whole(".pdf", lines_at(*lines[:4], (170, (50, "Ageing")), *lines[4:]))
    assert cells_in(text.partition("Ageing")[2]) == ageing


def test_terms_in_quotes_stay_beside_their_definitions():
    terms = [
        ['"Linen"', "the items listed in the schedule, which", "remain the property of the Supplier;"],
        ['"Minimum Weekly Charge"', "185.00, payable whether or not any", "linen is used in that week;"],
        ['"Term"', "two years from the day on which the", "first delivery is made."],
    ]
    pieces = [
        (x, 100 + 36 * at + down, 10, text)
        for at, term in enumerate(terms)
        for x, down, text in zip((50, 280, 280), (0, 0, 13), term, strict=True)
    ]
    assert cells_in(whole(".pdf", placed(*pieces)))[1:] == [[term, f"{first} {last}"] for term, first, last in terms]


def test_two_labels_are_never_of_one_row_even_if_the_second_is_in_smaller_type():
    rows = [(100, 11, "Supplier:", "Alder Ltd, Leeds"), (112, 9.5, "Buyer:", "Birch Ltd"), (126, 11, "Basis:", "Order")]
    pieces = [(x, y, size, text) for y, size, *texts in rows for x, text in zip((50, 130), texts, strict=True)]
    assert whole(".pdf", placed(*pieces)) == "Supplier: Alder Ltd, Leeds\nBuyer: Birch Ltd\nBasis: Order"


def test_a_row_in_a_column_of_lower_case_is_no_part_of_the_row_above():
    rows = [
        ["Chair", "manager", "D. Karpov"],
        ["Members", "head chef", "R. Valeev"],
        ["", "bookkeeper", "O. Shchukina"],
    ]
    lines = rows_at((50, 200, 350), *((100 + 14 * at, *row) for at, row in enumerate(rows)))
    assert cells_in(whole(".pdf", lines_at(*lines)))[-2:] == rows[1:]


def test_an_address_that_stands_midway_between_two_fields_does_not_join_them():
    fields = [["Date", "16/09/2025"], ["Your order", "PO-1058"], ["Due", "16/10/2025"], ["Terms", "30/11/2025"]]
    lines = rows_at((300, 400), *((100 + 19 * at, *field) for at, field in enumerate(fields)))
    lines = sorted([*lines, (109.5, (50, "Brixham Fish Co")), (126.5, (50, "The Quay, Brixham"))])
    lines[0] = (100, (50, "Invoice"), *lines[0][1:])
    assert [row[1:] for row in cells_in(whole(".pdf", lines_at(*lines))) if row[1]] == fields
