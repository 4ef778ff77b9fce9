"""Database work from async code, on threads that keep their connections."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import InterfaceError, OperationalError, connection

Params = ParamSpec("Params")
Result = TypeVar("Result")

_slow_threads = ThreadPoolExecutor(2, thread_name_prefix="database-slow")


async def in_database(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    return await _on(_quick_threads(), lambda: work(*args, **kwargs))


async def in_database_slowly(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    """For long work, which must not stand ahead of other people's messages."""
    return await _on(_slow_threads, lambda: work(*args, **kwargs))


@cache
def _quick_threads() -> ThreadPoolExecutor:
    # SQLite has one writer, and writers that queue here do not sleep in its busy handler.
    return ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, thread_name_prefix="database")


async def _on(threads: ThreadPoolExecutor, work: Callable[[], Result]) -> Result:
    def guarded() -> Result:
        if connection.connection is not None:
            try:
                return work()
            except (OperationalError, InterfaceError):
                if connection.is_usable():
                    raise
                connection.close()  # the database restarted while this connection lay idle
        return work()

    return await sync_to_async(guarded, thread_sensitive=False, executor=threads)()
