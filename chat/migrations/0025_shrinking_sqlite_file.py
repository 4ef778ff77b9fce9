"""Makes an SQLite file shrink when rows are deleted. That takes one rewrite, of a new file too."""

import logging
from typing import Any

from django.db import OperationalError, migrations

logger = logging.getLogger(__name__)


def turn_on_auto_vacuum(apps: Any, editor: Any) -> None:
    if editor.connection.vendor != "sqlite":
        return
    with editor.connection.cursor() as cursor:
        if cursor.execute("PRAGMA auto_vacuum").fetchone()[0]:
            return
        temp_store = cursor.execute("PRAGMA temp_store").fetchone()[0]
        try:
            for statement in ("PRAGMA temp_store=FILE", "PRAGMA auto_vacuum=FULL", "VACUUM"):
                cursor.execute(statement)
        except OperationalError as error:
            logger.warning(
                "The database could not be rewritten, so deleting will not shrink its file: %s. "
                "When the disk has room, stop the server and run: sqlite3 %s 'PRAGMA auto_vacuum=FULL; VACUUM'",
                error,
                editor.connection.settings_dict["NAME"],
            )
        cursor.execute(f"PRAGMA temp_store={temp_store}")


class Migration(migrations.Migration):
    atomic = False  # VACUUM cannot run in a transaction

    dependencies = [("chat", "0024_only_packed_journals"), ("graphs", "0024_bytes_only_in_pieces")]

    operations = [migrations.RunPython(turn_on_auto_vacuum, migrations.RunPython.noop)]
