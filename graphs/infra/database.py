"""Database work from async code, on threads that keep their connections."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import Any, NamedTuple, ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.utils import translation

logger = logging.getLogger(__name__)

Params = ParamSpec("Params")
Result = TypeVar("Result")

WRITES_PER_COMMIT = 16
RETRY_SECONDS = 0.5


class _Write(NamedTuple):
    work: Callable[[], Any]
    result: Future[Any]


_writes: deque[_Write] = deque()
_slow_threads = ThreadPoolExecutor(2, thread_name_prefix="database-slow")


async def in_database(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    return await _on(_quick_threads(), lambda: work(*args, **kwargs))


async def in_shared_commit(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    """For small, frequent writes, each atomic by itself. On SQLite, those that wait together share one sync to disk."""
    if not _on_sqlite():
        return await in_database(work, *args, **kwargs)
    # The language is handed over by name, since Django ties it to the thread that activated it.
    in_language = translation.override(translation.get_language())(work)
    write = _Write(partial(in_language, *args, **kwargs), Future())
    _writes.append(write)
    _quick_threads().submit(_commit_waiting_writes)
    return await asyncio.wrap_future(write.result)


async def until_stored(write: Callable[..., Result], *arguments: Any) -> Result:
    """A shared commit that is tried again for as long as the database is away."""
    while True:
        try:
            return await in_shared_commit(write, *arguments)
        except (DatabaseError, InterfaceError) as error:
            logger.warning("A write failed, and will be tried again: %s", error)
            await asyncio.sleep(RETRY_SECONDS)


def _commit_waiting_writes() -> None:
    batch = [_writes.popleft() for _write in range(min(len(_writes), WRITES_PER_COMMIT))]
    if not (batch := [write for write in batch if write.result.set_running_or_notify_cancel()]):
        return
    try:
        outcomes = _commit(batch) if len(batch) > 1 else [_attempt(batch[0].work)]
    except Exception:
        # A constraint that is checked at the commit must fail only the write that broke it.
        outcomes = [_attempt(write.work) for write in batch]
    for write, (result, failure) in zip(batch, outcomes, strict=True):
        if failure:
            write.result.set_exception(failure)
        else:
            write.result.set_result(result)


@transaction.atomic
def _commit(batch: list[_Write]) -> list[tuple[Any, Exception | None]]:
    return [_attempt(write.work) for write in batch]


def _attempt(work: Callable[[], Any]) -> tuple[Any, Exception | None]:
    try:
        return work(), None
    except Exception as error:
        return None, error


async def in_database_slowly(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    """For long work, which must not stand ahead of other people's messages."""
    return await _on(_slow_threads, lambda: work(*args, **kwargs))


def _on_sqlite() -> bool:
    return str(settings.DATABASES["default"]["ENGINE"]).endswith("sqlite3")


@cache
def _quick_threads() -> ThreadPoolExecutor:
    # SQLite has one writer, and writers that queue here do not sleep in its busy handler.
    return ThreadPoolExecutor(1 if _on_sqlite() else 4, thread_name_prefix="database")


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
