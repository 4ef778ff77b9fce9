import os
import zipfile
import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from chat.journal import store
from chat.models import Run
from provod.management import archive, schema
from provod.management.support import claim_the_data


class Command(BaseCommand):
    help = "Fills an empty database from a backup, of this version or an earlier one, from either kind of database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        schema.refuse_a_newer_database()
        if schema.has_accounts():
            raise CommandError("This database has accounts already. Restore into an empty one.")
        # A running server would go on storing secrets under the key that this replaces.
        with claim_the_data():
            self._restore(file)

    def _restore(self, file: Path) -> None:
        try:
            with zipfile.ZipFile(file) as backup:
                key = archive.restore(backup)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
            raise CommandError(f"{file} is not a Provod backup, or is damaged. Nothing was restored.") from None
        schema.migrate()
        # Such a run went on after the backup was made, and resuming it would do again whatever it did then.
        for run in Run.objects.filter(status=Run.RUNNING):
            transaction.atomic(store.give_up)(run, "The answer was under way when the backup was made.")
        (key_file := settings.DATA_DIR / "secret_key").touch(0o600)
        key_file.write_text(key)
        self.stdout.write(f"Restored {file}.")
        if os.environ.get("PROVOD_SECRET_KEY", key) != key:
            self.stderr.write(
                f"Its secrets were stored under another key. Set PROVOD_SECRET_KEY to the text of {key_file}."
            )
