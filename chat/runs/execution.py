"""One attempt at a run, in this process and apart from any socket."""

import asyncio
import logging
from functools import partial
from uuid import UUID, uuid5

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation

from chat import people
from chat.attachments.store import StoredFiles
from chat.inbox.mail import enqueue_mail
from chat.journal import heavy_pages, store
from chat.journal.feed import Feed
from chat.journal.relaying import EventRelay
from chat.journal.stored_state import Snapshot
from chat.journal.writer import OpenJournal, writer
from chat.models import Conversation, Run
from chat.origins import WEBHOOK, origin_of
from chat.runs.claiming import Claim
from chat.runs.history import past_of
from chat.runs.rehearsal import StoredRehearsal
from chat.runs.shared_state import save_with_state
from graphs.costs.ledger import Ledger, Payer
from graphs.engine import run as engine
from graphs.engine.events import Emit, Event
from graphs.engine.fairness import current_client, in_thread
from graphs.engine.plan import Plan
from graphs.engine.replay import Replay
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value
from graphs.infra import jobs, pubsub
from graphs.infra.database import in_transaction, retrying
from graphs.infra.notices import Notice
from graphs.services import TeamServices

logger = logging.getLogger(__name__)

MANY_EVENTS = 2_000
LEASE_SHARE = 0.7  # of the time after which a run is taken over

executions: dict[UUID, "Execution"] = {}


def engine_for(run: Run, plan: Plan, emit: Emit, durability: engine.Durability | None = None) -> engine.Run:
    """The run's conversation must have its graph and user loaded."""
    conversation, user = run.conversation, run.conversation.user
    question = engine.Question(
        _message_of(run),
        run.variables,
        _conversation_id(run),
        user=people.name_of(conversation),
        now=run.started_at.isoformat(timespec="seconds"),
        files=run.files,
        account=user.username if user else "",
    )
    services = TeamServices(conversation.graph.team_id, user, run.called)
    services.files = StoredFiles.of(conversation)
    made = engine.Run(plan, question, past_of(run), services, emit, durability)
    made.rehearsal = StoredRehearsal(**run.rehearsal) if run.rehearsal else None
    return made


def _conversation_id(run: Run) -> str:
    """A visitor's is their key to the conversation, so a trace that editors read has another in its place."""
    is_a_key = run.reviewable and run.conversation.way == Conversation.Way.PUBLIC
    return str(uuid5(run.conversation_id, "shown") if is_a_key else run.conversation_id)


def payer_of(run: Run) -> Payer:
    conversation = run.conversation
    return Payer(conversation.graph.team_id, conversation.user_id, conversation.graph_id, conversation.way, run.pk)


def _message_of(run: Run) -> Value:
    """A webhook's JSON stays an object or a list, so that steps can read its fields."""
    is_json = origin_of(run.conversation) is WEBHOOK and run.question.lstrip().startswith(("{", "["))
    return json_or_text(run.question) if is_json else run.question


class Execution:
    """Runs the engine into a feed, has the feed journalled, and stores how the run ended. It starts as it is made."""

    def __init__(self, claimed: Claim) -> None:
        self.run = run = claimed.run
        current_client.set(run.conversation.user_id or run.conversation.graph_id)
        self.feed = Feed(list(claimed.events))
        self._journal = OpenJournal(
            run.pk, run.conversation_id, run.attempt, self.feed, self._heard, len(claimed.events)
        )
        self._ledger = Ledger(payer_of(run))
        self._is_being_timed = not claimed.events
        self._first_token_ms: float | None = None
        replay = Replay(claimed.events)
        origin = origin_of(run.conversation)
        durability = engine.Durability(replay, self._commit, origin.may_be_asked, origin.may_permit_tools)
        self._engine = engine_for(run, claimed.plan, self._emit, durability)
        self._lease: asyncio.TimerHandle | None = None
        if claimed.events:
            self.feed.append({"event": "run_resumed", "time": replay.time})
        if earlier := executions.get(run.pk):
            earlier.abandon()
        executions[run.pk] = self
        self._unsubscribe = pubsub.subscribe(pubsub.run_topic(run.pk), self._take_notice)
        self._heard(run.stop_requested)
        for decision in claimed.decisions:
            self._engine.decide(decision.ask, decision.approved, decision.typed)
        writer.add(self._journal)
        self.task = asyncio.create_task(self._run_and_store())
        self.task.add_done_callback(self._tidy)
        self._relay = EventRelay(run.pk, run.attempt, self.feed, len(claimed.events)) if pubsub.relay else None
        pubsub.deliver(pubsub.events_topic(run.pk), {"type": "run", "run": str(run.pk)})

    def abandon(self) -> None:
        """Stops without a word, leaving the run to whoever takes it up next."""
        self._engine.fall_silent()
        self.task.cancel()

    def _emit(self, event: Event) -> None:
        self.feed.append(event)
        if self._is_being_timed and event["event"] in ("token", "part"):
            self._is_being_timed = False
            self._first_token_ms = max(0, (timezone.now() - self.run.started_at).total_seconds() * 1000)

    async def _run_and_store(self) -> bool:
        """Returns False if the run must be taken up again at once: what it was about to wait for has come."""
        translation.activate(self.run.language)
        try:
            async with self._ledger:
                outcome = await self._engine.execute()
                await save_with_state(self.run, self._engine, outcome, self._finish)
        except engine.Suspended as suspended:
            return await self._suspend(suspended.asks)
        return True

    async def _finish(self, outcome: engine.Outcome, state: Snapshot) -> None:
        if not await self._save(outcome, state):
            return
        # Only now, so that whoever sees the end can rely on its being stored.
        self.feed.append(ending := outcome.finished)
        logger.info(
            "Run %s of graph %s: %s in %d ms",
            self.run.pk,
            self.run.conversation.graph_id,
            ending["status"],
            ending["time"],
        )

    async def _save(self, outcome: engine.Outcome, state: Snapshot) -> bool:
        writer.begin_closing(self._journal)
        run, events = self.run, self.feed.events
        ending_of = partial(store.ending_of, run, events, self._journal.stored, outcome, self._first_token_ms)
        ending = await in_thread(ending_of) if len(events) > MANY_EVENTS else ending_of()
        if heavy_pages.are_heavy(ending.page.events):
            ending = ending._replace(page=await retrying(heavy_pages.readied, ending.page, run.conversation_id))
        writer.remove(self._journal)
        return await self._ledger.store_with(partial(store.save_answer, run, ending, state))

    async def _suspend(self, asks: list[str]) -> bool:
        await self._commit()
        writer.remove(self._journal)
        waiting: Event = {"event": "run_waiting", "time": self._engine.clock()}
        if settled := await retrying(
            in_transaction, self._store_waiting, self._journal.page()._replace(events=[waiting]), asks
        ):
            self.feed.append(waiting)
        return settled

    @transaction.atomic
    def _store_waiting(self, page: store.Page, asks: list[str]) -> bool:
        if settled := store.suspend(page, asks):
            enqueue_mail(self.run)
        return settled

    async def _commit(self) -> None:
        await writer.commit(self._journal)

    def _heard(self, stop: bool | None) -> None:
        if stop is None:
            return self.abandon()
        if stop:
            self._engine.stop()
        if not jobs.is_local():
            # Cut off from the database, it lets go before another worker would take over.
            if self._lease:
                self._lease.cancel()
            self._lease = asyncio.get_running_loop().call_later(settings.TAKEOVER_SECONDS * LEASE_SHARE, self.abandon)
        return None

    def _take_notice(self, notice: Notice) -> None:
        if notice["type"] == "stop":
            self._engine.stop()
        elif notice["type"] == "decision":
            self._engine.decide(notice["ask"], notice["approved"], notice.get("typed"))
        elif notice["type"] == "gap" and self._relay:
            self._relay.repeat_from(notice["first"])

    def _tidy(self, task: asyncio.Task[bool]) -> None:
        writer.remove(self._journal)
        self._unsubscribe()
        if self._lease:
            self._lease.cancel()
        if executions.get(self.run.pk) is self:
            del executions[self.run.pk]
        if not self.feed.at_end:
            self.feed.supersede()
