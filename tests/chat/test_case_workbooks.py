"""Cases in a workbook: checks are as the sheet shows them, and variables as it stores them."""

from datetime import date, datetime, time, timedelta

import pytest
from django.utils import translation

from chat.evaluations import case_files
from graphs.engine.phrases import Failure
from graphs.inputs.fields import filled
from tests.knowledge.files import sheet

SHORT_DATE = "mm-dd-yy"  # stands for the short date of the computer that opens the file
EVE = date(2026, 12, 31)

# The value, its format, how it is shown, and how it is stored
CELLS = [
    (time(9), "h:mm", "9:00", "09:00:00"),
    (time(9, 5, 7), "hh:mm:ss;@", "09:05:07", "09:05:07"),
    (time(21, 5), "h:mm AM/PM", "9:05 PM", "21:05:00"),
    (time(0, 5, 7), "mm:ss", "05:07", "00:05:07"),
    (timedelta(hours=30, minutes=5), "[h]:mm", "30:05", "30:05:00"),
    (EVE, "DD.MM.YYYY", "31.12.2026", "2026-12-31"),
    (EVE, r"yyyy\-mm\-dd", "2026-12-31", "2026-12-31"),
    (date(2026, 3, 4), "ddd, mmm d yy", "Wed, Mar 4 26", "2026-03-04"),
    (EVE, '[$-FC19]d mmmm yyyy "г."', "31 декабря 2026 г.", "2026-12-31"),
    (EVE, SHORT_DATE, "12/31/2026", "2026-12-31"),
    (datetime(2026, 12, 31, 9, 5), "dd.mm.yyyy h:mm", "31.12.2026 9:05", "2026-12-31 09:05:00"),
    (1500, "#,##0", "1,500", "1500"),
    (0.49, "0", "0", "0.49"),
    (0.1 + 0.2, "0%", "30%", "0.3"),
    (12.5, '"$"#,##0.00', "$12.50", "12.5"),
    (7, ";;;", "7", "7"),
    (123, "00000", "00123", "00123"),
    (True, "General", "TRUE", "true"),
]


async def read(cells, **field):
    """A case for each value and format, which stands as its message, its check and its variable."""

    def apply_formats(page):
        for row, (_value, form, *_rest) in zip(page.iter_rows(min_row=2), cells, strict=True):
            for cell in row:
                cell.number_format = form

    content = sheet(["message", "expected", "it"], *([value] * 3 for value, *_rest in cells), then=apply_formats)
    return await case_files.read("cases.xlsx", content, {"variables": [{"name": "it", "type": "text"} | field]})


async def test_checks_are_as_shown_and_variables_as_stored():
    got = [(spec.turns[0], spec.checks[0].expected, spec.variables["it"]) for spec in await read(CELLS)]
    assert got == [(shown, shown, stored) for _value, _form, shown, stored in CELLS]


async def test_a_variable_fits_the_type_that_the_graph_declares():
    number = {"name": "it", "label": "", "type": "number", "required": True}
    specs = await read([(1500, "#,##0"), (123, "00000")], **number)
    assert [filled([number], spec.variables) for spec in specs] == [{"it": 1500}, {"it": 123}]
    [chosen] = await read([(time(9), "h:mm")], type="choice", options=["9:00", "10:00"])
    assert chosen.variables == {"it": "9:00"}


async def test_what_the_file_leaves_to_the_computer_follows_the_language():
    with translation.override("ru"):
        specs = await read([(EVE, SHORT_DATE), (1500.5, "#,##0.00")])
    assert [(spec.checks[0].expected, spec.variables["it"]) for spec in specs] == [
        ("31.12.2026", "2026-12-31"),
        ("1\N{NO-BREAK SPACE}500,50", "1500.5"),
    ]


async def test_a_merged_check_stands_in_each_row_and_a_hidden_column_in_none():
    def arrange(page):
        page.merge_cells("B2:B3")
        page.column_dimensions["C"].hidden = True

    content = sheet(["message", "expected", "note"], ["a", "yes", "x"], ["b"], then=arrange)
    specs = await case_files.read("cases.xlsx", content, {})
    assert [(spec.checks[0].expected, spec.variables) for spec in specs] == [("yes", {})] * 2


async def test_a_formula_with_no_saved_value_is_not_taken_for_an_empty_check():
    with pytest.raises(Failure, match=r"Row 3: .* no saved value"):
        await case_files.read("cases.xlsx", sheet(["message", "expected"], ["a", "b"], ["c", "=1+1"]), {})
