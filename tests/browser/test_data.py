"""A sheet goes in, and totals, a chart and a file come out. So does a ZIP of invoices."""

import json
import re
from contextlib import closing

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.test_files import as_file, attach
from tests.documents.pages import photographed, saved
from tests.knowledge.files import placed
from tests.nodes.test_carrying_over import BODY, each
from tests.support.graphs import node
from tests.support.provider import Refuse, tool_call
from tests.tables.files import BY_MONTH, sales, totals_by_month, workbook, zipped

pytestmark = pytest.mark.slow

MANY_FILES = 600_000  # milliseconds


def open_example(user, key):
    page = user.page
    page.goto("/")
    page.get_by_role("link", name="New graph").click()
    page.click(f"[name=example][value={key}]")
    page.wait_for_selector("#canvas[data-ready]")
    return page


def downloaded(page, link, folder):
    with page.expect_download() as download:
        link.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return [[cell.value for cell in row] for row in openpyxl.load_workbook(path).active]


def analyst(body):
    """It types no figure of its own."""
    results = [message["content"] for message in body["messages"] if message["role"] == "tool"]
    if not results:
        return [tool_call("sql", {"query": BY_MONTH})]
    table = json.loads(results[0])
    if len(results) > 1:
        return ["\n".join(f"- {row['month']}: {row['total']}" for row in table["rows"])]
    chart = {"kind": "bar", "x": "month", "y": "total", "title": "Продажи по месяцам", "source": table["result_id"]}
    file = {"name": "Totals.xlsx", "source": table["result_id"]}
    return [tool_call("chart", chart, "call_2"), tool_call("write_file", file, "call_3", 1)]


def test_a_workbook_of_20000_rows_gives_exact_totals_a_chart_and_a_workbook(user, provider, tmp_path):
    page, rows = open_example(user, "spreadsheet"), sales(20_000)
    provider.respond = analyst
    attach(page, as_file("Sales.xlsx", workbook(rows)))
    page.get_by_role("button", name="Total it by month").click()  # while the file is still on its way
    expect(page.locator(".turn[data-status=ok]")).to_contain_text("Total it by month", timeout=60_000)
    user.reload()
    totals = totals_by_month(rows)
    expect(page.locator(".turn .prose li")).to_have_text([f"{row['month']}: {row['total']}" for row in totals])
    expect(page.locator(".made img")).to_have_js_property("naturalWidth", 1440)
    expect(page.locator(".turn .caution")).to_have_count(0)
    cells = downloaded(page, page.locator(".made .attachment"), tmp_path)
    assert cells == [["month", "total"], *(list(row.values()) for row in totals)]
    assert max(len(str(request)) for request in provider.requests) < 10_000


def invoice(number):
    lines = (f"Invoice number {1000 + number}", "Date: 2026-03-04", "From: Northern Tools", f"Total due: {number}.50")
    return placed(*((60, 60 + 30 * place, 14, line) for place, line in enumerate(lines)))


def clerk(body):
    text = str(body["messages"][-1]["content"])
    number, total = re.search(r"number (\d+).*due: ([\d.]+\d)", text, re.S).groups()
    return [json.dumps({"number": number, "date": "2026-03-04", "supplier": "Northern Tools", "total": float(total)})]


def test_200_invoices_become_one_spreadsheet_and_the_damaged_one_is_named(user, provider, tmp_path):
    files = {f"Invoices/{number}.pdf": invoice(number) for number in range(1, 201)}
    files["Invoices/17.pdf"] = saved(photographed(invoice(17)), "PDF", resolution=200)
    files["Invoices/42.pdf"] = invoice(42)[:400]
    page = open_example(user, "invoices")
    provider.respond = lambda body: [Refuse(400)] if "number 1150" in str(body) else clerk(body)
    attach(page, as_file("Invoices.zip", zipped(files)))
    expect(page.locator("#tray")).to_contain_text("Files in it: 200")
    page.click("#send")
    expect(page.locator(".waiting")).to_contain_text(re.compile(r"Reading “Invoices.zip”: \d+ of 200"))
    expect(page.locator(".turn[data-status=ok]")).to_contain_text("that failed: 150.pdf.", timeout=MANY_FILES)
    provider.respond, paid = clerk, len(provider.requests)
    page.get_by_role("button", name="Retry only what failed").click()
    expect(page.locator(".turn[data-status=ok]")).to_contain_text("Rows: 199.", timeout=MANY_FILES)
    expect(page.locator(".turn .caution")).to_have_text([re.compile("“42.pdf”: It was not read. The file is damaged")])
    assert len(provider.requests) == paid + 1
    _header, *rows = downloaded(page, page.locator(".made .attachment"), tmp_path)
    expected = [(f"{number}.pdf", str(1000 + number), number + 0.5) for number in range(1, 201) if number != 42]
    assert [(name, number, total) for name, number, _day, _supplier, total in rows] == expected
    assert downloaded(page, page.get_by_role("link", name="Excel"), tmp_path)[1:] == rows


def test_a_retry_that_would_act_again_after_the_loop_asks_first(new_site, visit, provider):
    def posted():
        return sum(seen.path == "/ledger" for seen in provider.seen)

    with closing(new_site(PROVOD_ALLOWED_NETWORKS="127.0.0.1")) as site:
        user = visit(site.url)
        user.sign_in("ada")
        post = node("http_request", method="POST", url=f"{provider.origin}/ledger", body="{}")
        wires = f"start.output>each.input {BODY} each.output>post.input post.output>out.input"
        user.open_graph(wires, each=each(), post=post)
        provider.respond = lambda body: [Refuse(400)] if "'b'" in str(body) else None
        user.ask("go")
        provider.respond, retry = None, user.page.get_by_role("button", name="Retry only what failed")
        user.page.once("dialog", lambda dialog: dialog.dismiss())
        retry.click()
        expect(retry).to_be_visible()
        assert posted() == 1
        user.page.once("dialog", lambda dialog: dialog.accept())
        retry.click()
        expect(user.page.locator(".turn[data-status=ok]:not(:has([data-ask-first]))")).to_have_count(1)
        assert posted() == 2
