"""Two people edit one table at once."""

import pytest

from tests.editing.test_row_names import BLUE, RED, ROUTES, named, set_rows
from tests.support.graphs import CHAT, node


def rows(text):
    """`rose<red=1` is the row `red`, renamed. `+green=9` is a new one."""
    for word in text.split():
        names, expression = word.split("=")
        name, _sign, identity = names.lstrip("+").partition("<")
        yield None if word.startswith("+") else identity or name, named(name, expression=expression)


def post(editor, text, base=(RED, BLUE), **more):
    identities, value = map(list, zip(*rows(text), strict=True))
    return editor.post(
        "set", node="it", field="settings.cases", value=value, identities=identities, base=list(base), **more
    )


def table_of(editor):
    """Each row, with the node to which it is wired."""
    state = editor.state()
    wires = dict(key.removeprefix("it.case_").removesuffix(".input").split("->") for key in state if "it.case_" in key)
    cases = state["it"]["settings"]["cases"]
    return " ".join(f"{row['name']}={row['expression']}>{wires.get(row['name'], '')}" for row in cases)


@pytest.fixture
def after(editor, colleague, stored):
    def after(theirs):
        editor.graph = colleague.graph = stored(
            ROUTES, it=node("switch", cases=[RED, BLUE]), other=node("exit"), third=node("exit")
        )
        set_rows(colleague, "cases", *rows(theirs))
        if "+green" in theirs:
            colleague.do("connect", **{"from": "it.case_green", "to": "third.input"})
        return editor

    return after


@pytest.mark.parametrize(
    ("theirs", "mine", "merged"),
    [
        ("red=1 blue=5", "red=3 blue=2", "red=3>out blue=5>other"),
        ("red=5 blue=2", "rose<red=1 blue=2", "rose=5>out blue=2>other"),
        ("red=1 navy<blue=5", "red=3 blue=2", "red=3>out navy=5>other"),
        ("red=1 blue=2 +green=9", "red=3 blue=2", "red=3>out blue=2>other green=9>third"),
        ("red=1 blue=2 +green=9", "red=1 blue=2 +grey=8", "red=1>out blue=2>other green=9>third grey=8>"),
        ("red=1 blue=2 +green=9", "red=3 blue=2 +green=9", "red=3>out blue=2>other green=9>third"),
        ("red=1 +green=9", "red=3 blue=2", "red=3>out green=9>third"),
        ("red=1 +green=9", "red=1", "red=1>out green=9>third"),
        ("red=1 blue=5", "blue=2", "blue=5>other"),
        ("blue=2", "red=1 blue=4", "blue=4>other"),
        ("red=1 blue=5", "red=1 blue=2 +=7 +=7", "red=1>out blue=5>other =7> =7>"),
        ("red=1 blue=2 +=7", "red=3 blue=2 +=8", "red=3>out blue=2>other =7> =8>"),
    ],
)
def test_changes_to_different_cells_are_both_kept(after, theirs, mine, merged):
    editor = after(theirs)
    assert (post(editor, mine).status_code, table_of(editor)) == (200, merged)


@pytest.mark.parametrize(
    ("theirs", "mine", "kept"),
    [
        ("red=5 blue=6 +green=9", "red=3 blue=2", "red=3>out blue=6>other green=9>third"),
        ("rose<red=1 blue=2", "red=3 blue=2", "red=3>out blue=2>other"),
        ("red=1 +green=9", "red=1 blue=4", "red=1>out green=9>third blue=4>"),
        ("rose<red=1 navy<blue=2 +green=9", "ruby<red=1 blue=2", "ruby=1>out navy=2>other green=9>third"),
        ("navy<blue=2", "red=3 blue=2", "navy=2>other red=3>"),
        ("blue=2 +green=9", "red=3 blue=2", "blue=2>other green=9>third red=3>"),
        ("red=5 blue=2", "blue=2", "blue=2>other"),
        ("red=1 blue=2 +green=9", "red=1 blue=2 +green=8", "red=1>out blue=2>other green=8>third"),
        ("red=1 blue=2 +green=9", "green<red=1 blue=2", "green=1>out blue=2>other"),
    ],
)
def test_a_clash_is_asked_about_and_keeping_mine_changes_only_what_clashed(after, theirs, mine, kept):
    editor = after(theirs)
    before = table_of(editor)
    refused = post(editor, mine)
    assert (refused.status_code, table_of(editor)) == (409, before)
    assert post(editor, mine, overrules=[RED]).status_code == 409  # they have changed it again since
    post(editor, mine, overrules=refused.json()["theirs"])
    assert table_of(editor) == kept


@pytest.mark.parametrize("stored_so_far", ["gr", "grey"])
def test_a_new_row_whose_name_is_still_being_typed_stays_one_row(after, stored_so_far):
    editor = after(f"red=1 blue=5 +{stored_so_far}=8")
    post(editor, "red=3 blue=2 +grey=8", base=[RED, BLUE, named(stored_so_far, expression="8")])
    assert table_of(editor) == "red=3>out blue=5>other grey=8>"


def test_a_row_that_is_kept_over_a_colleagues_takes_no_readers_by_its_place(editor, stored):
    start = node("entry", variables=[named("a"), named("theirs")])
    editor.graph = stored(CHAT, start=start, reply=node("llm_response", prompt="{{ vars.theirs }}"))
    edit = {"node": "start", "field": "settings.variables", "base": [named("a"), named("b")], "identities": ["a", "b"]}
    edit["value"] = [named("a"), named("b", label="B")]
    editor.do("set", **edit, overrules=editor.post("set", **edit).json()["theirs"])
    assert editor.state()["reply"]["settings"]["prompt"] == "{{ vars.theirs }}"
