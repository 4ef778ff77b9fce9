"""The chat's side of a socket: messages in, answers out."""

import asyncio
from contextlib import aclosing, suppress
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import IntegrityError
from django.http import Http404

from chat import control, dispatch, intake, watching
from chat.access import Door
from chat.models import Run
from chat.rendering.presenter import Presenter
from chat.sockets.base import RECONNECT, Socket
from graphs.engine.phrases import Failure
from graphs.engine.settings import json_or_text
from graphs.infra import pubsub
from graphs.infra.database import in_database, in_shared_commit
from graphs.infra.notices import Notice
from graphs.infra.rate_limits import visitor

TURNS_ON_OPENING = 200


class ChatSocket(Socket):
    needs_account = True
    door_for: Any  # takes the route's arguments, and raises unless the door is open
    user: User

    def __init__(self) -> None:
        super().__init__()
        self.id = uuid4().hex
        self.conversation: UUID | None = None
        self.leave_conversation = lambda: None

    async def admit(self) -> None:
        self.door = await in_database(self.open_door, True)
        self.sender = self.door.user.pk if self.door.user else visitor((self.scope.get("client") or [""])[0])
        self.subscribe(pubsub.graph_topic(self.door.graph.pk), self.take_notice)
        if self.door.user:
            self.subscribe(pubsub.user_topic(self.door.user.pk), self.take_notice)

    def open_door(self, check_session: bool = False) -> Door:
        if self.needs_account and check_session:
            self.user = self.signed_in_user()
        return self.door_for(**self.scope["url_route"]["kwargs"])

    async def check_access(self) -> None:
        self.door = await in_database(self.open_door, True)

    def take_notice(self, notice: Notice) -> None:
        if notice["type"] == "access":
            self.spawn("access", self.check_access)
        elif notice["type"] == "resync":
            self.spawn("resync", partial(self.shut, RECONNECT))  # on its return the page catches up with everything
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

    async def on_open(self, message: dict[str, Any]) -> None:
        """The page shows this conversation up to `last_finished`. It gets the turns after that one."""
        self.enter(UUID(message["conversation"]))
        await self.check_access()
        runs = self.door.runs().filter(conversation=self.conversation)
        if last := message.get("last_finished"):
            runs = runs.filter(started_at__gt=runs.filter(pk=UUID(last)).values("started_at"))
        missing = await in_database(lambda: list(runs.filter(replaced=False).reverse()[:TURNS_ON_OPENING]))
        for run in reversed(missing):
            if run.status in Run.UNFINISHED:
                self.spawn(run.pk, partial(self.show, run))
            else:
                await self.show(run)

    async def on_send(self, message: dict[str, Any]) -> None:
        variables = {name: json_or_text(typed) for name, typed in message.get("variables", {}).items()}
        retries = UUID(message["retries"]) if message.get("retries") else None
        sent = intake.Message(
            UUID(message["id"]), UUID(message["conversation"]), str(message["text"]), variables, retries
        )
        try:
            # Shielded: once the message is stored, its run starts even if the socket has gone.
            run = await asyncio.shield(self._start(sent))
        except Failure as failure:
            await self.tell("refused", run=str(sent.id), error=str(failure))
        except IntegrityError:
            await self.shut(RECONNECT)  # the same message is arriving by another socket too
        else:
            self.enter(sent.conversation)
            self.spawn(run.pk, partial(self.show, run))

    async def on_stop(self, message: dict[str, Any]) -> None:
        with suppress(Http404):  # a message that was never accepted
            run = await in_database(self.door.run, UUID(message["run"]))
            await asyncio.shield(control.stop(run.pk))

    async def on_decide(self, message: dict[str, Any]) -> None:
        run = await in_database(lambda: self.open_door().run(UUID(message["run"])))
        await asyncio.shield(control.decide(run.pk, str(message["ask"]), message["approved"] is True))

    def watch(self, run_id: UUID) -> None:
        async def load_and_show() -> None:
            if run := await in_database(self.door.runs().filter(pk=run_id).first):
                await self.show(run)

        self.spawn(run_id, load_and_show)

    async def show(self, run: Run) -> None:
        names = {"run": str(run.pk), "conversation": str(run.conversation_id), "replaces": str(run.replaces or "")}
        if run.status not in Run.UNFINISHED:
            await self.tell("run", **names, updates=Presenter(run).whole())
            return
        async with aclosing(watching.feeds_of(run.pk)) as feeds:
            async for feed in feeds:
                async for updates in Presenter(run).follow(feed):
                    await self.tell("run", **names, updates=updates)

    async def _start(self, sent: intake.Message) -> Run:
        run, plan = await in_shared_commit(lambda: intake.accept(self.open_door(), sent))
        if plan:
            dispatch.begin(run, plan)
            pubsub.publish(
                pubsub.conversation_topic(sent.conversation), {"type": "run", "run": str(run.pk), "from": self.id}
            )
        return run
