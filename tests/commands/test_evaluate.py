"""`provod evaluate`: who judges, and what an outage does to its result."""

import json

import pytest
from django.core.management import call_command

from graphs.providers import retries
from tests.support.graphs import CHAT, document, node
from tests.support.provider import Refuse

PASSES = json.dumps({"reason": "Fine.", "passed": True})


@pytest.fixture
def evaluate(tmp_path, capsys, provider, monkeypatch):
    """The exit status and the output, for one case with a judge."""
    monkeypatch.setattr(retries, "PAUSES", ())

    def call(graph, *flags):
        (tmp_path / "graph.json").write_text(json.dumps(graph))
        (tmp_path / "cases.csv").write_text("message,expected,check\nhi,It greets,judge\n")
        try:
            call_command("evaluate", str(tmp_path / "graph.json"), str(tmp_path / "cases.csv"), *flags)
        except SystemExit as leaving:
            return leaving.code, capsys.readouterr().out
        return 0, capsys.readouterr().out

    return call


def test_the_judge_is_the_model_of_a_subgraph_if_the_graph_has_none(evaluate, provider, tmp_path):
    (tmp_path / "inner.json").write_text(json.dumps(document(CHAT, model=node("llm", model="private"))))
    provider.script("Hello")
    provider.script(PASSES)
    assert (
        evaluate(document("start.output>sub.input sub.output>out.input", sub=node("subgraph", graph="inner")))[0] == 0
    )
    assert [request["model"] for request in provider.requests] == ["private", "private"]


def test_a_graph_with_no_model_is_judged_only_by_a_model_that_was_named(evaluate, provider):
    echo = document("start.output>out.input")
    assert (evaluate(echo)[0], provider.seen) == (3, [])
    provider.script(PASSES)
    assert evaluate(echo, "--judge", "named")[0] == 0


@pytest.mark.parametrize("is_down", [lambda body: True, lambda body: "response_format" in body], ids=["model", "judge"])
def test_an_outage_is_counted_apart(evaluate, provider, is_down):
    provider.respond = lambda body: [Refuse(503)] if is_down(body) else None
    status, out = evaluate(document(CHAT))
    assert (status, out.splitlines()[-1]) == (3, "0 passed, 0 failed, 1 could not be checked.")
    told = json.loads(evaluate(document(CHAT), "--json")[1])
    assert (told["failed"], told["unchecked"], told["cases"][0]["unchecked"]) == (0, 1, True)


def test_a_case_that_passes_has_its_remarks_printed(evaluate, provider):
    provider.respond = lambda body: [PASSES]
    silent = document("start.output>say.input say.output>out.input", say=node("template", template=" "))
    status, output = evaluate(silent, "--judge", "named")
    assert (status, "remark: The answer is empty." in output) == (0, True)
    assert json.loads(evaluate(silent, "--judge", "named", "--json")[1])["cases"][0]["remarks"] == [
        "The answer is empty."
    ]
