"""Only the commands that are meant to migrate do, and none works on the database of a newer version."""

import json
import sqlite3
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

RELEASE = Path(__file__).parents[1] / "releases" / "0.1.0"


def test_an_older_database_is_only_read_and_its_backup_is_whole(installation):
    installation.environment.pop("DATABASE_URL", None)
    facts = json.loads((RELEASE / "facts.json").read_text())
    (installation.folder / "secret_key").write_text(facts["secret_key"])
    with closing(sqlite3.connect(installation.folder / "provod.sqlite3")) as database:
        database.executescript((RELEASE / "database.sql").read_text())
        before = list(database.iterdump())
        backup = installation.folder / "backup.zip"
        assert installation.command("backup", backup).returncode == 0
        assert "provod migrate" in installation.command("token", "ada").stderr
        assert list(database.iterdump()) == before

    # That release's own backup is known to restore, so one with the same contents does too.
    with zipfile.ZipFile(backup) as ours, zipfile.ZipFile(RELEASE / "backup.zip") as theirs:
        assert sorted(ours.namelist()) == sorted(theirs.namelist())
        for name in set(theirs.namelist()) - {"manifest.json", "graphs.tally.jsonl"}:  # its counters differ
            assert ours.read(name) == theirs.read(name), name
        manifests = [json.loads(each.read("manifest.json")) for each in (ours, theirs)]
    assert sorted(manifests[0]["migrations"]) == sorted(manifests[1]["migrations"])


def test_no_server_starts_on_a_database_with_an_unknown_migration(installation):
    installation.environment.pop("DATABASE_URL", None)
    with closing(sqlite3.connect(installation.folder / "provod.sqlite3")) as database:
        database.executescript((RELEASE / "database.sql").read_text())
        database.executescript("INSERT INTO django_migrations VALUES (999, 'chat', '9999_later', '2030-01-01')")
    done = installation.command("serve", "--port", 0)
    assert (done.returncode, "a newer version" in done.stderr, "chat.9999_later" in done.stderr) == (1, True, True)


@pytest.fixture
def newer_database(transactional_db, ada):
    recorder = MigrationRecorder(connection)
    rows = [("graphs", "9999_later"), ("provod", "9.0.0")]
    for row in rows:
        recorder.record_applied(*row)
    yield
    for row in rows:
        recorder.record_unapplied(*row)


@pytest.mark.parametrize(
    "command",
    ["migrate", "token ada", f"export {uuid4()}", "backup new.zip", "restore old.zip"],
    ids=lambda command: command.split()[0],
)
def test_a_newer_database_is_refused_with_both_versions(command, newer_database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.zip").write_bytes((RELEASE / "backup.zip").read_bytes())
    with pytest.raises(CommandError, match=rf"Provod 9\.0\.0.* this is {version('provod')}"):
        call_command(*command.split())


def test_migrating_notes_the_version_for_an_older_one_to_name(db):
    assert MigrationRecorder.Migration.objects.filter(app="provod").latest("pk").name == version("provod")


@pytest.mark.slow
def test_an_old_backup_restores_into_a_newer_empty_database_with_its_files_remarks(installation):
    with (
        zipfile.ZipFile(RELEASE / "backup.zip") as old,
        zipfile.ZipFile(backup := installation.folder / "backup.zip", "w") as changed,
    ):
        for name in old.namelist():
            changed.writestr(name, old.read(name).replace(b'"remark": ""', b'"remark": "As it was told"'))
    assert installation.command("migrate").returncode == 0
    done = installation.command("restore", backup)
    assert done.returncode == 0, done.stderr
    code = "from graphs.models import Document; print(Document.objects.first().remark)"
    assert "As it was told" in installation.command("shell", "--command", code).stdout
