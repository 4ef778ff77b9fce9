"""An agent with a tool and memory, from an empty canvas."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import middle
from tests.support.provider import tool_call

pytestmark = pytest.mark.slow


def check_the_agent(user, provider, say):
    expect(user.page.locator("#problems")).to_contain_text("ready to run")
    provider.script(tool_call("calculator", {"expression": "6 * 7"}))
    for question, answer in (("six sevens?", "tool said: 42"), ("thanks", "echo: thanks")):
        say(question)
        expect(user.page.locator(".turn[data-status=ok]").last).to_contain_text(answer)
    assert provider.requests[-1]["messages"][0]["content"] == "six sevens?"


def test_by_mouse(user, provider):
    page = user.page
    page.goto("/")
    page.get_by_role("link", name="New graph").first.click()
    page.get_by_role("button", name="Empty canvas").click()
    page.wait_for_selector("#canvas[data-ready]")
    expect(page.locator(".canvas-empty")).to_be_visible()
    for kind, place in (("entry", (0.17, 0.1)), ("ai_agent", (0.55, 0.25)), ("exit", (0.84, 0.1))):
        user.drag(middle(page.locator(f"#palette [data-type={kind}]")), user.canvas_point(*place))
        expect(user.node(kind)).to_be_visible()
    user.connect("entry.output", "ai_agent.input")
    user.connect("exit.input", "ai_agent.output")
    for port, title, down in (("memory", "Window memory", 0.65), ("extensions", "Calculator", 0.85)):
        user.drag(middle(user.port(f"ai_agent.{port}")), user.canvas_point(0.3, down))
        page.locator("#picker b").get_by_text(title, exact=True).click()
        expect(page.locator(f'[data-wire$="ai_agent.{port}"]')).to_be_visible()

    def say(text):
        page.fill("[name=message]", text)
        page.get_by_label("Send", exact=True).click()

    check_the_agent(user, provider, say)


def test_by_keyboard_alone(user, provider):
    page = user.open_graph("")

    def wire(port, words, added):
        user.press("g")
        user.pick(port.split(".")[0])
        for _ in range(12):
            user.press("Tab")
            if page.evaluate("document.activeElement.dataset.port") == port:
                break
        user.press("Enter")
        user.pick(words)
        expect(user.node(added)).to_be_focused()

    user.press("a")
    user.pick("entry")
    expect(user.node("entry")).to_be_focused()
    wire("entry.output", "agent", "ai_agent")
    wire("ai_agent.output", "exit", "exit")
    wire("ai_agent.extensions", "calculator", "tool_calculator")
    wire("ai_agent.memory", "window", "window_memory")
    user.press("Enter")
    expect(page.locator("#inspected input:focus")).to_be_visible()
    user.press("Control+a", "7", "Escape")
    expect(user.node("window_memory")).to_be_focused()
    expect(user.node("window_memory")).to_contain_text("Turns: 7")
    user.press("Escape", "m")

    def say(text):
        page.keyboard.type(text)
        user.press("Enter")

    check_the_agent(user, provider, say)
