import pytest

from graphs.sandboxes import python
from tests.support.graphs import node
from tests.support.running import run_step


def code(source, value="hi", data=None):
    return run_step(node("code", code=source), value, data)


async def test_the_last_expression_is_the_output():
    turn = await code("import json\nprint('seen')\n{'sum': sum(input), 'read': json.loads(data)}", [1, 2], '["я"]')
    assert (turn.output("it"), turn.of("note")[0]["text"]) == ({"sum": 3, "read": ["я"]}, "Printed: seen\n")


async def test_one_run_leaves_nothing_to_the_next():
    await code("kept = 1")
    assert "NameError" in (await code("kept")).error


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\nx / 0", "ZeroDivisionError: division by zero (line 2)"),
        ("def (", "SyntaxError"),
        ("{1, 2}", "not a JSON value"),
        ("float('nan')", "not a JSON value"),
        ("def f(): return f()\nf()", "RecursionError"),
        ("import socket", "ModuleNotFoundError"),
        ("len('x' * 10**9)", "emory"),
    ],
)
async def test_a_fault_is_a_sentence(source, cause):
    assert cause in (await code(source)).error


async def test_files_and_the_environment_are_out_of_reach(tmp_path, monkeypatch):
    monkeypatch.setenv("MARKER", "marker-42")
    (file := tmp_path / "note.txt").write_text("marker-42")
    for source in (
        "open(input).read()",
        "import pathlib\npathlib.Path(input).read_text()",
        "import os\nos.getenv('MARKER')",
    ):
        turn = await code(source, str(file))
        assert "marker-42" not in str(turn.events)
        assert turn.error.startswith("“Code” failed: The code raised")


@pytest.mark.parametrize(
    ("source", "error"),
    [("while True: pass", "longer than the limit of 0.2 s"), ("import time\ntime.sleep(600)", "limit")],
)
async def test_time_is_limited(source, error, monkeypatch):
    await code("1")  # the pool keeps the limits that it started with
    with monkeypatch.context() as patch:
        patch.setattr(python, "SECONDS", 0.2)
        assert error in (await code(source)).error
    assert (await code("input")).answer == "hi"
