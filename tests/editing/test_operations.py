"""Every operation, through the view that the editor posts to."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from graphs.editing.operations import OPERATIONS
from graphs.editing.posted import Arrange
from tests.editing.conftest import Editor
from tests.support.graphs import CHAT, document, node

ANSWER = "reply.output->out.input"
STALE = "start.output->spare.input"


def system(value, **more):
    return {"node": "reply", "field": "settings.system", "value": value, **more}


CASES = [
    ("add", {"type": "llm", "position": [1, 2]}, lambda state: (state["llm"]["x"], state["llm"]["y"]) == (1, 2)),
    (
        "add",
        {"type": "extra_section", "position": [0, 0], "to": "reply.thinking", "side": "output"},
        lambda state: state["reply.thinking->extra_section.input"] == ("streaming", True),
    ),
    ("move", {"positions": {"out": [7, 1e99], "gone": [0, 0]}}, lambda state: state["out"]["y"] == 1e7),
    ("arrange", {}, lambda state: state["spare"]["x"] > state["start"]["x"]),
    ("set", system("Кратко\0"), lambda state: state["reply"]["settings"] == {"system": "Кратко\0"}),
    ("set", {"node": "out", "field": "label", "value": "A\nB"}, lambda state: state["out"]["label"] == "A B"),
    (
        "settings",
        {"node": "model", "settings": {"temperature": 0}},
        lambda state: state["model"]["settings"] == {"temperature": 0},
    ),
    (
        "connect",
        {"from": "reply.output", "to": "spare.input"},
        lambda state: state["reply.output->spare.input"] == ("execute_data_streaming", True),
    ),
    (
        "connect",
        {"from": "reply.output", "to": "spare.input", "replaces": ANSWER},
        lambda state: "reply.output->spare.input" in state and ANSWER not in state,
    ),
    ("stream", {"wire": ANSWER, "stream": False}, lambda state: state[ANSWER] == ("execute_data_streaming", False)),
    ("infer", {"wire": STALE}, lambda state: state[STALE] == ("execute_data", True)),
    (
        "delete",
        {"nodes": ["reply"], "wires": [STALE]},
        lambda state: set(state) == {"name", "start", "model", "out", "spare"},
    ),
    (
        "paste",
        {"document": document(), "position": [0, 900]},
        lambda state: state["model_2.llm->reply_2.llm"] == ("link_llm", True),
    ),
    (
        "duplicate",
        {"nodes": ["start", "spare"], "position": [0, 900]},
        lambda state: state["start_2.output->spare_2.input"] == ("data", True),
    ),
    ("rename", {"name": " Бот "}, lambda state: state["name"] == "Бот"),
]
every_operation = pytest.mark.parametrize(("op", "posted", "holds"), CASES, ids=[case[0] for case in CASES])


def test_no_operation_is_left_out():
    elsewhere = {"straighten"}  # it needs a graph of its own
    assert {op for op, *_rest in CASES} | elsewhere == {kind.__struct_config__.tag for kind in OPERATIONS}


@every_operation
def test_an_operation_applies_once_and_is_undone_and_redone(editor, op, posted, holds):
    before = editor.state()
    editor.do(op, token="edit", **posted)
    after = editor.state()
    assert after != before and holds(after)
    editor.do(op, token="edit", **posted)
    assert editor.state() == after
    for step, expected in (("undo", before), ("redo", after)):
        for _sent in range(2):
            editor.do(step, token=step)
            assert list(editor.state().items()) == list(expected.items())
    if op not in ("infer", "delete"):
        assert after[STALE] == ("data", True)


@pytest.mark.parametrize(
    ("op", "posted", "status", "error"),
    [
        ("connect", {"from": "model.llm", "to": "out.input"}, 422, "gives a model"),
        ("connect", {"from": "out.input", "to": "reply.output"}, 422, "from an output"),
        ("connect", {"from": "reply.output", "to": "reply.system"}, 422, "to itself"),
        ("connect", {"from": "reply.output", "to": "out.input"}, 422, "already joined"),
        ("add", {"type": "note", "position": [0, 0], "to": "model.llm", "side": "output"}, 422, "No port"),
        ("stream", {"wire": STALE, "stream": False}, 422, "no stream switch"),
        ("set", system("x", node="gone"), 422, "has been deleted"),
        ("paste", {"document": {"a": 1}, "position": [0, 0]}, 422, "not a Provod graph"),
        ("rename", {"name": " "}, 422, "needs a name"),
        ("undo", {}, 422, "nothing to undo"),
        ("add", {"type": "unknown", "position": [0, 0]}, 400, "not understood"),
        ("move", {"positions": {"out": [1]}}, 400, "not understood"),
        ("unknown", {}, 400, "not understood"),
        ("move", {"positions": {"out": [10**400, 0]}}, 400, "not understood"),
        ("set", {"node": "out", "field": "settings.unknown", "value": ""}, 400, "not understood"),
        ("set", {"node": "out", "field": "label", "value": 5}, 400, "not understood"),
        ("delete", {"nodes": "out"}, 400, "not understood"),
    ],
)
def test_a_refused_edit_says_why_and_changes_nothing(editor, op, posted, status, error):
    before, response = editor.state(), editor.post(op, **posted)
    assert (response.status_code, editor.state()) == (status, before)
    assert error in response.json()["error"]


@pytest.mark.parametrize("text", ["\ud83d", "\0", "<b hx-get='/'>{{ x }}"], ids=ascii)
def test_odd_text_leaves_the_editor_working(editor, text):
    editor.post("set", **system(text))
    editor.post("settings", node="reply", settings={text: text})
    editor.post("paste", document=document(reply=node("llm_response", system=text)), position=[0, 0])
    page = editor.client.get(editor.graph.get_absolute_url())
    assert page.status_code == 200 and "<b hx-get" not in page.text


def test_typing_is_undone_as_one_edit(editor):
    for typed in ("B", "Be", "Be brief"):
        editor.do("set", **system(typed))
    editor.do("undo")
    assert editor.state()["reply"]["settings"] == {}


def test_a_stale_form_does_not_overwrite_a_colleague(editor, colleague):
    colleague.do("set", **system("Theirs", base=""))
    response = editor.post("set", **system("Mine", base=""))
    assert (response.status_code, response.json()["theirs"]) == (409, "Theirs")
    editor.do("set", node="reply", field="label", value="Mine", base="")
    assert editor.state()["reply"]["settings"] == {"system": "Theirs"}


def test_undo_passes_over_what_a_colleague_built_on(editor, colleague):
    editor.do("rename", name="Mine")
    editor.do("add", type="exit", position=[0, 0])
    colleague.do("connect", **{"from": "reply.output", "to": "exit.input"})
    assert "depends on it" in editor.post("undo").json()["error"]
    editor.do("undo")
    assert editor.state()["name"] == "Test" and "reply.output->exit.input" in editor.state()


def test_an_edit_costs_the_same_in_a_large_graph(signed_in, stored):
    def costs(size):
        wires = [CHAT, "start.output>spare.input=data start.output>n0.input"]
        wires += [f"n{n}.output>n{n + 1}.input" for n in range(size)]
        chain = {f"n{n}": node("template", template="a") for n in range(size + 1)}
        editor = Editor(signed_in, stored(" ".join(wires), spare=node("exit"), **chain))
        for op, posted, _holds in CASES:
            if op != "arrange":  # it moves every card
                with CaptureQueriesContext(connection) as queries:
                    responses = editor.do(op, **posted), editor.do("undo")
                yield op, len(queries), sum(len(response.content) for response in responses)

    for (op, queries, size), (_op, large_queries, large_size) in zip(list(costs(2)), costs(100), strict=True):
        assert large_queries == queries, op
        assert large_size < size * 1.1, op


def test_a_bug_in_an_operation_is_not_blamed_on_the_edit(editor, monkeypatch):
    monkeypatch.setitem(OPERATIONS, Arrange, lambda draft, asked: draft.no_such_field)
    with pytest.raises(AttributeError):
        editor.post("arrange")
