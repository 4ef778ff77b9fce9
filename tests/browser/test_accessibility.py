import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.graphs import CHAT, node
from tests.support.provider import tool_call

pytestmark = pytest.mark.slow

ANSWER = "A [link](/)\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```python\ndef f(x): return 'a', 1  # why\n```"


def serious(page):
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], place["html"][:160], place["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for place in violation["nodes"]
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(member, provider, scheme):
    user = member("ada", color_scheme=scheme, viewport={"width": 1280, "height": 800})
    page = user.open_graph(
        CHAT.replace("reply", "agent") + " sum.extension>agent.extensions",
        start=node("entry", variables=[{"name": "city"}]),
        sum=node("tool_calculator"),
        idle=node("llm_response"),
        memo=node("note", text="A note"),
    )
    provider.script(tool_call("calculator", {"expression": "1 + 1"}))
    provider.script(ANSWER)
    user.ask("hello")
    page.click("#conversation-title")
    expect(page.locator("#conversations > .row")).to_be_visible()
    found = serious(page)

    user.press("Escape")
    page.get_by_role("button", name="Trace").click()
    page.click("[data-step=agent] summary")
    expect(page.locator("[data-step=agent] .fold").first).to_be_visible()
    user.select("start")
    found += serious(page)

    user.select("agent.output->out.input")
    user.press("a")
    assert found + serious(page) == []
