import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from provod.management import archive
from provod.management.support import migrate


class Command(BaseCommand):
    help = "Writes everything, the secret key too, to one file. The server may go on running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        migrate()
        try:
            # Beside its destination, so that a backup that fails leaves the last one whole.
            with tempfile.TemporaryDirectory(dir=file.parent) as folder:
                (draft := Path(folder, "backup")).touch(0o600)
                with draft.open("wb") as output:
                    archive.write(output)
                draft.replace(file)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}. It holds the secret key, so keep it as safe as the keys themselves.")
