"""What several commands share."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.core.management.base import OutputWrapper
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from graphs.engine import limits
from graphs.engine.graph import Graph
from graphs.engine.phrases import Failure
from graphs.foreign import reading

logger = logging.getLogger(__name__)


def migrate() -> None:
    with one_at_a_time():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            _have_deletes_give_space_back()


def _have_deletes_give_space_back() -> None:
    """A database file that was made without this must be rewritten once, for which the disk needs room."""
    with connection.cursor() as cursor:
        if cursor.execute("PRAGMA auto_vacuum").fetchone()[0]:
            return
        try:
            for statement in ("PRAGMA temp_store=FILE", "PRAGMA auto_vacuum=FULL", "VACUUM"):
                cursor.execute(statement)
        except OperationalError as error:
            logger.warning("The database could not be rewritten, so deleting will not shrink its file: %s", error)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Processes that start together take turns at the schema."""
    if connection.vendor != "postgresql":
        with (settings.DATA_DIR / "migrating.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('provod.migrate'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('provod.migrate'))")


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
    migrate()
    try:
        return User.objects.get(username=username)
    except User.DoesNotExist:
        raise CommandError(f"There is no user named “{username}”. Create one with: provod createsuperuser") from None
