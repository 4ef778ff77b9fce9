"""Dify's custom tools run once their document and their connection are supplied."""

from dataclasses import replace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.importers.reading import read
from tests.importers.dify import end, file
from tests.importers.test_dify import missing
from tests.importers.test_mcp import NO_ROWS, tool, world_at
from tests.support.running import Talk

ID = "3f2b8c1e-5d4a-4b6f-9a7e-0c1d2e3f4a5b"
PROPERTIES = {"title": {"type": "string"}, "stars": {"type": "integer"}, "note": {"type": "string"}}
BODY = {"content": {"application/json": {"schema": {"type": "object", "properties": PROPERTIES}}}}
SPEC = {
    "openapi": "3.0.3",
    "info": {"title": "Books", "version": "1"},
    "paths": {
        "/books/{id}": {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}],
            "get": {"operationId": "getBook"},
            "put": {"operationId": "putBook", "requestBody": BODY},
            "delete": {"operationId": "dropBook"},
        }
    },
}


@pytest.fixture
async def books():
    async def handle(request):
        server.seen.append((request.method, request.path, request.headers["Authorization"], await request.text()))
        if request.path.endswith("cover"):
            return web.Response(body=b"\x00\x01\xff", content_type="application/octet-stream")
        return web.json_response([1] if request.path.endswith("list") else {"title": "Чай"})

    async with RawTestServer(handle) as server:
        server.seen = []
        yield server


def with_its_document(content):
    """As the report asks."""
    imported = read(content)
    [(key, message)] = missing(imported)
    assert "lacks the OpenAPI document of “books”" in message
    nodes = (
        replace(node, settings=node.settings | {"spec": SPEC} if node.id == key else node.settings)
        for node in imported.graph.nodes
    )
    return replace(imported.graph, nodes=tuple(nodes))


def supplied(content, books):
    talk = Talk.with_graph(with_its_document(content), world_at(str(books.make_url("/")), "books"))
    assert not talk.plan.problems
    return talk


def calling(name, schemas=(), **parameters):
    it = tool(name, schemas, "api", ID, **parameters) | {"provider_name": "books"}
    return file("start>it it>out", "workflow", it=it, out=end(text="it.text", json="it.json", files="it.files"))


async def test_a_node_keeps_its_operation_and_arguments(books):
    content = calling("putBook", ["stars: number"], id="7", title="On {{#sys.query#}}", stars="5", note="")
    turn = await supplied(content, books).say("tea")
    assert books.seen == [("PUT", "/books/7", "Bearer ours", '{"title": "On tea", "stars": 5}')]
    assert turn.value == {"text": '{"title": "Чай"}', "json": [{"title": "Чай"}], "files": []}


@pytest.mark.parametrize(("book", "text", "files"), [("list", "[1]", 0), ("cover", "", 1)])
async def test_a_list_is_only_text_and_bytes_are_a_file(books, book, text, files):
    value = (await supplied(calling("getBook", id=book), books).say()).value
    assert (value["text"], value["json"], len(value["files"])) == (text, NO_ROWS, files)
