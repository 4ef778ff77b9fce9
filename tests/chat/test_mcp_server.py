"""Graphs as MCP tools, through the official client and the real server."""

import asyncio
import re
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.support.graphs import CHAT, document, node
from tests.support.provider import Pause, Refuse
from tests.support.remote import Account
from tests.support.sockets import eventually

FIELDS = [{"name": "n", "type": "number", "required": True}, {"name": "style", "type": "text", "default": "a secret"}]
FORM = node("entry", form=True, description="Doubles a number.", variables=[*FIELDS, {"name": "scan", "type": "file"}])
LETTER = node("entry", form=True, variables=[{"name": "город", "type": "text"}, {"name": "scan", "type": "file"}])
THROUGH = "start.output>a.input a.output>out.input"
GRAPHS = [
    document(CHAT, "Support bot"),
    document(THROUGH, "Удвоитель", start=FORM, a=node("expression", expression="{'twice': vars.n * 2}")),
    document(THROUGH, "Asks", a=node("ask")),
    document(THROUGH, "Reads", start=LETTER, a=node("template", template="{{ vars['город'] }}: {{ vars.scan.text }}")),
]


def bot(site):
    return f"support_bot_{site.graphs[0][:8]}"


@pytest.fixture(autouse=True)
def _other_threads_see_the_database():
    """The server has a database of its own."""


@pytest.fixture(scope="module")
def site(new_site):
    site = new_site()
    site.token = site.command("token", "ada").stdout.split()[-1]
    site.graphs = [site.publish(each) for each in GRAPHS]
    yield site
    site.close()


@pytest.fixture(params=["auto", "legacy"])
def connect(site, provider, request):
    @asynccontextmanager
    async def client():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {site.token}"}, timeout=60) as http,
            Client(streamable_http_client(f"{site.url}/mcp", http_client=http), mode=request.param) as connected,
        ):
            yield connected

    return client


async def test_variables_are_typed_parameters_and_an_object_is_structured(connect, site):
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        double = tools[f"graph_{site.graphs[1][:8]}"]
        result = await client.call_tool(double.name, {"n": 4})
    assert tools[bot(site)].input_schema["required"] == ["message"]
    assert (double.description, double.input_schema["required"]) == ("Doubles a number.", ["n"])
    assert double.input_schema["properties"]["n"]["type"] == "number" and "secret" not in str(tools)
    assert result.structured_content == {"twice": 8}


async def test_a_long_run_reports_progress(connect, provider, site):
    provider.script("One", pause := Pause(), " two")

    async def hear(progress, total, message):
        if progress:
            pause.set()

    async with connect() as client:
        result = await client.call_tool(bot(site), {"message": "hi"}, progress_callback=hear)
    assert (result.is_error, result.content[0].text) == (False, "One two")


async def test_a_failure_is_a_tool_error(connect, provider, site):
    provider.script(Refuse(400, "no such model"))
    async with connect() as client:
        failed = await client.call_tool(bot(site), {"message": "hi"})
        wrong = await client.call_tool(site.graphs[1], {"n": "many"})
        with pytest.raises(MCPError, match="no tool named"):
            await client.call_tool("nothing", {})
    assert failed.is_error and "no such model" in failed.content[0].text
    assert wrong.is_error and "“n” must be a number" in wrong.content[0].text


async def test_a_question_is_answered_from_the_inbox_while_the_call_waits(connect, site):
    waits = asyncio.Event()

    async def hear(progress, total, message):
        if "inbox" in message:
            waits.set()

    async with connect() as client, Account(site.url) as ada:
        call = asyncio.create_task(client.call_tool(site.graphs[2], {"message": "Well?"}, progress_callback=hear))
        await asyncio.wait_for(waits.wait(), 30)
        run = (await ada.get("/inbox/")).partition('data-run="')[2][:36]
        await ada.post(f"/inbox/{run}/answer/", data={"question": "a#1", "field-text": "Yes"})
        assert (await call).content[0].text == "Yes"


async def test_hanging_up_stops_the_run(site, provider):
    provider.script("One", Pause())
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    call["params"] = {"name": bot(site), "arguments": {"message": "hi"}}
    headers = {"Authorization": f"Bearer {site.token}", "Accept": "application/json, text/event-stream"}
    async with httpx2.AsyncClient(timeout=60) as http:
        calling = asyncio.create_task(http.post(f"{site.url}/mcp", json=call, headers=headers))
        await eventually(lambda: provider.seen)
        calling.cancel()
        await asyncio.wait([calling])
    assert await asyncio.to_thread(provider.seen[0].closed_early.wait, 15)


def test_it_takes_a_token(site):
    assert httpx2.post(f"{site.url}/mcp", json={}).status_code == 401


async def test_a_russian_name_is_offered_in_latin_letters_and_a_file_is_filled_by_a_data_url(connect, site):
    async with connect() as client:
        [tool] = (each for each in (await client.list_tools()).tools if each.title == "Reads")
        town, _scan = tool.input_schema["properties"]
        letter = {"scan": "data:text/plain,Dear%20Ann"}
        results = [await client.call_tool(tool.name, letter | {name: "Омск"}) for name in (town, "город")]
        private = await client.call_tool(tool.name, {"scan": f"{site.url}/healthz"})
    assert re.fullmatch("[a-zA-Z0-9_.-]{1,64}", town)
    assert [result.content[0].text for result in results] == ["Омск: Dear Ann"] * 2
    assert (private.is_error, "is a private address" in private.content[0].text) == (True, True)


def test_a_page_of_another_site_may_call(site):
    asked = {"Origin": "https://app.example", "Access-Control-Request-Headers": "authorization, mcp-protocol-version"}
    preflight = httpx2.options(f"{site.url}/mcp", headers=asked)
    headers = {"Origin": asked["Origin"], "Authorization": f"Bearer {site.token}"}
    headers["Accept"] = "application/json, text/event-stream"
    reply = httpx2.post(f"{site.url}/mcp", headers=headers, json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    assert preflight.headers["access-control-allow-headers"] == asked["Access-Control-Request-Headers"]
    assert [(each.status_code, each.headers["access-control-allow-origin"]) for each in (preflight, reply)] == [
        (204, "*"),
        (200, "*"),
    ]
