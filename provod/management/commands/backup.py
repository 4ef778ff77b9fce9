import os
import tempfile
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection

from provod.management import archive, schema

COUNTED = {
    "auth.user": "Accounts",
    "graphs.graph": "Graphs",
    "chat.conversation": "Conversations",
    "graphs.document": "Knowledge files",
}
WRONG_KEY = (
    "This secret key opens none of the stored keys of connections, so they could not be restored. "
    "Set PROVOD_SECRET_KEY, or PROVOD_DATA_DIR, as for the server."
)


class Command(BaseCommand):
    help = "Writes everything, the secret key too, to one file. It only reads, so the server may go on running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            self._check_source_and_destination(file)
            rows = _write_then_replace(file)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}. Nothing was written.") from None
        except DatabaseError as error:
            raise CommandError(f"Nothing was written, since {schema.location()} could not be read: {error}") from None
        self.stdout.write(f"Wrote {file} from {schema.location()}.")
        self.stdout.write(" ".join(f"{title}: {rows[table]}." for table, title in COUNTED.items()))
        self.stdout.write("It holds the secret key, so keep it as safe as the keys themselves.")

    def _check_source_and_destination(self, file: Path) -> None:
        if not schema.has_accounts():
            raise CommandError(
                f"There is nothing to back up: {schema.location()} holds no accounts. Nothing was written. "
                "Set PROVOD_DATA_DIR, or DATABASE_URL, as for the server."
            )
        schema.refuse_a_newer_database()
        if file.resolve() in (settings.DATA_DIR / "secret_key", Path(connection.settings_dict["NAME"]).resolve()):
            raise CommandError(f"{file} is Provod's own data. Name a new file for the backup.")
        if not archive.has_the_right_key():
            if file.exists():
                raise CommandError(f"{WRONG_KEY} {file} is left as it is. To back up the rest, name a new file.")
            self.stderr.write(WRONG_KEY)


def _write_then_replace(file: Path) -> Counter[str]:
    """The old file stays whole until the new one is on the disk. Returns the number of rows of each table."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        (draft := Path(folder, "backup")).touch(0o600)
        with draft.open("wb") as output:
            rows = archive.write(output)
            output.flush()
            os.fsync(output.fileno())
        draft.replace(file)
    return rows
