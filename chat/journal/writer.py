"""Appends a run's new events to its journal, off the path of its tokens."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Self

from chat.journal import pages, store
from chat.journal.feed import Feed
from chat.journal.pages import Page
from chat.models import Run
from graphs.costs.ledger import Ledger
from graphs.engine.events import Event
from graphs.infra import pubsub
from graphs.infra.database import REJECTED

logger = logging.getLogger(__name__)

FLUSH_SECONDS = 1
# Tokens, and the steps of a run's first second, cost little to make again after a crash. They can wait this long, so
# that a plain chat needs no commit between its message and its answer.
LAZY_FLUSH_SECONDS = 5


class JournalWriter:
    """Within `async with` it flushes by itself. Each flush shares its commit with the costs that are due."""

    def __init__(self, run: Run, feed: Feed, ledger: Ledger) -> None:
        self._run = run
        self._feed = feed
        self._ledger = ledger
        self._stored = len(feed.events)
        self._flushed_at = time.monotonic()
        self._lock = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._flushing = asyncio.create_task(self._flush_now_and_then())
        return self

    async def __aexit__(self, *error: object) -> None:
        self._flushing.cancel()

    async def flush(self, last: Event | None = None, write: Callable[[Run, Page], bool] = store.append) -> bool:
        """Has `write` store the new events as one page (a row of the journal), and returns whether it did.

        `last` joins the feed only once it is stored, so whoever sees a run end can rely on that.
        """
        async with self._lock:
            page = Page(self._stored, self._feed.events[self._stored :] + ([last] if last else []))
            if not page.events:  # parallel steps ask together, and the first flush serves them all
                return True
            if pages.is_heavy(page):
                page = await pages.with_values_stored(page, self._run.conversation_id)
            if is_stored := await self._ledger.store_with(partial(write, self._run, page)):
                self._stored, self._flushed_at = page.first + len(page.events), time.monotonic()
                if last:
                    self._feed.append(last)
            return is_stored

    async def _flush_now_and_then(self) -> None:
        try:
            while True:
                await asyncio.sleep(FLUSH_SECONDS)
                if self._is_due():
                    await self.flush()
        except REJECTED as error:  # the run's next flush meets the same, and fails it
            logger.error("The database rejected the journal of run %s: %s", self._run.pk, error)

    def _is_due(self) -> bool:
        page = Page(self._stored, self._feed.events[self._stored :])
        if self._lock.locked() or not page.events:
            return False
        # Followers in other processes read the journal for what Redis cannot carry.
        is_awaited = pubsub.relay is not None and (not pubsub.relay.connected or pages.is_heavy(page))
        is_overdue = time.monotonic() - self._flushed_at >= LAZY_FLUSH_SECONDS
        return is_awaited or is_overdue or any(map(_is_urgent, page.events))


def _is_urgent(event: Event) -> bool:
    match event:
        case {"event": "kept" | "approval_asked"}:  # the result of a model call or an effect, or a question
            return True
        case {"time": float(ms)}:
            return ms > FLUSH_SECONDS * 1000
    return False
