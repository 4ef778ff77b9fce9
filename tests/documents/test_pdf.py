from tests.knowledge.files import passages, pdf, placed, whole


def test_a_pdf_keeps_its_page_numbers_past_a_blank_page():
    assert passages(".pdf", pdf("One.", "", "Three.")) == [(1, "One."), (3, "Three.")]


def test_a_pdf_keeps_columns_apart_and_rows_together():
    left = ["Refunds are paid within", "thirty days of the claim."]
    right = ["Late returns carry a fee", "of five percent a month."]
    table = [("Part", "Price"), ("Hinge", "7"), ("Bolt", "2")]
    content = placed(
        (50, 50, 20, "Terms"),
        *(
            (across, 90 + 14 * row, 12, text)
            for across, lines in ((50, left), (300, right))
            for row, text in enumerate(lines)
        ),
        *(
            (50 + 200 * column, 300 + 14 * row, 12, text)
            for row, cells in enumerate(table)
            for column, text in enumerate(cells)
        ),
        (50, 500, 12, "Visitors 41,250"),
        (130, 495, 7, "3"),
    )
    assert whole(".pdf", content).split("\n\n") == [
        "# Terms",
        "\n".join(left),
        "\n".join(right),
        "| Part | Price |\n| --- | --- |\n| Hinge | 7 |\n| Bolt | 2 |",
        "Visitors 41,250³",
    ]
