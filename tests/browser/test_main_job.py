from playwright.sync_api import expect

from tests.support.graphs import node
from tests.support.provider import Pause

ANSWER_WIRE = "reply.output->out.input"


def test_a_drawn_wire_streams_until_its_switch_is_off(user, provider):
    page = user.open_graph("start.output>reply.input model.llm>reply.llm", out=node("exit"))
    user.connect("reply.output", "out.input")
    expect(user.wire(ANSWER_WIRE)).to_have_attribute("data-edge-type", "execute_data_streaming")

    provider.script("one", second := Pause(), " two", third := Pause(), " three")
    user.say("count")
    for shown, pause in (("one", second), ("one two", third)):
        expect(user.answer).to_have_text(shown)
        pause.set()
    expect(page.locator(".turn[data-status=ok]")).to_contain_text("one two three")

    user.select(ANSWER_WIRE)
    page.uncheck("[name=stream]")
    provider.script("four", rest := Pause(), " five")
    user.say("go on")
    expect(user.node("reply")).to_have_attribute("data-state", "running")
    expect(user.answer).to_have_count(0)
    rest.set()
    expect(user.answer).to_have_text("four five")

    page.reload()
    expect(page.locator("[data-part]")).to_have_text(["one two three", "four five"])
    expect(user.wire(ANSWER_WIRE)).to_have_attribute("data-edge-type", "execute_data_streaming")


def test_the_first_visitor_lands_in_a_working_chat(visit, installation, provider):
    installation.environment |= provider.environment
    newcomer = visit(installation.serve().url)
    newcomer.page.goto("/")
    newcomer.submit_account("ada")
    newcomer.say("hello")
    expect(newcomer.answer).to_have_text("echo: hello")
