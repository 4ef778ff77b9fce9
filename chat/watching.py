"""Finds the feed of a run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

from chat import executor, journal
from chat.feed import Feed
from graphs.database import in_database


@asynccontextmanager
async def feed_of(run_id: UUID) -> AsyncIterator[Feed]:
    execution = executor.executions.get(run_id)
    yield execution.feed if execution else Feed(await in_database(journal.read, run_id))
