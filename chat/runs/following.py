"""Follows a run's events, wherever it is executed and however often it is taken over."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import NamedTuple
from uuid import UUID

from chat.journal import store
from chat.journal.feed import Feed
from chat.journal.mirror import Mirror
from chat.models import Run
from chat.runs.execution import executions
from graphs.engine.events import Event
from graphs.infra.database import in_database

WAKING_SECONDS = 0.05
QUEUE_SECONDS = 0.2

followers = 0  # a server that stops waits for them


class EventBatch(NamedTuple):
    events: list[Event]
    is_snapshot: bool  # they are all the events so far, in place of any that came before


async def follow(
    run_id: UUID, max_wait: Callable[[], float | None] = lambda: None, is_new: bool = False
) -> AsyncGenerator[EventBatch, None]:
    """Yields the run so far, then each batch of new events, until it has ended, waits for a person or is deleted.

    After a silence of `max_wait()` seconds it yields an empty batch. Close it with `aclosing`.
    `is_new` says that no process had claimed the run a moment ago, so that its journal need not be read.
    """
    global followers
    followers += 1
    try:
        async with aclosing(_feeds_of(run_id, is_new)) as feeds:
            async for feed in feeds:
                position = len(feed.events)
                yield EventBatch(feed.events[:], is_snapshot=True)
                while position < len(feed.events) or not feed.at_end:
                    events = await feed.after(position, max_wait())
                    position += len(events)
                    yield EventBatch(events, is_snapshot=False)
    finally:
        followers -= 1


async def settled(run_id: UUID) -> None:
    """Returns once the run has ended or is deleted, or it or a run ahead of it in its thread waits for a person."""
    queued = Run.objects.filter(pk=run_id, is_queued=True, status=Run.RUNNING)
    while await in_database(queued.exists):
        if await in_database(queued.filter(conversation__runs__status=Run.WAITING).exists):
            return
        await asyncio.sleep(QUEUE_SECONDS)
    while await status_of(run_id) == Run.RUNNING:
        async with aclosing(follow(run_id)) as batches:
            async for _batch in batches:
                pass
        if await status_of(run_id) == Run.RUNNING:  # it has been answered, and is about to be claimed
            await asyncio.sleep(WAKING_SECONDS)


def events_so_far(run_id: UUID) -> list[Event]:
    """On a database thread. Of a run in another process, what its journal does not hold yet is missing."""
    execution = executions.get(run_id)
    return execution.feed.events[:] if execution else store.read(run_id)


async def status_of(run_id: UUID) -> str | None:
    return await in_database(Run.objects.filter(pk=run_id).values_list("status", flat=True).first)


async def _feeds_of(run_id: UUID, is_new: bool) -> AsyncGenerator[Feed, None]:
    """One feed, and another, from the run's first event again, whenever the last was superseded."""
    while True:
        if run_id in executions:
            feed = executions[run_id].feed
            yield feed
        else:
            mirror = Mirror(run_id, lambda: run_id in executions)
            feed = mirror.feed
            try:
                if not await mirror.open(is_new):
                    return
                if run_id in executions:  # it was claimed here during the reading
                    continue
                yield feed
            finally:
                mirror.close()
        if not feed.superseded:
            return
        is_new = False
