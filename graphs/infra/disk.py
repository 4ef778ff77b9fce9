"""Keeps files from filling the disk of an SQLite database.

SQLite needs free space even to delete, since every change goes to its log first. A disk that is quite full could not
be emptied from within Provod.
"""

import shutil
from pathlib import Path

from django.db import connection

from graphs.infra.outages import DiskNearlyFull

RESERVE_BYTES = 20_000_000  # twice the largest batch that `erasing` deletes


def free_bytes() -> float:
    """PostgreSQL's disk cannot be seen from here, and counts as endless."""
    if connection.vendor != "sqlite":
        return float("inf")
    return shutil.disk_usage(Path(connection.settings_dict["NAME"]).resolve().parent).free


def require_room() -> None:
    """Call it before storing a part of a file."""
    if free_bytes() < RESERVE_BYTES:
        raise DiskNearlyFull("less than the reserve is free on the database's disk")


def give_back_room() -> None:
    """What was stored and deleted again takes room in SQLite's log until that is emptied."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
