"""What keeps a large graph readable."""

import pytest
from playwright.sync_api import expect

from tests.support.graphs import node
from tests.support.pages import middle
from tests.support.running import text

pytestmark = pytest.mark.slow

CHAIN = "start.output>a.input a.output>b.input b.output>c.input c.output>out.input"
ONE_MODEL = f"{CHAIN} model.llm>a.llm model.llm>b.llm model.llm>c.llm"
REPLIES = dict.fromkeys("abc", node("llm_response"))
LOOPS = (
    "start.output>each.input each.item>again.input again.value>a.input a.output>again.next again.output>b.input "
    "b.output>each.next each.output>c.input c.output>out.input start.output>d.input d.output>e.input e.output>out.input"
)
LOOPING = {"each": node("for_each"), "again": node("while_loop")} | dict.fromkeys("abcde", text("{{ input }}"))
NOTES = {"between": [260, 20], "aside": [-600, 0]}


def cards_in(page, loop):
    return page.locator(f"[data-loop={loop}]").evaluate(
        """frame => [...document.querySelectorAll("[data-node]")].filter(card => {
            const [a, b] = [frame.getBoundingClientRect(), card.getBoundingClientRect()];
            return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        }).map(card => card.dataset.node).sort()"""
    )


def test_selecting_a_step_shows_what_it_reads_and_what_reads_it(user):
    page = user.open_graph(CHAIN, a=text("{{ input }}"), b=text("{{ message }}"), c=text("{{ steps.b }}"))
    arcs = page.locator("#reads path")
    user.select("b")
    pairs = arcs.evaluate_all("all => all.map(arc => [arc.dataset.source, arc.dataset.reader])")
    assert pairs == [["start", "b"], ["b", "c"]]
    user.select("a")
    expect(arcs).to_have_count(0)


def test_a_frame_holds_a_loops_body_and_nothing_else_and_no_wire_runs_behind_a_card(user):
    page = user.open_graph(LOOPS, **LOOPING)
    assert (cards_in(page, "each"), cards_in(page, "again")) == (["a", "again", "b"], ["a"])
    assert user.wires_behind_cards() == []
    user.select("again")
    user.press("Delete")
    expect(page.locator(".frame")).to_have_count(0)


def test_a_wire_makes_way_for_a_card_that_is_put_on_it(user):
    far = {"start": node("entry") | {"position": [0, 0]}, "out": node("exit") | {"position": [600, 0]}}
    user.open_graph("start.output>out.input", **far, wait=node("delay") | {"position": [300, 100]})
    user.select("wait")
    user.press(*["ArrowUp"] * 5)
    assert user.places()["wait"] == [300, 0]
    assert user.wires_behind_cards() == []


def test_a_long_link_folds_into_a_tag_and_unfolds_when_pointed_at(user):
    page = user.open_graph(ONE_MODEL, **REPLIES, model=node("llm") | {"label": "Fast"})
    line = user.wire("model.llm->c.llm").locator(".line")
    expect(page.locator(".tag:visible")).to_have_text(["Fast", "Fast"])
    expect(line).to_be_hidden()
    user.node("model").hover()
    expect(line).to_be_visible()
    user.select("model.llm->c.llm")
    user.press("Delete")
    expect(page.locator(".tag:visible")).to_have_count(1)


def test_laying_out_moves_a_note_only_if_it_is_in_the_way(user):
    notes = {key: node("note", text="A line\n" * 6) | {"position": place} for key, place in NOTES.items()}
    user.open_graph(ONE_MODEL, **REPLIES, **notes)
    user.press("l")
    places = user.places()
    assert places["aside"] == NOTES["aside"]
    assert places["between"][1] < -150


def test_opening_and_closing_the_inspector_moves_no_card(user):
    page = user.open_graph(ONE_MODEL, **REPLIES)
    wide, place = page.locator("#canvas").bounding_box()["width"], user.node("a").bounding_box()
    user.select("a")
    assert page.locator("#canvas").bounding_box()["width"] < wide - 200
    assert user.node("a").bounding_box() == pytest.approx(place)
    user.press("Escape")
    expect(page.locator("#inspector")).to_be_hidden()
    for is_shown in (True, False):
        page.get_by_label("What the wires mean").click()
        expect(page.locator(".legend")).to_be_visible(visible=is_shown)


def test_a_merge_before_the_exit_is_replaced_by_wires_that_stream(user):
    wires = (
        "start.output>pick.input pick.true>a.input pick.false>b.input model.llm>a.llm model.llm>b.llm "
        "a.output>join.input b.output>join.input join.output>out.input"
    )
    nodes = {"pick": node("condition", expression="input"), "join": node("merge", mode="first")}
    page = user.open_graph(wires, a=REPLIES["a"], b=REPLIES["b"], **nodes)
    user.select("a")
    page.get_by_role("button", name="Wire them directly").dblclick()
    expect(user.node("join")).to_have_count(0)
    types = user.wire_types()
    assert types["a.output->out.input"] == types["b.output->out.input"] == "execute_data_streaming"
    user.ask("hi")
    expect(user.answer).to_have_text("echo: hi")


def test_a_double_click_reaches_the_settings_of_a_card_that_the_inspector_covers(user):
    page = user.open_graph(ONE_MODEL, **REPLIES)
    page.mouse.dblclick(*middle(user.node("out")), delay=80)
    expect(page.locator("#setting-catch")).to_be_focused()
    expect(user.node("out")).to_be_in_viewport(ratio=0.99)
