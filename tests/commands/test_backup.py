"""A backup never replaces a good file with one that restores less."""

import io
import zipfile

import pytest
from django.core.management import CommandError, call_command

from graphs.models import own_team
from graphs.models.fields import seal
from provod.management import archive

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def nightly(tmp_path):
    (file := tmp_path / "nightly.zip").write_bytes(b"last night")
    return file


def test_a_folder_with_no_database_is_refused_and_gets_none(installation, nightly):
    done = installation.command("backup", nightly)
    assert (done.returncode, nightly.read_bytes()) == (1, b"last night")
    assert "nothing to back up" in done.stderr
    assert not (installation.folder / "provod.sqlite3").exists()


def test_a_database_with_no_accounts_is_refused(nightly):
    with pytest.raises(CommandError, match="nothing to back up"):
        call_command("backup", nightly)
    assert nightly.read_bytes() == b"last night"


def test_a_backup_names_its_source_and_counts(stored, nightly):
    stored(), stored()
    call_command("backup", nightly, stdout=(output := io.StringIO()))
    assert "Accounts: 1. Graphs: 2. Conversations: 0. Knowledge files: 0." in output.getvalue()
    assert "test.sqlite3" in output.getvalue() or "PostgreSQL" in output.getvalue()
    assert zipfile.ZipFile(nightly).testzip() is None


def test_a_backup_that_breaks_off_leaves_the_old_file_and_no_other(ada, nightly, monkeypatch):
    def fill_the_disk(file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(archive, "write", fill_the_disk)
    with pytest.raises(CommandError, match="No space left"):
        call_command("backup", nightly)
    assert [file.read_bytes() for file in nightly.parent.iterdir()] == [b"last night"]


def test_a_backup_with_the_wrong_secret_key_replaces_no_file(ada, nightly, settings):
    own_team(ada).connections.create(name="own", sealed_key=seal("sk-own"))
    call_command("backup", nightly)
    good = nightly.read_bytes()
    settings.SECRET_KEY = "that of another data folder"
    with pytest.raises(CommandError, match="PROVOD_SECRET_KEY"):
        call_command("backup", nightly)
    assert nightly.read_bytes() == good
    call_command("backup", nightly.with_name("new.zip"), stderr=(warning := io.StringIO()))
    assert "PROVOD_SECRET_KEY" in warning.getvalue()


def test_a_backup_is_not_written_over_the_data_itself(ada, settings):
    with pytest.raises(CommandError, match="own data"):
        call_command("backup", settings.DATA_DIR / "secret_key")
