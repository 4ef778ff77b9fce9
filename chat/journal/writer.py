"""Writes the journals of all the runs in this process, together and off the path of their tokens."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from django.db import DatabaseError, InterfaceError

from chat.journal import heavy_pages, store
from chat.journal.feed import Feed
from graphs.engine.fairness import current_client
from graphs.infra.database import REJECTED, in_transaction

logger = logging.getLogger(__name__)

ROUND_SECONDS = 0.25
FLUSH_SECONDS = 1  # a run with nothing to write still asks this often whether it is wanted
PAGES_TOGETHER = 25  # other people's messages go between two writes


@dataclass(eq=False)
class OpenJournal:
    """One run's feed, and how much of it has been stored."""

    run: UUID
    conversation: UUID
    attempt: int
    feed: Feed
    heard: Callable[[bool | None], None]  # after each write: whether to stop, or None if the run is no longer ours
    stored: int = 0
    written_at: float = field(default_factory=time.monotonic)
    waiters: list[asyncio.Future[None]] = field(default_factory=list)
    person: Hashable = field(default_factory=current_client.get)
    heavy_write: asyncio.Task[None] | None = None
    is_closing: bool = False  # the rest will be stored with the run's ending
    rejection: Exception | None = None  # why the database would not take its events

    def page(self) -> store.Page:
        return store.Page(self.run, self.attempt, self.stored, self.feed.events[self.stored :])


class _Write(NamedTuple):
    journal: OpenJournal
    page: store.Page
    waiters: int  # so many of the journal's wait for no later event


@asynccontextmanager
async def _tried_again() -> AsyncIterator[None]:
    try:
        yield
    except (DatabaseError, InterfaceError) as error:
        logger.warning("The journal could not be written, and will be tried again: %s", error)
        await asyncio.sleep(ROUND_SECONDS)


class JournalWriter:
    """Stores what is new in every open journal: every second, and at once for a run that waits for it."""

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
        self.begin_closing(journal)

    def begin_closing(self, journal: OpenJournal) -> None:
        """It stores no more events, but goes on asking whether the run is wanted."""
        journal.is_closing = True
        if journal.heavy_write:
            journal.heavy_write.cancel()

    async def commit(self, journal: OpenJournal) -> None:
        """Returns once all the events so far are stored. Raises the database's error if it has rejected them."""
        if journal.rejection:
            raise journal.rejection
        journal.waiters.append(waiter := asyncio.get_running_loop().create_future())
        self._hurry.set()
        await waiter

    async def _write_while_needed(self) -> None:
        current_client.set(None)
        next_round = time.monotonic() + ROUND_SECONDS
        while self._journals:
            with suppress(TimeoutError):
                async with asyncio.timeout(next_round - time.monotonic()):
                    await self._hurry.wait()
            self._hurry.clear()
            due = [journal for journal in self._journals if journal.waiters]
            if (now := time.monotonic()) >= next_round:
                next_round = now + ROUND_SECONDS
                due = [each for each in self._journals if each.waiters or each.written_at < now - FLUSH_SECONDS]
            light = []
            for journal in due:
                write = _Write(journal, journal.page(), len(journal.waiters))
                if journal.heavy_write or journal.is_closing:
                    light.append(_Write(journal, write.page._replace(events=[]), 0))
                elif heavy_pages.are_heavy(write.page.events):
                    journal.heavy_write = asyncio.create_task(self._write_apart(write))
                else:
                    light.append(write)
            async with _tried_again():
                for start in range(0, len(light), PAGES_TOGETHER):
                    await self._write(light[start : start + PAGES_TOGETHER])

    async def _write_apart(self, write: _Write) -> None:
        current_client.set((journal := write.journal).person)
        try:
            async with _tried_again():
                try:
                    page = await heavy_pages.readied(write.page, journal.conversation)
                except REJECTED as error:
                    self._reject(journal, error)
                else:
                    await self._write([write._replace(page=page)])
        finally:
            journal.heavy_write = None
        self._hurry.set()

    async def _write(self, writes: list[_Write]) -> None:
        try:
            held = await in_transaction(store.append, [write.page for write in writes])
        except REJECTED as error:
            if len(writes) == 1:
                self._reject(writes[0].journal, error)
            else:
                for write in writes:  # one by one, so that only the run at fault fails
                    await self._write([write])
            return
        for journal, page, count in writes:
            if journal not in self._journals:
                continue
            journal.stored, journal.written_at = max(journal.stored, page.first + len(page.events)), time.monotonic()
            journal.heard(held.get(journal.run))
            waiters, journal.waiters = journal.waiters[:count], journal.waiters[count:]
            for waiter in waiters:
                if journal.run in held and not waiter.done():
                    waiter.set_result(None)

    def _reject(self, journal: OpenJournal, error: Exception) -> None:
        logger.error("The database rejected the journal of run %s: %s", journal.run, error)
        journal.is_closing, journal.rejection = True, error
        waiters, journal.waiters = journal.waiters, []
        for waiter in waiters:
            if not waiter.done():
                waiter.set_exception(error)


writer = JournalWriter()
