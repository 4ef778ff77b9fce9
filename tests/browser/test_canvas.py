"""Looking around, selecting, and arranging nodes."""

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, node
from tests.support.pages import middle

pytestmark = pytest.mark.slow


def selected(page):
    return page.locator("[data-selected]").evaluate_all("all => all.map(one => one.dataset.node ?? one.dataset.wire)")


def overlapping(page):
    """Pairs of cards of which one covers some of the other."""
    return page.locator("[data-node]").evaluate_all(
        """cards => cards.flatMap((one, index) => cards.slice(index + 1).filter(other => {
            const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
            return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        }).map(other => [one.dataset.node, other.dataset.node]))"""
    )


def test_the_view_pans_zooms_and_fits_without_moving_a_node(member):
    user = member("ada", has_touch=True)
    page, card = user.open_graph(), user.node("reply")
    places, fitted, (x, y) = user.places(), card.bounding_box(), middle(card)

    left, top = user.canvas_point(0.1, 0.1)
    user.drag((left, top), (left + 50, top + 30))
    assert middle(card) == pytest.approx((x + 50, y + 30), abs=1)
    page.keyboard.down("Space")
    user.drag(middle(card), (x, y))
    page.keyboard.up("Space")
    assert middle(card) == pytest.approx((x, y), abs=1)

    page.mouse.wheel(0, 200)
    expect(page.locator("#zoom")).not_to_have_text(f"{round(fitted['width'] / 1.8)}%")
    smaller = card.bounding_box()["width"]
    assert smaller < fitted["width"]
    assert middle(card) == pytest.approx((x, y), abs=1)

    touch, zoom = user.context.new_cdp_session(page), page.inner_text("#zoom")
    for kind, spread in (("touchStart", 40), ("touchMove", 80)):
        fingers = [{"id": 0, "x": left, "y": top}, {"id": 1, "x": left + spread, "y": top}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#zoom")).not_to_have_text(zoom)
    assert card.bounding_box()["width"] == pytest.approx(2 * smaller, abs=2)

    user.press("f")
    assert card.bounding_box() == pytest.approx(fitted, abs=1)
    page.mouse.click(*middle(page.locator("#minimap"), right=30))
    assert middle(card)[0] < x - 50
    page.get_by_label("Fit the graph").click()
    assert card.bounding_box() == pytest.approx(fitted, abs=1)
    assert user.places() == places


def test_several_nodes_move_as_one_edit_and_nothing_is_sent_in_mid_drag(user):
    page = user.open_graph()
    before, sent = user.places(), []
    page.on("request", lambda request: sent.append(request.url))

    page.keyboard.down("Shift")
    user.drag(user.canvas_point(0.01, 0.05), middle(user.node("start")), release=False)
    page.mouse.move(*middle(user.node("model")))
    page.mouse.up()
    page.keyboard.up("Shift")
    assert selected(page) == ["start", "model"]
    for key in ("out", "start"):
        user.node(key).locator(".card-title").click(modifiers=["Control"])
    assert selected(page) == ["out", "model"]

    title = user.node("model").locator(".card-title")
    user.drag(middle(title), middle(title, down=150), release=False)
    expect(user.node("out")).not_to_have_css("translate", "{}px {}px".format(*before["out"]))
    assert not [url for url in sent if "/static/" not in url]  # the tab's icon may come late
    page.mouse.up()
    after = user.places()
    shifts = {key: after[key][1] - before[key][1] for key in before}
    assert shifts["model"] == shifts["out"] > 0 == shifts["start"] == shifts["reply"]
    assert len([url for url in sent if "/edit/" in url]) == 1

    resting = middle(title)
    user.drag(resting, middle(title, right=90), release=False)
    user.press("Escape")
    page.mouse.up()
    assert middle(title) == resting

    user.press("Control+z")
    assert user.places() == before
    user.press("Control+Shift+z")
    user.reload()
    assert user.places() == after


def test_copies_keep_their_stored_types_and_cover_no_card(user):
    stale = CHAT + "=execute_data"
    page = user.open_graph(stale)
    types = user.wire_types()
    user.press("Control+a", "Control+c")
    expect(page.locator("#toast")).to_have_text("Copied.")

    user.open_graph("", wait=node("delay") | {"position": [0, 0]}, later=node("delay") | {"position": [0, 400]})
    user.press("Control+v")
    expect(page.locator("[data-node]")).to_have_count(6)
    assert user.wire_types() == types
    assert types["reply.output->out.input"] == "execute_data"
    assert not overlapping(page)

    user.press("Control+d")
    expect(page.locator("[data-node]")).to_have_count(10)
    assert sorted(user.wire_types().values()) == sorted([*types.values()] * 2)
    assert not overlapping(page)
    user.press("Control+x")
    expect(page.locator("[data-node]")).to_have_count(6)
    assert user.wire_types() == types


def test_every_edit_is_undone_and_redone(user):
    page = user.open_graph()

    def state():
        return user.places(), user.wire_types(), page.locator(".card").all_inner_texts()

    states = [state()]
    page.mouse.dblclick(*user.canvas_point(0.5, 0.1))
    user.pick("delay")
    expect(user.node("delay")).to_be_focused()
    states.append(state())
    user.press("ArrowRight")
    states.append(state())
    user.connect("start.output", "delay.input")
    states.append(state())
    user.press("l")
    states.append(state())
    assert not overlapping(page)

    user.press("n")
    expect(page.locator("#setting-text")).to_be_focused()
    states.append(state())
    page.keyboard.insert_text("Ask Bob")
    expect(user.node("note")).to_contain_text("Ask Bob")
    states.append(state())
    user.select("start.output->reply.input")
    user.press("Delete")
    states.append(state())
    user.select("reply")
    user.press("Delete")
    states.append(state())
    assert list(user.wire_types()) == ["start.output->delay.input"]

    for earlier in reversed(states[:-1]):
        user.press("Control+z")
        assert state()[:2] == earlier[:2]
        assert sorted(state()[2]) == sorted(earlier[2])
    for later in states[1:]:
        page.get_by_label("Redo").click()
        assert state()[:2] == later[:2]


def test_panels_resize_fold_and_are_remembered(user):
    page = user.open_graph()
    chat, grip = page.locator("#chat"), page.locator("[data-resizes=chat]")
    width = chat.bounding_box()["width"]
    user.drag(middle(grip), middle(grip, right=-100))
    grip.press("ArrowLeft")
    page.click("[data-fold=palette]")
    user.reload()
    expect(page.locator("#palette")).to_be_hidden()
    assert chat.bounding_box()["width"] == pytest.approx(width + 120, abs=1)
    canvas = page.locator("#canvas").bounding_box()
    assert canvas["x"] + canvas["width"] <= chat.bounding_box()["x"]

    page.get_by_role("button", name="Runs").click()
    drawer, grip = page.locator("#drawer"), page.locator("[data-resizes=drawer]")
    expect(drawer).to_contain_text("No runs yet")
    height = drawer.bounding_box()["height"]
    user.drag(middle(grip), middle(grip, down=-80))
    assert drawer.bounding_box()["height"] == pytest.approx(height + 80, abs=1)


def test_shortcuts_work_on_a_russian_layout(user):
    page = user.open_graph()

    def press(key, code, **modifiers):
        page.locator("#canvas").dispatch_event("keydown", {"key": key, "code": code, **modifiers})

    press("ф", "KeyA", ctrlKey=True)
    press("в", "KeyD", ctrlKey=True)
    expect(page.locator("[data-node]")).to_have_count(8)
    press("я", "KeyZ", ctrlKey=True)
    expect(page.locator("[data-node]")).to_have_count(4)
    press("Я", "KeyZ", ctrlKey=True, shiftKey=True)
    expect(page.locator("[data-node]")).to_have_count(8)
    for key, code in (("?", "Digit7"), (",", "Slash")):
        press(key, code, shiftKey=True)
        expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()
        user.press("Escape")
