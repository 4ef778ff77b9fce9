"""The database from async code: `in_database` for reads and long work, and `in_transaction` for short writes."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple, ParamSpec, TypeVar

from django.conf import settings
from django.db import (
    DatabaseError,
    DataError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    ProgrammingError,
    transaction,
)
from django.utils import translation

from graphs.engine.fairness import Limiter
from graphs.infra.postgresql import with_connection

logger = logging.getLogger(__name__)

Params = ParamSpec("Params")
Result = TypeVar("Result")

GROUP_SECONDS = 0.01  # how long a commit on SQLite goes on taking in further writes
RETRY_SECONDS = 0.5
# The fault is in the write itself, so another try would meet the same.
REJECTED = (IntegrityError, DataError, ProgrammingError)

_IS_SQLITE = str(settings.DATABASES["default"]["ENGINE"]).endswith("sqlite3")
# On PostgreSQL each takes one of the pool's nine connections.
_readers = Limiter("database", total=32 if _IS_SQLITE else 7, per_client=4 if _IS_SQLITE else 2)
# SQLite has one writer, and writes that queue for this thread do not sleep in its busy handler. With more than four
# for each client, a burst of runs starts in larger lots, and at 16 it pauses other people's streams 1.7 times as long.
_writers = Limiter("database-write", total=1 if _IS_SQLITE else 4, per_client=4)


async def in_database(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    """Runs queries on a thread. Also for long work, such as storing a file, that commits in small steps of its own."""
    return await _readers.run(partial(with_connection, partial(work, *args, **kwargs)))


async def in_transaction(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    """Runs a short write atomically, and returns once it is committed. Other people's messages may wait for it."""
    call = partial(work, *args, **kwargs)
    if not _IS_SQLITE:
        return await _writers.run(partial(with_connection, partial(_atomically, call)))
    async with _writers.client_share():
        _waiting.append(write := _Write(call, translation.get_language(), Future()))
        _writers.threads.submit(_commit_waiting_writes)
        return await asyncio.wrap_future(write.result)


async def retrying(attempt: Callable[..., Awaitable[Result]], *arguments: Any) -> Result:
    """Tries again for as long as the database is away. A write that it rejects fails at once."""
    while True:
        try:
            return await attempt(*arguments)
        except REJECTED:
            raise
        except (DatabaseError, InterfaceError) as error:
            logger.warning("A write failed, and will be tried again: %s", error)
            await asyncio.sleep(RETRY_SECONDS)


def _atomically(work: Callable[[], Result]) -> Result:
    with transaction.atomic():
        return work()


# Group commit: on SQLite, writes that wait together share one sync to disk, each in a savepoint of its own.


class _Write(NamedTuple):
    work: Callable[[], Any]
    language: str  # Django ties the active language to the thread that activated it
    result: Future[Any]

    def attempt(self) -> tuple[Any, Exception | None]:
        try:
            translation.activate(self.language)
            return _atomically(self.work), None
        except Exception as error:
            return None, error


_waiting: deque[_Write] = deque()


def _commit_waiting_writes() -> None:
    if not (first := _next_write()):
        return
    group = [first]
    try:
        outcomes = _commit_group(group) if _waiting else [first.attempt()]
    except OperationalError as error:
        outcomes = [(None, error)] * len(group)
    except Exception:
        # A constraint that is checked at the commit must fail only the write that broke it.
        outcomes = [write.attempt() for write in group]
    for write, (result, failure) in zip(group, outcomes, strict=True):
        if failure:
            write.result.set_exception(failure)
        else:
            write.result.set_result(result)


@transaction.atomic
def _commit_group(group: list[_Write]) -> list[tuple[Any, Exception | None]]:
    """Appends to `group` each further write that it takes in."""
    until, outcomes = time.monotonic() + GROUP_SECONDS, []
    while True:
        outcomes.append(outcome := group[-1].attempt())
        if isinstance(outcome[1], OperationalError):
            raise outcome[1]  # with a full disk, SQLite takes the whole transaction back
        if time.monotonic() > until or not (write := _next_write()):
            return outcomes
        group.append(write)


def _next_write() -> _Write | None:
    while _waiting:
        if (write := _waiting.popleft()).result.set_running_or_notify_cancel():
            return write
    return None
