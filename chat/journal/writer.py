"""Writes the journals of all the runs in this process, together and off the path of their tokens."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from django.db import DatabaseError, InterfaceError

from chat.journal import store
from chat.journal.feed import Feed
from graphs.infra.database import in_shared_commit

logger = logging.getLogger(__name__)

FLUSH_SECONDS = 0.25
QUIET_SECONDS = 1  # a run with nothing to write still asks this often whether it is wanted


@dataclass(eq=False)
class OpenJournal:
    """One run's feed, and how much of it has been stored."""

    run: UUID
    attempt: int
    feed: Feed
    heard: Callable[[bool | None], None]  # after each write: whether to stop, or None if the run is no longer ours
    stored: int = 0
    written_at: float = field(default_factory=time.monotonic)
    waiters: list[asyncio.Future[None]] = field(default_factory=list)

    def page(self) -> store.Page:
        return store.Page(self.run, self.attempt, self.stored, self.feed.events[self.stored :])


class JournalWriter:
    """Stores what is new in every open journal: a few times a second, and at once for a run that waits for it."""

    def __init__(self) -> None:
        self._journals: set[OpenJournal] = set()
        self._task: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()

    def add(self, journal: OpenJournal) -> None:
        self._journals.add(journal)
        if not self._task or self._task.done() or self._task.get_loop() is not asyncio.get_running_loop():
            self._hurry = asyncio.Event()
            self._task = asyncio.create_task(self._write_while_needed())

    def remove(self, journal: OpenJournal) -> None:
        self._journals.discard(journal)

    async def commit(self, journal: OpenJournal) -> None:
        """Returns once all the events so far are stored."""
        journal.waiters.append(waiter := asyncio.get_running_loop().create_future())
        self._hurry.set()
        await waiter

    async def _write_while_needed(self) -> None:
        next_round = time.monotonic() + FLUSH_SECONDS
        while self._journals:
            with suppress(TimeoutError):
                async with asyncio.timeout(next_round - time.monotonic()):
                    await self._hurry.wait()
            self._hurry.clear()
            due = [journal for journal in self._journals if journal.waiters]
            if (now := time.monotonic()) >= next_round:
                next_round, quiet = now + FLUSH_SECONDS, now - QUIET_SECONDS
                due = [
                    each
                    for each in self._journals
                    if each.waiters or each.stored < len(each.feed.events) or each.written_at < quiet
                ]
            try:
                await self._write(due)
            except (DatabaseError, InterfaceError) as error:
                logger.warning("The journal could not be written, and will be tried again: %s", error)
                await asyncio.sleep(FLUSH_SECONDS)

    async def _write(self, journals: list[OpenJournal]) -> None:
        if not journals:
            return
        pages, waiting = [journal.page() for journal in journals], [len(journal.waiters) for journal in journals]
        held = await in_shared_commit(store.append, pages)
        for journal, page, count in zip(journals, pages, waiting, strict=True):
            if journal not in self._journals:
                continue
            journal.stored, journal.written_at = page.first + len(page.events), time.monotonic()
            journal.heard(held.get(journal.run))
            waiters, journal.waiters = journal.waiters[:count], journal.waiters[count:]
            for waiter in waiters:
                if journal.run in held and not waiter.done():
                    waiter.set_result(None)


writer = JournalWriter()
