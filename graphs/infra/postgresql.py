"""Keeps a server's or a worker's connections to PostgreSQL few: pages and background threads share one pool."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

from django.conf import settings
from django.db import connection
from django.db.backends.signals import connection_created

from graphs.engine.fairness import in_thread

Result = TypeVar("Result")

POOL_SIZE = 9  # the job queue has one connection more
WAIT_SECONDS = 20  # for a connection
CHECK_SECONDS = 1

_configured: WeakSet[Any] = WeakSet()


def start_pool() -> asyncio.Task[None]:
    """Returns a task that checks the idle connections, so that the pool recovers at once from a restart of PostgreSQL.

    By itself it would pause ever longer after each broken connection that it finds, and after each failure to connect.
    """
    options = {"min_size": 1, "max_size": POOL_SIZE, "timeout": WAIT_SECONDS, "reconnect_timeout": 0}
    connection.settings_dict["OPTIONS"]["pool"] = options
    connection.settings_dict |= {
        "CONN_MAX_AGE": 0,
        "CONN_HEALTH_CHECKS": True,
        "DISABLE_SERVER_SIDE_CURSORS": True,  # they need a session, which PgBouncer does not keep
    }
    connection_created.connect(_limit_waits_for_locks)
    pool().open()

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
    """Runs `work`, and then gives back the connection that it took."""
    try:
        return work()
    finally:
        release_connection()


def _limit_waits_for_locks(connection: Any, **signal: Any) -> None:
    if connection.connection not in _configured:  # the signal is sent each time that one leaves the pool
        with connection.cursor() as cursor:
            cursor.execute("SELECT set_config('lock_timeout', %s, false)", [f"{settings.LOCK_SECONDS}s"])
        _configured.add(connection.connection)
