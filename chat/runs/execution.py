"""One attempt at a run, in this process and apart from any socket.

`Run` is the stored row, and `engine.Run` executes its plan. The feed is the list of its events, which followers read.
"""

import asyncio
import logging
from functools import partial
from uuid import UUID, uuid5

from django.utils import timezone, translation

from chat import people
from chat.attachments.store import StoredFiles
from chat.inbox.mail import enqueue_mail
from chat.journal import store
from chat.journal.feed import Feed
from chat.journal.relaying import EventRelay
from chat.journal.stored_state import Snapshot
from chat.journal.writer import JournalWriter
from chat.models import Conversation, Run
from chat.origins import PUBLIC, WEBHOOK, origin_of
from chat.runs import claiming
from chat.runs.claiming import Claim
from chat.runs.endings import after_the_end
from chat.runs.evaluation_context import StoredEvaluationContext
from chat.runs.history import past_of
from chat.runs.one_at_a_time import PlaceInLine
from chat.runs.shared_state import save_with_state
from chat.runs.sign_ins import holder_of
from chat.runs.takeovers import call_the_team
from graphs.costs.ledger import Ledger, Payer
from graphs.engine import run as engine
from graphs.engine.events import Emit, Event
from graphs.engine.fairness import in_thread
from graphs.engine.plan import Plan
from graphs.engine.replay import Replay
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value
from graphs.infra import pubsub
from graphs.infra.database import in_transaction
from graphs.infra.notices import Notice
from graphs.services import TeamServices

logger = logging.getLogger(__name__)

MANY_EVENTS = 2_000  # going through more would pause other people's streams

executions: dict[UUID, "Execution"] = {}
store.run_ended.connect(after_the_end)


def engine_for(run: Run, plan: Plan, emit: Emit, durability: engine.Durability | None = None) -> engine.Run:
    """The run's conversation must have its graph and user loaded."""
    conversation, user = run.conversation, run.conversation.user
    question = engine.RunInput(
        _message_of(run),
        run.variables,
        _conversation_id(run),
        user=run.writer.get("id") or people.name_of(conversation),
        now=run.started_at.isoformat(timespec="seconds"),
        files=run.files,
        account=user.username if user else "",
        name=run.writer.get("name", ""),
        is_in_a_group=people.is_a_group(conversation),
        headers=run.headers,
    )
    services = TeamServices(conversation.graph.team_id, user, run.called)
    services.files = StoredFiles.of(conversation)
    services.holder = partial(holder_of, run)
    if run.published_id:
        services.takeover = lambda reason: in_transaction(call_the_team, run, reason)
    made = engine.Run(plan, question, past_of(run), services, emit, durability)
    made.evaluation_context = StoredEvaluationContext(**run.evaluation_context) if run.evaluation_context else None
    return made


def _conversation_id(run: Run) -> str:
    """A visitor's is their key to the conversation, so a trace that editors read has another in its place."""
    is_a_key = run.reviewable and run.conversation.origin == Conversation.OriginKey.PUBLIC
    return str(uuid5(run.conversation_id, "shown") if is_a_key else run.conversation_id)


def payer_of(run: Run) -> Payer:
    """A stranger who writes to a bot spends the public link's budget."""
    conversation = run.conversation
    origin = PUBLIC.key if run.writer.get("is_stranger") else conversation.origin
    return Payer(conversation.graph.team_id, conversation.user_id, conversation.graph_id, origin, run.pk)


def _message_of(run: Run) -> Value:
    """A webhook's JSON stays an object or a list, so that steps can read its fields."""
    is_json = origin_of(run.conversation) is WEBHOOK and run.question.lstrip().startswith(("{", "["))
    return json_or_text(run.question) if is_json else run.question


class Execution:
    """Runs the engine into a feed, keeps the journal, and stores how the run ended."""

    def __init__(self, claim: Claim) -> None:
        self.run = run = claim.run
        self.feed = Feed(list(claim.events))
        self._claim = claim
        self._ledger = Ledger(payer_of(run), not claim.events, claim.may_have_lost_a_call)
        self._journal = JournalWriter(run, self.feed, self._ledger)
        origin = origin_of(run.conversation)
        for event in claim.carried:
            self.feed.append(event)
        may_permit_tools = origin.may_permit_tools and not run.writer.get("is_stranger")
        durability = engine.Durability(Replay(self.feed.events), self.flush, origin.may_be_asked, may_permit_tools)
        self._engine = engine_for(run, claim.plan, self._emit, durability)
        if run.published_id or run.draft_id:  # a test case has state of its own, and waits for nobody
            self._engine.services.runs_ahead = PlaceInLine(run).runs_ahead
        self._task = asyncio.current_task()
        self._relay: EventRelay | None = None
        self._first_token_ms: float | None = None
        self._is_being_timed = not claim.events
        self._is_ending = False

    async def execute(self) -> None:
        """Returns once the run has ended, or waits for a person."""
        run = self.run
        translation.activate(run.language)
        executions[run.pk] = self
        unsubscribe = pubsub.subscribe(pubsub.run_topic(run.pk), self._on_notice)
        self.on_check(is_held=True, stop_requested=run.stop_requested)
        for decision in self._claim.decisions:
            self._engine.decide(decision.ask, decision.approved, decision.typed)
        if pubsub.relay:
            self._relay = EventRelay(run.pk, run.attempt, self.feed)
        pubsub.deliver(pubsub.events_topic(run.pk), {"type": "run", "run": str(run.pk)})
        try:
            async with self._ledger, self._journal:
                try:
                    await save_with_state(run, self._engine, await self._engine.execute(), self._finish)
                except engine.Suspended as suspended:
                    await self._suspend(suspended.asks)
        finally:
            unsubscribe()
            if executions.get(run.pk) is self:
                del executions[run.pk]
            if not self.feed.at_end:
                self.feed.supersede()

    async def flush(self) -> None:
        """Returns once every event so far is stored. An attempt that has lost its run goes no further."""
        if not await self._journal.flush():
            self.abandon()
            raise asyncio.CancelledError

    def abandon(self) -> None:
        """Stops without another event, so that nothing is reported as cut short."""
        self._engine.fall_silent()
        if self._task:
            self._task.cancel()

    def on_check(self, is_held: bool, stop_requested: bool) -> None:
        if not (is_held or self._is_ending):
            self.abandon()
        elif stop_requested:
            self._engine.stop()

    def _on_notice(self, notice: Notice) -> None:
        if notice["type"] == "stop":
            self._engine.stop()
        elif notice["type"] == "decision":
            self._engine.decide(notice["ask"], notice["approved"], notice["typed"])
        elif notice["type"] == "gap" and self._relay:
            self._relay.repeat_from(notice["first"])

    def _emit(self, event: Event) -> None:
        self.feed.append(event)
        if self._is_being_timed and event["event"] in ("token", "part"):
            self._is_being_timed = False
            self._first_token_ms = max(0, (timezone.now() - self.run.started_at).total_seconds() * 1000)

    async def _finish(self, outcome: engine.Outcome, state: Snapshot) -> None:
        self._is_ending = True
        run, finished = self.run, outcome.finished
        ending_of = partial(store.ending_of, self.feed.events, outcome, self._first_token_ms)
        ending = await in_thread(ending_of) if len(self.feed.events) > MANY_EVENTS else ending_of()
        if await self._journal.flush(finished, partial(store.save_answer, ending=ending, state=state)):
            summary = run.pk, run.conversation.graph_id, finished["status"], finished["time"]
            logger.info("Run %s of graph %s: %s in %d ms", *summary)

    async def _suspend(self, asks: list[str]) -> None:
        def store_as_waiting(run: Run, page: store.Page) -> bool:
            if is_waiting := store.suspend(run, page, asks):
                enqueue_mail(run)
            else:  # it was answered or stopped meanwhile, and goes on from its journal
                claiming.release([run])
            return is_waiting

        await self.flush()
        self._is_ending = True
        await self._journal.flush({"event": "run_waiting", "time": self._engine.clock()}, store_as_waiting)
