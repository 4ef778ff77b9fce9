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
# Tokens alone can wait longer: a run that resumes writes its interrupted answer anew.
TOKEN_FLUSH_SECONDS = 5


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
        """Stores the new events through `write`, and returns whether that took them.

        `last` joins the feed only once it is stored, so whoever sees a run end can rely on that.
        """
        async with self._lock:
            page = Page(self._stored, self._feed.events[self._stored :] + ([last] if last else []))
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
        if self._lock.locked() or not (new := self._feed.events[self._stored :]):
            return False
        is_redis_away = pubsub.relay is not None and not pubsub.relay.connected  # followers then read the journal
        is_overdue = time.monotonic() - self._flushed_at >= TOKEN_FLUSH_SECONDS
        return is_redis_away or is_overdue or any(event["event"] != "token" for event in new)
