"""Editing the entry's variables and state."""

import pytest

from graphs.editing.drafts import draft_of
from tests.support.graphs import CHAT, node


def set_rows(editor, setting, *rows):
    editor.do("set", node="start", field=f"settings.{setting}", value=list(rows))


def test_set_state_follows_a_value_that_is_renamed(editor, stored):
    add = node("set_state", values=[{"name": "n", "expression": "state.n + 1"}])
    editor.graph = stored("start.output>add.input", start=node("entry", state=[{"name": "n"}]), add=add)
    editor.do("set", node="start", field="settings.state", value=[{"name": "count"}], identities=["n"])
    assert editor.state()["add"]["settings"]["values"] == [{"name": "count", "expression": "state.count + 1"}]


@pytest.mark.parametrize(("kind", "default"), [("text", "1.10"), ("number", 1.1), ("", 1.1)])
def test_a_default_is_read_by_its_type(editor, kind, default):
    set_rows(editor, "variables", {"name": "code", "type": kind, "default": "1.10"})
    assert editor.state()["start"]["settings"]["variables"][0]["default"] == default


def test_a_form_that_would_send_an_empty_prompt_is_a_warning_with_a_fix(stored):
    graph = stored(CHAT, start=node("entry", form=True, variables=[{"name": "text"}]))
    [problem] = draft_of(graph).plan.problems
    assert (problem.code, problem.mended_settings) == ("empty_prompt", {"prompt": "text: {{ vars.text }}"})
