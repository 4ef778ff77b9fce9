"""With no key at all, on the real starter model."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

FIRST_DOWNLOAD = 900_000  # milliseconds


def test_the_agent_example_greets_and_calculates(visit, migrated):
    newcomer = visit(migrated.serve().url)
    page = newcomer.page
    page.goto("/")
    newcomer.submit_account("ada")
    page.goto("/")
    page.get_by_role("link", name="New graph").click()
    page.get_by_role("button", name="Agent with tools").click()
    page.wait_for_selector("#canvas[data-ready]")

    turns = page.locator(".turn[data-status=ok]")
    for number, message in enumerate(("Hello!", "What is 1234 * 5678?"), 1):
        newcomer.say(message)
        expect(turns).to_have_count(number, timeout=FIRST_DOWNLOAD)
    expect(newcomer.answer).to_contain_text(re.compile("7,?006,?652"))
    expect(turns.first.locator(".tool")).to_have_count(0)
    expect(turns.last.locator(".tool")).to_contain_text("calculator")
    expect(turns.last).to_contain_text("starter model")
