"""Executes runs in this process, apart from any socket."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.utils import translation

from chat import journal
from chat.claims import Claim, claim
from chat.feed import Feed
from chat.models import Conversation, Run
from chat.past import GivenPast, StoredPast
from chat.scribe import Entry, scribe
from graphs.engine import run as engine
from graphs.engine.events import Emit, Event
from graphs.engine.plan import Plan
from graphs.engine.replay import Replay
from graphs.infra import pubsub
from graphs.infra.database import in_shared_commit
from graphs.infra.notices import Notice
from graphs.services import TeamServices

logger = logging.getLogger(__name__)

RETRY_SECONDS = 0.5
RELAY_SECONDS = 0.02  # between batches of events for other processes
LEASE_SHARE = 0.7  # of the time after which a run is taken over

Result = TypeVar("Result")

executions: dict[UUID, "Execution"] = {}


def prepare(run: Run, plan: Plan, emit: Emit, durability: engine.Durability | None = None) -> engine.Run:
    """The run's conversation must have its graph and user loaded."""
    conversation, user = run.conversation, run.conversation.user
    question = engine.Question(run.question, run.variables, str(conversation.pk), user.username if user else "")
    past = GivenPast(run.earlier) if conversation.way == Conversation.Way.API else StoredPast(run)
    return engine.Run(
        plan, question, past, TeamServices(conversation.graph.team_id, user, run.called), emit, durability
    )


async def carry(run_id: UUID, execution: "Execution | None" = None) -> None:
    """Executes a run until it has ended or waits for a person. Cancelling it leaves the run to be taken up again."""
    while True:
        if execution is None:
            if not (claimed := await _persist(claim, run_id)):
                return
            execution = Execution(claimed)
        try:
            await asyncio.wait([execution.task])
        finally:
            execution.abandon()
        if execution.task.cancelled():
            raise Interrupted
        if execution.task.result():
            return
        execution = None


async def _persist(write: Callable[..., Result], *arguments: Any) -> Result:
    while True:
        try:
            return await in_shared_commit(write, *arguments)
        except (DatabaseError, InterfaceError) as error:
            logger.warning("A run's state could not be stored, and will be tried again: %s", error)
            await asyncio.sleep(RETRY_SECONDS)


class Interrupted(Exception):
    """This attempt lost its hold on the run."""


class Execution:
    """One attempt at a run."""

    def __init__(self, claimed: Claim) -> None:
        self.run = run = claimed.run
        self.feed = Feed(list(claimed.events))
        self._entry = Entry(run.pk, run.attempt, self.feed, self._heard, len(claimed.events))
        replay = Replay(claimed.events)
        # A stranger may answer a graph's question, but neither sees nor permits the calls of the team's tools.
        can_ask = run.conversation.way != Conversation.Way.API
        durability = engine.Durability(replay, self._commit, can_ask, can_ask and bool(run.conversation.user))
        self._engine = prepare(run, claimed.plan, self.feed.append, durability)
        self._lease: asyncio.TimerHandle | None = None
        for ask, approved in claimed.decisions.items():
            self._engine.approvals.decide(ask, approved)
        if claimed.events:
            self.feed.append({"event": "run_resumed", "time": replay.time})
        if earlier := executions.get(run.pk):
            earlier.abandon()
        executions[run.pk] = self
        self._unsubscribe = pubsub.subscribe(pubsub.run_topic(run.pk), self._take_notice)
        self._heard(run.stop_requested)
        scribe.add(self._entry)
        self.task = asyncio.create_task(self._live())
        self.task.add_done_callback(self._tidy)
        self._relay = asyncio.create_task(self._relay_events()) if pubsub.relay else None

    def abandon(self) -> None:
        """Stops without a word, leaving the run to whoever takes it up next."""
        self._engine.fall_silent()
        self.task.cancel()

    async def _live(self) -> bool:
        """Returns False if the run must be taken up again at once: what it was about to wait for has come."""
        translation.activate(self.run.language)
        try:
            outcome = await self._engine.execute()
        except engine.Suspended as suspended:
            return await self._suspend(suspended.asks)
        scribe.remove(self._entry)
        if not await _persist(journal.close, self._entry.page()._replace(events=self.feed.events), outcome):
            return True
        # Only now, so that whoever sees the end can rely on its being stored.
        self.feed.append(ending := outcome.finished)
        logger.info(
            "Run %s of graph %s: %s in %d ms",
            self.run.pk,
            self.run.conversation.graph_id,
            ending["status"],
            ending["time"],
        )
        return True

    async def _suspend(self, asks: list[str]) -> bool:
        await self._commit()
        scribe.remove(self._entry)
        waiting: Event = {"event": "run_waiting", "time": self._engine.clock()}
        if settled := await _persist(journal.suspend, self._entry.page()._replace(events=[waiting]), asks):
            self.feed.append(waiting)
        return settled

    async def _commit(self) -> None:
        await scribe.commit(self._entry)

    def _heard(self, stop: bool | None) -> None:
        if stop is None:
            return self.abandon()
        if stop:
            self._engine.stop()
        if settings.CLUSTERED:
            # Cut off from the database, it lets go before another worker would take over.
            if self._lease:
                self._lease.cancel()
            self._lease = asyncio.get_running_loop().call_later(settings.TAKEOVER_SECONDS * LEASE_SHARE, self.abandon)
        return None

    def _take_notice(self, notice: Notice) -> None:
        if notice["type"] == "stop":
            self._engine.stop()
        elif notice["type"] == "decision":
            self._engine.approvals.decide(notice["ask"], notice["approved"])

    async def _relay_events(self) -> None:
        position, streaming = self._entry.stored, False
        while pubsub.relay and not (self.feed.at_end and position == len(self.feed.events)):
            events = await self.feed.after(position)
            notice = {"type": "events", "attempt": self.run.attempt, "first": position, "events": events}
            pubsub.relay.forward(pubsub.events_topic(self.run.pk), notice, perishable=True)
            position += len(events)
            # The first token goes at once, and later ones are joined.
            if streaming := streaming or any(event["event"] == "token" for event in events):
                await asyncio.sleep(RELAY_SECONDS)

    def _tidy(self, task: asyncio.Task[bool]) -> None:
        scribe.remove(self._entry)
        self._unsubscribe()
        if self._lease:
            self._lease.cancel()
        if executions.get(self.run.pk) is self:
            del executions[self.run.pk]
        if not self.feed.at_end:
            self.feed.supersede()
