from datetime import date, datetime, time, timedelta

import pytest

from graphs.documents.sheets.number_formats import readable, shown

ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'

# The value, its format, how it is read, and how a spreadsheet shows it
NUMBERS = [
    (0.49, "#,##0", "0.49", "0"),
    (-0.49, "0", "-0.49", "0"),
    (2.5, "0", "2.5", "3"),
    (1500.5, "#,##0.00", "1500.50", "1,500.50"),
    (1500, "# ##0", "1500", "1 500"),
    (0.155, "0%", "15.5%", "16%"),
    (1 / 3, "0%", "33.33%", "33%"),
    (1.459, '"£"0.00', "£1.459", "£1.46"),
    (1 / 30000, "0.00", "0.00003333", "0.00"),
    (100.1 - 100, "0.00", "0.10", "0.10"),
    (0.1 + 0.2 - 0.3, "0.00", "0.00", "0.00"),
    (0.1 + 0.2, "General", "0.3", "0.3"),
    (4081781009991, "General", "4081781009991", "4081781009991"),
    (1e-12, "", "1E-12", "1E-12"),
    (123, "00000", "00123", "00123"),
    (2125551234, "[<=9999999]###-####;(###) ###-####", "(212) 555-1234", "(212) 555-1234"),
    (-1234.5, "#,##0.00 [$€-407]", "-1234.50 €", "-1,234.50 €"),
    (-12, ACCOUNTING, "$(12.00)", "$(12.00)"),
    (0, ACCOUNTING, "0", "$-"),
    (-2, "0.0;[Red]0.0", "-2.0", "2.0"),
    (1234567, '#,##0,"K"', "1234.567K", "1,235K"),
    (12345, "0.00E+00", "1.2345E+04", "1.23E+04"),
    (1.5, "# ?/?", "1 1/2", "1 1/2"),
    (0.49, "# ?/8", "0.49", "4/8"),
    (1, '"Yes";;"No"', "Yes", "Yes"),
    (7, ";;;", "7", "7"),
    (5, "@", "5", "5"),
]


@pytest.mark.parametrize(("value", "code", "read", "on_screen"), NUMBERS)
def test_a_format_gives_its_units_and_rounds_no_value_away(value, code, read, on_screen):
    assert (readable(value, code), shown(value, code)) == (read, on_screen)


@pytest.mark.parametrize(
    ("value", "code", "read"),
    [
        (date(2026, 3, 4), "m/d/yy", "2026-03-04"),
        (date(2026, 3, 4), r"dd\.mm\.yy", "04.03.2026"),
        (date(2026, 3, 1), "mmm-yy", "2026-03"),
        (date(2026, 3, 4), "mmm-yy", "2026-03-04"),
        (datetime(2026, 3, 4, 9, 5), "yyyy-mm-dd", "2026-03-04 9:05"),
        (time(21, 5), "h:mm AM/PM", "21:05"),
        (time(0, 1, 2, 500000), "mm:ss.0", "0:01:02.5"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
        (timedelta(minutes=-90), "[h]:mm:ss", "-1:30:00"),
    ],
)
def test_a_date_or_a_time_reads_only_one_way(value, code, read):
    assert readable(value, code) == read
