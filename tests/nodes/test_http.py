import asyncio
import json
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.nodes.support.services import HttpService
from graphs.providers.addresses import Reach
from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.running import LOOPBACK, World, run, run_step

SECRET = "marker/77+x"
AWKWARD = 'a/b?c=d&e+f #"ж\\\n{{ 1 }}'


@pytest.fixture
async def site():
    """Keeps each request, and answers with `reply`."""
    site = SimpleNamespace(seen=[], reply=lambda: web.json_response({"ok": True}))

    async def handle(request):
        site.seen.append(SimpleNamespace(url=request.rel_url, headers=request.headers, body=await request.text()))
        return site.reply() or await asyncio.Event().wait()

    async with RawTestServer(handle) as server:
        site.url = str(server.make_url(""))
        yield site


def through_service(base_url, header="Authorization", **settings):
    world = World(services={"api": HttpService(base_url, header, SECRET, LOOPBACK)})
    nodes = {"api": node("http_service", service="api"), "it": node("http_request", **settings)}
    return run("start.output>it.input api.data>it.service it.output>out.input", world=world, **nodes)


async def test_values_are_escaped_in_a_url(site):
    turn = await run_step(node("http_request", url=site.url + "/x/{{ input }}?q={{ input }}"), AWKWARD)
    assert turn.output("it") == {"ok": True}
    assert (site.seen[0].url.parts, dict(site.seen[0].url.query)) == (("/", "x", AWKWARD), {"q": AWKWARD})


async def test_a_value_may_be_the_whole_address(site):
    await run_step(node("http_request", url="{{ input }}"), f"{site.url}/a?b=c")
    assert str(site.seen[0].url) == "/a?b=c"


async def test_a_value_cannot_climb_out_of_its_path(site):
    turn = await run_step(node("http_request", url=site.url + "/users/{{ input }}/name"), "..")
    assert ("cannot be part of a path" in turn.error, site.seen) == (True, [])


async def test_values_are_escaped_in_a_json_body(site):
    body = '{"quoted": "<{{ input }}>", "bare": {{ input }}, "data": {{ data }}, "own": {{ input | tojson }}}'
    await run_step(node("http_request", method="POST", url=site.url, body=body), AWKWARD, data=[1, None])
    assert json.loads(site.seen[0].body) == {
        "quoted": f"<{AWKWARD}>",
        "bare": AWKWARD,
        "data": [1, None],
        "own": AWKWARD,
    }
    assert site.seen[0].headers["Content-Type"] == "application/json"


async def test_values_are_escaped_in_a_form(site):
    headers = {"content-type": "application/x-www-form-urlencoded"}
    await run_step(node("http_request", method="POST", url=site.url, headers=headers, body="q={{ input }}"), "a&b=c")
    assert site.seen[0].body == "q=a%26b%3Dc"


async def test_a_line_break_in_a_header_is_refused(site):
    turn = await run_step(node("http_request", url=site.url, headers={"X-A": "{{ input }}"}), "a\r\nX-B: b")
    assert ("line break" in turn.error, site.seen) == (True, [])


async def test_text_is_read_in_its_declared_encoding(site):
    site.reply = lambda: web.Response(text="привет", charset="cp1251")
    assert (await run_step(node("http_request", url=site.url))).answer == "привет"


async def test_an_error_status_fails_the_step(site):
    site.reply = lambda: web.Response(status=404, text="No such page")
    turn = await run_step(node("http_request", url=site.url))
    assert turn.error == "“it” failed: The server answered 404: No such page"


async def test_a_silent_server_times_out(site):
    site.reply = lambda: None
    assert "within 0.1 seconds" in (await run_step(node("http_request", url=site.url, timeout=0.1))).error


async def test_a_private_address_needs_the_administrators_leave(site):
    turn = await run_step(node("http_request", url=site.url), world=World(allowed=Reach()))
    assert ("is a private address" in turn.error, site.seen) == (True, [])


@pytest.mark.parametrize(("header", "sent"), [("Authorization", f"Bearer {SECRET}"), ("x-api-key", SECRET)])
async def test_a_service_adds_its_credential_which_no_event_holds(site, header, sent):
    site.reply = lambda: web.json_response(text=json.dumps({"you": [sent]}).replace("/", "\\/"))
    turn = await through_service(f"{site.url}/v1", header, url="items", headers={"Host": "other.test"})
    [seen] = site.seen
    assert (seen.url.path, seen.headers[header], f"http://{seen.headers['Host']}") == ("/v1/items", sent, site.url)
    assert turn.output("it") == {"you": [sent.replace(SECRET, "…")]}
    assert SECRET not in str(turn.events)


@pytest.mark.parametrize(("url", "asked"), [("items?a=1", "/v1/items?a=1&version=2"), ("?a=1", "/v1?a=1&version=2")])
async def test_a_services_own_query_is_kept(site, url, asked):
    await through_service(f"{site.url}/v1?version=2", url=url)
    assert str(site.seen[0].url) == asked


@pytest.mark.parametrize("url", ["../admin", "%2e%2e/admin", "..%2Fadmin", "SITE/v10", "SITE/admin"])
async def test_a_credential_stays_under_its_services_address(site, url):
    turn = await through_service(f"{site.url}/v1", url=url.replace("SITE", site.url))
    assert ("outside the address of its service" in turn.error, site.seen) == (True, [])


async def test_a_credential_goes_to_no_other_server(site, provider):
    assert "outside" in (await through_service(site.url, url=provider.url)).error
    site.reply = lambda: web.Response(status=307, headers={"Location": provider.url})
    assert (await through_service(site.url, "X-Key")).status == "ok"
    assert [SECRET in str(seen.headers) for seen in provider.seen] == [False]


async def test_an_agent_fills_in_an_http_tools_parameters(site, provider):
    tool = node("tool_http", name="weather", parameters=[{"name": "city"}], url=site.url + "/w?city={{ city }}")
    provider.script(tool_call("weather", {"city": "Köln & Bonn", "made_up": 1}))
    turn = await run("start.output>agent.input model.llm>agent.llm tool.extension>agent.extensions", tool=tool)
    assert (turn.output("agent"), dict(site.seen[0].url.query)) == ('tool said: {"ok": true}', {"city": "Köln & Bonn"})
