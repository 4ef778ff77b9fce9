import pytest

from graphs.retrieval.codes import codes_in
from graphs.retrieval.narrowing import without_other_rows


@pytest.mark.parametrize(
    ("question", "codes"),
    [
        ("What does PN-4231 cost? And pn4231, or E42?", ["pn4231", "E42"]),
        ("Is A-7 like 6204ZZ, 6204-2RS or 00123?", ["A-7", "6204ZZ", "6204-2RS", "00123"]),
        ("Where are INV/2026/001 and PN-1/PN-2.", ["INV/2026/001", "PN-1", "PN-2"]),
        ("零件PN-4231多少钱", ["PN-4231"]),
        ("The price of 4231", ["4231"]),
        ("B2B sales by 15-Mar-2026, in Q1-2026 or 2026Q1, 24/7, on A4, 10%", []),
        ("In Q3 of 2026, 500mg of MP3 for a 10-year-old cost 3.14, as in the 1990s, в 1990-х", []),
    ],
)
def test_what_counts_as_a_code(question, codes):
    assert [code.written for code in codes_in(question)] == codes


@pytest.mark.parametrize(
    ("code", "holding", "lacking"),
    [
        (
            "PN-4231",
            [
                "| PN-4231 |",
                "pn4231.",
                "PN 4231",
                "PN‑4231's",
                "PN\\_4231",
                "是PN-4231的",
                "PN-4230/PN-4231",
                "ＰＮ-４２３１",
            ],
            ["PN-42310", "XPN-4231", "X-PN-4231", "PN-4231-B", "PN-4231b", "PN-4231.5", "4231"],
        ),
        ("A-7", ["А-7 in Cyrillic", "a7"], ["a 7 day trial", "A-70"]),
        ("4231", ["PN-4231", "4231"], ["14231", "0.4231", "42 31"]),
        ("12-3456", ["12-3456"], ["123-456", "123456"]),
    ],
)
def test_a_code_is_found_only_as_a_whole(code, holding, lacking):
    [code] = codes_in(code)
    assert [text for text in (*holding, *lacking) if code.is_in(text)] == holding


@pytest.mark.parametrize(
    ("code", "text", "is_absent"),
    [
        ("PN-9999", "PN-4000 costs 9999, like PN-4001 and PN-4002", True),
        ("PN-4231", "PN-4229, PN-4230, PN-4231-A and PN-4232", False),
        ("AES-256", "We use AES-128.", False),
        ("FY2026", "FY24, FY25 and FY26", False),
        ("IP67", "The lamps are IP44, IP65 and IP68.", False),
        ("under-12", "Under 6 free, under 16 half, under 25 less", False),
        *((code, "In other words", False) for code in ("Office365", "mid-2026", "топ-100", "2000W", "1920x1080")),
        ("PN-9999", "The office opens at nine.", True),
        ("PN-9999", "Part 9999 is sold out.", False),
        ("FY2026", "In fiscal 2026", False),
        ("COVID-19", "The coronavirus", False),
    ],
)
def test_a_code_that_may_be_meant_in_other_words_is_not_surely_absent(code, text, is_absent):
    assert codes_in(code)[0].is_surely_absent(text) == is_absent


def test_only_rows_about_other_codes_of_the_series_are_left_out():
    top = "# Prices\n\n| Part | Price |\n| --- | --- |\n"
    rows = "| PN-11 | 1 |\n| PN-12 | 2 |\n| PN-13 | 3 |\n| Delivery | 4 |"
    assert without_other_rows(top + rows, codes_in("PN-11 or PN-13?")) == top + rows.replace("| PN-12 | 2 |\n", "")
    assert without_other_rows(top + "| PN-12 | 2 |", codes_in("PN-11")) == ""
    assert without_other_rows("PN-12 can be returned.", codes_in("PN-11")) == "PN-12 can be returned."


def test_a_short_code_tells_rows_apart_only_where_it_leads_them():
    top = "| Name | Note |\n| --- | --- |\n"
    assert without_other_rows(top + "| E41 | Jam |\n| E42 | Hot |", codes_in("E42?")) == top + "| E42 | Hot |"
    assert without_other_rows(top + "| Lamp | IP68 |", codes_in("Is the lamp IP67?")) == top + "| Lamp | IP68 |"
