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


@pytest.mark.parametrize(
    ("lines", "total", "remark"),
    [
        ("Acme;1;100|Total Energies;1;5000|Shell;4;70|BP;2;30|Total;8;5200", 5200, ""),
        ("a;2;100|b;3;100|Colgate Total;5;400", 600, ""),
        ("a;1;100|b;1;200|c;1;50|;3;999", 1349, ""),
        ("BP;1;100|Shell;1;70|Total;1;55", 225, "is no sum of the others"),
        ("a;1;$10.00|b;1;$20.00|Total for March;2;$30.00", 30, ""),
        ("a;1;1 200,50 ₽|b;1;10 ₽|Итого по складу;;1 210,50 ₽|c;1;100 ₽|Итого по цеху;;100 ₽", 1310.5, ""),
        ("a;1;7|N Total;;7|b;1;30|x Total;;30|c;1;40|y Total;;40|S Total;;70|Grand Total;;77", 77, ""),
        ("a;1;3|b;1;4|Сумма;2;7", 7, ""),
        ("a;1;10,4|b;1;20,4|Total for March;2;31", 30.8, ""),
        ("Total;3;60|a;1;10|b;1;20|c;1;30", 60, ""),
        ("Fruit;;30|a;1;10|b;1;20|Nuts;;7|c;1;3|d;1;4|Итого;;37", 37, ""),
        ("a;;30|b;1;10|c;1;20|d;;8|e;1;3|f;1;4", 75, ""),
        ("North;2;30|a;1;10|b;1;20|South;1;5|c;1;5|Grand Total;3;35", 35, ""),
        ("a;1;10|b;1;20|North;2;30|c;1;4|d;1;4|South;2;8|Итого;4;38", 38, ""),
        ("EU;3;35|North;2;30|a;1;10|b;1;20|South;1;5|c;1;5|Total;3;35", 35, ""),
        ("Pay;1;500|of it bonuses;1;200|Rent;1;30|Total;2;530", 730, "do not add up to its row “Total”"),
        ("Сальдо на начало;;500|a;1;10|b;1;20|Обороты за период;;30|Сальдо на конец;;530", 30, ""),
        ("a;1;10|b;1;20|Total;2;30|Average;1;15", 30, ""),
        ("a;1;10|b;1;20|Итого;;30|НДС 20%:;;6|Всего к оплате;;36", 30, ""),
        ("a;1;10|b;1;20|Tax;1;7|Total;3;37", 37, ""),
        ("a;1;10|b;1;20|c;1;5|Net sales;3;35", 70, "Its last row equals the sum of the others"),
        ("a;1;1|b;1;2|c;1;3|d;1;4|e;1;5|f;1;6|Net sales;6;21", 21, "leaves out as totals: 1."),
        ("Email;1;10|Phone;1;10|Chat;1;10|Post;1;10|Total;2;20", 40, "do not add up"),
        ("Rent;1;100|Food;1;40|Subtotal;2;140|Tax;1;20|Total;3;160", 160, ""),
        ("1;2;3|a;1;10|b;1;20", 30, ""),
        ("a;1;-200,50|b;1;+300,00", 99.5, ""),
        ("a;1;10|b; and c;1;20|d;1;5|e;1;5", 21, "Row 3 has more cells"),
    ],
)
async def test_a_row_is_a_total_by_its_figures(lines, total, remark):
    content = "name;count;amount\n" + lines.replace("|", "\n")
    turn = await query("select sum(amount) as n from t", {"t.csv": content.encode()})
    assert (turn.value, len(remarks_of(turn))) == ([{"n": total}], bool(remark))
    assert remark in "".join(remarks_of(turn))


@pytest.mark.parametrize(
    "lines",
    [
        "Day,Hours,Note|2026-01-05,4,a|2026-01-05,4,b|2026-01-06,8,|2026-01-07,5,a|2026-01-07,3,b|2026-01-08,8,",
        "SKU,Product,Price,Note|A1,Aquafresh,5,mint|A2,Colgate Total,5,|A3,Brush,2,soft|A4,Floss,4,waxed",
        "Day,What,Amount,Ref|2026-01-01,Opening balance,100,|2026-01-02,Pay,340,a|2026-01-03,Rent,-55,b",
        "Day,Amount|2026-01-01,100|2026-01-02,150|2026-01-03,250|2026-01-04,500",
        "Respondent,Q1,Q2,Q3|1,2,3,4|2,5,n/a,1|3,4,4,2",
        "Order,Customer,Amount|1001,Ann,5|1002-B,,|1003,Cy,7",
        "Счёт;Статус;Сумма;Оплачен|1;Оплачен;5000;01.03.2026|2;Оплачен;700;02.03.2026|3;К оплате;3300;",
        "Name,Qty,Note|A,1|B,2|C,3,urgent|D,4|E,5",
        'id,comment,score|1,"Hello\nworld" ,5|2,"a b",4',
    ],
)
def test_data_that_only_resembles_totals_or_headers_is_kept(lines):
    found = converting.convert(lines.replace("|", "\n").encode())
    assert ([table["row_count"] for table in found["tables"]], found["remarks"]) == ([lines.count("|")], [])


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
        ("{% set start %}{{ data }}%{% endset %} town like {{ start }}", "Ri", [3]),
        ("date '2026-01-01' + interval '{{ data }}' day = date '2026-01-0{{ data + 1 }}' and n = 1", 2, [1]),
    ],
)
async def test_a_value_is_bound_and_is_never_sql(condition, value, found):
    turn = await run_step(node("sql", query=f"select n from input where {condition}"), ROWS, value)
    assert [row["n"] for row in turn.output("it")] == found


@pytest.mark.parametrize("text", ["{{ data }}", 'select "{{ data }}" from input'])
async def test_a_value_in_the_place_of_sql_is_refused(text):
    assert "{{ … }}" in (await run_step(node("sql", query=text), ROWS, "select 1")).error


@pytest.mark.parametrize("ending", ["where town in ({{ data | join(',') }})", "order by {{ data[0] }}"])
async def test_a_value_that_would_quietly_do_nothing_is_refused(ending):
    assert (await run_step(node("sql", query=f"from input {ending}"), ROWS, ["n", "Oslo"])).status == "failed"


@pytest.mark.parametrize("given", [[], [None]])
async def test_an_empty_list_has_a_count_of_zero(given):
    text = "select count(*) as n, coalesce(sum(a), 0) as a from input"
    assert (await run_step(node("sql", query=text), given)).output("it") == [{"n": 0, "a": 0}]
    assert "syntax" in (await run_step(node("sql", query="selct * from input"), given)).error


async def test_long_decimals_are_numbers_in_the_next_query_and_a_month_is_a_month():
    rows = [{"v": "9.3333333333333333"}, {"v": "10.3333333333333333"}]
    turn = await run_step(
        node("sql", query="select max(v) as v, interval 1 month * {{ data }} as v from input"), rows, 2
    )
    assert turn.output("it") == [{"v": "10.3333333333333333", "v_2": "2 months"}]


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


async def test_a_mistyped_variable_is_named():
    turn = await run_step(node("sql", query="from input where town = {{ vars.twon }}"), ROWS)
    assert "no variable “twon”" in remarks_of(turn)[0]


async def test_a_sum_of_text_is_told_which_cell_is_to_blame():
    turn = await query("select sum(b) from t", {"t.csv": b"a,b\nx,1\ny,about 2\nz,3\n"})
    assert 'because it holds "about 2"' in turn.error
