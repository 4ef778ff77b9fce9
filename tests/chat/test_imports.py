"""Another builder's file comes in by the page, the command and the API."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from graphs.editing import edits
from graphs.editing.drafts import draft_of
from graphs.models import Graph, own_team
from tests.importers.dify import answer, file, llm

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
