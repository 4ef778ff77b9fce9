"""SQL on the spreadsheets of a conversation."""

from datetime import date, datetime, time
from pathlib import Path

import pytest

from graphs.documents.sheets import long_sheets
from graphs.engine.phrases import Failure
from graphs.inputs import attaching, sheets
from graphs.tables import converting, finding
from tests.support.graphs import CHAT, node
from tests.support.provider import Refuse
from tests.support.running import Talk
from tests.tables.files import BY_MONTH, THROUGH, query, remarks_of, sales, send, totals_by_month, workbook

SAMPLES = Path(__file__).parents[1] / "documents" / "samples"


@pytest.fixture(scope="module")
def long_sales():
    rows = sales(40_000)
    return rows, workbook(rows)


async def test_a_long_sheet_gives_exact_totals_and_is_read_once(long_sales, monkeypatch):
    rows, content = long_sales
    talk = Talk(THROUGH, it=node("sql", query=BY_MONTH))
    first = await send(talk, {"Sales.xlsx": content})
    monkeypatch.delattr(sheets, "convert")
    assert first.value == (await talk.say("again")).value == totals_by_month(rows)
    assert remarks_of(first) == []


async def test_a_short_sheet_is_read_by_its_first_query_alone(monkeypatch):
    talk = Talk(THROUGH, it=node("sql", query="select sum(a) as n from t"))
    await send(talk, {"t.csv": b"a,b\n1,x\n2,y\n"})
    monkeypatch.delattr(sheets, "convert")
    assert (await talk.say("again")).value == [{"n": 3}]


async def test_cells_keep_their_stored_types():
    header = ["Code", "Long", "Amount", "Day", "Moment", "Paid"]
    row = ["00123", 123456789012345, 0.1 + 0.2, date(2026, 3, 4), datetime.combine(date(2026, 3, 4), time(9, 30)), True]
    turn = await query("select * from t", {"t.xlsx": workbook([header, row, ["7", 1, 2, None, None, False]])})
    assert list(turn.value[0].values()) == ["00123", 123456789012345, 0.3, "2026-03-04", "2026-03-04T09:30:00", True]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
async def test_each_kind_of_workbook_gives_the_same(kind):
    text = 'select town as town, "2026 Plan" as plan from orders_orders'
    turn = await query(text, {f"orders.{kind}": (SAMPLES / f"orders.{kind}").read_bytes()})
    assert turn.value == [{"town": "Riga", "plan": 0.49}, {"town": "Riga", "plan": 2}]
    assert sum("hidden by hand" in remark for remark in remarks_of(turn)) == 1


async def test_tables_are_named_after_files_and_sheets_and_the_latest_file_has_the_name():
    talk = Talk(THROUGH, it=node("sql", query="show tables"))
    rows = [["a", "b"], ["x", 1]]
    await send(talk, {"Sales 2026.xlsx": workbook(March=rows, April=rows), "Счета (1).csv": b"a,b\nx,1\n"})
    turn = await send(talk, {"Счета (1).csv": b"a,b\nx,2\n"})
    assert [row["name"] for row in turn.value] == ["sales_2026_april", "sales_2026_march", "счета_1", "счета_1_2"]
    talk.plan = Talk(THROUGH, it=node("sql", query="select b from счета_1")).plan
    assert (await talk.say()).value == [{"b": 2}]


@pytest.mark.parametrize(
    ("cells", "total", "remark"),
    [
        (["1 200,50", "3,25"], 1203.75, ""),
        (["1 200,50 ₽", "3,25 ₽"], 1203.75, ""),
        (["$1,200.50", "$3.25"], 1203.75, ""),
        (["5", "n/a", "—"], 5, ""),
        (["10", "(7)", "2,5-", "1,5E+02", "１２"], 162.5, ""),
        (["5", "#DIV/0!"], 5, "Cells with an error, which SQL reads as empty, in “b”: 1."),
    ],
)
async def test_figures_are_read_as_people_write_them(cells, total, remark):
    content = "a;b\n" + "".join(f"x{place};{cell}\n" for place, cell in enumerate(cells))
    turn = await query("select sum(b) as n from t", {"t.csv": content.encode()})
    assert (turn.value, "".join(remarks_of(turn)).removeprefix("“t.csv”: ")) == ([{"n": total}], remark)


@pytest.mark.parametrize("cells", [["00123", "456"], ["1.10", "about 2"], ["$5", "€6"]])
async def test_a_mixed_column_is_text_as_it_is_written(cells):
    turn = await query("select b from t", {"t.csv": f"a,b\nx,{cells[0]}\ny,{cells[1]}\n".encode()})
    assert [row["b"] for row in turn.value] == cells


@pytest.mark.parametrize(
    ("cells", "values", "remarks"),
    [
        (["1200.5", "3"], [1200.5, 3], 0),
        (["15/01/2026", "03/04/2026"], ["2026-01-15", "2026-04-03"], 0),
        (["1.1", "1.10"], ["1.1", "1.10"], 0),
        (["123", "456"], ["123", "456"], 0),
        (["9", "10"], [9, 10], 0),
        ([3, "1.500"], ["3", "1.500"], 1),
    ],
)
async def test_text_in_a_workbook_is_a_figure_only_where_that_is_plain(cells, values, remarks):
    turn = await query("select b from t", {"t.xlsx": workbook([["a", "b"], ["x", cells[0]], ["y", cells[1]]])})
    assert ([row["b"] for row in turn.value], len(remarks_of(turn))) == (values, remarks)


@pytest.mark.parametrize(
    ("lines", "values", "remarks"),
    [
        ("Weight;b|1.250;x|12.125;y", ["1.250", "12.125"], 1),
        ("Weight;b|1.250;x|12,5;y", [1250, 12.5], 0),
        ("Weight,b|1.250,x|12.125,y", [1.25, 12.125], 0),
        ("Счет,b|60.1,x|60.10,y", ["60.1", "60.10"], 0),
        ("Account balance,b|10.5,x|10.50,y", [10.5, 10.5], 0),
        ("Дата;b|01.03.26;x|13.04.26;y", ["2026-03-01", "2026-04-13"], 0),
        ("Code;b|01.03.26;x|13.04.26;y", ["01.03.26", "13.04.26"], 0),
        ("Phone;b|+79161234567;x|89161234567;y", ["+79161234567", "89161234567"], 0),
        ("Day;b;c|January;;|01.01.2026;x;1|February;;|01.02.2026;y;2", ["2026-01-01", "2026-02-01"], 0),
    ],
)
async def test_text_in_csv_is_read_by_its_column(lines, values, remarks):
    turn = await query("select #1 as a from t", {"t.csv": lines.replace("|", "\n").encode()})
    assert ([row["a"] for row in turn.value], len(remarks_of(turn))) == (values, remarks)


@pytest.mark.parametrize(
    "lines", ['a,b|"Monitor 24,100|b,200|"c",300|d,400', 'a;b|x;1,5|"y;2,5|z;3,5|z;3,5|z;3,5|The "Rose" Ltd;4,5|w;1,5']
)
def test_a_stray_quotation_mark_swallows_no_rows(lines):
    with pytest.raises(Failure, match="quotation mark"):
        converting.convert(lines.replace("|", "\n").encode())


async def test_a_merged_amount_counts_once_and_a_merged_code_is_in_each_row():
    def merge(page):
        page.merge_range(1, 1, 2, 1, "")
        page.merge_range(1, 2, 2, 2, "")
        page.write_row(1, 1, [7, 900])

    rows = [["Item", "Order no", "Amount"], ["x"], ["y"], ["z", 8, 100]]
    turn = await query("select count(#2) as n, sum(amount) as total from t", {"t.xlsx": workbook(rows, merge)})
    assert turn.value == [{"n": 3, "total": 1000}]
    assert "In “Amount”" in remarks_of(turn)[0]


async def test_dates_that_can_be_read_two_ways_are_named():
    turn = await query("select b from t", {"t.csv": b"a,b\nx,03/04/2026\ny,05/06/2026\n"})
    assert "“03/04/2026” can be read in two ways" in remarks_of(turn)[0]


def _merge(page):
    page.merge_range(300, 1, 302, 1, "Bergen")
    page.merge_range(400, 3, 402, 3, "")
    page.write(400, 3, 12.5)


BODY = sales(600)
LONG = {
    "plain": (BODY, None),
    "title and total": ([["Sales"], [], *BODY, ["Total", None, None, sum(row[3] for row in BODY[1:])]], None),
    "gap": ([*BODY[:300], [], *BODY[300:]], None),
    "two tables": ([*BODY, [], ["Stock"], ["Part", "Left"], ["Bolt", 5], ["Nut", 7]], None),
    "a lone cell in the middle": ([*BODY[:300], [*BODY[300], "late"], *BODY[301:]], None),
    "an error": (BODY, lambda page: page.write_formula(300, 4, "=1/0", None, "#DIV/0!")),
    "merged": (BODY, _merge),
    "hidden row": (BODY, lambda page: page.set_row(300, options={"hidden": True})),
    "filtered": (BODY, lambda page: (page.autofilter(0, 0, 600, 4), page.set_row(300, options={"hidden": True}))),
    "hidden column": (BODY, lambda page: page.set_column(1, 1, options={"hidden": True})),
    "unsaved formulas": (BODY, lambda page: page.write_formula(300, 4, "=1+1")),
    "a far cell": (BODY, lambda page: page.write(1_000_000, 16_000, "end")),
}


@pytest.mark.parametrize("case", LONG)
def test_the_reader_of_long_sheets_agrees_with_that_of_short_ones(case, monkeypatch):
    rows, then = LONG[case]
    content = workbook(rows, then or (lambda page: None))
    as_short = converting.convert(content)
    monkeypatch.setattr(finding, "LONG_XML_BYTES", 0)
    monkeypatch.setattr(long_sheets, "BLOCK_BYTES", 5_000)
    assert converting.convert(content) == as_short


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(converting, "MOST_ROWS", 3)
    with pytest.raises(Exception, match="more than") as refusal:
        converting.convert(workbook(sales(4)))
    assert str(refusal.value) == "A table in it has more than 3 rows. Split it."


async def test_a_sheet_that_cannot_be_read_is_named_and_spoils_no_other():
    turn = await query("show tables", {"bad.xlsx": b"PK\x03\x04cut", "t.csv": b"a,b\n1,2\n"})
    assert turn.value == [{"name": "t"}]
    assert [remark[:28] for remark in remarks_of(turn)] == ["“bad.xlsx”: It was not read."]


async def test_a_sheet_that_is_the_input_is_the_table_input():
    wires = "start.output>each.input each.item>it.input it.output>each.next each.output>out.input"
    talk = Talk(wires, each=node("for_each", items="files"), it=node("sql", query="select sum(b) as n from input"))
    turn = await send(talk, {"1.csv": b"a,b\nx,1\ny,2\n", "2.csv": b"a,b\nx,5\n"})
    assert turn.value == [[{"n": 3}], [{"n": 5}]]


@pytest.mark.parametrize("count", [5_000, 40_000])
async def test_a_model_is_given_the_start_of_a_long_sheet_and_is_told_so(provider, long_sales, count):
    talk = Talk(f"{CHAT} past.data>reply.history")
    provider.respond = lambda body: ["Seen"]
    first = await send(talk, {"sales.xlsx": long_sales[1] if count == 40_000 else workbook(sales(count))})
    await talk.say("And now?")
    for request in provider.requests:
        given = request["messages"][0]["content"]
        assert len(given) < 2_000
        assert all(words in given for words in ("Quantity", f"{count} rows", "00867", "not all of the file"))
    assert "may rest on its first rows alone" in remarks_of(first)[0]


async def test_a_sheet_gives_way_to_its_start_when_the_context_is_too_small(provider):
    too_long = Refuse(400, "This model's maximum context length is 2048 tokens.")
    provider.respond = lambda body: [too_long] if len(str(body)) > 5_000 else ["Seen"]
    turn = await send(Talk(), {"sales.xlsx": workbook(sales(300))})
    assert (turn.answer, len(provider.requests), len(remarks_of(turn))) == ("Seen", 2, 1)


async def test_all_files_are_those_of_the_whole_conversation():
    talk = Talk(
        THROUGH, it=node("template", template="{{ all_files | map(attribute='text') | join }}/{{ files | length }}")
    )
    await send(talk, {"a.txt": b"one"})
    assert [(await send(talk, {"b.txt": b"two"})).answer, (await talk.say()).answer] == ["onetwo/1", "onetwo/0"]


async def test_too_much_text_that_is_no_sheet_is_still_refused(monkeypatch):
    monkeypatch.setattr(attaching, "TEXT_CHARS", 10)
    assert "more than" in (await attaching.read_attachment("a.txt", b"word " * 10)).caution
