"""The protocol's own conformance suite, against /mcp of a real server."""

import asyncio
import json

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer

from tests.support.graphs import document, node
from tests.support.mcp_conformance import conformance, passed

pytestmark = pytest.mark.slow

THROUGH = "start.output>a.input a.output>out.input"
# The suite calls tools by fixed names, with no arguments. Each is a published graph that does what the suite describes.
TOOLS = {
    "test_simple_text": node("template", template="Some text."),
    "test_error_handling": node("expression", expression="1 / 0"),
    "test_tool_with_progress": node("delay", seconds=6),
}
PASSING = "server-initialize ping tools-list tools-call-simple-text tools-call-error tools-call-with-progress "
PASSING += "dns-rebinding-protection"
DO_NOT_APPLY = {
    "It declares no resources": "resources-list resources-read-text resources-read-binary resources-templates-read "
    "resources-subscribe resources-unsubscribe",
    "It declares no prompts, and so nothing to complete": "prompts-list prompts-get-simple prompts-get-with-args "
    "prompts-get-embedded-resource prompts-get-with-image completion-complete",
    "It declares no logging": "logging-set-level tools-call-with-logging",
    "A graph has its own models": "tools-call-sampling",
    "A question waits in the inbox": "tools-call-elicitation elicitation-sep1034-defaults elicitation-sep1330-enums",
    "Files are links": "tools-call-image tools-call-audio tools-call-embedded-resource tools-call-mixed-content",
    "It keeps no session": "server-sse-polling server-sse-multiple-streams",
    "No graph's variables make the schema that is asked for": "json-schema-2020-12",
}


@pytest.fixture(autouse=True)
def _other_threads_see_the_database():
    """The server has a database of its own."""


@pytest.fixture
def site(new_site):
    site = new_site()
    site.token = site.command("token", "ada").stdout.split()[-1]
    form = node("entry", form=True)
    site.graphs = {name: site.publish(document(THROUGH, name, start=form, a=step)) for name, step in TOOLS.items()}
    yield site
    site.close()


@pytest.fixture
async def address(site):
    """A proxy that adds the token, which the suite cannot send, and puts a graph's id in the place of a tool's name."""

    async def forward(request):
        if (body := await request.read()) and (message := json.loads(body)).get("method") == "tools/call":
            message["params"]["name"] = site.graphs.get(message["params"]["name"], "unknown")
            body = json.dumps(message).encode()
        headers = {name: value for name, value in request.headers.items() if name.lower() != "content-length"}
        headers["Authorization"] = f"Bearer {site.token}"
        async with http.request(request.method, f"{site.url}/mcp", headers=headers, data=body) as reply:
            response = web.StreamResponse(status=reply.status, headers={"Content-Type": reply.content_type})
            await response.prepare(request)
            async for piece in reply.content.iter_any():
                await response.write(piece)
        return response

    proxy = web.Application()
    proxy.router.add_route("*", "/mcp", forward)
    async with aiohttp.ClientSession() as http, LoopbackServer(proxy) as server:
        yield str(server.make_url("/mcp"))


async def test_every_scenario_that_applies_passes(address):
    results = await asyncio.to_thread(conformance, "server", "--url", address, "--suite", "all")
    assert passed(results) == set(PASSING.split())
    assert set(results) - passed(results) == set(" ".join(DO_NOT_APPLY.values()).split())
    assert "1 / 0" in json.dumps(results["tools-call-error"])
