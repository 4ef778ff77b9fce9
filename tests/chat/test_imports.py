"""Another builder's file comes in by the page, the command and the API."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from graphs.editing import edits
from graphs.editing.drafts import draft_of
from graphs.engine.graphfile import write
from graphs.models import Graph, own_team
from tests.importers import test_openapi
from tests.importers.dify import answer, file, llm
from tests.importers.test_mcp import agent_flow, offered, tool
from tests.support.provider import tool_call

books = test_openapi.books  # the fixture

FIND = {"type": "knowledge-retrieval", "dataset_ids": ["abc"], "query_variable_selector": ["sys", "query"]}
FLOW = file(
    "start>find find>odd odd>reply reply>say",
    find=FIND,
    odd={"type": "teleport"},
    reply=llm("user: hi"),
    say=answer("{{#reply.text#}}"),
)


async def test_the_api_says_what_is_missing(program):
    stored = (await program.post("/graphs", content=FLOW)).json()
    assert (stored["complete"], stored["notes"][0]["node"], stored["notes"][0]["level"]) == (False, "odd", "missing")
    assert (await program.post(f"/graphs/{stored['id']}/publish")).status_code == 422
    replaced = await program.put(f"/graphs/{stored['id']}", content=file("start>say", say=answer("Hi")))
    assert (replaced.json()["complete"], replaced.json()["problems"]) == (True, [])


def test_the_commands_convert_and_import(ada, tmp_path, capsys):
    (path := tmp_path / "flow.txt").write_bytes(FLOW)
    call_command("convert", path, "--json")
    converted = json.loads(capsys.readouterr().out)
    call_command("import", path, "--owner", "ada")
    assert "missing odd: " in capsys.readouterr().err
    assert (converted["complete"], json.loads(draft_of(Graph.objects.get()).file())) == (False, converted["graph"])


def test_a_stale_report_changes_only_what_was_chosen_on_it(signed_in, ada):
    own_team(ada).knowledge_bases.create(name="Ours", connection="default")
    report = signed_in.post(f"/teams/{own_team(ada).pk}/import/", {"file": SimpleUploadedFile("a.json", FLOW)}).url
    edits.apply(Graph.objects.get(), ada, {"op": "settings", "node": "gpt_4o", "settings": {"model": "theirs"}})
    shown = {"shown-model:gpt_4o": "", "model:gpt_4o": "", "shown-connection:gpt_4o": "default"}
    for _click in range(2):
        signed_in.post(report, shown | {"connection:gpt_4o": "builtin", "knowledge:Dify abc": "Ours"})
    nodes = draft_of(graph := Graph.objects.get()).plan.nodes
    assert nodes["gpt_4o"].stored.settings == {"model": "theirs", "connection": "builtin"}
    assert (nodes["find"].settings["knowledge"], graph.edits.count()) == ("Ours", 2)


def test_the_report_speaks_its_readers_language_and_notices_what_was_matched(signed_in, ada):
    own_team(ada).knowledge_bases.create(name="Ours", connection="default")
    report = signed_in.post(f"/teams/{own_team(ada).pk}/import/", {"file": SimpleUploadedFile("a.json", FLOW)}).url
    before = signed_in.get(report).text
    assert ("match these below: Dify abc" in before, "holds no documents" in before) == (True, True)
    assert "holds no documents" not in signed_in.get(report, headers={"Accept-Language": "ru"}).text
    signed_in.post(report, {"knowledge:Dify abc": "Ours"})
    after = signed_in.get(report, headers={"Accept-Language": "en"}).text
    assert ("match these below" in after, "holds no documents" in after) == (False, False)


def test_the_report_asks_for_a_servers_connection_and_matches_it(signed_in, ada):
    own_team(ada).connections.create(name="Ours", provider="http", base_url="https://a.example/mcp")
    flow = SimpleUploadedFile("a.yml", file("start>it it>say", it=tool("add"), say=answer("ok")))
    report = signed_in.post(f"/teams/{own_team(ada).pk}/import/", {"file": flow}).url
    before = signed_in.get(report).text
    assert ("match these below: sums" in before, "Make the connection “sums”" in before) == (True, True)
    signed_in.post(report, {"service:sums": "Ours"})
    after = signed_in.get(report).text
    assert ("Complete: everything" in after, "Make the connection" in after) == (True, False)


async def test_an_imported_agent_changes_a_record_only_after_asking(program, provider, books, settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    listed = [
        {"type": "api", "provider_name": test_openapi.ID, "provider_show_name": "books", "tool_name": name}
        for name in ("getBook", "putBook")
    ]
    stored = (await program.post("/graphs", content=(flow := agent_flow(tools=listed)))).json()
    path = f"/graphs/{stored['id']}"
    assert (stored["complete"], (await program.post(f"{path}/publish")).status_code) == (False, 422)
    await program.put(
        "/connections/books", json={"provider": "http", "address": str(books.make_url("/")), "key": "ours"}
    )
    await program.put(path, content=write(test_openapi.with_its_document(flow)))
    await program.post(f"{path}/publish")
    provider.script(tool_call("putBook", {"id": "7", "stars": 4}))
    run = await program.do(f"{path}/runs", message="hi", wait=True)
    assert (run["status"], offered(provider), books.seen) == ("waiting", ["getBook", "putBook"], [])
    await program.do(f"/runs/{run['id']}/answers", ask=run["asks"][0]["id"], approved=True, wait=True)
    assert books.seen == [("PUT", "/books/7", "Bearer ours", '{"stars": 4}')]
