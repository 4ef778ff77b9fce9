"""SQL on the spreadsheets of a conversation."""

from datetime import date, datetime, time
from pathlib import Path

import pytest

from graphs.documents.sheets import long_sheets
from graphs.inputs import attaching, sheets
from graphs.tables import converting, finding
from tests.support.graphs import CHAT, node
from tests.support.provider import Refuse
from tests.support.running import Talk, run_step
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


ITEMS = [["Item", "Town", "Sum"], ["a", "Oslo", 10], ["b", "Oslo", 5], ["c", "Riga", 7], ["d", "Riga", 1]]


@pytest.mark.parametrize(
    "rows",
    [
        ITEMS,
        [["Report"], [], *ITEMS, [], ["Signed: the accountant"]],
        [*ITEMS, ["Total", None, 23]],
        [*ITEMS, [], ["Итого:", None, 23]],
        [*ITEMS, [None, None, 23]],
        [*ITEMS[:3], [None, "Oslo Total", 15], *ITEMS[3:], [None, "Riga Total", 8], [None, "Grand Total", 23]],
        [*ITEMS[:3], ITEMS[0], *ITEMS[3:]],
        [ITEMS[0], [None, None, "$"], *ITEMS[1:]],
        [*ITEMS[:4], ["d", "Riga", "1"]],
        [*ITEMS[:2], ["Total", "Oslo", 5], *ITEMS[3:]],
    ],
    ids=[
        "plain",
        "title",
        "total",
        "итого",
        "bare total",
        "subtotals",
        "header again",
        "units",
        "typed",
        "a firm named Total",
    ],
)
async def test_only_rows_of_data_are_counted(rows):
    turn = await query("select count(*) as n, sum(#3) as total from t", {"t.xlsx": workbook(rows)})
    assert (turn.value, remarks_of(turn)) == ([{"n": 4, "total": 23}], [])


async def test_rows_of_totals_are_a_table_of_their_own():
    turn = await query("select item as a, sum as b from t_totals", {"t.xlsx": workbook([*ITEMS, ["Total", None, 23]])})
    assert turn.value == [{"a": "Total", "b": 23}]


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
        ([3, "1.500"], ["3", "1.500"], 1),
    ],
)
async def test_text_in_a_workbook_is_a_figure_only_where_that_is_plain(cells, values, remarks):
    turn = await query("select b from t", {"t.xlsx": workbook([["a", "b"], ["x", cells[0]], ["y", cells[1]]])})
    assert ([row["b"] for row in turn.value], len(remarks_of(turn))) == (values, remarks)


async def test_dates_that_can_be_read_two_ways_are_named():
    turn = await query("select b from t", {"t.csv": b"a,b\nx,03/04/2026\ny,05/06/2026\n"})
    assert "“03/04/2026” can be read in two ways" in remarks_of(turn)[0]


def _merge(page):
    page.merge_range(300, 1, 302, 1, "Bergen")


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
        converting.convert(workbook(ITEMS))
    assert str(refusal.value) == "A table in it has more than 3 rows. Split it."


@pytest.mark.parametrize(
    "text",
    [
        "select * from read_csv('{file}')",
        "select * from '{file}'",
        "select * from glob('{folder}/*')",
        "copy (select 1) to '{folder}/out.csv'",
        "attach '{folder}/out.db'",
        "install httpfs",
        "load '{file}'",
        "set enable_external_access = true; select * from read_csv('{file}')",
        "select * from read_csv('{url}/a.csv')",
    ],
)
async def test_a_query_reaches_no_file_address_or_extension(text, tmp_path, provider):
    (file := tmp_path / "secret.csv").write_text("a\n1\n")
    turn = await query(text.format(file=file, folder=tmp_path, url=provider.origin), {})
    assert (turn.status, list(tmp_path.iterdir()), provider.seen) == ("failed", [file], [])
    assert "The database answered" in turn.error


async def test_a_long_query_is_stopped_and_a_long_result_is_cut():
    assert (
        "longer than the limit of 0.5 s"
        in (await query("select sum(hash(range)) from range(99999999999)", {}, timeout=0.5)).error
    )
    turn = await query("select * from range(1000000000)", {}, max_rows=3)
    assert (len(turn.value), remarks_of(turn)) == (3, ["A query's result was cut after 3 rows, and there are more."])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("select nope from t", 'column "nope" not found'),
        ("select * from sale", "The tables are: t."),
        ("selec", "syntax"),
    ],
)
async def test_a_wrong_query_is_told_what_is_wrong(text, words):
    assert words in (await query(text, {"t.csv": b"a,b\n1,2\n"})).error


async def test_a_sheet_that_cannot_be_read_is_named_and_spoils_no_other():
    turn = await query("show tables", {"bad.xlsx": b"PK\x03\x04cut", "t.csv": b"a,b\n1,2\n"})
    assert turn.value == [{"name": "t"}]
    assert [remark[:28] for remark in remarks_of(turn)] == ["“bad.xlsx”: It was not read."]


ROWS = [{"town": "Oslo", "n": 1}, {"town": "O'Hare", "n": 2}, {"town": "Riga", "n": 3}]


@pytest.mark.parametrize(
    ("condition", "value", "found"),
    [
        ("town = {{ data }}", "O'Hare", [2]),
        ("town = '{{ data }}'", "x' or '1'='1", []),
        ("town like '%{{ data }}%' -- it's {{ data }}", "'", [2]),
        ("town in {{ data }}", ["Oslo", "Riga"], [1, 3]),
        ("n not in ({{ data }})", [], [1, 2, 3]),
        ("n > {{ data }}", "2", [3]),
        ("true {% if data %}and n = {{ data.n }}{% endif %}", {"n": 2}, [2]),
        ("town = {{ data | safe }}", "town", []),
    ],
)
async def test_a_value_is_bound_and_is_never_sql(condition, value, found):
    turn = await run_step(node("sql", query=f"select n from input where {condition}"), ROWS, value)
    assert [row["n"] for row in turn.output("it")] == found


@pytest.mark.parametrize("text", ["{{ data }}", 'select "{{ data }}" from input'])
async def test_a_value_in_the_place_of_sql_is_refused(text):
    assert "{{ … }}" in (await run_step(node("sql", query=text), ROWS, "select 1")).error


async def test_a_list_of_objects_comes_back_as_it_went_in():
    rows = [
        {"n": 2**70, "x": 0.1, "long": "0.12345678901234567890", "day": "2026-01-02", "in": {"a": [1]}, "code": "007"},
        {"n": 1, "x": 2, "long": 1.5, "day": None, "in": None, "code": "12"},
    ]
    assert (await run_step(node("sql", query="from input"), [*rows, None])).output("it") == rows
    assert (await run_step(node("sql", query="select a from input"), [])).output("it") == []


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
