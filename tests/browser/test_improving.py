"""From a visitor's rating to a test case, a change, a comparison and a roll back."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.graphs import node
from tests.support.provider import Pause, Refuse

pytestmark = pytest.mark.slow

PRICES = "scripted 1000 2000"  # so 11 tokens read and 7 written cost 2.5 cents


def shop(body):
    """Knows the time for refunds only if its prompt tells it, and then forgets its opening hours."""
    prompt, asked = body["messages"][0]["content"], body["messages"][-1]["content"]
    if "You grade" in prompt:
        is_good = "14 days" in json.loads(asked)["answer"]
        return [json.dumps({"reason": "It names the time." if is_good else "It names no time.", "passed": is_good})]
    if "refund" in asked:
        return ["Within 14 days." if "14 days" in prompt else "No idea."]
    return ["Ask about refunds." if "14 days" in prompt else "We open at nine."]


def publish_with_a_link(page):
    page.goto(f"{page.url}publication/")
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("button", name="Make a public link").click()
    return page.locator("#public .secret").inner_text()


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def add_case(page, message, expected):
    page.get_by_role("link", name="New case").click()
    page.get_by_label("Message").fill(message)
    page.get_by_label("Expected").fill(expected)
    page.get_by_role("button", name="Save").click()


def run_tests(page, score):
    page.get_by_role("button", name="Run the tests").click()
    expect(page.get_by_role("button", name="Delete")).to_be_visible()
    expect(page.locator("h1")).to_have_text(score)


@pytest.fixture
def priced_site(new_site):
    site = new_site(PROVOD_PRICES=PRICES)
    yield site
    site.close()


def test_comparing_test_runs_shows_fixed_and_broken_cases(priced_site, visit, provider):
    provider.respond = shop
    ada, visitor = visit(priced_site.url), visit(priced_site.url)
    ada.sign_in("ada")
    page = ada.open_graph(reply=node("llm_response", system="Help."))
    visitor.page.goto(publish_with_a_link(page))
    expect(visitor.page.locator("#kept")).to_be_visible()
    visitor.ask("When is my refund?")
    visitor.page.get_by_label("Bad answer").click()
    visitor.page.get_by_label("Comment", exact=True).fill("It should name the time")
    visitor.press("Enter")
    expect(visitor.page.locator("#toast")).to_have_text("Thank you.")

    open_tab(page, "Activity")
    page.get_by_role("link", name="Rated down").click()
    expect(page.locator("#runs li")).to_contain_text(["It should name the time"])
    page.get_by_role("link", name="When is my refund?").click()
    expect(page.locator("[data-step=reply] .cost")).to_have_text("$0.025")
    page.get_by_role("button", name="Make it a test case").dblclick()
    expect(page.get_by_label("Expected")).to_contain_text("It should name the time")
    page.get_by_role("button", name="Save").click()
    add_case(page, "When do you open?", "NINE")
    run_tests(page, "1 of 2 passed")
    page.locator(".result summary").first.click()
    expect(page.locator(".result").first).to_contain_text("Model-judged")
    expect(page.get_by_text("It names no time.")).to_be_visible()

    open_tab(page, "Canvas")
    ada.select("reply")
    page.fill("[name=system]", "Refunds take 14 days.")
    page.locator("[name=system]").blur()
    ada.wait_until_saved()
    page.get_by_role("button", name="Runs").click()
    page.get_by_role("link", name="Tests").click()
    run_tests(page, "1 of 2 passed")
    page.get_by_role("link", name="Compare with the one before").click()
    expect(page.locator(".result > summary")).to_have_text(["Broken When do you open?", "Fixed When is my refund?"])
    page.locator(".result > summary").last.click()
    expect(page.locator("[data-side=new] mark")).to_have_text("Within 14 days.")
    expect(page.locator(".parting > summary")).to_contain_text("LLM response")

    open_tab(page, "Publish")
    expect(page.locator("#standing .badge")).to_have_text(["Broken: 1", "Fixed: 1"])
    page.goto("/")
    open_tab(page, "Costs")
    assert len(provider.requests) == 7  # the visitor's, and twice two answers and a judgement
    expect(page.locator("#total")).to_have_text("$0.175")
    expect(page.locator("table").first.locator("td")).to_have_text(["Test", "$0.175", "7", "77", "0", "49", "0"])


def test_a_rating_given_offline_arrives_and_can_be_taken_back(user, visit, site):
    page, visitor = user.open_graph(), visit(site.url)
    switch = visitor.with_a_line()
    visitor.page.goto(publish_with_a_link(page))
    visitor.ask("Hi")
    switch(False)
    thumb = visitor.page.get_by_label("Good answer")
    thumb.click()
    switch(True)
    has_receipts = "() => sessionStorage.getItem(`steering:${location.pathname}`) === '[]'"
    visitor.page.wait_for_function(has_receipts)
    visitor.page.reload()
    expect(thumb).to_have_attribute("aria-pressed", "true")
    thumb.click()
    visitor.page.wait_for_function(has_receipts)
    visitor.page.reload()
    expect(thumb).to_have_attribute("aria-pressed", "false")


def test_a_failures_reference_finds_it_and_review_off_hides_its_text(user, visit, site, provider):
    page, visitor = user.open_graph(), visit(site.url)
    link = publish_with_a_link(page)
    with page.expect_navigation():
        page.get_by_label("Keep conversations for review").click()
    visitor.page.goto(link)
    expect(visitor.page.locator("#kept")).to_have_count(0)
    visitor.ask("Fine")
    provider.script(Refuse(400))
    visitor.ask("My secret")
    open_tab(page, "Activity")
    page.get_by_label("Text or error reference").fill(visitor.page.locator(".reference code").inner_text())
    page.get_by_role("button", name="Find").click()
    expect(page.locator("#runs li")).to_have_count(1)
    expect(page.locator("#runs li")).to_contain_text("It failed at “LLM response”.")
    assert "My secret" not in page.content()


def test_a_case_made_from_an_answer_can_be_extended_and_its_run_stopped(user, provider):
    page = user.open_graph()
    user.ask("Hi")
    page.get_by_label("Make it a test case").click()
    with page.expect_navigation():
        page.get_by_role("link", name="Open the case").click()
    page.get_by_role("button", name="Add a turn").click()
    page.keyboard.insert_text("Again")
    page.get_by_role("button", name="Add a check").click()
    page.keyboard.insert_text("again")
    page.locator(".rows").last.get_by_label("Remove").first.click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#cases .help")).to_have_text("Turns: 2 · Contains: again")
    add_case(page, "Wait", "never")
    provider.respond = lambda body: [Pause()] if body["messages"][-1]["content"] == "Wait" else None
    page.get_by_role("button", name="Run the tests").click()
    expect(page.locator("h1")).to_have_text("1 of 2 passed")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".result > summary")).to_have_text(["passes Again", "not run Wait"])
    assert next(seen for seen in provider.seen if "Wait" in str(seen.body)).closed_early.wait(15)
