"""A node is given its OpenAPI document, from a file or an address."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from graphs.editing import library
from graphs.editing.drafts import draft_of
from graphs.models.fields import seal
from graphs.web.openapi import loading
from tests.support import graphs
from tests.support.openapi import orders
from tests.support.website import Reply, Website, _Handler

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def graph(team, bob):
    api = graphs.node("tool_openapi", spec=orders("https://old.example"), connection="shop")
    return library.create_graph(team, bob, graphs.graph(api=api))


@pytest.fixture
def load(graph, bob):
    return lambda node="api", **data: bob.client.post(reverse("openapi_load", args=[graph.pk, node]), data).text


@pytest.fixture
def shop():
    with Website() as shop:
        shop.pages["/docs/openapi.json"] = Reply(orders("/v1").encode())
        yield shop


def stored(graph):
    graph.refresh_from_db()
    return json.loads(draft_of(graph).plan.nodes["api"].settings["spec"])


def test_an_upload_replaces_the_document_and_the_inspector_shows_only_its_summary(graph, load, bob):
    assert load(file=SimpleUploadedFile("a.json", orders("https://new.example").encode("utf-16"))) == ""
    assert stored(graph)["servers"] == [{"url": "https://new.example"}]
    page = bob.client.get(reverse("inspect", args=[graph.pk]), {"key": "api"}).text
    assert "Operations: 3" in page
    assert "changeOrder" not in page


def test_a_refusal_keeps_the_old_document(graph, load, shop, settings, monkeypatch):
    address = f"{shop.url}/docs/openapi.json"
    assert "is a private address" in load(address=address)
    assert not shop.seen
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    assert "answered 404. Check the address" in load(address=f"{shop.url}/gone")
    assert "Version 1 is not read" in load(file=SimpleUploadedFile("a.yaml", b"swagger: 1"))
    assert "That node has been deleted." in load("gone", address=address)
    monkeypatch.setattr(loading, "DOCUMENT_BYTES", 100)
    assert "larger than the limit" in load(address=address)
    assert stored(graph)["servers"] == [{"url": "https://old.example"}]


class _Private(_Handler):
    def do_GET(self):
        if self.headers["Authorization"] == "Bearer sesame-0123456789":
            return super().do_GET()
        return self.send_error(401)


@pytest.mark.parametrize(("held", "said"), [("/docs", ""), ("/v1", "The server answered 401.")])
def test_only_a_document_under_the_connections_address_gets_its_key(graph, load, shop, team, settings, held, said):
    settings.ALLOWED_NETWORKS, shop.RequestHandlerClass = ["127.0.0.1"], _Private
    team.connections.create(
        name="shop",
        provider="http",
        base_url=shop.url + held,
        header="Authorization",
        sealed_key=seal("sesame-0123456789"),
    )
    assert load(address=f"{shop.url}/docs/openapi.json")[:24] == said
    assert stored(graph).get("x-provod-source") == (None if said else f"{shop.url}/docs/openapi.json")
