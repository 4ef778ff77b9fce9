"""What a call of an OpenAPI operation sends, and where."""

import json
from urllib.parse import parse_qsl

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.credentials.service import QUERY, HttpService
from graphs.web.openapi.reducing import reduce
from tests.support.graphs import node
from tests.support.openapi import (
    FILE,
    FORM,
    MULTIPART,
    NUMBER,
    TEXT,
    body,
    many,
    one,
    orders,
    parameter,
    record,
    ref,
    spec,
)
from tests.support.provider import tool_call
from tests.support.running import LOOPBACK, Talk, World, run_step
from tests.tables.files import THROUGH, send

AGENT = "start.output>agent.input model.llm>agent.llm api.extension>agent.extensions agent.output>out.input"
KEY = "sesame-0123456789"


@pytest.fixture(params=["as written", "reduced"])
def stored(request):
    """Reducing a document must change no request."""
    return lambda document: document if request.param == "as written" else reduce(json.dumps(document).encode())


@pytest.fixture
def call(site, stored):
    def run(document, arguments=None, service=None, **settings):
        settings = ({"connection": "shop"} if service else {"url": site.url}) | settings
        step = node("openapi_call", spec=stored(document), operation="it", arguments="input", **settings)
        return run_step(step, arguments or {}, world=World(services={"shop": service}))

    return run


def service_at(address, **more):
    return HttpService(address, "Authorization", KEY, LOOPBACK, **more)


@pytest.mark.parametrize(
    ("declared", "value", "pairs"),
    [
        ({}, ["a b", "c&d=%41+"], [("q", "a b"), ("q", "c&d=%41+")]),
        ({"explode": False}, [1, 2.0], [("q", "1,2")]),
        ({"style": "spaceDelimited"}, ["a", "b"], [("q", "a b")]),
        ({"style": "pipeDelimited"}, ["a", "b"], [("q", "a|b")]),
        ({"style": "deepObject"}, {"at": {"gt": 1}, "in": ["x"]}, [("q[at][gt]", "1"), ("q[in][0]", "x")]),
        ({}, {"a": 1, "b": False}, [("a", "1"), ("b", "false")]),
        ({"explode": False}, {"a": 1, "b": "я"}, [("q", "a,1,b,я")]),
        ({"content": {"application/json": {}}}, {"a": [1]}, [("q", '{"a": [1]}')]),
        ({"required": True, "schema": TEXT | {"default": "2026"}}, None, [("q", "2026")]),
        ({"schema": TEXT | {"default": "2026"}}, None, []),
        ({"explode": False}, [], []),
        ({}, 0, [("q", "0")]),
    ],
)
async def test_a_query_is_written_in_its_style(call, site, declared, value, pairs):
    await call(spec(one(parameters=[parameter("q", schema={}) | declared])), {"q": value})
    assert list(site.seen[0].url.query.items()) == pairs


@pytest.mark.parametrize(
    ("name", "sent"), [(None, ["a,b"]), ("ssv", ["a b"]), ("tsv", ["a\tb"]), ("pipes", ["a|b"]), ("multi", ["a", "b"])]
)
async def test_swagger_has_collection_formats_in_queries_and_forms(call, site, name, sent):
    listed = many() | ({"collectionFormat": name} if name else {})
    parameters = [{"$ref": "#/parameters/q"}, listed | {"name": "f", "in": "formData"}]
    where = {"host": site.url.removeprefix("http://"), "basePath": "/v2", "schemes": ["http"]}
    shared = {"q": listed | {"name": "q", "in": "query"}}
    document = spec(one("post", parameters=parameters), swagger="2.0", parameters=shared, **where)
    await call(document, {"q": ["a", "b"], "f": ["a", "b"]}, url="")
    [seen] = site.seen
    assert (seen.url.path, seen.url.query.getall("q")) == ("/v2/it", sent)
    assert parse_qsl(seen.body) == [("f", each) for each in sent]


async def test_swagger_has_its_body_among_the_parameters(call, site):
    parameters = [{"name": "pet", "in": "body", "schema": {"$ref": "#/definitions/Pet"}}]
    document = spec(one("post", parameters=parameters), swagger=2.0, definitions={"Pet": record(name=TEXT)})
    await call(document, {"name": "Rex"})
    assert (site.seen[0].headers["Content-Type"], site.seen[0].body) == ("application/json", '{"name": "Rex"}')


@pytest.mark.parametrize(
    ("declared", "value", "path"),
    [
        ({}, "a b?c#%2e%2e", "/it/a%20b%3Fc%23%252e%252e/x"),
        ({}, [1, 2], "/it/1,2/x"),
        ({"style": "label", "explode": True}, [1, 2], "/it/.1.2/x"),
        ({"style": "matrix", "explode": True}, [1, 2], "/it/;id=1;id=2/x"),
        ({"x-multi-segment": True}, "docs/a.md", "/it/docs/a.md/x"),
        ({"description": "The ID or URL-encoded path."}, "group/project", "/it/group%2Fproject/x"),
    ],
)
async def test_a_path_is_filled_in(call, site, declared, value, path):
    await call(spec(one(path="/it/{id}/x", parameters=[parameter("id", "path", {}, **declared)])), {"id": value})
    assert site.seen[0].url.raw_path == path


@pytest.mark.parametrize(
    ("declared", "value"),
    [
        *(({}, value) for value in ("..", ".", "", " ", [], "1/owner", "..\\x", "..;x")),
        ({"x-multi-segment": True}, "a/../../x"),
        ({"description": "URL-encoded"}, "%2e%2e%2fx"),
        ({"style": "label"}, "."),
    ],
)
async def test_a_parameter_cannot_leave_its_path(call, site, declared, value):
    document = spec(one("delete", "/it/{id}", [parameter("id", "path", {}, **declared)]))
    assert "is a part of the path" in (await call(document, {"id": value})).error
    assert not site.seen


async def test_json_leaves_out_what_is_read_only_and_nulls_that_are_not_allowed(call, site):
    line = record(id=NUMBER | {"readOnly": True}, size=TEXT, gift={"type": ["string", "null"]})
    order = {"allOf": [ref("Line"), record(note=TEXT | {"nullable": True}, lines=many(ref("Line")), extra={})]}
    document = spec(one("put", requestBody=body(order)), components={"schemas": {"Line": line}})
    lines = json.dumps([{"id": 2, "size": None, "gift": None}])
    await call(document, {"id": 1, "size": None, "note": None, "lines": lines, "extra": {"any": None}})
    assert json.loads(site.seen[0].body) == {"note": None, "lines": [{"gift": None}], "extra": {"any": None}}


async def test_a_body_is_one_argument_if_a_parameter_has_the_name_of_a_property(call, site):
    await call(spec(one("put", "/it/{id}", requestBody=body(record(id=NUMBER)))), {"id": 1, "body": {"id": 2}})
    assert (site.seen[0].url.path, site.seen[0].body) == ("/it/1", '{"id": 2}')


async def test_a_form_nests_with_brackets_where_its_encoding_says_so(call, site):
    schema = record(name=TEXT, items=many(record(price=TEXT)), tags=many(), where=record(city=TEXT))
    form = body(schema, FORM, encoding={"items": {"style": "deepObject", "explode": True}})
    given = {"name": "a&b", "items": [{"price": "p"}], "tags": ["x", "y"], "where": {"city": "Oslo"}}
    await call(spec(one("post", requestBody=form)), given)
    pairs = [("name", "a&b"), ("items[0][price]", "p"), ("tags", "x"), ("tags", "y"), ("where", '{"city": "Oslo"}')]
    assert (site.seen[0].headers["Content-Type"], parse_qsl(site.seen[0].body)) == (FORM, pairs)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"q": None}, "These arguments are missing: q."),
        ({"q": "a", "qq": "b"}, "“it” has no argument “qq”. It has: q, X-Note."),
        ({"q": "a", "Authorization": "mine"}, "no argument “Authorization”"),
        ({"q": "a", "X-Note": "a\r\nHost: b"}, "holds a line break"),
    ],
)
async def test_arguments_that_do_not_fit_send_nothing(call, site, arguments, words):
    headers = [parameter(name, "header") for name in ("X-Note", "Authorization")]
    assert words in (await call(spec(one(parameters=[parameter("q", required=True), *headers])), arguments)).error
    assert not site.seen


@pytest.mark.parametrize(
    ("server", "path", "held", "url", "reached"),
    [
        *(("https://shop.example/api/v1", "/it", held, "", "/api/v1/it") for held in ("", "/", "/api", "/api/v1/")),
        ("https://shop.example/api/v1", "/it", "/gate/api", "", "/gate/api/v1/it"),
        ("https://shop.example/api/v1", "/it", "/v2", "", "/v2/it"),
        ("https://shop.example", "/v1/it", "/v1", "", "/v1/it"),
        ("/v1", "/it", "", "", "/v1/it"),
        ("https://shop.example/v1", "/it", "", "/", "/it"),
        ("https://shop.example/v1", "/it", "/api", "beta", "/api/beta/it"),
    ],
)
async def test_a_services_address_may_hold_the_base_path_or_not(call, site, server, path, held, url, reached):
    await call(spec(one(path=path), servers=[{"url": server}]), service=service_at(site.url + held), url=url)
    assert (site.seen[0].url.path, site.seen[0].headers["Authorization"]) == (reached, f"Bearer {KEY}")


async def test_a_credential_stays_under_its_services_address(call, site):
    service = service_at(f"{site.url}/api")
    assert "outside the address" in (await call(spec(one()), service=service, url=f"{site.url}/other")).error
    elsewhere = spec(one(servers=[{"url": "https://files.example"}]), servers=[{"url": "https://shop.example"}])
    assert "is served by files.example" in (await call(elsewhere, service=service)).error
    assert not site.seen


async def test_a_key_that_is_listed_as_a_parameter_comes_from_the_service(call, site):
    service = service_at(site.url, auth=QUERY, parameter="key")
    await call(spec(one(parameters=[parameter("key", required=True)])), service=service)
    assert dict(site.seen[0].url.query) == {"key": KEY}


async def test_with_no_service_the_documents_server_is_used(call, site):
    variables = {"port": {"default": int(site.url.rpartition(":")[2])}, "stage": {"default": "live"}}
    servers = [{"url": "http://127.0.0.1:{port}/{stage}/", "variables": variables}]
    assert (await call(spec(one(), servers=servers), url="")).value == {"ok": True}
    assert site.seen[0].url.path == "/live/it"
    assert "no whole address" in (await call(spec(one(), servers=[{"url": "/v1"}]), url="")).error


@pytest.mark.parametrize(("method", "key", "tries"), [("put", None, 2), ("post", None, 1), ("post", "k", 2)])
async def test_only_what_is_safe_to_repeat_is_retried(call, site, monkeypatch, method, key, tries):
    monkeypatch.setattr("graphs.web.sending.FIRST_RETRY_SECONDS", 0)
    site.reply = lambda: web.Response(status=503, text="Busy")
    document = spec(one(method, parameters=[parameter("idempotency-key", "header")]))
    assert "503" in (await call(document, {"idempotency-key": key}, retries=1)).error
    assert len(site.seen) == tries


@pytest.fixture
async def echo():
    """Answers with what a real parser makes of the body."""

    async def handle(request):
        if request.content_type != MULTIPART:
            return web.json_response([request.content_type, await request.text()])
        parts = await request.multipart()
        return web.json_response(
            [[part.name, part.filename, part.headers.get("Content-Type"), await part.text()] async for part in parts]
        )

    async with RawTestServer(handle) as server:
        yield str(server.make_url(""))


PAPERS = body(record(papers=many(FILE), title=TEXT, about=record(year=NUMBER)), MULTIPART)
PAPER = ["papers", "a.txt", "text/plain", "A"]


@pytest.mark.parametrize(
    ("declared", "arguments", "sent"),
    [
        (
            PAPERS,
            '{"papers": files, "title": "T", "about": {"year": 1} }',
            [["title", None, None, "T"], ["about", None, "application/json", '{"year": 1}'], PAPER],
        ),
        (body(FILE, "application/octet-stream"), '{"body": files[0]}', ["application/octet-stream", "A"]),
        (body(FILE, "*/*"), '{"body": files[0]}', ["text/plain", "A"]),
        (body(record(a=TEXT), "application/xml"), '{"body": "<a/>"}', ["application/xml", "<a/>"]),
    ],
)
async def test_a_step_passes_files_as_values(echo, stored, declared, arguments, sent):
    document = stored(spec(one("post", requestBody=declared)))
    step = node("openapi_call", spec=document, operation="it", arguments=arguments, url=echo)
    assert (await send(Talk(THROUGH, it=step), {"a.txt": b"A"})).value == sent


async def test_a_model_names_a_file_of_the_conversation(echo, provider):
    talk = Talk(
        AGENT, api=node("tool_openapi", spec=spec(one("post", requestBody=PAPERS)), operations=["it"], url=echo)
    )
    await send(talk, {"a.txt": b"A"})
    provider.script(tool_call("it", {"papers": ["b.txt"]}))
    provider.script(tool_call("it", {"papers": ["a.txt"]}, "call_2"))
    refused, sent = (event["result"] for event in (await talk.say("Send it")).of("tool_returned"))
    assert refused == "Error: Nothing was sent. There is no file b.txt. There are: a.txt."
    assert json.loads(sent) == [PAPER]


@pytest.mark.parametrize(("ticked", "offered"), [([], ["getOrder"]), (["changeOrder", "gone"], ["changeOrder"])])
async def test_an_agent_is_offered_what_is_ticked_or_else_what_only_reads(site, provider, ticked, offered):
    provider.script(tool_call("deleteOrder", {"number": 7}))
    await Talk(AGENT, api=node("tool_openapi", spec=orders(site.url), operations=ticked)).say()
    assert [tool["function"]["name"] for tool in provider.requests[0]["tools"]] == offered
    assert not site.seen


async def test_an_optional_body_is_sent_whole_or_not_at_all(call, site):
    document = spec(one("post", requestBody=body(record("name", name=TEXT, note=TEXT)) | {"required": False}))
    assert "missing: name" in (await call(document, {"note": "a"})).error
    await call(document)
    [seen] = site.seen
    assert seen.body == ""


async def test_a_files_type_may_be_the_default_of_a_header_parameter(echo, stored):
    header = parameter("Content-type", "header", TEXT | {"default": "application/x-tar"})
    document = stored(spec(one("post", parameters=[header], requestBody=body(FILE, "application/octet-stream"))))
    step = node("openapi_call", spec=document, operation="it", arguments='{"body": files[0]}', url=echo)
    assert (await send(Talk(THROUGH, it=step), {"a.txt": b"A"})).value == ["application/x-tar", "A"]
