import os
import zipfile
import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from chat.journal import store
from chat.models import Run
from provod.management import archive
from provod.management.support import migrate


class Command(BaseCommand):
    help = "Fills an empty database from a backup, of this version or an earlier one, from either kind of database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with zipfile.ZipFile(file) as backup:
                key = archive.restore(backup)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
            raise CommandError(f"{file} is not a Provod backup, or is damaged. Nothing was restored.") from None
        migrate()
        # Such a run went on after the backup was made, and resuming it would do again whatever it did then.
        for run in Run.objects.filter(status=Run.RUNNING):
            store.give_up(run, "The answer was under way when the backup was made.")
        (key_file := settings.DATA_DIR / "secret_key").touch(0o600)
        key_file.write_text(key)
        self.stdout.write(f"Restored {file}.")
        if os.environ.get("PROVOD_SECRET_KEY", key) != key:
            self.stderr.write(
                f"Its secrets were stored under another key. Set PROVOD_SECRET_KEY to the text of {key_file}."
            )
