import pytest

from tests.documents.pages import CLAUSE, PARTIES, TERMS, cells_in, contract, drawn, lines_at
from tests.knowledge.files import placed, whole

TAXES = [["Deduction", "Amount"], ["Tax", "494"], ["Pension", "185"], ["Loan", "119"]]


def test_a_pdf_keeps_columns_apart_and_rows_together():
    left = ["Refunds are paid within", "thirty days of the claim."]
    right = ["Late returns carry a fee", "of five percent a month."]
    rows = [("Part", "Price"), ("Hinge", "7"), ("Bolt", "2")]
    content = placed(
        (50, 50, 20, "Terms"),
        *((x, 90 + 14 * row, 12, text) for x, lines in ((50, left), (300, right)) for row, text in enumerate(lines)),
        *((50 + 200 * at, 300 + 14 * row, 12, text) for row, each in enumerate(rows) for at, text in enumerate(each)),
    )
    assert whole(".pdf", content).split("\n\n") == [
        "# Terms",
        "\n".join(left),
        "\n".join(right),
        "| Part | Price |\n| --- | --- |\n| Hinge | 7 |\n| Bolt | 2 |",
    ]


def test_justified_columns_are_read_one_after_the_other_and_as_no_table():
    def draw(page):
        for x, y, name in ((40, 60, "First."), (235, 67, "Second.")):
            page.set_xy(x, y)
            page.multi_cell(183, 14, f"{name} {CLAUSE * 5}", align="J")

    assert whole(".pdf", drawn(draw)).split() == f"First. {CLAUSE * 5} Second. {CLAUSE * 5}".split()


def test_two_tables_side_by_side_keep_their_own_rows():
    content = lines_at(
        (100, (50, "Product"), (200, "Price"), (300, "Product"), (450, "Price")),
        (118, (50, "Espresso"), (200, "16.50"), (300, "Sencha"), (450, "24.00")),
        (136, (300, "Rooibos"), (450, "9.00")),
    )
    coffee, tea = map(cells_in, whole(".pdf", content).split("\n\n"))
    assert (coffee[1:], tea[1:]) == ([["Espresso", "16.50"]], [["Sencha", "24.00"], ["Rooibos", "9.00"]])


def test_two_columns_of_short_clauses_are_read_in_order():
    clause = ["The buyer may cancel an order at", "any time before its dispatch."]
    left, right = ["1. Orders", *clause, "2. Price", *clause], [*clause, "3. Law", *clause, "4. Notices"]
    text = whole(".pdf", lines_at(*((100 + 14 * at, (50, left[at]), (300, right[at])) for at in range(6))))
    assert text.split("\n\n") == ["\n".join(left), "\n".join(right)]


def test_blocks_side_by_side_are_read_apart_but_values_printed_into_a_form_stay_with_their_labels():
    address = [(50, 100 + 12 * at, 10, line) for at, line in enumerate(["Alder Ltd", "Mill Lane", "Leeds"])]
    values = ["Ann Lee", "Logistics", "Oslo"]
    level, offset = (
        [(300, y + step * at, 10, each) for at, each in enumerate(values)] for y, step in ((100, 12), (106, 15))
    )
    assert whole(".pdf", placed(*address, *offset)) == "Alder Ltd\nMill Lane\nLeeds\n\nAnn Lee\nLogistics\nOslo"
    assert cells_in(whole(".pdf", placed(*address, *level)))[2] == ["Leeds", "Oslo"]


def test_the_last_line_of_the_longer_of_two_parties_stays_under_its_party():
    content = lines_at(
        (100, (50, "Seller"), (300, "Buyer")), (112, (50, "Alder Ltd"), (300, "Birch Ltd")), (124, (50, "Ann Lee"))
    )
    assert cells_in(whole(".pdf", content))[-1] == ["Ann Lee", ""]


def test_two_tables_side_by_side_whose_rows_are_not_level_are_read_apart():
    pay = [(50, 100, "Payment"), (200, 100, "Sum"), (50, 118, "On-call"), (50, 129, "allowance"), (200, 124, "120")]
    pay += [(50, 147, "Salary"), (200, 147, "3,250")]
    tax = [(x, 100 + 18 * at, text) for at, row in enumerate(TAXES) for x, text in zip((300, 450), row, strict=True)]
    text = whole(".pdf", placed(*((x, y, 10, text) for x, y, text in (*pay, *tax))))
    assert list(map(cells_in, text.split("\n\n"))) == [
        [["Payment", "Sum"], ["On-call allowance", "120"], ["Salary", "3,250"]],
        TAXES,
    ]


def test_two_lists_of_prices_are_parted_at_their_gutter_and_not_at_a_wider_gap_within_one():
    left = [["A4 mono", "0.08"], ["A4 colour", "0.35"], ["A3 colour", "0.70"]]
    right = [["A4", "1.20"], ["A3", "2.10"], ["A2", "9.00"]]
    pieces = []
    for x, y, name, rows in ((50, 106, "Printing", left), (310, 94, "Laminating", right)):
        pieces.append((x, y, 10, name))
        pieces += [(x + 210 * at, y + 24 + 15 * row, 10, text) for row in range(3) for at, text in enumerate(rows[row])]
    first, printing, second, laminating = whole(".pdf", placed(*pieces)).split("\n\n")
    assert (first, cells_in(printing)[1:], second, cells_in(laminating)[1:]) == ("Printing", left, "Laminating", right)


def test_a_sidebar_is_read_apart_from_the_text_beside_it():
    def draw(page):
        page.set_fill_color(220)
        page.rect(40, 80, 120, 200, "F")
        for line in range(6):
            page.text(50, 100 + 15 * line, f"Skill {'ABCDEF'[line]}")
            page.text(200, 104 + 16 * line, f"Post {'ABCDEF'[line]}")

    assert whole(".pdf", drawn(draw)).split()[::2] == ["Post"] * 6 + ["Skill"] * 6


def test_two_lists_side_by_side_are_read_one_after_the_other():
    left, right = ["· Ready in June", "· Costs more"], ["· Ready next year", "· Doubles the room"]
    content = lines_at(*((100 + 14 * at, (50, left[at]), (300, right[at])) for at in range(2)))
    assert whole(".pdf", content).split("\n\n") == ["\n".join(left), "\n".join(right)]


def test_two_parties_with_labelled_lines_that_are_level_sign_one_after_the_other():
    parties = [
        [("Name:", "Imran"), ("Title:", "Director"), ("Date:", "14/01")],
        [("Name:", "Ruth"), ("Title:", "Partner"), ("Date:", "15/01")],
    ]
    pieces = [
        (50 + 300 * side + 45 * at, 100 + 22 * row, 10, text)
        for side, party in enumerate(parties)
        for row, line in enumerate(party)
        for at, text in enumerate(line)
    ]
    assert whole(".pdf", placed(*pieces)).split("\n\n") == ["\n".join(map(" ".join, party)) for party in parties]


def test_labelled_lines_stay_under_the_names_of_their_parties():
    rows = [["For the Supplier", "For the Customer"], ["Name: Alan", "Name: Tom"], ["Title: Director", "Title: Owner"]]
    lines = ((100 + 14 * at, (50, left), (300, right)) for at, (left, right) in enumerate(rows))
    assert cells_in(whole(".pdf", lines_at(*lines))) == rows


def test_who_signs_after_a_blank_stays_under_their_party():
    words = ["Ltd", "Road", "Bank"]
    details = [(100 + 12 * at, (50, f"Alder {word}"), (300, f"Birch {word}")) for at, word in enumerate(words)]
    content = lines_at(*details, (145, (75, "/ Orlov /"), (325, "/ Kim /")))
    assert cells_in(whole(".pdf", content))[-1] == ["/ Orlov /", "/ Kim /"]


def test_signers_with_their_posts_stand_under_their_parties():
    signers = [(50, "Director"), (170, "Orlov"), (300, "Accountant"), (430, "Kim")]
    content = lines_at((100, (50, "For Alder"), (300, "For Birch")), (120, *signers))
    assert cells_in(whole(".pdf", content)) == [["For Alder", "", "For Birch", ""], [text for _x, text in signers]]


def test_a_date_above_two_columns_and_the_parties_below_them_make_no_table_of_them():
    text = whole(".pdf", drawn(contract))
    assert " ".join(text.partition("\n|")[0].split()) == " ".join(["Leeds | 12 January 2027", *TERMS])
    assert cells_in(text) == PARTIES


def test_a_contracts_place_and_date_are_no_header_of_its_clauses():
    clauses = [("1.1", "Title passes to the Buyer on payment."), ("1.2", "Risk passes on delivery to the Site.")]
    content = lines_at(
        (100, (50, "Leeds"), (460, "12 January 2027")),
        *((120 + 14 * at, (50, number), (85, text)) for at, (number, text) in enumerate(clauses)),
    )
    assert whole(".pdf", content).split("\n\n") == ["Leeds | 12 January 2027", "\n".join(map(" ".join, clauses))]


def test_justified_lines_of_two_long_words_are_no_table():
    whole_line, loose = "The tenant shall repay, at once, all", ["maintenance expenditure", "notwithstanding disputes"]

    def draw(page):
        page.text(50, 100, whole_line)
        for y, (first, last) in zip((113, 126), map(str.split, loose), strict=True):
            page.text(50, y, first)
            page.text(50 + page.get_string_width(whole_line) - page.get_string_width(last), y, last)

    assert whole(".pdf", drawn(draw)).splitlines() == [whole_line, *loose]


def test_a_name_beside_an_address_does_not_come_between_its_lines():
    content = placed((400, 60, 10, "To the claims office"), (50, 68, 16, "Alder"), (400, 73, 10, "from Birch Ltd"))
    assert whole(".pdf", content) == "# Alder\n\nTo the claims office\nfrom Birch Ltd"


def test_the_short_last_row_of_a_table_is_not_taken_into_the_columns_below_it():
    rows = [["Rate", "Frozen", "Dry"], ["Storage", "24.50", "13.75"], ["Freezing", "32.00", ""]]

    def draw(page):
        for at, row in enumerate(rows):
            for x, text in zip((50, 200, 450), row, strict=True):
                page.text(x, 60 + 16 * at, text)
        for x in (50, 305):
            page.set_xy(x, 104)
            page.multi_cell(240, 13, CLAUSE * 3, align="J")

    assert cells_in(whole(".pdf", drawn(draw))) == rows


def test_cards_side_by_side_are_read_one_by_one():
    cards = [["Child", "8.50", "Varnish"], ["Adult", "21.00", "Hygiene"]]

    def draw(page):
        for x, card in zip((50, 250), cards, strict=True):
            page.rect(x, 80, 180, 60)
            for at, text in enumerate(card):
                page.text(x + 40, 98 + 15 * at, text)

    assert whole(".pdf", drawn(draw)).split() == cards[0] + cards[1]


def test_a_coloured_summary_is_no_part_of_the_address_beside_it():
    address, rows = ["Alder Ltd", "Mill Lane", "Leeds"], [["Opening", "10.00"], ["In", "5.00"], ["Closing", "15.00"]]

    def draw(page):
        page.set_fill_color(230)
        page.rect(300, 84, 220, 60, "F")
        for at, (label, amount) in enumerate(rows):
            page.text(50, 80 + 13 * at, address[at])
            page.text(310, 100 + 17 * at, label)
            page.text(470, 100 + 17 * at, amount)

    text = whole(".pdf", drawn(draw))
    assert (text.split("\n\n")[0].splitlines(), cells_in(text)[1:]) == (address, rows)


def test_an_accounts_details_are_read_apart_from_the_address_beside_them():
    address, rows = ["Alder Ltd", "Mill Lane", "Leeds"], [["BIC", "CNMUIE2D"], ["Period", "May"], ["Limit", "150.00"]]
    content = placed(
        *((50, 100 + 11 * at, 10, line) for at, line in enumerate(address)),
        *((x, 100 + 22 * at, 10, text) for at, row in enumerate(rows) for x, text in zip((300, 400), row, strict=True)),
    )
    text = whole(".pdf", content)
    assert (text.split("\n\n")[0].splitlines(), cells_in(text)[-3:]) == (address, rows)


def test_a_table_whose_columns_have_a_frame_each_is_no_row_of_cards():
    rows = [["Feature", "Basic"], ["Users", "5"], ["Price", "10.00"]]

    def draw(page):
        for x, column in zip((50, 210), zip(*rows, strict=True), strict=True):
            page.rect(x, 80, 150, 60)
            for at, text in enumerate(column):
                page.text(x + 10, 98 + 15 * at, text)

    assert cells_in(whole(".pdf", drawn(draw))) == rows


def test_text_under_twin_tables_does_not_come_between_them():
    content = lines_at(
        (100, (50, "Check"), (200, "Sum"), (300, "Check"), (450, "Sum")),
        (118, (50, "1187"), (200, "950.00"), (300, "1189"), (450, "23.00")),
        (140, (50, "In case of errors")),
    )
    assert whole(".pdf", content).endswith("| 1189 | 23.00 |\n\nIn case of errors")


def test_two_paragraphs_of_two_lines_side_by_side_are_no_table():
    lines = [f"In the books of {name} the debt on 31 March comes to" for name in ("Alder Ltd", "Birch Ltd")]
    paragraphs = [[lines[0], "28,019.60 in all."], [lines[1], "9,353.60 in all."]]
    content = placed(
        *(
            (x, 100 + 11 * at, 9, line)
            for x, each in zip((50, 310), paragraphs, strict=True)
            for at, line in enumerate(each)
        )
    )
    assert whole(".pdf", content) == "\n\n".join(map("\n".join, paragraphs))


def test_tall_cards_keep_their_order_and_their_large_prices_are_no_headings():
    def draw(page):
        for x, name, price in ((50, "Tape", "$58"), (200, "Film", "$489")):
            page.rect(x, 80, 130, 160)
            for at, (size, text) in enumerate(
                [(10, name), (10, "Clear"), (10, "In rolls"), (10, "In stock"), (16, price)]
            ):
                page.set_font(size=size)
                page.text(x + 8, 100 + 24 * at, text)
        page.set_font(size=10)
        page.text(50, 270, "Prices include tax")

    lines = whole(".pdf", drawn(draw)).split("\n\n")
    assert lines[::5] + lines[4::5] == ["Tape", "Film", "Prices include tax", "$58", "$489"]


def test_a_badge_above_a_cards_title_is_read_under_that_title():
    def draw(page):
        for x, texts in (
            (50, ["", "Classic", "Three courses", "From 15 guests"]),
            (200, ["Popular", "Feast", "Five courses", "From 20 guests"]),
        ):
            page.rect(x, 80, 130, 110)
            for at, text in enumerate(texts):
                page.set_font(size=14 if at == 1 else 10)
                page.text(x + 8, 100 + 24 * at, text)

    assert "## Feast\n\nPopular\n\nFive courses" in whole(".pdf", drawn(draw))


def test_a_framed_stamp_is_read_after_the_signer_at_its_left():
    def draw(page):
        page.text(200, 70, "Signatures")
        page.text(400, 70, "Bank")
        page.rect(350, 80, 150, 55)
        for x, y, text in (
            (200, 106, "A. Korneev"),
            (90, 121, "Seal"),
            (370, 95, "Onega Bank"),
            (370, 111, "Carried out"),
            (370, 127, "10.04.2026"),
        ):
            page.text(x, y, text)

    assert whole(".pdf", drawn(draw)).split()[3:7] == ["A.", "Korneev", "Seal", "Onega"]


@pytest.mark.parametrize(("top", "is_torn_off"), [(30, True), (90, False)], ids=["a slip", "a line between columns"])
def test_a_slip_beyond_a_dashed_line_is_read_after_its_statement(top, is_torn_off):
    rows = [["Invoice", "Debit", "Amount"], ["SI-118", "212.40", "212.40"], ["SI-902", "688.15", "688.15"]]

    def draw(page):
        page.text(50, 50, "Statement")
        for at, row in enumerate(rows):
            for x, text in zip((50, 300, 450), row, strict=True):
                page.text(x, 110 + 18 * at, text)
        page.set_dash_pattern(3, 3)
        page.line(420, top, 420, 400)

    assert cells_in(whole(".pdf", drawn(draw))) == [row[: 2 if is_torn_off else 3] for row in rows]
