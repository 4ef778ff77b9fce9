"""Settings, problems and their fixes, and edits that meet trouble on their way."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, node

pytestmark = pytest.mark.slow


def test_settings_are_saved_as_they_are_typed(user, provider):
    page = user.open_graph()
    user.select("model")
    page.fill("#setting-temperature", "warm")
    expect(page.locator("#field-temperature .fault")).to_be_visible()
    expect(user.node("model")).to_have_class(re.compile("error"))
    page.fill("#setting-temperature", "0.5")
    expect(page.locator("#field-temperature .fault")).to_have_count(0)

    prompt = 'Answer as {"foo": "bar"}'
    user.select("reply")
    page.fill("#setting-label", "Oracle")
    page.fill("#setting-instructions", prompt)
    user.ask("hello")
    assert provider.requests[0]["messages"][0]["content"] == prompt
    assert provider.requests[0]["temperature"] == 0.5
    user.reload()
    expect(user.node("reply")).to_contain_text("Oracle")
    expect(user.node("reply")).to_contain_text(prompt)


def test_rows_are_added_and_removed_and_become_ports(user):
    page = user.open_graph("start.output>route.input", route=node("switch"))
    user.select("route")
    rows, cases = page.locator(".setting-row"), page.locator('[data-port^="route.case_"] + span')
    for index, name in enumerate(("red", "green", "blue")):
        rows.nth(index).get_by_label("Name").press_sequentially(name)
        user.press("Tab")
        page.keyboard.type(f"input == '{name}'")
    expect(cases).to_have_text(["case_red", "case_green", "case_blue"])
    rows.nth(1).get_by_label("Remove the row").click()
    expect(cases).to_have_text(["case_red", "case_blue"])
    expect(rows.nth(1).get_by_label("Expression")).to_have_value("input == 'blue'")
    expect(rows.nth(1).get_by_label("Name")).to_be_focused()

    user.reload()
    user.select("route")
    expect(rows).to_have_count(3)  # the last is empty, to type a new one into


def test_problems_are_shown_in_place_and_fixed_in_a_click(user):
    page = user.open_graph(
        "start.output>reply.input start.output>wait.input wait.output>reply.system reply.output>out.input=execute_data",
        wait=node("delay"),
    )
    count = page.locator("#problem-count")
    expect(count).to_have_text("Problems 3")
    expect(user.node("reply").locator(".flag")).to_be_visible()
    expect(user.wire("wait.output->reply.system")).to_have_text("!")
    expect(user.node("reply")).to_contain_text("Not streaming")

    page.click("#problem-count")
    page.click("#problems [data-code=missing_link] [data-reveal]")
    expect(page.locator("#inspected")).to_contain_text("stored with a type that carries no tokens")
    page.locator("#inspected").get_by_role("button", name="Add “LLM”").click()
    expect(user.wire("llm.llm->reply.llm")).to_be_visible()
    count.click()
    page.get_by_role("button", name="Add a run wire").click()
    expect(count).to_have_text("Problems 1")
    page.get_by_role("button", name="Infer the type again").click()
    expect(count).to_be_hidden()
    expect(user.wire("reply.output->out.input")).to_have_attribute("data-edge-type", "execute_data_streaming")
    expect(user.node("reply")).not_to_contain_text("Not streaming")


def test_a_data_wire_is_marked_while_it_is_promoted(user):
    page = user.open_graph("start.data>wait.input wait.output>out.input", wait=node("delay"))
    user.select("start.data->wait.input")
    expect(user.wire("start.data->wait.input")).to_have_attribute("data-promoted", "")
    expect(page.locator("#inspected")).to_contain_text("Starts its step")
    user.connect("start.output", "wait.event")
    expect(user.wire("start.data->wait.input")).not_to_have_attribute("data-promoted", "")
    expect(page.locator("#inspected")).not_to_contain_text("Starts its step")


def test_an_unknown_node_is_kept_with_its_wires(user):
    page = user.open_graph("start.output>odd.in odd.out>out.input", odd=node("teleport", far=True))
    expect(page.locator("#problems [data-code=unknown_node]")).to_contain_text("teleport")
    user.select("odd")
    user.press("ArrowDown")
    user.reload()
    assert list(user.wire_types()) == ["start.output->odd.in", "odd.out->out.input"]


def test_edits_made_offline_are_kept(user):
    page = user.open_graph()
    before = user.places()
    user.select("reply")
    user.context.set_offline(True)
    page.fill("#setting-instructions", "Be brief.")
    user.press("Escape", "ArrowDown")
    expect(page.locator("#save-state")).to_contain_text("Offline", use_inner_text=True)
    user.node("model").locator(".card-title").click()
    expect(page.locator("#inspector")).to_contain_text("Waiting for the server…", use_inner_text=True)
    user.context.set_offline(False)
    expect(page.locator("[data-inspects]")).to_have_attribute("data-inspects", "model")
    user.reload()
    expect(user.node("reply")).to_contain_text("Be brief.")
    assert user.places()["reply"][1] == before["reply"][1] + 20


def test_a_tab_left_open_overnight_undoes_nobodys_work(member):
    fresh, sleeper = member("ada"), member("ada")
    fresh.open_graph(CHAT)
    sleeper.page.route_web_socket(re.compile("/ws/"), lambda socket: None)  # it hears of no edit
    sleeper.page.goto(fresh.page.url)
    sleeper.select("reply")

    fresh.page.click("#palette [data-type=delay]")
    fresh.select("reply")
    fresh.page.fill("#setting-instructions", "Written today.")
    expect(fresh.node("reply")).to_contain_text("Written today.")

    sleeper.page.fill("#setting-instructions", "Written on yesterday's page.")
    expect(sleeper.page.locator("#conflict")).to_contain_text("Written today.")
    sleeper.page.get_by_role("button", name="Take theirs").click()
    expect(sleeper.page.locator("#setting-instructions")).to_have_value("Written today.")
    sleeper.page.fill("#setting-label", "Oracle")
    for tab in (fresh, sleeper):
        expect(tab.node("reply")).to_contain_text(re.compile("Oracle.*Written today", re.DOTALL))
        expect(tab.node("delay")).to_be_attached()


def test_a_node_that_arrives_late_does_not_take_the_selection(user):
    page, held = user.open_graph(CHAT), []
    page.route(re.compile("/edit/"), lambda route: held.append(route))
    page.click("#palette [data-type=delay]")
    user.select("reply")
    held[0].continue_()
    expect(user.node("delay")).to_be_attached()
    user.wait_until_saved()
    expect(user.node("reply")).to_have_attribute("data-selected", "")
