"""A name counts once, when its field is left, however it was typed. Wires and readers then follow it."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, node

pytestmark = pytest.mark.slow

KEY_MS = 40
PAUSE_MS = 400  # longer than the editor waits before it saves
NAMES = ["source", "source_lang", "so", "source_l", "lang"]  # on the way to one, typing passes through others
PROMPT = "{{ vars.source }} to {{ vars.source_lang }}"


def rows(*names):
    return [{"name": name} for name in names]


def name_cells(page, setting):
    return page.locator(f"#field-{setting} [data-column=name]")


def settle(user):
    expect(user.page.locator("[data-unsaved]")).to_have_count(0)
    user.wait_until_saved()


def retype(user, cell, name, chance):
    """Clears the name or goes back to what the new one shares with it, and types on. It pauses at the worst moments."""
    cell.focus()
    user.press("End")
    if chance.random() < 0.5:
        user.press("Control+a", "Delete")
    while not name.startswith(cell.input_value()):
        user.page.keyboard.press("Backspace", delay=KEY_MS)
    for letter in name.removeprefix(cell.input_value()):
        if cell.input_value() in ("", *NAMES) and chance.random() < 0.7:
            user.pause(PAUSE_MS)
        user.page.keyboard.type(letter, delay=KEY_MS)
    user.press(chance.choice(["Tab", "Enter", "Escape"]))


@pytest.mark.parametrize("seed", [1])
def test_every_wire_and_reader_is_right_after_names_are_typed_cleared_and_retyped(user, seed):
    chance, first = random.Random(seed), NAMES[:2]
    user.control_the_clock()
    page = user.open_graph(
        "start.output>pick.input model.llm>pick.llm pick.case_source>out.input pick.case_source_lang>other.input",
        start=node("entry", variables=rows(*first)),
        pick=node("classify", classes=rows(*first), prompt=PROMPT + " {{ vars.lang }}"),  # `lang` was removed
        tool=node("tool_http", parameters=rows(*first), url="https://example.test/{{ source }}/{{ source_lang }}"),
        other=node("exit"),
    )
    names = {}
    for key, setting in (("start", "variables"), ("pick", "classes"), ("tool", "parameters")):
        user.select(key)
        names[key] = table = list(first)
        for place in chance.sample(range(3), 3):  # the third is a new row
            name = chance.choice([name for name in [*NAMES[:-1], "language", "source_language"] if name not in table])
            retype(user, name_cells(page, setting).nth(place), name, chance)
            table[place : place + 1] = [name]
    settle(user)
    saved = {key: each.get("settings") for key, each in user.exported().items()}
    for key, setting in (("start", "variables"), ("pick", "classes"), ("tool", "parameters")):
        assert [row["name"] for row in saved[key][setting]] == names[key]
    prompt, url = (re.findall(r"{{ (.*?) }}", text) for text in (saved["pick"]["prompt"], saved["tool"]["url"]))
    assert prompt == [f"vars.{name}" for name in (*names["start"][:2], "lang")]
    assert url == names["tool"][:2]
    wires = {wire for wire in user.wire_types() if wire.startswith("pick.")}
    assert wires == {f"pick.case_{names['pick'][0]}->out.input", f"pick.case_{names['pick'][1]}->other.input"}


@pytest.fixture
def entry(user):
    start = node("entry", variables=[{"name": "source", "default": "A"}, {"name": "source_lang", "default": "B"}])
    user.open_graph(CHAT, start=start, reply=node("llm_response", prompt=PROMPT))
    user.select("start")
    return name_cells(user.page, "variables")


def test_names_can_be_swapped_and_an_invalid_name_reverts(user, entry):
    entry.first.fill("source_lang")
    entry.nth(1).focus()
    expect(user.page.locator("#toast")).to_contain_text("Another row is named “source_lang”")
    entry.nth(1).fill("source")
    entry.first.fill("")
    user.press("Escape")
    expect(entry.first).to_have_value("source_lang")
    settle(user)
    assert user.exported()["reply"]["settings"]["prompt"] == "{{ vars.source_lang }} to {{ vars.source }}"


def test_a_name_that_is_being_typed_counts_when_a_message_is_sent_or_the_tab_closes(user, entry, provider):
    entry.first.fill("text")
    user.ask("hello")
    assert provider.requests[0]["messages"][-1]["content"] == "A to B"
    expect(user.page.locator("[data-variable=text]")).to_be_attached()

    url = user.page.url
    entry.nth(1).fill("tongue")
    user.context.set_offline(True)
    user.page.close()
    user.context.set_offline(False)
    user.page = user.context.new_page()
    user.page.goto(url)
    expect(user.page.locator("[data-variable=tongue]")).to_be_attached()
    assert user.exported()["reply"]["settings"]["prompt"] == "{{ vars.text }} to {{ vars.tongue }}"


def test_two_people_in_one_table_keep_each_others_rows_and_their_carets(member):
    def cell(person, row):
        return person.page.locator("#field-classes [data-column=description]").nth(row)

    def stored():
        settle(ann)
        return {row["name"]: row["description"] for row in ann.exported()["pick"]["settings"]["classes"]}

    ann, ben = member("ada"), member("ada")
    ann.open_graph("start.output>pick.input", pick=node("classify", classes=rows("spam", "billing", "tech")))
    ben.page.goto(ann.page.url)
    for person in (ann, ben):
        person.select("pick")
    cell(ann, 1).fill("Money")
    expect(cell(ben, 1)).to_have_value("Money")
    ben.page.locator("#field-classes [data-remove-row]").first.click()
    cell(ben, 1).fill("Bugs")
    expect(ann.port("pick.case_spam")).to_have_count(0)
    settle(ben)
    ann.page.keyboard.type(" back")
    assert stored() == {"billing": "Money back", "tech": "Bugs"}
    cell(ann, 1).fill("Money")  # as it was before the colleague's change, which the table still hides
    assert stored() == {"billing": "Money", "tech": "Bugs"}

    cell(ann, 1).blur()
    expect(cell(ann, 1)).to_have_value("Bugs")
    release = ann.hold("**/edit/*")
    cell(ann, 1).fill("Faults")
    cell(ben, 1).fill("Crashes")
    name_cells(ben.page, "classes").last.fill("sales")
    ben.press("Enter")
    expect(ben.port("pick.case_sales")).to_be_attached()
    settle(ben)
    release()
    expect(ann.page.locator("#conflict textarea")).to_have_value("billing · Money\ntech · Faults")
    ann.page.get_by_role("button", name="Keep mine").click()
    expect(cell(ann, 1)).to_have_value("Faults")
    expect(name_cells(ann.page, "classes").nth(2)).to_have_value("sales")
    assert stored() == {"billing": "Money", "tech": "Faults", "sales": ""}


def test_enter_completes_the_name_that_was_typed_in_full(user):
    start = node("entry", variables=rows("source_lang", "source"))
    page = user.open_graph(CHAT, start=start)
    user.select("reply")
    for typed in ("{{ user", " {{ vars.source"):
        page.locator("#setting-instructions").press_sequentially(typed)
        expect(page.locator("#names")).to_be_visible()
        user.press("Enter")
    expect(page.locator("#setting-instructions")).to_have_value("{{ user }} {{ vars.source }}")
