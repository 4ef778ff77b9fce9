"""What several commands share."""

import fcntl
from pathlib import Path
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.core.management.base import OutputWrapper

from graphs.engine import limits
from graphs.engine.graph import Graph
from graphs.engine.phrases import Failure
from graphs.importers import reading
from provod.management import schema


def claim_the_data() -> IO[str]:
    """For as long as the file stays open. A second server would take this one's runs for interrupted ones."""
    lock = (settings.DATA_DIR / "serving.lock").open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise CommandError(
            f"Another server is using {settings.DATA_DIR}. Stop it first, or choose another PROVOD_DATA_DIR. "
            "Several servers can share their data only with PostgreSQL and Redis."
        ) from None
    return lock


def read_graph(path: Path) -> Graph:
    imported = read_any(path)
    if imported.builder:
        raise Failure(f"{path}: This is an export of {imported.builder}. Make a graph file of it with: provod convert")
    return imported.graph


def read_any(path: Path) -> reading.Imported:
    """A graph file, or another builder's export."""
    try:
        with path.open("rb") as file:
            return reading.read(file.read(limits.FILE_BYTES + 1))
    except OSError as error:
        raise Failure(f"{path}: {error.strerror}.") from None
    except Failure as failure:
        raise Failure(f"{path}: {failure}") from None


def print_remarks(imported: reading.Imported, output: OutputWrapper) -> None:
    for remark in imported.remarks:
        output.write(f"{remark.level} {remark.node}: {remark.message}", style_func=str)


def user_named(username: str) -> User:
    schema.require_current()
    try:
        return User.objects.get(username=username)
    except User.DoesNotExist:
        raise CommandError(f"There is no user named “{username}”. Create one with: provod createsuperuser") from None
