"""The commands that take a graph file."""

import json

import pytest
from django.core.management import CommandError, call_command

from graphs.models import Graph, own_team
from tests.support.graphs import CHAT, document, node
from tests.support.provider import Refuse

ECHO = "start.output>out.input"


@pytest.fixture
def save(tmp_path):
    def write(content, name="graph.json"):
        (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    return write


@pytest.fixture
def provod(capsys, provider):
    """The exit status, the output and the errors."""

    def call(*arguments):
        status = 0
        try:
            call_command(*map(str, arguments))
        except SystemExit as leaving:
            status = leaving.code
        return status, *capsys.readouterr()

    return call


def test_validate_prints_the_wires(provod, save):
    status, out, _err = provod("validate", save(document(ECHO)), "--json")
    wire = {"from": "start.output", "to": "out.input", "edgeType": "execute_data", "promoted": False}
    assert (status, json.loads(out)) == (0, {"edges": [wire], "problems": []})


def test_validate_and_run_refuse_a_graph_with_an_error(provod, save, provider):
    path = save(document("start.output>reply.input reply.output>out.input"))
    status, out, _err = provod("validate", path)
    assert status == 1 and "error missing_link" in out
    status, out, _err = provod("run", path, "hello", "--json")
    assert (status, json.loads(out)["status"], provider.seen) == (1, "failed", [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_runs(provod, save, encoding):
    graph = document("start.output>t.input t.output>out.input", t=node("template", template="Привет, {{ input }}"))
    text = json.dumps(graph, indent=1, ensure_ascii=False).replace("\n", "\r\n\r\n")
    assert provod("run", save(text.encode(encoding), "Граф.JSON"), "мир") == (0, "Привет, мир\n", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b'{"format": "pro', "cut off"), (b'{"format": "provod/2"}', "newer"), (None, "No such file")],
)
def test_a_bad_file_is_named_with_its_cause(provod, save, tmp_path, ada, content, cause):
    path = tmp_path / "missing.json" if content is None else save(content)
    for status, out, err in (provod("validate", path), provod("run", path, "hello")):
        assert status == 1 and cause in out + err and path.name in out + err
    with pytest.raises(CommandError, match=cause):
        provod("import", path, "--owner", "ada")
    assert not Graph.objects.exists()


def test_run_prints_events_for_each_turn_of_one_conversation(provod, save, provider):
    status, out, _err = provod("run", save(document(f"{CHAT} past.data>reply.history")), "one", "two", "--json")
    events = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert [each["answer"] for each in events if each["event"] == "run_finished"] == ["echo: one", "echo: two"]
    assert "".join(each["text"] for each in events if each["event"] == "token") == "echo: oneecho: two"
    assert [message["content"] for message in provider.requests[1]["messages"]] == ["one", "echo: one", "two"]


def test_a_failed_turn_fails_the_command(provod, save, provider):
    provider.script(Refuse(400, "no credit"))
    status, out, err = provod("run", save(document()), "one", "two")
    assert (status, out) == (1, "echo: two\n") and "no credit" in err


def test_a_variable_needs_a_value(provod, save):
    with pytest.raises(CommandError, match="tone=VALUE"):
        provod("run", save(document(ECHO)), "hello", "--var", "tone")


@pytest.mark.parametrize("reference", ["inner.json", "inner", "Inner graph"])
def test_a_subgraph_is_a_file_beside_this_one(provod, save, reference):
    save(b"[1]", "another.json")
    save(document(name="Inner graph"), "inner.json")
    outer = document("start.output>call.input call.output>out.input", call=node("subgraph", graph=reference))
    assert provod("run", save(outer), "hello") == (0, "echo: hello\n", "")


def test_import_ends_with_the_id(provod, save, ada):
    path = save(document(name=""), "Бот.json")
    graphs = [Graph.objects.get(pk=provod("import", path, "--owner", "ada")[1].split()[-1]) for _time in range(2)]
    assert [(graph.name, graph.team) for graph in graphs] == [("Бот", own_team(ada)), ("Бот 2", own_team(ada))]
    with pytest.raises(CommandError, match="no user named"):
        provod("import", path, "--owner", "bob")


def test_files_are_attached_and_fill_variables(provod, save):
    start = node("entry", variables=[{"name": "doc", "type": "file"}])
    step = node("template", template="{{ files[0].text }} {{ vars.doc.name }}")
    graph = save(document("start.output>a.input a.output>out.input", start=start, a=step))
    notes = save("Купить чай и молоко".encode("cp1251"), "notes.txt")
    assert provod("run", graph, "--attach", notes, "--var", f"doc={notes}")[:2] == (
        0,
        "Купить чай и молоко notes.txt\n",
    )
    status, _out, err = provod("run", graph, "hi", "--attach", "missing.pdf")
    assert status == 1 and "missing.pdf: No such file" in err


def test_evaluate_fails_for_a_failed_case_and_says_which(provod, save):
    graph = save(document(CHAT, start=node("entry", variables=[{"name": "n", "type": "number"}])))
    cases = save(b"message;expected;check;n\none;ONE;;1\ntwo;three;equals;2\n", "cases.csv")
    status, out, _err = provod("evaluate", graph, cases, "--json")
    told = json.loads(out)
    assert (status, told["passed"], told["failed"]) == (1, 1, 1)
    assert [(each["message"], each["answer"], each["passed"]) for each in told["cases"]] == [
        ("one", "echo: one", True),
        ("two", "echo: two", False),
    ]
    assert "FAILED 'two'" in provod("evaluate", graph, cases)[1]
    assert provod("evaluate", graph, save(b"message\none", "good.csv"))[:2] == (0, "1 passed, 0 failed.\n")
    with pytest.raises(CommandError, match=r"empty\.csv: The file is empty"):
        provod("evaluate", graph, save(b"", "empty.csv"))


def test_run_saves_the_files_and_replaces_none(provod, save, tmp_path):
    graph = save(document("start.output>it.input it.output>out.input", it=node("write_file", name="a.md")))
    status, output, _errors = provod("run", graph, "one", "two", "--out", tmp_path / "out", "--json")
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {"a.md": "one", "a (2).md": "two"}
    assert (status, json.loads(output.splitlines()[-1])["files"][0]["url"]) == (0, (tmp_path / "out/a (2).md").as_uri())
    assert "To save a.md, give --out FOLDER." in provod("run", graph, "one")[2]
