import logging

from django.apps import apps
from django.core import serializers

from graphs.infra.database import in_database
from graphs.models import Connection
from graphs.models.fields import seal
from graphs.publishing import launches
from tests.support.graphs import node
from tests.support.provider import Refuse
from tests.support.sockets import Tab

MARKER = "marker-9313"
WIRES = (
    "start.output>a.input own.llm>a.llm a.error>out.input start.output>b.input model.llm>b.llm b.error>out.input "
    "start.output>call.input api.data>call.service call.error>out.input"
)


async def test_a_key_a_header_and_a_password_appear_nowhere(
    stored, ada, cookie, signed_in, provider, monkeypatch, caplog, worker
):
    """Each server quotes the secret back in its refusal, as real ones do."""
    caplog.set_level(logging.DEBUG, "graphs")
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url.replace("://", f"://user:{MARKER}-password@"))
    monkeypatch.setenv("OPENAI_API_KEY", "")
    provider.respond = lambda body: [
        Refuse(
            401,
            "no "
            + {"own": f"{MARKER}-key", "scripted": f"{MARKER}-password"}.get(body.get("model"), f"{MARKER}-header"),
        )
    ]

    def set_up():
        nodes = {
            "a": node("llm_response"),
            "b": node("llm_response"),
            "own": node("llm", connection="own", model="own"),
        }
        graph = stored(WIRES, **nodes, call=node("http_request", url="/x"), api=node("http_service", service="api"))
        common = {"team": graph.team, "base_url": provider.url, "trusted": True}
        Connection.objects.create(name="own", provider="compatible", sealed_key=seal(f"{MARKER}-key"), **common)
        Connection.objects.create(
            name="api", provider="http", header="X-Key", sealed_key=seal(f"{MARKER}-header"), **common
        )
        launches.publish(graph, ada)
        return graph

    graph = await in_database(set_up)
    async with Tab(graph.get_absolute_url(), cookie) as tab:
        run = await tab.say("hello")
        assert (await tab.ended()).count("failed:") >= 3

    def all_that_is_shown_or_stored():
        here = graph.get_absolute_url()
        urls = [
            here,
            f"{here}export/",
            f"{here}history/compare/?from=1",
            f"/teams/{graph.team_id}/connections/",
            f"/runs/{run}/",
        ]
        urls += [f"/runs/{run}/step/?at={step}" for step in ("a", "b", "call", "api")]
        urls += [f"/connections/{connection.pk}/" for connection in Connection.objects.all()]
        pages = [signed_in.get(url) for url in urls]
        assert {page.status_code for page in pages} == {200}
        return [page.text for page in pages] + [
            serializers.serialize("json", model.objects.all()) for model in apps.get_models()
        ]

    assert sum(MARKER in str(seen.headers) or "Basic" in str(seen.headers) for seen in provider.seen) == 3
    assert MARKER not in str([await in_database(all_that_is_shown_or_stored), tab.heard, caplog.text])
