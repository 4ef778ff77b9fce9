import json

import pytest
from aiohttp import web

from graphs.credentials.service import HttpService
from graphs.providers.addresses import Reach
from graphs.providers.masking import mask
from tests.support.graphs import node
from tests.support.provider import Refuse, tool_call
from tests.support.running import LOOPBACK, World, run, run_step

SECRET = "marker/77+x"
AWKWARD = 'a/b?c=d&e+f #"ж\\\n{{ 1 }}'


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
    assert turn.error == "“HTTP request” failed: The server answered 404: No such page"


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


JSON_TYPE = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("body", "headers", "value", "sent", "kind"),
    [
        ("{{ input }}", {}, '{"a": 1}', '{"a": 1}', "application/json"),
        ("{{ input }}", JSON_TYPE, "[1]", "[1]", "application/json"),
        ("{{ input }}", {}, {"a": None}, '{"a": null}', "application/json"),
        ("{{ input | tojson }}", {}, "hi", '"hi"', "application/json"),
        ("{{ input }}", JSON_TYPE, "hi", '"hi"', "application/json"),
        ("{{ input }}", {}, "42", "42", "text/plain; charset=utf-8"),
        ("{{ input }}", {"Content-Type": "text/csv"}, "[1]", "[1]", "text/csv"),
    ],
)
async def test_a_body_that_is_one_value_goes_out_as_what_it_is(site, body, headers, value, sent, kind):
    await run_step(node("http_request", method="POST", url=site.url, body=body, headers=headers), value)
    assert (site.seen[0].body, site.seen[0].headers["Content-Type"]) == (sent, kind)


PRICES = "Цена чая выросла, а кофе подешевел. Заказ доставят в пятницу."


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ('\ufeff{"a": "я"}'.encode(), "application/json; charset=utf-8", {"a": "я"}),
        ('{"a": "я"}'.encode("utf-16"), "application/json", {"a": "я"}),
        ('{"a": "é€→😀"}'.encode(), "application/problem+json", {"a": "é€→😀"}),
        (PRICES.encode("cp1251"), "text/plain", PRICES),
        (PRICES.encode("koi8-r"), "text/plain; charset=koi8-r", PRICES),
        (b'{"a": 1}\n{"a": 2}\n', "application/x-ndjson", '{"a": 1}\n{"a": 2}\n'),
        (b"", "application/json", ""),
    ],
)
async def test_a_response_is_read_however_it_is_encoded(site, body, kind, expected):
    site.reply = lambda: web.Response(body=body, headers={"Content-Type": kind})
    assert (await run_step(node("http_request", url=site.url))).output("it") == expected


async def test_broken_json_under_a_json_type_fails_the_step(site):
    site.reply = lambda: web.Response(body=b'{"a": ', content_type="application/json")
    assert "marked as JSON, but is not valid" in (await run_step(node("http_request", url=site.url))).error


def test_a_short_key_that_is_no_word_is_masked_in_any_response():
    assert mask("ab12", "ab12 and crab123", is_error=False) == "… and crab123"


@pytest.mark.parametrize(("status", "shown"), [(200, "a demo demonstration"), (401, "a … demonstration")])
async def test_a_key_that_is_a_word_is_masked_only_alone_and_in_an_error(site, status, shown):
    site.reply = lambda: web.Response(text="a demo demonstration", status=status)
    world = World(services={"api": HttpService(site.url, "X-Key", "demo", LOOPBACK)})
    nodes = {"api": node("http_service", service="api"), "it": node("http_request")}
    turn = await run("start.output>it.input api.data>it.service it.output>out.input", world=world, **nodes)
    assert (turn.error or turn.answer).endswith(shown)


@pytest.mark.parametrize(
    ("settings", "status", "requests"),
    [
        ({}, 503, 3),
        ({}, 404, 1),
        ({"method": "POST"}, 503, 1),
        ({"method": "POST", "headers": [{"name": "Idempotency-Key", "value": "{{ now }}"}]}, 503, 3),
    ],
)
async def test_only_a_request_that_is_safe_to_repeat_is_retried(provider, monkeypatch, settings, status, requests):
    monkeypatch.setattr("graphs.web.sending.FIRST_RETRY_SECONDS", 0.001)
    provider.respond = lambda body: (Refuse(status),)
    turn = await run_step(node("http_request", url=provider.url, retries=2, **settings))
    assert (f"answered {status}" in turn.error, len(provider.seen)) == (True, requests)


async def test_a_value_that_begins_a_services_path_keeps_the_authors_escaping(site):
    await through_service(f"{site.url}/v1", url="{{ 'a?admin=1#b' | urlencode }}/details")
    assert (site.seen[0].url.path, dict(site.seen[0].url.query)) == ("/v1/a?admin=1#b/details", {})
