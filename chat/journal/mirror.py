"""The feed of a run that is executed in another process, or not at all just now."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from django.db import DatabaseError, InterfaceError

from chat.journal import store
from chat.journal.feed import Feed
from graphs.infra import pubsub
from graphs.infra.database import in_database
from graphs.infra.notices import Notice, RunEvents

logger = logging.getLogger(__name__)

# How long a mirror waits for a notice before it reads the journal: in silence, and when it knows that it has a gap.
SILENCE_SECONDS = 1
GAP_SECONDS = 0.25


class Mirror:
    """Keeps a copy of a run's feed. It asks the executor for events that pub/sub lost, or else reads the journal."""

    def __init__(self, run_id: UUID, is_here: Callable[[], bool]) -> None:
        self._is_here = is_here  # whether this process has claimed the run, and so has the feed itself
        self.feed = Feed()
        self._run_id = run_id
        self._attempt = 0
        self._notices: list[RunEvents] = []
        self._has_notices = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._unsubscribe = pubsub.subscribe(pubsub.events_topic(run_id), self._take_notice)

    async def open(self, is_new: bool) -> bool:
        """Returns False if the run has been deleted."""
        reading = store.UNCLAIMED if is_new else await in_database(store.read_from, self._run_id, 0)
        if reading:
            self._attempt, self.feed.events = reading.attempt, list(reading.events)
            self._task = asyncio.create_task(self._follow())
        return bool(reading)

    def close(self) -> None:
        self._unsubscribe()
        if self._task:
            self._task.cancel()

    def _take_notice(self, notice: Notice) -> None:
        if notice["type"] == "events":
            self._notices.append(notice)
            self._has_notices.set()
        elif self._task and self._is_here():
            self.feed.supersede()

    async def _follow(self) -> None:
        while not self.feed.at_end:
            if not await self._notice_within(SILENCE_SECONDS):
                await self._read_journal()
            self._take_batches()
            if self._notices and not self.feed.at_end:
                await self._fill_the_gap()

    async def _fill_the_gap(self) -> None:
        pubsub.publish(pubsub.run_topic(self._run_id), {"type": "gap", "first": len(self.feed.events)})
        until = time.monotonic() + GAP_SECONDS
        while self._notices and not self.feed.at_end:
            if time.monotonic() < until:
                await self._notice_within(until - time.monotonic())
            else:
                await self._read_journal()
                until = time.monotonic() + GAP_SECONDS
            self._take_batches()

    async def _notice_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._has_notices.wait()
        has_come = self._has_notices.is_set()
        self._has_notices.clear()
        return has_come

    def _take_batches(self) -> None:
        self._notices.sort(key=lambda notice: (notice["attempt"], notice["first"]))
        while self._notices and not self.feed.at_end:
            notice = self._notices[0]
            if notice["attempt"] >= self._attempt and self._is_current(notice["attempt"]):
                if notice["first"] > len(self.feed.events):
                    return
                for event in notice["events"][len(self.feed.events) - notice["first"] :]:
                    self.feed.append(event)
            del self._notices[0]

    async def _read_journal(self) -> None:
        try:
            reading = await in_database(store.read_from, self._run_id, len(self.feed.events))
        except (DatabaseError, InterfaceError) as error:
            return logger.debug("The journal could not be read: %s", error)
        if reading is None or reading.finished or self._is_here():
            self.feed.supersede()
        elif self._is_current(reading.attempt):
            for event in reading.events:
                self.feed.append(event)
        return None

    def _is_current(self, attempt: int) -> bool:
        """A later attempt goes on from the journal, which may hold less than this mirror has seen."""
        if attempt > self._attempt and self.feed.events:
            self.feed.supersede()
        self._attempt = max(attempt, self._attempt)
        return not self.feed.superseded
