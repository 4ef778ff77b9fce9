"""Executes runs in this process, apart from any socket, and writes their journals in batches."""

import asyncio
import logging
from dataclasses import dataclass
from uuid import UUID

from django.db import DatabaseError

from chat import journal
from chat.feed import Feed
from chat.models import Conversation, Run
from chat.past import GivenPast, StoredPast
from graphs.database import in_database
from graphs.engine import run as engine
from graphs.engine.events import Emit
from graphs.engine.plan import Plan
from graphs.services import TeamServices

logger = logging.getLogger(__name__)

FLUSH_SECONDS = 0.25
RETRY_SECONDS = (0.5, 1, 2, 5, 10, 30)


@dataclass
class Execution:
    run: engine.Run
    feed: Feed
    task: asyncio.Task[None] | None = None
    stored: int = 0  # events that the journal has


executions: dict[UUID, Execution] = {}
_flusher: asyncio.Task[None] | None = None


def prepare(run: Run, plan: Plan, emit: Emit) -> engine.Run:
    """The run's conversation must have its graph and user loaded."""
    conversation, user = run.conversation, run.conversation.user
    question = engine.Question(run.question, run.variables, str(conversation.pk), user.username if user else "")
    past = GivenPast(run.earlier) if conversation.way == Conversation.Way.API else StoredPast(run)
    return engine.Run(plan, question, past, TeamServices(conversation.graph.team_id, user, run.called), emit)


def start(run: Run, plan: Plan) -> None:
    global _flusher
    feed = Feed()
    execution = executions[run.pk] = Execution(prepare(run, plan, feed.append), feed)
    execution.task = asyncio.create_task(_execute(run.pk, execution))
    if _flusher is None or _flusher.done():
        _flusher = asyncio.create_task(_flush_while_busy())


def stop(run_id: UUID) -> None:
    if execution := executions.get(run_id):
        execution.run.stop()


async def _execute(run_id: UUID, execution: Execution) -> None:
    try:
        outcome = await execution.run.execute()
        for pause in RETRY_SECONDS:
            try:
                await in_database(journal.close, run_id, execution.feed.events, outcome)
                break
            except DatabaseError:
                logger.exception("The end of run %s could not be stored", run_id)
                await asyncio.sleep(pause)
        # Only now, so that whoever sees the end can rely on its being stored.
        execution.feed.append(outcome.finished)
    finally:
        del executions[run_id]


async def _flush_while_busy() -> None:
    while executions:
        await asyncio.sleep(FLUSH_SECONDS)
        behind = {run_id: each for run_id, each in executions.items() if each.stored < len(each.feed.events)}
        pages = [(run_id, each.stored, each.feed.events[each.stored :]) for run_id, each in behind.items()]
        try:
            if pages:
                await in_database(journal.append, pages)
        except DatabaseError:
            logger.exception("The journal could not be written")
            continue
        for run_id, first, events in pages:
            behind[run_id].stored = first + len(events)
