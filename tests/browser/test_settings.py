"""Every kind of setting that a node declares can be set, stays set, can be undone, and is in the file."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from graphs.engine import settings
from graphs.nodes.catalogue import CATALOGUE
from graphs.nodes.support.openapi import Spec
from tests.support.graphs import node

pytestmark = pytest.mark.slow

DECLARED = [
    (key, setting)
    for key, each in CATALOGUE.items()
    for setting in each.settings
    if not setting.replaced_by  # it has a field only where a file has set it
    and not isinstance(setting, settings.Files | Spec)  # they are uploaded, and have tests of their own
]
# The first setting of each kind, and every table, since each has columns of its own.
CASES = {
    f"{type(setting).__name__} {setting.name if isinstance(setting, settings.Rows) else ''}".strip(): (key, setting)
    for key, setting in reversed(DECLARED)
    if not isinstance(setting, settings.Reference) or setting.to == "connection"
}


def other_than_default(setting):
    """What to put into the field, and the value that the file must then hold. A new kind needs a line here."""
    match type(setting).__name__:
        case "Line" | "Text" | "Code" | "ModelName" | "StateName" | "PickOne":
            return "typed", "typed"
        case "Template" | "LineTemplate" | "CodeTemplate" | "Expression" | "LongExpression" | "Python" | "Program":
            return "message", "message"
        case "Addresses" | "AddressesOrDomains":
            return "a@example.com, b@example.com", "a@example.com, b@example.com"
        case "Lines":
            return "one two\nthree", ["one two", "three"]
        case "Reference":
            return "builtin", "builtin"
        case "Number":
            return "1", 1
        case "Json" if setting.name == "default":  # of a choice, so it is text
            return "three", "three"
        case "Json":
            return '{"big": 12345678901234567890}', {"big": 12345678901234567890}
        case "Names" | "PickMany":
            return "one, two", ["one", "two"]
        case "Flag":
            return not setting.default, not setting.default
        case "Choice":
            others = [option for option in setting.options if option != setting.default]
            choice = "choice" if "choice" in others else others[0]  # the type that shows a variable's options
            return choice, choice
    raise AssertionError(f"No example of a {type(setting).__name__}")


def inputs_of(page, setting):
    """Each with the setting that it edits."""
    if not isinstance(setting, settings.Rows):
        return [(page.locator(f"#setting-{setting.name}"), setting)]
    row = page.locator(f"#field-{setting.name} .setting-row").first
    return [(row.locator(f"[data-column={column.name}]"), column) for column in setting.columns]


def put(field, value):
    if isinstance(value, bool):
        field.set_checked(value)
    elif field.evaluate("field => field.tagName") == "SELECT":
        field.select_option(value)
    else:
        field.fill(value)


def expect_to_show(field, value):
    if isinstance(value, bool):
        expect(field).to_be_checked(checked=value)
    else:
        expect(field).to_have_value(value)


def settle(user):
    expect(user.page.locator("[data-unsaved]")).to_have_count(0)


def test_every_kind_of_setting_is_among_the_cases():
    assert {type(setting) for _key, setting in DECLARED} == {type(setting) for _key, setting in CASES.values()}


@pytest.mark.parametrize("case", CASES)
def test_a_setting_is_set_reloaded_undone_and_exported(user, case):
    key, setting = CASES[case]
    page = user.open_graph("", it=node(key))
    user.select("it")
    expect(page.locator(".loading")).to_be_hidden()
    inputs = inputs_of(page, setting)
    for field, each in inputs:
        put(field, other_than_default(each)[0])
    settle(user)
    values = {each.name: other_than_default(each)[1] for _field, each in inputs}
    stored = user.exported()["it"]["settings"][setting.name]
    assert stored == ([values] if isinstance(setting, settings.Rows) else values[setting.name])

    user.reload()
    user.select("it")
    for field, each in inputs:
        expect_to_show(field, each.to_form(values[each.name]))
    for _step in inputs:  # a click on a box or a list is a step of its own
        page.get_by_label("Undo").click()
    for field, each in inputs:
        expect_to_show(field, each.to_form(None))
    assert not user.exported()["it"].get("settings")


def test_a_box_that_keeps_the_focus_follows_an_undo_and_raises_no_conflict(user):
    page = user.open_graph("", it=node("tool_code", parameters=[{"name": "city"}]))
    user.select("it")
    required = page.locator("[data-column=required]").first
    page.locator("[data-column=description]").first.fill("Where")
    settle(user)
    required.uncheck()
    settle(user)
    user.press("Control+z")
    expect(required).to_be_checked()
    expect(page.locator("[data-column=description]").first).to_have_value("Where")
    page.locator("[data-column=name]").first.press_sequentially("x")
    user.press("Tab")
    settle(user)
    expect(page.locator("#conflict")).to_be_hidden()
    assert user.exported()["it"]["settings"]["parameters"][0]["required"] is True


def test_a_copy_keeps_a_long_number(user):
    user.open_graph("", it=node("constant", value=12345678901234567890))
    user.select("it")
    user.press("Control+c", "Control+v")
    expect(user.node("it_2")).to_be_visible()
    assert user.exported()["it_2"]["settings"]["value"] == 12345678901234567890


def test_a_skill_is_imported_as_a_zip_loses_a_file_and_is_exported(user):
    page = user.open_graph("", it=node("skill"))
    user.select("it")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("returns/SKILL.md", "---\nname: returns\ndescription: Returns.\n---\nRead rules.md.")
        archive.writestr("returns/rules.md", "Two weeks.")
        archive.writestr("returns/old.md", "One week.")
    page.set_input_files("[data-inspects] [name=file]", {"name": "a.zip", "mimeType": "", "buffer": packed.getvalue()})
    files = page.locator("#field-files code")
    expect(files).to_have_text(["old.md", "rules.md"])
    page.get_by_role("button", name="Remove: old.md").click()
    expect(files).to_have_text(["rules.md"])
    with page.expect_download() as download:
        page.locator("[data-inspects]").get_by_role("link", name="Export").click()
    assert zipfile.ZipFile(download.value.path()).namelist() == ["returns/rules.md", "returns/SKILL.md"]
