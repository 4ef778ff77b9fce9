"""Database work from async code, on threads that keep their connections."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache, partial
from typing import Any, NamedTuple, ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import (
    DatabaseError,
    DataError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    ProgrammingError,
    connection,
    transaction,
)
from django.utils import translation

from graphs.infra.turns import FairThreads, Turns

logger = logging.getLogger(__name__)

Params = ParamSpec("Params")
Result = TypeVar("Result")

COMMIT_SECONDS = 0.01  # for so long a commit takes in further writes
RETRY_SECONDS = 0.5
# The fault is in the write itself, so another try would meet the same.
REJECTED = (IntegrityError, DataError, ProgrammingError)


class _Write(NamedTuple):
    work: Callable[[], Any]
    result: Future[Any]


_writes: Turns[_Write] = Turns()
_slow_threads = FairThreads("database-slow", size=4, most_for_one=2)


async def in_database(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    return await _on(_quick_threads(), lambda: work(*args, **kwargs))


async def in_shared_commit(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    """For small, frequent writes, each atomic by itself. On SQLite, those that wait together share one sync to disk."""
    if not _on_sqlite():
        return await in_database(work, *args, **kwargs)
    # The language is handed over by name, since Django ties it to the thread that activated it.
    in_language = translation.override(translation.get_language())(work)
    write = _Write(partial(in_language, *args, **kwargs), Future())
    _writes.put(write)
    _quick_threads().submit(_commit_waiting_writes)
    return await asyncio.wrap_future(write.result)


async def until_stored(write: Callable[..., Result], *arguments: Any) -> Result:
    return await retried(lambda: in_shared_commit(write, *arguments))


async def retried(work: Callable[[], Awaitable[Result]]) -> Result:
    """Tries again for as long as the database is away. A write that it rejects fails at once."""
    while True:
        try:
            return await work()
        except REJECTED:
            raise
        except (DatabaseError, InterfaceError) as error:
            logger.warning("A write failed, and will be tried again: %s", error)
            await asyncio.sleep(RETRY_SECONDS)


def _commit_waiting_writes() -> None:
    if not (first := _next_write()):
        return
    batch = [first]
    try:
        outcomes = _commit(batch) if _writes else [_attempt(first.work)]
    except OperationalError as error:
        outcomes = [(None, error)] * len(batch)
    except Exception:
        # A constraint that is checked at the commit must fail only the write that broke it.
        outcomes = [_attempt(write.work) for write in batch]
    for write, (result, failure) in zip(batch, outcomes, strict=True):
        if failure:
            write.result.set_exception(failure)
        else:
            write.result.set_result(result)


def _next_write() -> _Write | None:
    while taken := _writes.take():
        if taken[1].result.set_running_or_notify_cancel():
            return taken[1]
    return None


@transaction.atomic
def _commit(batch: list[_Write]) -> list[tuple[Any, Exception | None]]:
    """Adds to the batch those that it takes in."""
    until, outcomes = time.monotonic() + COMMIT_SECONDS, []
    while True:
        outcomes.append(outcome := _attempt(batch[-1].work))
        if isinstance(outcome[1], OperationalError):
            raise outcome[1]  # with a full disk, SQLite takes the whole transaction back
        if time.monotonic() > until or not (write := _next_write()):
            return outcomes
        batch.append(write)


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
def _quick_threads() -> FairThreads:
    # SQLite has one writer, and writers that queue here do not sleep in its busy handler.
    return FairThreads("database", size=1 if _on_sqlite() else 4, most_for_one=3)


async def _on(threads: FairThreads, work: Callable[[], Result]) -> Result:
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
