"""Keeps a server's or a worker's connections to PostgreSQL few: pages and background threads share one pool."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.backends.signals import connection_created

from graphs.engine.fairness import in_thread

Result = TypeVar("Result")

POOL_SIZE = 9  # the job queue has one connection more
CHECK_SECONDS = 1

_configured: WeakSet[Any] = WeakSet()


def start_pool() -> asyncio.Task[None]:
    """Returns the task that replaces the connections which a restart of PostgreSQL has broken."""
    # A pool that cannot connect waits ever longer between its tries, so it gives up soon, and each check begins anew.
    options = {"min_size": 1, "max_size": POOL_SIZE, "timeout": settings.LOCK_SECONDS, "reconnect_timeout": 0}
    connection.settings_dict["OPTIONS"]["pool"] = options
    # A server-side cursor outlasts its transaction, and behind PgBouncer the next one may be in another session.
    connection.settings_dict |= {"CONN_MAX_AGE": 0, "DISABLE_SERVER_SIDE_CURSORS": True}
    connection_created.connect(_limit_waits_for_locks)

    async def keep_checking() -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            await in_thread(pool().check)

    return asyncio.create_task(keep_checking())


def pool() -> Any:
    """psycopg's `ConnectionPool`. None on SQLite, and in commands."""
    return getattr(connection, "pool", None)


def release_connection() -> None:
    """Gives this thread's connection back. Call it before a view waits for anything but the database."""
    if pool() and not connection.in_atomic_block:
        connection.close()


def with_connection(work: Callable[[], Result]) -> Result:
    """Runs `work`, and once more if its connection proves to be broken. Then it gives the connection back."""
    try:
        return work()
    except (OperationalError, InterfaceError):
        if connection.connection is None or connection.is_usable():
            raise
        connection.close()
        if pool():
            pool().check()
        return work()
    finally:
        release_connection()


def _limit_waits_for_locks(connection: Any, **signal: Any) -> None:
    if connection.connection not in _configured:  # the signal is sent each time that one leaves the pool
        with connection.cursor() as cursor:
            cursor.execute("SELECT set_config('lock_timeout', %s, false)", [f"{settings.LOCK_SECONDS}s"])
        _configured.add(connection.connection)
