"""A REST API is used through its document, with no request typed in."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.graphs import node
from tests.support.openapi import orders
from tests.support.provider import tool_call
from tests.support.website import Reply, Website, _Handler

pytestmark = pytest.mark.slow

AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input"


class _Orders(_Handler):
    def do_PATCH(self):
        change = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.pages[self.path] = as_json(json.loads(self.server.pages[self.path].body) | change)
        self.do_GET()


def as_json(value):
    return Reply(json.dumps(value).encode(), "application/json")


@pytest.fixture
def shop():
    with Website() as shop:
        shop.RequestHandlerClass = _Orders
        shop.pages["/v1/orders/7"] = as_json({"id": 7, "status": "open"})
        yield shop


@pytest.fixture
def author(visit, new_site, provider):
    with closing(new_site(PROVOD_ALLOWED_NETWORKS="127.0.0.1")) as site:
        (author := visit(site.url)).sign_in("ada")
        yield author


def test_an_agent_changes_a_record_after_asking(author, provider, shop):
    page = author.open_graph(AGENT)
    page.mouse.dblclick(*author.canvas_point(0.3, 0.85))
    author.pick("OpenAPI tools")
    expect(page.locator("#field-spec")).to_contain_text("Upload a document")
    document = {"name": "shop.json", "mimeType": "", "buffer": orders(f"{shop.url}/v1").encode()}
    page.set_input_files("#field-spec [name=file]", document)
    expect(page.locator(".openapi-title")).to_have_text("Shop 1.2 · Operations: 3")
    expect(page.get_by_role("checkbox", name="getOrder")).to_be_checked()
    page.get_by_role("checkbox", name="changeOrder").check()
    expect(page.locator("#setting-operations")).to_have_value("getOrder, changeOrder")
    tool = page.locator("[data-inspects]").get_attribute("data-inspects")
    author.connect(f"{tool}.extension", "agent.extensions")
    expect(author.wire(f"{tool}.extension->agent.extensions")).to_be_attached()
    author.wait_until_saved()

    for button, status in (("Reject", "open"), ("Approve", "sent")):
        provider.script(tool_call("getOrder", {"number": 7}))
        provider.script(tool_call("changeOrder", {"number": 7, "status": "sent", "note": None}, "call_2"))
        provider.script(f"It is {status}.")
        author.say("Mark order 7 as sent")
        expect(page.locator(".turn").last.locator(".approval")).to_contain_text("/orders/{number}")
        assert json.loads(shop.pages["/v1/orders/7"].body)["status"] == "open"
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.locator(".turn[data-status=ok]").last).to_contain_text(f"It is {status}.")
        assert json.loads(shop.pages["/v1/orders/7"].body) == {"id": 7, "status": status}
    assert [tool["function"]["name"] for tool in provider.requests[0]["tools"]] == ["getOrder", "changeOrder"]


def test_a_step_is_made_from_an_address_and_a_broken_document_loses_nothing(author, shop):
    shop.pages["/openapi.json"] = Reply(orders("/v1").encode())
    page = author.open_graph("start.output>it.input it.output>out.input", it=node("openapi_call"))
    author.select("it")
    address = page.get_by_label("Address of the document")
    address.fill(f"{shop.url}/openapi.json")
    address.press("Enter")
    page.get_by_role("radio", name="getOrder").check()
    page.locator("[data-argument=number]").fill("7")

    shop.pages["/next.json"] = Reply(orders().encode()[:-9])
    address.fill(f"{shop.url}/next.json")
    page.get_by_role("button", name="Fetch").click()
    expect(page.locator("#openapi-refusal")).to_contain_text("it is cut off. Mend line 1.")
    expect(address).to_have_value(f"{shop.url}/next.json")
    expect(page.locator(".openapi-title")).to_contain_text("Shop 1.2")
    expect(page.locator("[data-unsaved]")).to_have_count(0)
    author.ask("Go")
    expect(author.answer).to_contain_text("open")
    assert shop.seen == ["/openapi.json", "/next.json", "/v1/orders/7"]

    author.reload()
    author.select("it")
    expect(address).to_have_value(f"{shop.url}/openapi.json")
    shop.pages["/openapi.json"] = Reply(orders().replace("getOrder", "readOrder").encode())
    page.get_by_role("button", name="Fetch").click()
    expect(page.locator("#field-operation .fault")).to_contain_text("The document has no operation “getOrder”.")
    expect(page.get_by_role("radio", name="readOrder")).to_be_visible()
