"""The chat's side of a socket: messages in, answers out."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import IntegrityError, OperationalError
from django.db.models import Q

from chat import runs
from chat.access import Grant
from chat.models import Run
from chat.rendering.presenter import Presenter, Update
from chat.rendering.turns import visibility_in_chat
from chat.runs.takeovers import note_as_seen
from chat.sockets import messages
from chat.sockets.base import RECONNECT, Socket
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.infra import pubsub
from graphs.infra.database import in_database, in_transaction
from graphs.infra.notices import Notice
from graphs.infra.outages import outage_of
from graphs.infra.rate_limits import visitor

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

TURNS_ON_OPENING = 200


class ChatSocket(Socket):
    """Takes one page's messages, and shows it the runs of the conversation that it has open."""

    takes: Any = messages.ChatMessage
    needs_account = True
    grant_for: Any  # takes the route's arguments, and raises unless the sender may chat
    user: User

    def __init__(self) -> None:
        super().__init__()
        self.id = uuid4().hex
        self.conversation: UUID | None = None
        self.leave_conversation = lambda: None
        # Turns must reach a page in their order, and while a slow reader holds one up, no later one need be composed.
        self._opening_a_turn = asyncio.Lock()

    async def admit(self) -> None:
        self.grant = await in_database(self.authorize, True)
        self.sender = self.grant.user.pk if self.grant.user else visitor((self.scope.get("client") or [""])[0])
        self.subscribe(pubsub.graph_topic(self.grant.graph.pk), self.take_notice)
        if self.grant.user:
            self.subscribe(pubsub.user_topic(self.grant.user.pk), self.take_notice)

    def authorize(self, check_session: bool = False) -> Grant:
        if self.needs_account and check_session:
            self.user = self.signed_in_user()
        return self.grant_for(**self.scope["url_route"]["kwargs"])

    async def check_access(self) -> None:
        self.grant = await in_database(self.authorize, True)

    def take_notice(self, notice: Notice) -> None:
        if notice["type"] == "access":
            self.spawn("access", self.check_access)
        elif notice["type"] == "resync":
            self.spawn("resync", partial(self.shut, RECONNECT))  # on its return the page catches up with everything
        elif notice["type"] == "deleted":
            self.spawn("deleted", partial(self._tell_deleted, self.conversation))
        elif notice["type"] == "run" and notice.get("sender") != self.id:
            self.watch(UUID(notice["run"]))

    def enter(self, conversation: UUID) -> None:
        if conversation != self.conversation:
            self.leave_conversation()
            self.conversation = conversation
            self.leave_conversation = pubsub.subscribe(pubsub.conversation_topic(conversation), self.take_notice)

    def let_go(self) -> None:
        self.leave_conversation()
        super().let_go()

    async def handle(self, message: Any) -> None:
        match message:
            case messages.Open():
                await self._open(message)
            case messages.Send():
                await self._send(message)
            case messages.Steering():
                await self._steer(message)

    async def _steer(self, message: messages.Steering) -> None:
        refusal = {}
        # There is no run for a message that was never accepted, or in a conversation that has been deleted.
        if run := await in_database(self._steered_run, message):
            try:
                await asyncio.shield(_twice_if_rejected(partial(in_transaction, _carry_out, message, run)))
            except IntegrityError:  # with no receipt, the page would send it for ever
                logger.exception("The database rejected a change to run %s", run.pk)
                refusal = {"error": str(_("That could not be stored. The server's log has the details."))}
        if message.receipt:
            await self.tell("receipt", receipt=str(message.receipt), **refusal)

    def _steered_run(self, message: messages.Steering) -> Run | None:
        """Editors know the ids of visitors' runs. Only the visitor knows that of the conversation."""
        grant = self.authorize()
        within = Q() if grant.user else Q(conversation=message.conversation or self.conversation)
        return grant.runs().filter(within, pk=message.run).first()

    async def _open(self, message: messages.Open) -> None:
        self.enter(message.conversation)
        await self.check_access()
        turns = self.grant.runs().filter(conversation=self.conversation)
        if message.continues and not await in_database(turns.exists):
            await self._tell_deleted(message.conversation)
        if last := message.last_finished:
            turns = turns.filter(Q(number__gt=turns.filter(pk=last).values("number")) | Q(replaces=last))
        missing = await in_database(lambda: list(turns.filter(replaced=False).reverse()[:TURNS_ON_OPENING]))
        for run in reversed(missing):
            if run.status in Run.UNFINISHED:
                self.spawn(run.pk, partial(self.show, run))
            else:
                await self.show(run)

    async def _send(self, sent: messages.Send) -> None:
        variables = sent.variables if sent.variables or sent.cleared else None
        message = runs.Submission(
            sent.id,
            sent.conversation,
            sent.text,
            variables,
            sent.retries,
            only_failed_passes=sent.only_failed_passes,
            sender=self.id,
            is_typed=True,
            continues=sent.continues,
            files=sent.files,
            lacks_review_notice=not sent.says_kept,
        )
        submit = partial(runs.submit, lambda: (self.authorize(), message))
        try:
            # Shielded, so that a message is not lost with a socket that closes just after sending it.
            submitted = await asyncio.shield(_twice_if_rejected(submit))
        except runs.ConversationGone:
            await self._tell_deleted(sent.conversation)
        except Failure as failure:
            await self.tell("refused", run=str(sent.id), error=str(failure))
        except OperationalError as error:
            if not (sentence := outage_of(error)):
                raise
            await self.tell("refused", run=str(sent.id), error=str(sentence))
        except IntegrityError:
            logger.exception("The database rejected message %s", sent.id)
            error_text = _("The message could not be stored. The server's log has the details.")
            await self.tell("refused", run=str(sent.id), error=str(error_text))
        else:
            self.enter(sent.conversation)
            self.spawn(sent.id, partial(self.show, submitted.run))

    async def _tell_deleted(self, conversation: object) -> None:
        await self.tell("deleted", conversation=str(conversation))

    def watch(self, run_id: UUID) -> None:
        async def load_and_show() -> None:
            if run := await in_database(self.grant.runs().filter(pk=run_id).first):
                await self.show(run)

        self.spawn(run_id, load_and_show)

    async def show(self, run: Run) -> None:
        names = {"run": str(run.pk), "conversation": str(run.conversation_id), "replaces": str(run.replaces or "")}
        async with aclosing(_updates_of(run)) as batches:
            async with self._opening_a_turn:
                if updates := await anext(batches, None):
                    await self.tell("run", **names, updates=updates)
            async for updates in batches:
                await self.tell("run", **names, updates=updates)
        if run.writer.get("is_unseen"):
            await in_transaction(note_as_seen, run)


def _carry_out(message: messages.Steering, run: Run) -> None:
    match message:
        case messages.Stop():
            runs.stop_run(run.pk)
        case messages.Decide():
            with suppress(Failure):  # the page shows the answer that stands
                runs.answer_question(run, message.ask, message.approved, message.typed)
        case messages.BringBack():
            runs.bring_back(run)
        case messages.Rate():
            runs.rate(run, message.good, message.comment, message.says_private)


async def _updates_of(run: Run) -> AsyncGenerator[list[Update], None]:
    if not run.question:
        await in_database(lambda: run.asked)  # a form's labels are read once here, and not on the event loop
    presenter = Presenter(run, await in_database(visibility_in_chat, run) if run.called else None)
    if run.status not in Run.UNFINISHED:
        yield await in_thread(presenter.whole)
        return
    async with aclosing(runs.follow(run.pk, presenter.max_wait, is_new=run.attempt == 0)) as batches:
        async for batch in batches:
            is_costly = presenter.is_costly(batch)
            if updates := await in_thread(presenter.take, batch) if is_costly else presenter.take(batch):
                yield updates


async def _twice_if_rejected(submit: Callable[[], Awaitable[Result]]) -> Result:
    """The same message may be arriving by another socket too. The second try then finds what that one stored."""
    try:
        return await submit()
    except IntegrityError:
        return await submit()
