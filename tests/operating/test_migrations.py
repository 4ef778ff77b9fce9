"""What the migrations make of data that the files in `tests/releases/` do not hold."""

import json
import sqlite3
import zipfile
import zlib
from base64 import b64encode
from contextlib import closing
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from chat.journal import packing
from graphs.knowledge.words import words_of

pytestmark = pytest.mark.slow

RELEASES = Path(__file__).parents[1] / "releases"
STEP = {"node": "agent", "at": "agent", "time": 1}
CALL = {"event": "model_call", **STEP, "request": {}, "input_tokens": 5, "output_tokens": 3}
ADDED_TO_CALLS = {"written": {}, "cut": False, "at_limit": False, "within": ""}
READ = """
import json
from chat.activity.listing import costs_of
from chat.journal import store
from graphs.infra.pieces import each_of
runs = list(Run.objects.all())
print(json.dumps({
    "journals": {str(run.pk): store.read(run.pk) for run in runs},
    "costs": {str(key): [str(each), each.input_tokens, each.output_tokens] for key, each in costs_of(runs).items()},
    "days": Spending.objects.count(),
    "files": {each.name: [piece.decode() for piece in each_of(each.pieces)] for each in Document.objects.all()},
    "words": {each.text: bytes(each.words).hex() for each in Passage.objects.all()},
}))
"""


def tables_of(release):
    with zipfile.ZipFile(RELEASES / release / "backup.zip") as backup:
        names = [name for name in backup.namelist() if name.endswith(".jsonl")]
        return {name.removesuffix(".jsonl"): list(map(json.loads, backup.read(name).splitlines())) for name in names}


def migrated(installation, release, tables):
    """What Provod reads once it has restored that release's backup with these rows."""
    path = installation.folder / "backup.zip"
    with zipfile.ZipFile(RELEASES / release / "backup.zip") as stored, zipfile.ZipFile(path, "w") as written:
        written.writestr("manifest.json", stored.read("manifest.json"))
        for name, rows in tables.items():
            written.writestr(f"{name}.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))
    for command in (["restore", path], ["shell", "--command", READ]):
        done = installation.command(*command)
        assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def kept(opaque):
    call = {"id": "a.1", "function": {"name": "sums", "arguments": '{"expression": "6*7"}'}}
    reply = {"tool_calls": [call], "opaque": {"anthropic": opaque}}
    return {"event": "kept", **STEP, "key": "k", "result": {"value": {"written": {"output": "So"}, "reply": reply}}}


def test_the_first_releases_journals_costs_files_and_passages(installation):
    tables, facts = tables_of("0.1.0"), json.loads((RELEASES / "0.1.0" / "facts.json").read_text())
    marked = [{"\0": "a" * packing.DIGEST_CHARS}, {"a": {"\0": ["text", ["b"]]}, "\0": None}, "\ud83d \0 ё"]
    odd = {"event": "gave", **STEP, "outputs": {"output": marked}}
    thought = {"type": "thinking", "thinking": "Hm", "signature": "s"}
    page = {"id": "99", "run_id": facts["waiting"], "first": "99"}
    tables["chat.journalpage"] += [page | {"events": json.dumps([odd, CALL, kept({"thinking": [thought]})])}]
    tables["graphs.document"] += [
        tables["graphs.document"][0] | {"id": "2", "name": "big.txt", "content": b64encode(b"ab" * 250_001).decode()}
    ]
    texts = ["Цена садового насоса", "Refunds: PN-4079", "东京是日本的首都", "ＡＢＣ हिन्दी", "—"]
    tables["graphs.passage"] = [
        tables["graphs.passage"][0] | {"id": str(key), "text": text} for key, text in enumerate(texts, 1)
    ]
    pages = [page for page in tables["chat.journalpage"] if page["run_id"] == facts["finished"]]
    finished = [event for page in pages for event in json.loads(page["events"])]

    found = migrated(installation, "0.1.0", tables)

    added = {"model_call": ADDED_TO_CALLS, "run_finished": {"remarks": []}}
    assert found["journals"][facts["finished"]] == [event | added.get(event["event"], {}) for event in finished]
    used = {"type": "tool_use", "id": "a_1", "name": "sums", "input": {"expression": "6*7"}}
    blocks = [thought, {"type": "text", "text": "So"}, used]
    assert found["journals"][facts["waiting"]][-3:] == [odd, CALL | ADDED_TO_CALLS, kept({"blocks": blocks})]
    assert found["costs"] == {facts["finished"]: ["unknown", 22, 14], facts["waiting"]: ["unknown", 16, 10]}
    assert found["days"] == 0
    assert found["files"] == {"hours.txt": [], "big.txt": ["ab" * 250_000, "ab"]}
    assert found["words"] == {text: words_of(text).tobytes().hex() for text in texts}


def test_a_run_of_the_first_release_that_ended_under_the_second(installation):
    tables = tables_of("0.2.0")
    run = next(run for run in tables["chat.run"] if any(call["run"] == run["id"] for call in tables["graphs.call"]))
    reply = json.loads(run["reply"]) | {"input_tokens": 1000, "output_tokens": 500, "remarks": ["It was cut."]}
    run |= {"metered": "False", "reply": json.dumps(reply)}
    ending = {"event": "run_finished", "status": "ok", "answer": "\ud83d"}
    call = CALL | {"request": {"\0": "own"}}
    page = {"id": "999", "run_id": run["id"], "first": "999", "events": "[]"}
    as_packed = [call | {"request": {"\0": ["object", [["\0", "own"]]]}}, ending]
    tables["chat.journalpage"] += [page | {"packed": b64encode(zlib.compress(json.dumps(as_packed).encode())).decode()}]

    found = migrated(installation, "0.2.0", tables)

    assert found["journals"][run["id"]][-2:] == [call | ADDED_TO_CALLS, ending | {"remarks": ["It was cut."]}]
    cost, *tokens = found["costs"][run["id"]]
    assert (cost.endswith("unknown"), tokens) == (True, [1000, 500])


@pytest.mark.parametrize("release", [None, "0.1.0"])
def test_a_new_or_an_old_sqlite_file_shrinks_when_rows_are_deleted(installation, release):
    installation.environment.pop("DATABASE_URL", None)
    path = installation.folder / "provod.sqlite3"
    if release:
        with closing(sqlite3.connect(path)) as database:
            database.executescript((RELEASES / release / "database.sql").read_text())
    assert installation.command("migrate").returncode == 0
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA auto_vacuum").fetchone() == (1,)


def test_a_disk_too_full_for_the_rewrite_does_not_stop_the_upgrade(caplog):
    class Full(sqlite3.Cursor):
        def execute(self, statement):
            if statement == "VACUUM":
                raise OperationalError("database or disk is full")
            return super().execute(statement)

    migration = import_module("chat.migrations.0025_shrinking_sqlite_file")
    with closing(sqlite3.connect(":memory:")) as database:
        full = SimpleNamespace(vendor="sqlite", settings_dict={"NAME": "a"}, cursor=lambda: closing(Full(database)))
        migration.turn_on_auto_vacuum(None, SimpleNamespace(connection=full))
    assert "disk is full" in caplog.text
