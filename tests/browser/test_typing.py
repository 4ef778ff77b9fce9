"""Typed text goes where it was meant to go, or is kept for its author."""

import random

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

KEY_MS = 25
PAUSE_MS = 450  # longer than the editor waits before it saves


@pytest.fixture
def both(user, member):
    """Ada and Bob, in one graph."""
    page, bob = user.open_graph(), member("bob")
    url = page.url
    page.goto(f"{url}sharing/")
    page.fill("[name=username]", "bob")
    page.select_option("[name=role]", label="Editor")
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_role("button", name="Remove")).to_be_visible()
    for person in (user, bob):
        person.control_the_clock()
        person.line = person.with_a_line()
        person.page.on("dialog", lambda dialog: dialog.accept())
        person.page.goto(url)
        person.page.wait_for_selector("#canvas[data-ready]")
    return user, bob


def settle(person):
    expect(person.page.locator("[data-unsaved]")).to_have_count(0)
    person.wait_until_saved()


def test_a_pause_after_a_space_is_no_conflict(user):
    user.control_the_clock()
    page = user.open_graph()
    user.select("reply")
    page.locator("#setting-label").press_sequentially("Billing ")
    expect(user.node("reply")).to_contain_text("Billing")
    user.pause(PAUSE_MS)
    page.keyboard.type("answer")
    expect(user.node("reply").locator("b")).to_have_text("Billing answer")


def test_keys_typed_before_their_field_is_there_are_text(user):
    page = user.open_graph()
    places = user.places()
    release = user.hold("**/edit/*")
    user.press("n")
    page.keyboard.type("look at thiss")
    user.press("Backspace")
    release()
    expect(user.node("note")).to_contain_text("look at this")
    expect(page.locator("#setting-text")).to_be_focused()

    release = user.hold("**/inspect/*")
    user.node("reply").locator(".card-title").dblclick()
    user.press("Backspace")
    page.keyboard.type("all new")
    release()
    expect(user.node("reply")).to_contain_text("all new")
    assert places.items() <= user.places().items()


def test_text_for_a_node_that_a_colleague_deletes_is_kept(both):
    ada, bob = both
    ada.select("reply")
    bob.select("reply")
    ada.page.locator("#setting-instructions").press_sequentially("Be kind")
    bob.press("Delete")
    expect(ada.node("reply")).to_have_count(0)
    ada.page.keyboard.type(" and plain")
    ada.reload()
    expect(ada.page.locator("#conflict textarea")).to_have_value("Be kind and plain")
    ada.page.get_by_role("button", name="Keep as a note").click()
    expect(bob.node("note")).to_contain_text("Be kind and plain")
    assert set(ada.exported()) == {"start", "model", "out", "note"}


def test_keys_pressed_while_a_node_is_being_added_apply_to_it(user):
    page = user.open_graph()
    user.select("reply")
    release = user.hold("**/edit/*")
    page.click("#palette [data-type=expression]")
    user.press("Enter")
    page.keyboard.type(" and flan")  # its letters are shortcuts
    release()
    expect(page.locator("#setting-expression")).to_be_focused()
    expect(user.node("expression")).to_contain_text("and flan")

    release = user.hold("**/edit/*")
    user.press("Escape", "Control+d", "Delete")
    with page.expect_request(lambda request: '"delete"' in (request.post_data or "")):
        release()
    nodes = user.exported()
    assert (set(nodes), nodes["reply"].get("settings")) == ({"start", "model", "reply", "out", "expression"}, None)


@pytest.mark.parametrize("slow", ["**/edit/*", "**/inspect/*"])
def test_text_typed_before_the_server_replies_goes_to_the_right_node(user, slow):
    page = user.open_graph()
    release = user.hold(slow)
    for kind, text in (("expression", "first"), ("template", "second")):
        page.click(f"#palette [data-type={kind}]")
        user.press("Enter")
        page.keyboard.type(text)
        if "inspect" in slow:
            expect(user.node(kind)).to_have_attribute("data-selected", "")
    release()
    expect(user.node("expression")).to_contain_text("first")
    expect(user.node("template")).to_contain_text("second")
    expect(page.locator("#conflict")).to_be_hidden()
    assert "first" not in str(user.exported()["template"])


def test_keys_typed_before_a_form_loads_survive_closing_the_tab(user):
    def type_ahead(text):
        user.node("reply").locator(".card-title").dblclick()
        page.keyboard.type(text)
        user.node("start").locator(".card-title").click()

    page = user.open_graph()
    url, release = page.url, user.hold("**/inspect/*")
    type_ahead("one ")
    type_ahead("two")
    release()
    expect(user.node("reply")).to_contain_text("one two")

    user.wait_until_saved()
    release = user.hold("**/edit/*")
    user.select("reply")
    page.fill("#setting-instructions", "Be kind.")
    user.select("start")
    type_ahead(" Be brief.")
    release()
    expect(user.node("reply")).to_contain_text("Be kind. Be brief.")

    user.hold("**/inspect/*")
    type_ahead("three")
    page.close()
    page = user.context.new_page()
    page.goto(url)
    expect(page.locator("#conflict textarea")).to_have_value("three")


def test_an_unresolved_conflict_survives_closing_the_tab(both):
    ada, bob = both
    url = ada.page.url
    ada.select("reply")
    bob.select("reply")
    release = ada.hold("**/edit/*")
    ada.page.fill("#setting-instructions", "Hers")
    bob.page.fill("#setting-instructions", "His")
    settle(bob)
    release()
    ada.page.locator("#conflict textarea").fill("Hers, and his")
    ada.page.close()
    tabs = [ada.context.new_page(), ada.context.new_page()]
    for tab in tabs:
        tab.goto(url)
        expect(tab.locator("#conflict textarea")).to_have_value("Hers, and his")
    tabs[1].get_by_role("button", name="Keep mine").click()
    expect(bob.page.locator("#setting-instructions")).to_have_value("Hers, and his")
    expect(tabs[0].locator("#conflict")).to_be_hidden()


def test_losing_access_locks_fields_and_shows_unsaved_text(both):
    ada, bob = both
    bob.select("reply")
    release = bob.hold("**/edit/*")
    bob.page.fill("#setting-instructions", "Not saved")
    ada.page.goto(f"{ada.page.url}sharing/")
    ada.page.get_by_role("button", name="Remove").click()
    expect(bob.page.locator("#conflict textarea")).to_have_value("Not saved")
    release()
    bob.page.get_by_role("button", name="Discard").click()
    expect(bob.page.locator("#setting-instructions")).to_be_disabled()
    expect(bob.page.locator("#graph-name")).not_to_be_editable()


def test_a_saved_field_that_holds_the_cursor_shows_a_colleagues_text(both):
    for person, text in zip(both, ("Hers", "His"), strict=True):
        person.select("reply")
        person.page.fill("#setting-instructions", text)
        settle(person)
    expect(both[0].page.locator("#setting-instructions")).to_have_value("His")


def test_two_names_for_the_graph_clash_and_escape_cancels_one(both):
    ada, bob = both
    hers, his = (person.page.locator("#graph-name") for person in both)
    name = hers.input_value()
    hers.fill("Half-typed")
    ada.press("Escape")
    expect(hers).to_have_value(name)
    hers.fill(f"{name} hers")
    his.fill(f"{name} his")
    bob.press("Enter")
    expect(ada.page).to_have_title(f"{name} his · Provod")
    ada.press("Enter")
    ada.page.get_by_role("button", name="Keep mine").click()
    expect(his).to_have_value(f"{name} hers")
    expect(hers).to_have_value(f"{name} hers")


def join_both_texts(person):
    """As a careful person settles a clash: with the words of both."""
    dialog = person.page.locator("#conflict")
    if dialog.is_visible():
        mine = dialog.locator("textarea")
        words = [*dialog.locator("[data-slot=theirs]").inner_text().split(), *mine.input_value().split()]
        mine.fill(" ".join(dict.fromkeys(words)))
        with person.page.expect_request("**/edit/*"):  # it leaves a moment after the dialog has closed
            dialog.get_by_role("button", name="Keep mine").click()
        return True
    return False


def come_to_rest(person):
    person.line(True)
    while True:
        settle(person)
        if not join_both_texts(person):
            return


def type_at_the_end(person, word):
    if not person.page.locator("#conflict").is_visible():
        person.page.locator("#setting-instructions").focus()
    person.press("Control+End")
    person.page.keyboard.type(f" {word}", delay=KEY_MS)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_concurrent_editing_loses_no_text(both, seed):
    chance, words = random.Random(seed), set()
    for person in both:
        person.select("reply")
    actions = ["type"] * 14 + ["pause", "offline", "online", "reload", "undo"] * 2
    chance.shuffle(actions)
    for number, action in enumerate(actions):
        person = chance.choice(both)
        if action == "type":
            words.add(word := f"plan{number}z")  # its letters are shortcuts, should they reach the canvas
            type_at_the_end(person, word)
        elif action == "pause":
            person.pause(PAUSE_MS)
        elif action in ("offline", "online"):
            person.line(action == "online")
        elif action == "reload":
            person.line(True)
            person.page.reload()
            come_to_rest(person)
            person.select("reply")
        else:  # of another field, so that every word is still wanted
            come_to_rest(person)
            expect(person.page.locator("#setting-label")).to_have_value("")  # the other's undo has arrived
            person.page.fill("#setting-label", f"title {number}")
            settle(person)
            person.page.get_by_label("Undo").click()
            expect(person.page.locator("#setting-label")).to_have_value("")
    for person in both:
        come_to_rest(person)
    nodes = both[0].exported()
    assert words <= set(nodes["reply"]["settings"]["instructions"].split())
    assert set(nodes) == {"start", "model", "reply", "out"}
    for person in both:
        expect(person.page.locator("#setting-instructions")).to_have_value(nodes["reply"]["settings"]["instructions"])
