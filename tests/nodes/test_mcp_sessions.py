"""A strict MCP server that keeps sessions, as the specification's version of 2025-06-18 describes them."""

import asyncio
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.agents import mcp_server, mcp_session
from graphs.providers.closing import close_all
from tests.nodes.test_mcp import ask, why_away
from tests.providers.test_hosted import CASES, world_of
from tests.support.provider import tool_call

EITHER = {
    "type": "object",
    "properties": {"project_id": {"type": "string"}, "url": {"type": "string"}},
    "anyOf": [{"required": ["project_id"]}, {"required": ["url"]}],
}


@pytest.fixture
async def server():
    server = SimpleNamespace(sessions=set(), begun=0, done=[], pages=1, cursor=None, hangs=False, requests=0)

    def result_of(message):
        if message["method"] == "tools/list":
            page = int(message.get("params", {}).get("cursor", 0))
            more = {"nextCursor": server.cursor or str(page + 1)} if page + 1 < server.pages else {}
            return {"tools": [{"name": f"tool{page}", "inputSchema": EITHER}], **more}
        server.done.append(message["params"]["arguments"])
        server.sessions.clear()  # it restarts after each call
        return {"content": [{"type": "text", "text": f"call {len(server.done)}"}]}

    async def handle(request):
        server.requests += 1
        if server.hangs:
            await asyncio.Event().wait()
        if request.method != "POST":
            return web.Response(status=405)
        message = await request.json()
        reply = {"jsonrpc": "2.0", "id": message.get("id")}
        if message["method"] == "initialize":
            server.begun += 1
            server.sessions.add(session := f"session-{server.begun}")
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "strict", "version": "1"}}
            result = about | {"protocolVersion": "2025-06-18"}
            return web.json_response(reply | {"result": result}, headers={"Mcp-Session-Id": session})
        if (session := request.headers.get("Mcp-Session-Id")) not in server.sessions:
            return web.Response(status=404 if session else 400)
        return (
            web.json_response(reply | {"result": result_of(message)}) if "id" in message else web.Response(status=202)
        )

    async with RawTestServer(handle) as started:
        server.url = str(started.make_url("/mcp"))
        yield server
        await close_all()  # the sessions say goodbye while it still listens


async def test_after_a_404_a_new_session_is_begun_and_each_call_is_carried_out_once(provider, server):
    for number in range(3):
        provider.script(tool_call("tool0", {"url": str(number)}, f"call_{number}"))
    turn = await ask(url=server.url)
    assert [event["result"] for event in turn.of("tool_returned")] == ["call 1", "call 2", "call 3"]
    assert (server.done, server.begun, turn.of("note", in_chat=True)) == ([{"url": each} for each in "012"], 3, [])


async def test_claude_takes_a_schema_with_alternatives_at_its_top(provider, server):
    claude = CASES["Claude"].stand_in(provider)
    turn = await ask(world_of(CASES["Claude"], provider), url=server.url)
    assert (turn.answer, claude.refused) == ("It is call 1.", [])


@pytest.mark.parametrize(("cursor", "count"), [(None, 45), ("1", 2)], ids=["45 pages", "a cursor that repeats"])
async def test_a_list_of_tools_is_read_to_its_end(provider, server, cursor, count):
    server.pages, server.cursor = 45, cursor
    await ask(url=server.url)
    assert [tool["function"]["name"] for tool in provider.requests[0]["tools"]] == [f"tool{n}" for n in range(count)]


async def test_a_list_with_no_end_is_refused(provider, server, monkeypatch):
    monkeypatch.setattr(mcp_session, "MOST_TOOLS", 30)
    server.pages = 10**9
    assert why_away(await ask(url=server.url)) == "The MCP server lists more than 30 tools."


async def test_a_server_that_keeps_silent_is_not_waited_for_in_the_next_turn(provider, server, monkeypatch):
    monkeypatch.setattr(mcp_session, "CONNECT_SECONDS", 0.5)
    monkeypatch.setattr(mcp_server, "SLOW_SECONDS", 0.1)
    server.hangs = True
    assert "did not answer within" in why_away(await ask(url=server.url))
    assert "a moment ago" in why_away(await ask(url=server.url))
    assert server.requests <= 1
