import pytest

from tests.documents.pages import FIELDS, SAMPLES, cells_in, drawn, form, lines_at
from tests.knowledge.files import placed, whole


def test_each_value_and_tick_of_a_form_stands_beside_its_label():
    assert whole(".pdf", (SAMPLES / "form.pdf").read_bytes()).endswith("Department: Logistics\nDays: 14\nPaid: ☒")
    text = whole(".pdf", (SAMPLES / "application.pdf").read_bytes())
    assert {"Name: Ann Lee", "Country: Norway", "Delivery: ☐ Post ☒ Courier", "PIN:"} <= set(text.splitlines())
    assert text.endswith("Town: Oslo\nPostcode: 00150")


def test_a_tick_that_is_only_drawn_is_read():
    def draw(page):
        for y, label in ((100, "Paid"), (130, "Disputed")):
            page.rect(50, y - 9, 10, 10)
            page.text(66, y, label)
        page.polyline([(52, 96), (54.5, 99), (58, 93)])

    assert whole(".pdf", drawn(draw)) == "☒ Paid\n\n☐ Disputed"


def test_a_value_in_a_box_joins_the_label_above_it_and_an_empty_box_takes_none():
    def draw(page):
        for x, label, value in ((50, "VAT number", ""), (300, "Credit limit", "25,000")):
            page.text(x, 100, label)
            page.rect(x, 105, 200, 20)
            page.text(x + 4, 119, value)

    assert whole(".pdf", drawn(draw)) == "VAT number:\nCredit limit: 25,000"


def test_ticks_far_from_their_questions_stand_under_their_headings():
    def draw(page):
        for x, heading in ((50, "Question"), (400, "Yes"), (470, "No")):
            page.text(x, 100, heading)
        for y, question, ticked in ((120, "Insured?", 400), (140, "Insolvent?", 470)):
            page.text(50, y, question)
            page.rect(400, y - 9, 10, 10)
            page.rect(470, y - 9, 10, 10)
            page.polyline([(ticked + 2, y - 4), (ticked + 4.5, y - 1), (ticked + 8, y - 7)])

    assert cells_in(whole(".pdf", drawn(draw)))[1:] == [["Insured?", "☒", "☐"], ["Insolvent?", "☐", "☒"]]


def test_a_number_with_a_box_for_each_digit_is_one_number():
    def draw(page):
        page.text(50, 100, "Tax number")
        for at, digit in enumerate("77 1204"):
            page.rect(150 + 20 * at, 86, 20, 20)
            page.text(157 + 20 * at, 100, digit)

    assert whole(".pdf", drawn(draw)) == "Tax number | 77 1204"


def test_what_is_written_on_a_line_joins_the_caption_under_it_and_a_typed_cross_is_a_tick():
    def draw(page):
        for x, value in ((50, ""), (200, "555-0142")):
            page.line(x, 103, x + 130, 103)
            page.text(x, 100, value)
        for x, label in ((50, "Yes"), (200, "No")):
            page.rect(x, 141, 11, 11)
            page.text(x + 16, 150, label)
        page.text(202, 150, "X")
        page.set_font(size=7)
        page.text(50, 112, "Home phone")
        page.text(200, 112, "Mobile")

    assert whole(".pdf", drawn(draw)) == "Home phone:\nMobile: 555-0142\n\n☐ Yes ☒ No"


def test_two_values_in_one_frame_go_each_with_the_label_that_is_level_with_it():
    def draw(page):
        page.rect(145, 86, 150, 40)
        for y, label, value in ((100, "Sort code", "044525111"), (120, "Account", "30101810")):
            page.rect(45, y - 14, 100, 20)
            page.text(50, y, label)
            page.text(150, y, value)

    assert cells_in(whole(".pdf", drawn(draw)))[1:] == [["Sort code", "044525111"], ["Account", "30101810"]]


@pytest.mark.parametrize("down", [114, 122])
def test_captions_in_brackets_name_what_stands_above_them(down):
    content = lines_at(
        (100, (50, "Manager"), (300, "Ann Lee")), (down, (50, "(post)"), (180, "(signed)"), (300, "(name)"))
    )
    assert whole(".pdf", content) == "post: Manager\nsigned:\nname: Ann Lee"


def test_a_form_with_a_small_label_in_each_box_is_read_field_by_field():
    def draw(page):
        for x, y, label, value in ((50, 90, "Name", "Ann"), (200, 90, "Fax", ""), (50, 120, "Town", "Tulsa")):
            page.rect(x, y, 300 if y > 90 else 150, 30)
            for size, down, text in ((7, 9, label), (11, 24, value)):
                page.set_font(size=size)
                page.text(x + 3, y + down, text)

    assert whole(".pdf", drawn(draw)) == "Name: Ann\nFax:\nTown: Tulsa"


@pytest.mark.parametrize("layout", [(-14,), (-14, 4), (14, 4)], ids=["above", "above a line", "under a line"])
def test_labels_in_smaller_type_name_their_own_values_and_not_those_of_the_next_row(layout):
    lines = filter(None, whole(".pdf", drawn(form(*layout))).splitlines())
    assert list(lines) == [f"{label}: {value}".strip() for label, value in FIELDS]


def test_a_header_in_small_type_over_several_rows_stays_a_header():
    rows = [["Item", "Price"], ["Hinge", "7.00"], ["Bolt", "2.00"]]
    pieces = [
        (x, 100 + 16 * at, 11 if at else 8, text)
        for at, row in enumerate(rows)
        for x, text in zip((50, 300), row, strict=True)
    ]
    assert cells_in(whole(".pdf", placed(*pieces))) == rows


def test_the_label_at_the_top_of_a_box_is_no_caption_of_the_box_above():
    def draw(page):
        for at, (label, value) in enumerate(FIELDS[3:]):
            page.rect(50, 90 + 30 * at, 400, 30)
            for size, down, text in ((8, 9, label), (11, 25, value)):
                page.set_font(size=size)
                page.text(53, 90 + 30 * at + down, text)

    assert whole(".pdf", drawn(draw)).replace(":", "").split() == " ".join(map(" ".join, FIELDS[3:])).split()


def test_a_label_of_two_lines_beside_its_box_is_not_parted_by_its_value():
    def draw(page):
        page.text(50, 100, "Employee")
        page.text(50, 112, "number")
        page.rect(120, 92, 150, 20)
        page.text(125, 106, "E-20417")

    assert whole(".pdf", drawn(draw)) == "Employee number: E-20417"


def test_a_list_of_labels_and_values_has_no_header_however_late_its_first_number_comes():
    rows = [["City", "Leeds"], ["Manager", "Ann Lee"], ["Post", "Driver"], ["Days", "14"], ["Car", "Skoda"]]
    content = lines_at(*((100 + 13 * at, (50, label), (300, value)) for at, (label, value) in enumerate(rows)))
    assert cells_in(whole(".pdf", content)) == [["", ""], *rows]


def test_ticks_in_columns_join_neither_each_other_nor_a_note_beside_them():
    def draw(page):
        for x, heading in ((50, "Item"), (245, "Pass"), (290, "Fail"), (340, "Note")):
            page.text(x, 100, heading)
        for y, item, note in ((120, "Tyres", "Worn"), (140, "Horn", "")):
            page.text(50, y, item)
            page.text(340, y, note)
            for x in (250, 295):
                page.rect(x, y - 9, 10, 10)
        page.text(297, 120, "X")

    assert cells_in(whole(".pdf", drawn(draw)))[1:] == [["Tyres", "☐", "☒", "Worn"], ["Horn", "☐", "☐", ""]]


def test_values_on_lines_join_the_labels_at_their_left_however_those_line_up():
    fields = [("From", "Leeds"), ("To", "Newcastle upon Tyne"), ("Sent", "15.10.2026"), ("Arrived", "")]

    def draw(page):
        for at, (label, value) in enumerate(fields):
            x, y = 50 + 250 * (at % 2), 100 + 22 * (at // 2)
            page.text(x, y, label)
            page.line(start := x + page.get_string_width(label) + 6, y + 3, x + 230, y + 3)
            page.text(start + 6, y, value)

    assert whole(".pdf", drawn(draw)).split() == " ".join(f"{label}: {value}" for label, value in fields).split()


def test_a_date_with_a_small_square_for_each_digit_is_one_date_and_its_spare_squares_are_no_ticks():
    def draw(page):
        page.text(50, 100, "Born")
        for at, sign in enumerate("14.10.2015  "):
            page.text(93 + 14 * at, 100, sign.strip())
            if sign != ".":
                page.rect(90 + 14 * at, 90, 13, 13)

    assert whole(".pdf", drawn(draw)) == "Born 14.10.2015"


def test_fields_with_one_label_stay_under_their_parties():
    rows = [["Seller: Alder", "Buyer: Birch"], ["Name: Ann Lee", "Name: Tom Hay"]]
    content = lines_at(*((100 + 14 * at, (50, left), (300, right)) for at, (left, right) in enumerate(rows)))
    assert cells_in(whole(".pdf", content)) == rows


@pytest.mark.parametrize("shift", [0, 0.2, 0.4, 0.6, 0.8])
def test_an_empty_round_button_is_not_ticked_by_its_own_rim(shift):
    def draw(page):
        for x, label in ((50 + shift, "Never"), (150 + shift, "Former")):
            page.ellipse(x, 91 + shift, 9, 9)
            page.text(x + 14, 100, label)
        page.ellipse(152 + shift, 93 + shift, 5, 5, "F")

    assert whole(".pdf", drawn(draw)) == "☐ Never ☒ Former"


@pytest.mark.parametrize(("asked", "answer"), [("Underline one:", "<u>passed</u>"), ("The result:", "passed")])
def test_an_underlined_word_is_marked_where_the_form_asks_for_that(asked, answer):
    def draw(page):
        for style, text in (("", f"{asked} "), ("U", "passed"), ("", " / failed")):
            page.set_font(style=style)
            page.write(text=text)

    assert whole(".pdf", drawn(draw)) == f"{asked} {answer} / failed"


def test_numbered_headings_over_lines_are_no_fields():
    def draw(page):
        for at, name in enumerate(["1. Scope", "2. Leave", "3. Travel"]):
            page.line(50, 104 + 50 * at, 500, 104 + 50 * at)
            for size, down, text in ((14, 0, name), (10, 17, "Ask your manager")):
                page.set_font(size=size)
                page.text(50, 100 + 50 * at + down, text)

    assert whole(".pdf", drawn(draw)).startswith("## 1. Scope\n\nAsk your manager\n\n## 2. Leave")


def test_a_small_label_with_its_value_beside_it_does_not_take_the_line_below():
    def draw(page):
        for y, row in ((100, ("Organisation", "Alder")), (117, ("Tax", "6950214873"))):
            for x in (50, 300):
                page.set_font(size=8)
                page.text(x, y, row[0])
                width = page.get_string_width(row[0])
                page.set_font(size=11)
                page.text(x + width + 3, y, row[1])
                page.line(x + width, y + 4, x + 200, y + 4)

    assert cells_in(whole(".pdf", drawn(draw))) == [["Organisation Alder"] * 2, ["Tax 6950214873"] * 2]


def test_a_header_over_a_sections_name_in_larger_type_stays_the_header():
    rows = [
        (100, 8, ["Code", "Unit", "Retail", "Trade"]),
        (114, 10, ["Hinges"]),
        (128, 8, ["A1", "box", "3.58", "3.04"]),
    ]
    twice = [(at * 55 + x, y, size, text) for y, size, row in rows for x in (50, 320) for at, text in enumerate(row)]
    tables = whole(".pdf", placed(*twice)).split("\n\n")
    assert list(map(cells_in, tables)) == [[rows[0][2], ["Hinges", "", "", ""], rows[2][2]]] * 2


def test_the_last_line_of_a_letterhead_is_no_label_of_the_box_below_it():
    def draw(page):
        page.text(50, 100, "VAT No. GB 487 2210 63")
        page.rect(50, 105, 200, 20)
        page.text(54, 119, "Alder Ltd")

    assert whole(".pdf", drawn(draw)).split("\n\n") == ["VAT No. GB 487 2210 63", "Alder Ltd"]


def test_signers_in_brackets_are_no_captions():
    rows = [["Director", "Accountant"], ["(A. Lee)", "(T. Hay)"]]
    content = lines_at(*((100 + 14 * at, (50, left), (300, right)) for at, (left, right) in enumerate(rows)))
    assert cells_in(whole(".pdf", content)) == rows


def test_short_values_typed_side_by_side_stay_in_their_columns():
    def draw(page):
        for x, heading, value in ((50, "Item", "Olive oil"), (200, "Returned", "6"), (260, "Reason", "A")):
            page.text(x, 100, heading)
            page.free_text_annotation(value, x, 108, 58, 14)

    assert cells_in(whole(".pdf", drawn(draw))) == [["Item", "Returned", "Reason"], ["Olive oil", "6", "A"]]


def test_signers_stay_under_their_parties_past_the_room_to_sign_in():
    rows = [["For the Supplier", "For the Buyer"], ["Name: Ann Lee", "Name: Tom Hay"], ["Date: 4 May", "Date: 6 May"]]
    lines = [(y, (50, left), (300, right)) for y, (left, right) in zip((100, 142, 156), rows, strict=True)]
    assert cells_in(whole(".pdf", lines_at(*lines))) == rows


def test_an_accounts_details_beside_an_address_are_not_run_together():
    address = [(50, 100 + 12 * at, 9, text) for at, text in enumerate(["Alder Ltd", "Unit 7, Mill Road", "Leeds"])]
    pairs = [["Account", "MAR004"], ["Terms", "30 days EOM"], ["Credit limit", "15,000.00"]]
    details = [
        (x, 100 + 12 * at, 9, text) for at, pair in enumerate(pairs) for x, text in zip((270, 360), pair, strict=True)
    ]
    text = whole(".pdf", placed(*address, *details))
    assert text.startswith("Alder Ltd\nUnit 7, Mill Road\nLeeds\n\n")
    assert cells_in(text)[-3:] == pairs


def test_an_amount_in_two_rows_of_boxes_is_one_number_beside_its_wrapped_label():
    def draw(page):
        page.text(50, 98, "Amount that was paid for")
        page.text(50, 110, "medical services")
        for left, digits in ((220, "47850   "), (356, "25")):
            for at, digit in enumerate(digits):
                page.rect(left + 16 * at, 90, 16, 21)
                page.text(left + 16 * at + 5, 105, digit)
        page.text(350, 105, ".")

    assert whole(".pdf", drawn(draw)) == "Amount that was paid for medical services: 47850.25"


def test_the_names_over_a_forms_columns_do_not_join_its_first_row():
    rows = [["", "Applicant", "Partner"], ["Name", "Ann Lee", "Tom Hay"], ["Income", "$5,840", "$3,100"]]
    lines = [(100 + 21 * at, *zip((50, 200, 380), row, strict=True)) for at, row in enumerate(rows)]
    assert cells_in(whole(".pdf", lines_at(*lines))) == rows


def test_a_payment_order_with_lines_between_its_labels_only_gives_each_its_own_value():
    rows = [["Bank code", "040507633", "Due", ""], ["Kind", "", "Priority", "5"], ["Purpose", "", "Reserve", ""]]

    def draw(page):
        for x in (50, 150, 280, 380):
            page.rect(x, 80, 130 if x == 150 else 100, 60)
        for at, row in enumerate(rows):
            page.line(50, 100 + 20 * at, 150, 100 + 20 * at)
            for x, text in zip((54, 154, 284, 384), row, strict=True):
                page.text(x, 94 + 20 * at, text)

    assert cells_in(whole(".pdf", drawn(draw)))[-3:] == rows


def test_two_wide_cells_with_a_digit_each_are_two_numbers():
    def draw(page):
        for x, digit in ((50, "2"), (150, "3")):
            page.rect(x, 80, 100, 20)
            page.text(x + 45, 94, digit)

    assert whole(".pdf", drawn(draw)) == "2 | 3"


def test_a_struck_answer_is_not_also_underlined_and_an_answer_of_two_words_is_one():
    def draw(page):
        page.text(50, 80, "Please underline one answer")
        page.text(50, 100, "by card")
        page.line(50, 102, 86, 102)
        page.text(50, 120, "cash")
        page.line(50, 117, 74, 117)

    assert whole(".pdf", drawn(draw)).split("\n\n")[1:] == ["<u>by card</u>", "~~cash~~"]
