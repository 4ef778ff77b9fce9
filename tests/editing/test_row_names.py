"""Wires and readers follow a row or a port to its new name, and follow nothing else."""

import pytest
from django.urls import reverse

from tests.support.graphs import CHAT, node

RED, BLUE = {"name": "red", "expression": "1"}, {"name": "blue", "expression": "2"}
ROUTES = "start.output>it.input it.case_red>out.input it.case_blue>other.input"


def set_rows(editor, setting, *rows, key="it"):
    """Each row is its stored name, or None if it is new, and its cells."""
    identities, value = [identity for identity, _cells in rows], [cells for _identity, cells in rows]
    return editor.post("set", node=key, field=f"settings.{setting}", value=value, identities=identities)


def named(name, **cells):
    return cells | {"name": name}


def wires_of(editor, key="it"):
    return sorted(each for each in editor.state() if "->" in each and f"{key}." in each and "start." not in each)


@pytest.fixture
def switch(editor, stored):
    editor.graph = stored(ROUTES, it=node("switch", cases=[RED, BLUE]), other=node("exit"))
    return editor


@pytest.mark.parametrize(
    ("rows", "ports"),
    [
        ([("red", "rose"), ("blue", "blue")], ("rose", "blue")),
        ([("red", "rose"), ("blue", "navy")], ("rose", "navy")),
        ([("red", "blue"), ("blue", "red")], ("blue", "red")),
        ([("red", "rose"), ("blue", "blue"), (None, "red")], ("rose", "blue")),
        ([("red", "rose"), ("blue", "blue"), (None, "no good")], ("rose", "blue")),
        ([("blue", "blue"), (None, "green")], (None, "blue")),
        ([("blue", "red")], (None, "red")),
    ],
    ids=["one", "two", "swapped", "name reused", "beside a fault", "removed", "name of a removed one"],
)
def test_a_wire_stays_with_its_row_and_undo_takes_both_back(switch, rows, ports):
    before = switch.state()
    set_rows(switch, "cases", *((identity, named(name, expression="1")) for identity, name in rows))
    expected = [f"it.case_{port}->{to}.input" for port, to in zip(ports, ("out", "other"), strict=True) if port]
    assert wires_of(switch) == sorted(expected)
    switch.do("undo")
    assert switch.state() == before


@pytest.mark.parametrize("name", ["", "no good", "blue"])
def test_a_row_cannot_lose_its_name_to_one_that_nothing_could_follow(switch, name):
    before = switch.state()
    response = set_rows(switch, "cases", ("red", RED | {"name": name}), ("blue", BLUE))
    assert (response.status_code, switch.state()) == (422, before)


def test_a_name_that_is_a_keyword_is_read_in_brackets(editor, stored):
    start = node("entry", variables=[named("a")])
    editor.graph = stored("start.output>it.input it.output>out.input", start=start, it=node("code", code="vars.a"))
    set_rows(editor, "variables", ("a", named("from")), key="start")
    assert editor.state()["it"]["settings"]["code"] == "vars['from']"


def test_a_field_that_is_only_left_does_not_clash_with_a_colleagues_text(editor, colleague):
    colleague.do("set", node="reply", field="settings.catch", value="theirs")
    editor.do("set", node="reply", field="settings.catch", value="mine", base="mine", entered_with="")
    assert editor.state()["reply"]["settings"] == {"catch": ["theirs"]}


def test_a_new_variable_takes_no_readers_from_a_removed_one_or_a_namesake(editor, stored):
    prompt = "{{ vars.gone }} {{ vars.source }}"
    start = node("entry", variables=[named("gone"), named("source")])
    editor.graph = stored(CHAT, start=start, reply=node("llm_response", prompt=prompt))
    for typed in ("", "gone", "gone_x", "source", "source_lang"):
        set_rows(editor, "variables", ("source", named("source")), (None, named(typed, label="New")), key="start")
    assert editor.state()["reply"]["settings"]["prompt"] == prompt


@pytest.mark.parametrize(
    ("kind", "setting", "before", "after"),
    [
        ("llm_response", "prompt", "{{ vars.a }} {{ vars.a_b }} vars.a", "{{ vars.b }} {{ vars.a_b }} vars.a"),
        ("llm_response", "prompt", "{{ vars.a }} {% if", "{{ vars.b }} {% if"),
        ("expression", "expression", "data.variables.a ~ data.a", "data.variables.b ~ data.a"),
        ("code", "code", "data['variables']['a'] + vars.a", "data['variables']['b'] + vars.b"),
    ],
)
def test_readers_follow_a_variable(editor, stored, kind, setting, before, after):
    wires = "start.output>it.input" + ("" if kind == "llm_response" else " start.data>it.data")
    editor.graph = stored(wires, start=node("entry", variables=[named("a")]), it=node(kind, **{setting: before}))
    set_rows(editor, "variables", ("a", named("b")), key="start")
    assert editor.state()["it"]["settings"][setting] == after


def test_readers_follow_a_field_that_is_asked_for(editor, stored):
    text = "{{ steps.it.city }} {{ steps.it['city'] }} {{ input.city }} {{ data.city }} {{ steps.start.city }}"
    wires = "start.output>it.input it.output>say.input"
    editor.graph = stored(wires, it=node("ask", fields=[named("city")]), say=node("template", template=text))
    set_rows(editor, "fields", ("city", named("town")))
    assert editor.state()["say"]["settings"]["template"] == text.replace("city", "town", 3)


@pytest.mark.parametrize(
    ("kind", "setting", "before", "new", "after"),
    [
        ("tool_http", "url", "/title/{{ title | title }}", "name", "/title/{{ name | title }}"),
        ("tool_http", "body", "{{ title }}", "full-name", "{{ full_name }}"),
        ("tool_http", "body", "{{ title }}", "in", "{{ title }}"),
        (
            "tool_http",
            "body",
            "{% set title = title | trim %}{{ title }}",
            "name",
            "{% set title = name %}{% set title = title | trim %}{{ title }}",
        ),
        ("tool_code", "code", "dict(title=title.title(), b=f'{title}')", "n", "dict(title=n.title(), b=f'{n}')"),
        ("tool_code", "code", "title = title.strip()\ntitle", "name", "title = name\ntitle = title.strip()\ntitle"),
        ("tool_code", "code", "name = 1\ntitle * name", "name", "title = name\nname = 1\ntitle * name"),
    ],
)
def test_a_tool_reads_its_parameter_under_the_new_name(editor, stored, kind, setting, before, new, after):
    tool = node(kind, parameters=[named("title")], **{setting: before})
    editor.graph = stored("", it=tool, other=tool)
    set_rows(editor, "parameters", ("title", named(new, type="string")))
    assert [editor.state()[key]["settings"][setting] for key in ("it", "other")] == [after, before]


def type_and_leave(editor, field, entered, *texts):
    for text in texts:
        editor.do("set", node="it", field=f"settings.{field}", value=text, is_typing=True)
    editor.do("set", node="it", field=f"settings.{field}", value=texts[-1], entered_with=entered)


def test_a_templates_wire_follows_what_its_field_is_left_with(editor, stored):
    text = "{{ source }} {{ source_lang }}"
    wires = "a.data>it.source b.data>it.source_lang"
    editor.graph = stored(wires, it=node("template", template=text), a=node("constant"), b=node("constant"))
    before = editor.state()
    type_and_leave(
        editor, "template", text, *(f"{{{{ source }}}} {{{{ {name} }}}}" for name in ("source", "", "tongue"))
    )
    assert wires_of(editor) == ["a.data->it.source", "b.data->it.tongue"]
    editor.do("undo")
    assert editor.state() == before


@pytest.mark.parametrize(
    ("visits", "tags"),
    [
        ([["plan, pla", "plan, plan", "plan, plans"]], ("plan", "plans")),
        ([["", "steps, memo"]], ("steps", "memo")),
        ([["notes, plan"]], ("plan", "notes")),
        ([["plan, notes!"], ["plan, memo"]], ("plan", "memo")),
    ],
    ids=["through another's name", "both", "reordered", "left faulty"],
)
def test_a_wire_follows_a_name_in_a_list(editor, stored, visits, tags):
    wires = "it.catch_plan>out.input it.catch_notes>other.input"
    editor.graph = stored(wires, it=node("llm_response", catch=["plan", "notes"]), other=node("exit"))
    entered = "plan, notes"
    for texts in visits:
        type_and_leave(editor, "catch", entered, *texts)
        entered = texts[-1]
    assert wires_of(editor) == sorted([f"it.catch_{tags[0]}->out.input", f"it.catch_{tags[1]}->other.input"])


def test_a_caller_is_told_when_a_variable_that_it_sets_has_been_renamed(editor, stored):
    editor.graph = stored(CHAT, name="Called", start=node("entry", variables=[named("city")]))
    call = node("subgraph", graph="Called", variables=[named("city", expression="input")])
    caller = stored("start.output>it.input it.output>out.input", name="Caller", it=call)

    def problems():
        return editor.client.get(reverse("changes", args=[caller.pk])).json()["problems"]

    assert "no variable" not in problems()
    set_rows(editor, "variables", ("city", named("town")), key="start")
    assert "has no variable “city”. It has: town." in problems()
