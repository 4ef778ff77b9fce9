"""What each release stored opens, whole, in this one. The files in `tests/releases/` are never rewritten."""

import json
import re
import sqlite3
import zipfile
from base64 import b64encode
from contextlib import closing
from pathlib import Path

import pytest

from graphs.engine import graphfile
from graphs.engine.planner import make_plan
from graphs.engine.wires import WireType
from graphs.nodes.catalogue import CATALOGUE
from tests.support.remote import Account, answers_in
from tests.support.server import until

pytestmark = pytest.mark.slow

RELEASES = sorted((Path(__file__).parents[1] / "releases").iterdir())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
STORED_KEY = "from graphs.models import Connection; print(Connection.objects.get().for_models().key)"


def load_database(release, installation):
    installation.environment.pop("DATABASE_URL", None)
    (installation.folder / "secret_key").write_text(json.loads((release / "facts.json").read_text())["secret_key"])
    with closing(sqlite3.connect(installation.folder / "provod.sqlite3")) as database:
        database.executescript((release / "database.sql").read_text())


@each_release
def test_its_graph_file_opens_and_is_written_back_the_same(release):
    graph = graphfile.read(content := (release / "graph.json").read_bytes())
    assert not make_plan(graph, CATALOGUE).errors
    assert {edge.type for edge in graph.edges} == set(WireType)
    assert graphfile.write(graph).encode() == content


@each_release
@pytest.mark.parametrize("form", ["database", "backup"])
async def test_its_data_opens_and_its_waiting_run_goes_on(release, form, installation, provider):
    facts = json.loads((release / "facts.json").read_text())
    graph = facts["graph"]
    installation.environment |= provider.environment
    if form == "backup":
        assert installation.command("restore", release / "backup.zip").returncode == 0
    else:
        load_database(release, installation)

    async with Account(installation.serve().url) as ada:
        assert answers_in(await ada.get(f"/graphs/{graph}/")) == [facts.get("answer", "tool said: 42")]
        assert facts.get("traced", "6*7") in await ada.get(f"/runs/{facts['finished']}/step/?at=agent")
        assert facts["finished"] in await ada.get(f"/graphs/{graph}/runs/")
        for path, text in facts.get("pages", {}).items():
            assert text in await ada.get(path), path
        assert "bob" in await ada.get(f"/graphs/{graph}/sharing/")
        await ada.post(f"/graphs/{graph}/edit/", json={"op": "undo"})
        assert await ada.get(f"/graphs/{graph}/export/") == (release / "graph.json").read_text()

        chat = await ada.chat(graph, facts["conversation"])
        await chat.hear("data-decide")
        await chat.socket.send_json({"type": "decide", "run": facts["waiting"], "ask": "ask#1", "approved": True})
        assert answers_in((await chat.ended())[1]) == ["echo: second (The office opens at nine.)"]
        await chat.say("third")
        await chat.hear("data-decide")
        remembered = [message["content"] for message in provider.requests[0]["messages"]]
        assert {
            facts.get("answer", "42"),
            "second (The office opens at nine.)",
            "third (The office opens at nine.)",
        } <= set(remembered)

        assert "Conversations are not kept for review" in await ada.get(f"/graphs/{graph}/activity/")
        assert 'id="releases"' in await ada.get(f"/graphs/{graph}/publication/")

        ada.http.headers["Authorization"] = f"Bearer {facts['token']}"
        names = {model["id"]: model["name"] for model in json.loads(await ada.get("/v1/models"))["data"]}
        assert f"<title>{names[graph]}" in await ada.get(f"/graphs/{graph}/") and names[graph]
    assert installation.command("shell", "--command", STORED_KEY).stdout.split()[-1] == "sk-stored"


async def test_the_first_releases_visitors_are_counted_and_stay_private_once_review_is_on(installation):
    release = RELEASES[0]
    facts = json.loads((release / "facts.json").read_text())
    graph = f"/graphs/{facts['graph']}"
    installation.environment.pop("DATABASE_URL", None)
    with closing(sqlite3.connect(installation.folder / "provod.sqlite3")) as database:
        database.executescript((release / "database.sql").read_text())
        database.executescript("""
            UPDATE chat_conversation SET way = 'public', user_id = NULL;
            UPDATE chat_run SET started_at = datetime('now');
        """)

    async with Account(installation.serve().url) as ada:
        await ada.post(f"{graph}/publication/review/", data={"keep": "on"})
        page, export = await ada.get(f"{graph}/activity/"), await ada.get(f"{graph}/activity/export/")
    assert page.count("A private conversation") == 2
    assert re.search(r'data-chart="runs".*?<b>(\d+)</b>', page, re.S)[1] == "1"  # the other still waits
    assert "first" not in export.partition("\n")[2] and export.count('"unknown"') == 2


async def test_the_second_releases_runs_get_their_order_their_team_and_their_person(installation, provider):
    release = RELEASES[1]
    facts = json.loads((release / "facts.json").read_text())
    graph = "/graphs/a3b895bd-a301-4405-a8f4-1f1facffcb56"
    installation.environment |= provider.environment
    installation.environment.pop("DATABASE_URL", None)
    (installation.folder / "secret_key").write_text(facts["secret_key"])
    with closing(sqlite3.connect(installation.folder / "provod.sqlite3")) as database:
        database.executescript((release / "database.sql").read_text())
        # A triggered conversation that another team paid for, before the graph moved; and review is off.
        database.executescript("""
            UPDATE chat_conversation SET way = 'webhook' WHERE way = 'test';
            UPDATE graphs_call SET team_id = 2 WHERE way = 'test';
            UPDATE graphs_graph SET keeps_for_review = 0;
        """)

    async with Account(installation.serve().url) as ada:
        await ada.post(f"{graph}/publication/review/", data={"keep": "on"})
        assert "Too short" not in await ada.get(f"{graph}/activity/")
    with closing(sqlite3.connect(installation.folder / "provod.sqlite3")) as database:
        turns = database.execute("""
            SELECT way, team_id, person, number, private_comment
            FROM chat_run JOIN chat_conversation ON conversation_id = chat_conversation.id ORDER BY started_at
        """).fetchall()
        state = database.execute("SELECT person, user_id, record FROM chat_userstate ORDER BY id DESC").fetchone()
    assert turns == [
        *[("program", 1, "", number, "Too short" if number == 3 else "") for number in (1, 2, 3)],
        *[("webhook", 2, "", number, "") for number in (1, 2, 3)],
        *[("draft", 1, "@me", number, "") for number in (1, 2)],
    ]
    assert state == ("@me", 1, '{"value":3}')


def with_more_files(backup, copy):
    """The release's one file has no original. This adds one that was misread, and one that could not be read."""
    with zipfile.ZipFile(backup) as stored, zipfile.ZipFile(copy, "w") as written:
        tables = {name: stored.read(name).decode() for name in stored.namelist()}
        document, passage = (json.loads(tables[f"graphs.{name}.jsonl"]) for name in ("document", "passage"))
        misread, failed = b64encode(b"Pumps are blue").decode(), b64encode(b"Valves are red").decode()
        added = {
            "document": [
                document | {"id": "2", "name": "misread.txt"},
                document
                | {"id": "3", "name": "failed.txt", "state": "failed", "passage_count": "0", "content": failed},
            ],
            "uploadpiece": [{"id": "1", "document_id": "2", "content": misread}],
            "passage": [passage | {"id": "2", "document_id": "2", "text": "Pumps are"}],
        }
        for name, rows in added.items():
            tables[f"graphs.{name}.jsonl"] += "".join(f"{json.dumps(row)}\n" for row in rows)
        for name, text in tables.items():
            written.writestr(name, text)
    return copy


def test_the_second_releases_files_are_read_again_if_they_have_originals(installation, provider, tmp_path_factory):
    backup = with_more_files(RELEASES[1] / "backup.zip", tmp_path_factory.mktemp("backup") / "backup.zip")
    installation.environment |= provider.environment
    assert installation.command("restore", backup).returncode == 0
    installation.serve()
    until(lambda: len(provider.seen) == 2, 60)
    code = "print(*Passage.objects.order_by('document').values_list('document__edition', 'text'))"
    wanted = "(0, 'The office opens at nine.') (1, 'Pumps are blue') (1, 'Valves are red')"
    until(lambda: wanted in installation.command("shell", "--command", code).stdout, 60)


@each_release
def test_its_database_is_backed_up_before_it_is_upgraded(release, installation):
    load_database(release, installation)
    done = installation.command("backup", installation.folder / "before.zip")
    assert done.returncode == 0, done.stderr
