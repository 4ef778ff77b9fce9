"""The editor's socket: the chat's messages and answers, and word of edits to the graph."""

from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied

from chat import access as chat_access
from chat import executor, intake, journal
from chat.feed import Feed
from chat.models import Run
from chat.rendering.presenter import Presenter
from chat.sockets.base import Socket
from graphs import access, hub
from graphs.database import in_database
from graphs.engine.phrases import Failure
from graphs.engine.settings import json_or_text


class EditorSocket(Socket):
    async def admit(self) -> None:
        self.user, self.graph_id = self.scope["user"], self.scope["url_route"]["kwargs"]["graph_id"]
        if not self.user.is_authenticated:
            raise PermissionDenied
        self.conversation: UUID | None = None
        self.subscribe(hub.graph_topic(self.graph_id), self.take_notice)
        await self.check_access()

    async def check_access(self) -> None:
        self.graph = await in_database(access.graph, self.user, self.graph_id)

    def take_notice(self, notice: hub.Notice) -> None:
        if notice["type"] == "access":
            self.spawn("access", self.check_access)
        elif notice["type"] == "edited":
            self.spawn("edited", lambda: self.tell("edited", revision=notice["revision"]))
        elif (
            notice["type"] == "run" and notice["conversation"] == str(self.conversation) and notice["from"] != id(self)
        ):
            self.spawn(UUID(notice["run"]), lambda: self.watch(UUID(notice["run"])))

    async def on_open(self, message: dict[str, Any]) -> None:
        """The page shows this conversation, with these turns finished. It gets the others."""
        self.conversation = UUID(message["conversation"])
        await self.check_access()
        await self.tell("edited", revision=self.graph.revision)
        runs = chat_access.runs_of(self.user, self.graph).filter(conversation=self.conversation)
        if last := message.get("last_finished"):
            runs = runs.filter(started_at__gt=runs.filter(pk=UUID(last)).values("started_at"))
        for run_id in await in_database(lambda: list(runs.filter(replaced=False).values_list("pk", flat=True))):
            self.spawn(run_id, partial(self.watch, run_id))

    async def on_send(self, message: dict[str, Any]) -> None:
        variables = {name: json_or_text(typed) for name, typed in message.get("variables", {}).items()}
        retries = UUID(message["retries"]) if message.get("retries") else None
        sent = intake.Message(
            UUID(message["id"]), UUID(message["conversation"]), str(message["text"]), variables, retries
        )
        try:
            run, plan = await in_database(intake.accept, self.user, self.graph_id, sent)
        except Failure as failure:
            return await self.tell("refused", run=str(sent.id), error=str(failure))
        self.conversation = sent.conversation
        if plan:
            executor.start(run, plan)
            notice = {"type": "run", "run": str(run.pk), "conversation": str(sent.conversation), "from": id(self)}
            hub.publish(hub.graph_topic(self.graph_id), notice)
        return self.spawn(run.pk, lambda: self.show(run))

    async def on_stop(self, message: dict[str, Any]) -> None:
        executor.stop((await in_database(chat_access.run, self.user, UUID(message["run"]))).pk)

    async def watch(self, run_id: UUID) -> None:
        await self.show(await in_database(chat_access.run, self.user, run_id))

    async def show(self, run: Run) -> None:
        execution = executor.executions.get(run.pk)
        feed = execution.feed if execution else Feed(await in_database(journal.read, run.pk))
        names = {"run": str(run.pk), "conversation": str(run.conversation_id), "replaces": str(run.replaces or "")}
        async for updates in Presenter(run).follow(feed):
            await self.tell("run", **names, updates=updates)
