"""Whether the database's tables match this version of Provod, and bringing them up to date.

Only `serve`, `worker`, `migrate` and `restore` change an existing database's schema. Any other command may be of a
newer version than the server that is running on it.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

OWN_APPS = ("graphs", "chat")
# Each version that migrates a database lists itself in Django's table of migrations, under this app, which has none.
# Every version can read that table, whatever has become of the others.
VERSIONS_APP = "provod"


def location() -> str:
    """The database in words, without its password."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(database["NAME"])
    return f"the PostgreSQL database “{database['NAME']}” on {database['HOST'] or 'this machine'}"


def exists() -> bool:
    """Whether Provod has made its tables. Asking creates no SQLite file."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return any(app in OWN_APPS for app, _name in MigrationRecorder(connection).applied_migrations())


def has_accounts() -> bool:
    if not exists():
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM auth_user LIMIT 1")
        return cursor.fetchone() is not None


def refuse_a_newer_database() -> None:
    loader = MigrationLoader(connection)
    unknown = [key for key in loader.applied_migrations if key[0] in OWN_APPS and key not in loader.disk_migrations]
    if not unknown:
        return
    ours, theirs = version("provod"), _last_migrated_by()
    newer = f"Provod {theirs}" if theirs not in (None, ours) else "a newer version of Provod"
    raise CommandError(
        f"The data in {location()} was upgraded by {newer}, and this is {ours}, which does not know the migration "
        f"{'.'.join(max(unknown))}. Install that version again, or restore an earlier backup into an empty database."
    )


def require_current() -> None:
    """For a command that works on the data. It makes a database where there is none, and migrates no other."""
    if not exists():
        return migrate()
    refuse_a_newer_database()
    if _has_migrations_to_apply():
        raise CommandError(
            f"The data in {location()} is of an earlier version than this one, {version('provod')}. "
            "Stop any server that uses it, then start this version's, or run: provod migrate"
        )
    return None


def migrate() -> None:
    with one_at_a_time():
        refuse_a_newer_database()
        if _has_migrations_to_apply():
            call_command("migrate", verbosity=0, skip_checks=True)


def record_version() -> None:
    if _last_migrated_by() != (ours := version("provod")):
        MigrationRecorder(connection).record_applied(VERSIONS_APP, ours)


def _last_migrated_by() -> str | None:
    recorder = MigrationRecorder(connection)
    if not recorder.has_table():
        return None
    return recorder.migration_qs.filter(app=VERSIONS_APP).order_by("pk").values_list("name", flat=True).last()


def _has_migrations_to_apply() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Processes that start together take turns at the schema."""
    if connection.vendor != "postgresql":
        with (settings.DATA_DIR / "migrating.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    take_lock = "SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock(hashtext('provod.migrate'))"
    with _session() as session:
        if settings.DATABASE_DIRECT_URL:  # a pooler keeps no setting from one transaction to the next
            database, seconds = connection.ops.quote_name(session.info.dbname), settings.LOCK_SECONDS
            session.execute(
                f"{take_lock}; ALTER ROLE CURRENT_USER IN DATABASE {database} SET lock_timeout = '{seconds}s'"
            )
        with session.transaction():
            session.execute(f"SET LOCAL idle_in_transaction_session_timeout = 0; {take_lock}")
            yield


def _session() -> Any:
    """A connection of its own, which holds the lock while Django's connection migrates."""
    import psycopg  # a server on SQLite does not pay for loading it

    if settings.DATABASE_DIRECT_URL:
        return psycopg.connect(settings.DATABASE_DIRECT_URL, autocommit=True)
    return psycopg.connect(**connection.get_connection_params(), autocommit=True)
