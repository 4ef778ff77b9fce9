"""A query in DuckDB: what it cannot reach, its limits, its bound values, and its errors."""

import pytest

from tests.support.graphs import node
from tests.support.running import run_step
from tests.tables.files import query, remarks_of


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


async def test_a_mistyped_variable_is_named():
    turn = await run_step(node("sql", query="from input where town = {{ vars.twon }}"), ROWS)
    assert "no variable “twon”" in remarks_of(turn)[0]


async def test_a_sum_of_text_is_told_which_cell_is_to_blame():
    turn = await query("select sum(b) from t", {"t.csv": b"a,b\nx,1\ny,about 2\nz,3\n"})
    assert 'because it holds "about 2"' in turn.error
