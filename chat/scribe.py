"""Writes the journals of all the runs in this process, together and off the path of their tokens."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from django.db import DatabaseError, InterfaceError

from chat import journal
from chat.feed import Feed
from graphs.infra.database import in_shared_commit

logger = logging.getLogger(__name__)

FLUSH_SECONDS = 0.25
QUIET_SECONDS = 1  # a run with nothing to write still asks this often whether it is wanted


@dataclass(eq=False)
class Entry:
    run: UUID
    attempt: int
    feed: Feed
    heard: Callable[[bool | None], None]  # after each write: whether to stop, or None if the run is no longer ours
    stored: int = 0
    written_at: float = field(default_factory=time.monotonic)
    waiters: list[asyncio.Future[None]] = field(default_factory=list)

    def page(self) -> journal.Page:
        return journal.Page(self.run, self.attempt, self.stored, self.feed.events[self.stored :])


class Scribe:
    def __init__(self) -> None:
        self._entries: set[Entry] = set()
        self._task: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()

    def add(self, entry: Entry) -> None:
        self._entries.add(entry)
        if not self._task or self._task.done() or self._task.get_loop() is not asyncio.get_running_loop():
            self._hurry = asyncio.Event()
            self._task = asyncio.create_task(self._write_while_needed())

    def remove(self, entry: Entry) -> None:
        self._entries.discard(entry)

    async def commit(self, entry: Entry) -> None:
        """Returns once all the events so far are stored."""
        entry.waiters.append(waiter := asyncio.get_running_loop().create_future())
        self._hurry.set()
        await waiter

    async def _write_while_needed(self) -> None:
        next_round = time.monotonic() + FLUSH_SECONDS
        while self._entries:
            with suppress(TimeoutError):
                async with asyncio.timeout(next_round - time.monotonic()):
                    await self._hurry.wait()
            self._hurry.clear()
            due = [entry for entry in self._entries if entry.waiters]
            if (now := time.monotonic()) >= next_round:
                next_round, quiet = now + FLUSH_SECONDS, now - QUIET_SECONDS
                due = [
                    each
                    for each in self._entries
                    if each.waiters or each.stored < len(each.feed.events) or each.written_at < quiet
                ]
            try:
                await self._write(due)
            except (DatabaseError, InterfaceError) as error:
                logger.warning("The journal could not be written, and will be tried again: %s", error)
                await asyncio.sleep(FLUSH_SECONDS)

    async def _write(self, entries: list[Entry]) -> None:
        if not entries:
            return
        pages, waiting = [entry.page() for entry in entries], [len(entry.waiters) for entry in entries]
        held = await in_shared_commit(journal.append, pages)
        for entry, page, count in zip(entries, pages, waiting, strict=True):
            if entry not in self._entries:
                continue
            entry.stored, entry.written_at = page.first + len(page.events), time.monotonic()
            entry.heard(held.get(entry.run))
            waiters, entry.waiters = entry.waiters[:count], entry.waiters[count:]
            for waiter in waiters:
                if entry.run in held and not waiter.done():
                    waiter.set_result(None)


scribe = Scribe()
