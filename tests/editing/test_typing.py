"""What is typed is stored as it was meant, and clashes only with what somebody else has typed."""

import json

import pytest
from django.urls import reverse

from graphs.engine.phrases import Failure
from graphs.engine.settings import Number
from tests.support.graphs import document, node


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("0,7", 0.7),
        (".5", 0.5),
        ("5.", 5),
        ("+3", 3),
        ("007", 7),
        ("10\u00a0000", 10_000),
        ("0,125", 0.125),
        ("1e3", 1e3),
    ],
)
def test_a_number_is_read_as_people_write_it(typed, meant):
    setting = Number("count", "Count")
    assert setting.clean(setting.from_form(typed)) == meant


@pytest.mark.parametrize(("typed", "words"), [("1,000", "two ways"), ("1,2,3", "a number"), (".", "a number")])
def test_a_number_that_is_unclear_is_refused(typed, words):
    setting = Number("count", "Count")
    with pytest.raises(Failure, match=words):
        setting.clean(setting.from_form(typed))


def test_a_whole_number_may_be_written_with_a_point():
    assert repr(Number("count", "Count", whole=True).clean(40.0)) == "40"


@pytest.mark.parametrize(
    ("key", "field", "typed"),
    [
        ("reply", "label", ["Billing ", "Billing  a", "Billing  answer"]),
        ("reply", "settings.system", ["a\ud83d", "a\ud83d!"]),
        ("model", "settings.temperature", ["0,", "0,7", " ", "1"]),
        ("reply", "settings.catch", ["a,", "a, b ", "a, b c"]),
    ],
)
def test_somebody_who_types_alone_never_clashes(editor, key, field, typed):
    for base, value in zip(["", *typed], typed, strict=False):
        editor.do("set", node=key, field=field, value=value, base=base)


def test_two_renames_of_the_graph_clash(editor, colleague):
    colleague.do("rename", name="Theirs", base="Test")
    response = editor.post("rename", name="Mine", base="Test")
    assert (response.status_code, response.json()["theirs"]) == (409, "Theirs")
    page = editor.client.post(
        reverse("graph_rename", args=[editor.graph.pk]), {"name": "Mine", "base": "Test"}, follow=True
    )
    assert ("just renamed it to “Theirs”" in page.text, editor.state()["name"]) == (True, "Theirs")


def test_a_pasted_file_keeps_a_long_number(editor):
    file = json.dumps(document("", big=node("constant", value=12345678901234567890)))
    editor.do("paste", document=file, position=[0, 0])
    assert editor.state()["big"]["settings"] == {"value": 12345678901234567890}


def test_undo_brings_back_text_that_was_typed_over_a_moment_later(editor):
    for text in ("A long", "A long careful prompt", "x", "xy"):
        editor.do("set", node="reply", field="settings.system", value=text)
    editor.do("undo")
    assert editor.state()["reply"]["settings"] == {"system": "A long careful prompt"}


def test_undo_gets_past_a_name_that_has_been_taken_since(editor, stored):
    editor.do("set", node="reply", field="label", value="Oracle")
    editor.do("rename", name="Alpha")
    stored()
    assert "already has a graph named" in editor.post("undo").json()["error"]
    editor.do("undo")
    assert editor.state()["reply"]["label"] == ""


def test_a_restore_is_undone_although_a_colleague_has_dragged_a_node(editor, colleague):
    editor.do("move", positions={"reply": [0, 900]})
    editor.do("delete", nodes=["start"])
    editor.client.post(reverse("version_restore", args=[editor.graph.pk, 1]))
    colleague.do("move", positions={"reply": [500, 500], "start": [20, 20]})
    editor.do("undo")
    assert ("start" in editor.state(), editor.state()["reply"]["x"]) == (False, 500)
    history = editor.client.get(reverse("history", args=[editor.graph.pk])).text
    assert ("Restored revision 1" in history, ": place" in history) == (True, False)
