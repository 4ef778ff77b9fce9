"""With no key at all, on the real starter model."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_data import downloaded, open_example
from tests.browser.test_files import as_file, attach
from tests.tables.files import sales, totals_by_month, workbook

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


def test_the_spreadsheet_example_totals_draws_and_writes(visit, migrated, tmp_path):
    newcomer = visit(migrated.serve().url)
    newcomer.page.goto("/")
    newcomer.submit_account("ada")
    page, rows = open_example(newcomer, "spreadsheet"), sales(20_000)
    attach(page, as_file("Sales.xlsx", workbook(rows)))
    page.get_by_role("button", name="Total it by month").click()
    expect(page.locator(".turn[data-status=ok]")).to_be_visible(timeout=FIRST_DOWNLOAD)
    expect(page.locator(".made img")).to_be_visible()
    cells = downloaded(page, page.locator(".made .attachment"), tmp_path)
    assert cells[1:] == [list(row.values()) for row in totals_by_month(rows)]
