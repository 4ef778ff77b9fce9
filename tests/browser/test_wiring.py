from playwright.sync_api import expect

from tests.support.graphs import CHAT, node
from tests.support.pages import middle


def at(kind, x, y, **settings):
    return node(kind, **settings) | {"position": [x, y]}


def test_a_dragged_wire_shows_where_it_fits_and_snaps(user):
    page = user.open_graph("start.output>reply.input reply.output>out.input", model=node("llm"))
    user.drag(middle(user.port("reply.llm")), middle(user.port("model.llm"), right=14, down=10), release=False)
    expect(page.locator("[data-fits]")).to_have_attribute("data-port", "model.llm")
    expect(page.locator("#draft-label")).to_have_text("LLM")
    page.mouse.up()
    expect(user.wire("model.llm->reply.llm")).to_have_attribute("data-edge-type", "link_llm")
    expect(page.locator("[data-fits]")).to_have_count(0)

    user.drag(middle(user.port("start.output")), middle(user.port("reply.system")), release=False)
    expect(page.locator("#draft-label")).to_have_text("Data")
    user.press("Escape")
    page.mouse.up()
    expect(page.locator("#draft-label")).to_be_hidden()

    user.connect("start.data", "reply.llm")
    expect(page.locator("#toast")).to_contain_text("“llm”")
    user.connect("start.output", "reply.output")
    expect(page.locator("#toast")).to_contain_text("A wire goes from an output")
    user.drag(middle(user.port("model.llm")), middle(user.node("out").locator(".card-title")))
    expect(page.locator("#toast")).to_contain_text("“input”")
    assert len(user.wire_types()) == 3


def test_a_wire_dropped_on_the_canvas_offers_what_fits_and_its_end_moves(user):
    page = user.open_graph(CHAT + "=off")
    user.drag(middle(user.port("reply.llm")), user.canvas_point(0.4, 0.8))
    expect(page.locator("#picker [role=option] b")).to_have_text(["LLM"])
    user.press("Escape")
    user.drag(middle(user.port("reply.thinking")), user.canvas_point(0.6, 0.7))
    user.pick("section")
    expect(user.wire("reply.thinking->extra_section.input")).to_have_attribute("data-edge-type", "streaming")

    user.select("reply.output->out.input")
    user.drag(middle(page.locator(".wire-handle[data-end=to]")), middle(user.port("extra_section.input")))
    expect(page.locator("[data-inspects]")).to_have_attribute("data-inspects", "reply.output->extra_section.input")
    expect(user.wire("reply.output->out.input")).to_have_count(0)
    expect(page.locator("[name=stream]")).not_to_be_checked()

    page.press("[data-move-end=to]", "Enter")
    user.pick("out.input")
    expect(user.wire("reply.output->out.input")).to_have_attribute("data-selected", "")


def test_every_wire_can_be_clicked_and_a_loop_survives_a_reload(user):
    page = user.open_graph(
        "start.output>loop.input loop.value>wait.input wait.output>loop.next loop.output>out.input "
        "start.output>wait.event a.data>d.input b.data>c.input",
        start=at("entry", 0, 0),
        loop=at("while_loop", 260, -20),
        wait=at("delay", 520, 0),
        out=at("exit", 0, 160),
        **{key: at("constant", 0, y) for key, y in (("a", 400), ("b", 560))},
        **{key: at("exit", 400, y) for key, y in (("c", 400), ("d", 560))},
    )
    types = user.wire_types()
    for key in types:  # backwards, behind a card, and crossing at their middles
        user.select(key)
    expect(page.locator("#inspected")).to_contain_text("Why this type")
    page.mouse.click(*middle(user.port("a.data"), right=22))  # on the path, far from its mark
    expect(user.wire("a.data->d.input")).to_have_attribute("data-selected", "")

    user.select("wait.output->loop.next")
    user.press("Delete")
    expect(user.wire("wait.output->loop.next")).to_have_count(0)
    user.connect("wait.output", "loop.next")
    user.reload()
    assert user.wire_types() == types


def test_the_legend_tells_ten_wires_apart_without_colour(user):
    page = user.open_graph()
    shapes = page.locator(".legend li:has([data-label-of]) rect").evaluate_all(
        "marks => marks.map(mark => getComputedStyle(mark).clipPath)"
    )
    assert len(set(shapes)) == 10
    expect(user.port("reply.error").locator("..")).to_have_css("opacity", "0")
    user.node("reply").hover()
    expect(user.port("reply.error").locator("..")).to_have_css("opacity", "1")


def test_a_wire_dropped_on_a_loops_title_from_its_own_body_goes_to_next(user):
    user.open_graph("start.output>each.input each.item>step.input", each=node("for_each"), step=node("template"))
    user.port("step.output").drag_to(user.node("each").locator(".card-title"))
    expect(user.wire("step.output->each.next")).to_be_attached()
