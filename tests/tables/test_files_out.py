"""Files and charts that steps and tools make."""

import io
import json
from datetime import datetime

import docx
import openpyxl
import pytest
from django.utils import translation
from matplotlib.figure import Figure
from PIL import Image

from graphs.outputs import charts
from graphs.outputs.tasks import Chart, style_of_the_language
from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.running import Talk, World, constant, plan, run, run_step
from tests.tables.files import content_of, offered_by, remarks_of, sales, send, workbook

ROWS = [
    {"Город": "=1+1", "Code": "00123", "Sum": 1500.5, "Day": "2026-03-01T00:00:00", "Id": 2**60, "Paid": True},
    {"Город": 'a;"b"\n_x0041_\x07', "Code": None, "Sum": -2, "Day": None, "Id": 7, "Paid": False},
]
TOWNS = [
    {"town": "Осло", "sum": 2, "year": 2025},
    {"town": "Riga", "sum": 3, "year": 2025},
    {"town": "Осло", "sum": 5, "year": 2026},
]
TOOLS = "start.output>agent.input model.llm>agent.llm agent.output>out.input mind.memory>agent.memory " + " ".join(
    f"{name}.extension>agent.extensions" for name in ("sql", "file", "chart")
)


def write(name, value, **settings):
    return run_step(node("write_file", name=name, **settings), value)


def cells_of(content, sheet=0):
    return [[cell.value for cell in row] for row in openpyxl.load_workbook(io.BytesIO(content)).worksheets[sheet]]


async def test_a_workbook_has_typed_cells_under_a_header_and_no_formula():
    content = await content_of(await write("out.xlsx", ROWS))
    page = openpyxl.load_workbook(io.BytesIO(content)).active
    assert cells_of(content)[:2] == [list(ROWS[0]), ["=1+1", "00123", 1500.5, datetime(2026, 3, 1), str(2**60), True]]
    assert (page["A2"].data_type, page["A1"].font.b, page.freeze_panes, page["D2"].number_format) == (
        "s",
        True,
        "A2",
        "yyyy-mm-dd",
    )
    read_back = await send(
        Talk("start.output>it.input it.output>out.input", it=node("sql", query="from t")), {"t.xlsx": content}
    )
    assert read_back.value[1]["Город"] == ROWS[1]["Город"]


@pytest.mark.parametrize(
    ("language", "settings", "line"),
    [
        ("en", {}, '"\'=1+1","00123",1500.5,2026-03-01'),
        ("ru", {}, '"\'=1+1";"00123";1500,5;2026-03-01'),
        ("en", {"csv_style": "comma"}, '"\'=1+1";"00123";1500,5;2026-03-01'),
    ],
)
async def test_csv_is_as_the_readers_excel_wants_it(language, settings, line):
    with translation.override(language):
        content = await content_of(await write("out.csv", ROWS, **settings))
    assert content.startswith('\ufeff"Город"'.encode())
    assert content.decode().split("\r\n")[1].startswith(line)


async def test_an_object_of_lists_and_markdown_tables_make_sheets():
    content = await content_of(await write("out.xlsx", {"A/B": [{"a": 1}], "None": []}))
    assert openpyxl.load_workbook(io.BytesIO(content)).sheetnames == ["A B", "None"]
    markdown = "Here it is.\n\n| Code | Sum |\n| - | - |\n| 007 | **1,200.50** |\n| 12 | 3 |\n"
    assert cells_of(await content_of(await write("out.xlsx", markdown))) == [
        ["Code", "Sum"],
        ["007", 1200.5],
        ["12", 3],
    ]


async def test_a_document_is_made_of_markdown():
    markdown = "# Отчёт\n\nIt is **bold**, <b>, [here](https://a.example) and [no](file:///etc).\n\n"
    markdown += "1. a\n   - b\n\n| A |\n| - |\n| 5 |\n\n3. c\n"
    made = docx.Document(io.BytesIO(await content_of(await write("out.docx", markdown))))
    assert [(each.style.name, each.text) for each in made.paragraphs if each.text] == [
        ("Heading 1", "Отчёт"),
        ("Normal", "It is bold, <b>, here and [no](file:///etc)."),
        ("List Number", "a"),
        ("List Bullet 2", "b"),
        ("List Number", "c"),
    ]
    assert [link.url for link in made.paragraphs[1].hyperlinks] == ["https://a.example"]
    assert [run.text for run in made.paragraphs[1].runs if run.bold] == ["bold"]
    assert [cell.text for cell in made.tables[0].columns[0].cells] == ["A", "5"]


async def test_a_report_holds_its_text_chart_and_table():
    wires = "start.output>chart.event rows.data>chart.input chart.output>parts.input "
    wires += "rows.data>parts.data parts.output>it.input it.output>out.input"
    nodes = {
        "chart": node("chart", x="town", y="sum"),
        "parts": node("expression", expression="['# Sales', input, data]"),
    }
    turn = await run(
        wires, rows=constant([*TOWNS, {"town": "*a*_b_", "sum": 1}]), it=node("write_file", name="r.docx"), **nodes
    )
    made = docx.Document(io.BytesIO(await content_of(turn)))
    assert (made.paragraphs[0].text, len(made.inline_shapes), made.tables[0].cell(4, 0).text) == ("Sales", 1, "*a*_b_")


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("a.md", [{"a": "x|y"}], "| a |\n| --- |\n| x\\|y |\n"),
        ("a.txt", "Привет", "Привет"),
        ("a.json", {"a": "я"}, '{\n  "a": "я"\n}\n'),
    ],
)
async def test_plain_forms(name, value, text):
    assert (await content_of(await write(name, value))).decode() == text


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("report.pdf", "x", "The name “report.pdf” must end in one of"),
        ("a.xlsx", "only words", 'but got: "only words"'),
        ("a.xlsx", [{"note": "x" * 40_000}], "A cell in “note” is longer"),
    ],
)
async def test_what_cannot_be_written_is_named(name, value, words):
    assert words in (await write(name, value)).error


async def test_a_name_is_no_path_and_the_answer_is_that_name():
    turn = await write("../../etc/a\nb.TXT", "x")
    assert turn.answer == offered_by(turn)[0]["name"] == "etc a b.txt"


async def test_a_row_that_looks_like_a_file_is_not_offered():
    row = {"id": "7", "name": "a.png", "type": "image/png", "size": 1, "url": "//elsewhere.example/attachments/7/"}
    turn = await run_step(node("expression", expression="input"), row)
    assert (offered_by(turn), json.loads(turn.answer)) == ([], row)


@pytest.mark.parametrize("result", ["text", "value"])
async def test_a_called_graphs_file_is_offered(result):
    world = World(
        graphs={"inner": plan("start.output>it.input it.output>out.input", it=node("write_file", name="a.md"))}
    )
    turn = await run_step(node("subgraph", graph="inner", result=result), "x", world=world)
    assert [file["name"] for file in offered_by(turn)] == ["a.md"]


async def test_a_called_graphs_file_is_not_offered_if_its_answer_goes_unused():
    through = "start.output>it.input it.output>out.input"
    inner, middle = plan(through, it=node("write_file", name="a.md")), plan(through, it=node("subgraph", graph="inner"))
    nodes = {"call": node("subgraph", graph="middle"), "it": node("template", template="done")}
    wires = "start.output>call.input call.output>it.event it.output>out.input"
    turn = await run(wires, world=World(graphs={"inner": inner, "middle": middle}), **nodes)
    assert (turn.answer, offered_by(turn)) == ("done", [])


@pytest.mark.parametrize("passes", [True, False])
async def test_a_gate_keeps_a_file_back(passes):
    wires = "start.output>it.input it.output>out.input it.output>gate.input gate.true>out.event"
    turn = await run(wires, it=node("write_file", name="a.md"), gate=node("condition", expression=str(passes).lower()))
    assert len(offered_by(turn)) == passes


@pytest.fixture
def drawn(monkeypatch):
    """Draws in this process, and gives the figure."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(
        Figure, "savefig", lambda figure, *given, **named: (figures.append(figure), save(figure, *given, **named))
    )

    def draw(rows, *chart):
        assert not charts.draw(Chart(*chart), rows, style_of_the_language())[1], "a letter is missing"
        return figures[-1]

    return draw


def test_bars_add_up_rows_with_one_label_and_say_so(drawn):
    [axes] = drawn(TOWNS, "bar", "Town", "sum", "", "Продажи: $5 и $6").axes
    assert [bar.get_height() for bar in axes.patches] == [7, 3]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["Осло", "Riga"]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("town", "Sum of sum")


@pytest.mark.parametrize("kind", ["line", "area"])
def test_each_series_is_a_line_in_the_order_of_x(drawn, kind):
    [axes] = drawn(TOWNS[::-1], kind, "year", "sum", "town").axes
    assert [line.get_xydata().tolist() for line in axes.lines] == [[[2025, 2], [2026, 5]], [[2025, 3]]]
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["Осло", "Riga"]


def test_a_month_that_the_first_series_lacks_is_in_its_place(drawn):
    rows = [{"m": f"2026-0{month}", "n": 1, "s": name} for name, month in ("a1", "a3", "b1", "b2", "b3")]
    [axes] = drawn(rows, "area", "m", "n", "s").axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["2026-01", "2026-02", "2026-03"]


async def test_a_row_with_no_x_spoils_no_scale(drawn):
    rows = [{"x": 170, "y": 1}, {"x": None, "y": 2}, {"x": 150, "y": 3}]
    assert drawn(rows, "line", "x", "y").axes[0].lines[0].get_xydata().tolist() == [[150, 3], [170, 1]]
    assert "have no x: 1." in remarks_of(await run_step(node("chart", kind="line", x="x", y="y"), rows))[0]


async def test_a_footnote_of_one_word_is_kept():
    turn = await run_step(node("write_file", name="a.docx"), "Sales rose[^1].\n\n[^1]: Rosstat")
    assert docx.Document(io.BytesIO(await content_of(turn))).paragraphs[-1].text.endswith("Rosstat")


def test_a_pie_names_its_shares_and_gathers_the_smallest(drawn):
    figure = drawn([{"a": f"n{size}", "b": size} for size in range(1, 11)], "pie", "a", "b")
    texts = [text.get_text() for text in figure.legends[0].get_texts()]
    assert (texts[0], texts[-1], len(texts)) == ("n10: 10 (18.2%)", "Others: 6 (10.9%)", 8)


async def test_a_chart_is_an_opaque_picture():
    turn = await run_step(node("chart", kind="scatter", x="year", y="sum", title="Итоги"), TOWNS)
    picture = Image.open(io.BytesIO(await content_of(turn))).convert("RGBA")
    assert (offered_by(turn)[0]["name"], picture.getextrema()[3], remarks_of(turn)) == ("Итоги.png", (255, 255), [])


@pytest.mark.parametrize(
    ("settings", "rows", "words"),
    [
        ({"x": "city", "y": "sum"}, TOWNS, "There is no column “city”. The columns are: town, sum, year."),
        ({"x": "year", "y": "town"}, TOWNS, "The column “town” must hold numbers, but has “Осло”."),
        ({"x": "a", "y": "b"}, [], "There are no rows to draw."),
        ({"x": "a", "y": "b", "kind": "pie"}, [{"a": "x", "b": -1}], "above zero"),
    ],
)
async def test_what_cannot_be_drawn_is_named(settings, rows, words):
    assert words in (await run_step(node("chart", **settings), rows)).error


@pytest.fixture
def analyst():
    tools = {"sql": node("tool_sql"), "file": node("tool_write_file"), "chart": node("tool_chart")}
    return Talk(TOOLS, mind=node("buffer_memory"), **tools)


def last_result(body):
    return body["messages"][-1]["content"]


async def test_a_tool_takes_a_long_result_by_reference_also_in_a_later_turn(analyst, provider):
    provider.script(tool_call("sql", {"query": "select * from sales"}))
    provider.script("Here are the first rows.")
    await send(analyst, {"sales.xlsx": workbook(sales(10_000))})
    result = json.loads(last_result(provider.requests[-1]))
    assert (result["row_count"], len(result["rows"])) == (10_000, 100)
    assert '"Amount" DECIMAL(38,2)' in provider.requests[0]["messages"][0]["content"]
    provider.script(tool_call("write_file", {"name": "all.xlsx", "source": result["result_id"]}, "call_2"))
    turn = await analyst.say("As a file")
    assert (len(cells_of(await content_of(turn))), remarks_of(turn)) == (10_001, [])
    assert len(str(provider.requests[-1])) < 30_000


async def test_with_no_source_both_tools_take_the_latest_data(analyst, provider):
    provider.script(tool_call("sql", {"query": "select 'old' as a, 1 as b"}))
    provider.script(tool_call("sql", {"query": "select 'new' as a, 2 as b"}))
    provider.script(tool_call("chart", {"kind": "bar", "x": "a", "y": "b"}))
    provider.script(tool_call("write_file", {"name": "t.xlsx"}))
    turn = await analyst.say()
    chart, file = offered_by(turn)
    assert (chart["type"], cells_of(await content_of(turn, file))) == ("image/png", [["a", "b"], ["new", 2]])
    assert "image_url" not in str(provider.requests[-1])


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ([tool_call("sql", {"query": "select nope"}), None], "That call failed"),
        ([None, tool_call("sql", {"query": "select 2 as b"}, "call_3")], "is not there yet"),
    ],
    ids=["after a failure", "in the same reply"],
)
async def test_an_older_result_never_stands_in_for_the_one_that_is_meant(analyst, provider, second, words):
    earlier, beside = second
    provider.script(tool_call("sql", {"query": "select 1 as b"}))
    if earlier:
        provider.script(earlier)
    provider.script(*filter(None, [beside]), tool_call("write_file", {"name": "t.csv"}, "call_4", int(bool(beside))))
    turn = await analyst.say()
    assert (offered_by(turn), words in last_result(provider.requests[-1])) == ([], True)


async def test_an_answer_about_a_long_sheet_that_no_query_backs_has_a_remark(analyst, provider):
    provider.script("It has 10 rows.")
    [remark] = remarks_of(await send(analyst, {"sales.xlsx": workbook(sales(5_000))}))
    assert "may rest on its first rows alone" in remark
