"""What an argument, a redirect or a document must not be able to do."""

import json

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.credentials.service import QUERY, HttpService
from graphs.web.openapi import loading
from graphs.web.openapi.document import document_of
from graphs.web.openapi.reducing import reduce
from graphs.web.openapi.requests import arguments_to_send
from graphs.web.openapi.swagger import MOST_TYPES
from tests.support.graphs import node
from tests.support.openapi import NUMBER, TEXT, body, one, parameter, record, spec
from tests.support.running import LOOPBACK, World, run_step


@pytest.fixture
def call(site):
    def run(document, arguments=None, service=None, **settings):
        settings |= {"connection": "shop"} if service else {"url": site.url}
        stored = reduce(json.dumps(document).encode())
        step = node("openapi_call", spec=stored, operation="it", arguments="input", **settings)
        return run_step(step, arguments or {}, world=World(services={"shop": service}))

    return run


@pytest.mark.parametrize(
    ("schema", "value", "error"),
    [
        (TEXT, {"other": "x"}, "cannot be an object"),
        ({"type": "object"}, {"owner": "bob"}, "which is another parameter"),
        ({}, {"action": "delete"}, "which is another parameter"),
        ({}, {"_method": "DELETE"}, "which is another parameter"),
    ],
)
async def test_an_object_in_a_query_stands_in_for_no_other_parameter(call, site, schema, value, error):
    operation = one(path="/api?action=query", parameters=[parameter("owner"), parameter("q", schema=schema)])
    assert error in (await call(spec(operation), {"owner": "ann", "q": value})).error and not site.seen


async def test_an_operation_with_a_base_path_of_its_own_is_not_sent_to_another(call, site):
    document = spec(one(servers=[{"url": f"{site.url}/upload/v1"}]), servers=[{"url": f"{site.url}/v1"}])
    assert "is served by" in (await call(document, service=HttpService(f"{site.url}/v1", "Key", "", LOOPBACK))).error
    await call(document, service=HttpService(site.url, "Key", "", LOOPBACK))
    await call(document, service=HttpService(f"{site.url}/gateway/upload/v1", "Key", "", LOOPBACK))
    assert [each.url.path for each in site.seen] == ["/upload/v1/it", "/gateway/upload/v1/it"]


@pytest.mark.parametrize(("kind", "sent"), [("application/merge-patch+json", {"a": None}), ("application/json", {})])
def test_null_is_kept_in_a_merge_patch(kind, sent):
    document = document_of(spec(one("patch", requestBody=body(record(a=TEXT), kind))))
    assert arguments_to_send(document.named("it"), {"a": None}) == sent


def test_an_optional_body_requires_nothing_of_a_model():
    optional = body(record("name", name=TEXT)) | {"required": False}
    assert document_of(spec(one("post", requestBody=optional))).named("it").schema["required"] == []


async def test_reducing_keeps_what_decides_a_request(call, site):
    path = parameter("file", "path", required=True, description=f"{'Long words. ' * 50} URL-encoded.")
    version = parameter("v", schema=TEXT | {"default": 2.0}, required=True)
    await call(spec(one(path="/{file}", parameters=[path, version])), {"file": "a/b"}, headers={"X-App-Id": "7"})
    assert (str(site.seen[0].url), site.seen[0].headers["X-App-Id"]) == ("/a%2Fb?v=2.0", "7")


def test_a_small_document_cannot_ask_for_much_work():
    posting = {"operationId": "it", "parameters": [{"in": "body", "name": "b", "schema": NUMBER}]}
    swagger = {
        "swagger": "2.0",
        "consumes": [f"a/{number}" for number in range(1000)],
        "paths": {"/": {"post": posting}},
    }
    assert len(document_of(swagger).named("it").declared["requestBody"]["content"]) == MOST_TYPES
    name = "a" * 5000
    document = document_of(spec(one(parameters=[{"$ref": f"#/{name}"}]), **{name: parameter("q")}))
    assert "is not in the document" in str(document.fault_of("it"))


async def test_a_key_does_not_follow_a_documents_redirect(site):
    site.reply = lambda: web.json_response(spec(one()))

    async def guarded(request):
        return web.Response(status=302 if request.query else 401, headers={"Location": f"{site.url}{request.rel_url}"})

    async with RawTestServer(guarded) as first:
        service = HttpService(str(first.make_url("")), "", "sesame-0123456789", LOOPBACK, QUERY, "key")
        await loading.from_address(str(first.make_url("/spec")), LOOPBACK, service)
    assert [str(each.url) for each in site.seen] == ["/spec"]


async def test_a_post_is_not_repeated_for_a_401_after_its_redirect(call, site):
    class Tokens:
        async def access_token(self, rejection=None):
            return "token-0123456789"

    replies = iter([web.Response(status=303, headers={"Location": "/it?id=1"}), web.Response(status=401)])
    site.reply = lambda: next(replies)
    ended = await call(spec(one("post")), service=HttpService(site.url, "", "", LOOPBACK, tokens=Tokens()))
    assert "401" in ended.error and len(site.seen) == 2
