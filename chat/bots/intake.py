"""Stores what arrives for a bot, and then deals with each chat's arrivals in their order, each of them once."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from textwrap import indent
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import msgspec
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from chat import access
from chat.access import Grant
from chat.attachments.store import StoredFiles
from chat.bots import answering, commands, people
from chat.inbox import alerts
from chat.models import BotPerson, Incoming, Outgoing, Trigger, wake_bot
from chat.runs.allowances import TooMany
from chat.runs.result import HIDDEN_ERROR
from chat.runs.submitting import Submission, accept
from chat.triggers.firing import file_variables_of, key_of
from graphs.editing.drafts import frozen_draft
from graphs.engine.phrases import Failure, Phrase, _
from graphs.infra.database import in_database, in_transaction
from graphs.infra.rate_limits import Quota
from graphs.inputs.attaching import attach
from graphs.inputs.files import File, check_count, most_bytes_of
from graphs.messengers.interface import Arrival, Messenger, Refused, RemoteFile, SlowDown
from graphs.models.fields import one_line, storable

logger = logging.getLogger(__name__)

ALBUM_SECONDS = 1.5  # its pictures come as messages of their own
DOWNLOAD_PAUSES = (1, 3, 10)


def store(bot_id: UUID, arrivals: list[Arrival]) -> None:
    """One that the messenger repeats is stored once."""
    rows = [
        Incoming(bot_id=bot_id, key=key_of(each.id), place=each.place.key, arrival=msgspec.to_builtins(each))
        for each in arrivals
    ]
    Incoming.objects.bulk_create(rows, ignore_conflicts=True)
    wake_bot(bot_id)


async def take_next(bot_id: UUID, messenger: Messenger, place: str) -> bool:
    """Returns whether there was one."""
    due = Incoming.objects.filter(bot=bot_id, place=place, is_done=False).order_by("pk")
    if not (first := await in_database(due.first)):
        return False
    rows = [first]
    if album := first.arrival["album"]:
        await asyncio.sleep(min(ALBUM_SECONDS, ALBUM_SECONDS - (timezone.now() - first.at).total_seconds()))
        rows = [row for row in await in_database(list, due[:100]) if row.arrival["album"] == album] or rows
    parts = [msgspec.convert(row.arrival, Arrival) for row in rows]
    if not any(part.is_addressed for part in parts):
        await in_transaction(Incoming.objects.filter(pk__in=[row.pk for row in rows]).update, is_done=True, arrival={})
        return True
    text = "\n".join(filter(None, (part.text for part in parts)))
    files = [file for part in parts for file in part.files]
    arrival = replace(
        parts[0], text=text, files=files, name=one_line(await messenger.name_of(parts[0]), people.NAME_CHARS)
    )
    await _Intake(bot_id, messenger, arrival, [row.pk for row in rows]).take()
    return True


class _Fetched(NamedTuple):
    files: list[File]
    remark: Phrase | str = ""


@dataclass(frozen=True)
class _Intake:
    bot_id: UUID
    messenger: Messenger
    arrival: Arrival
    rows: list[int]

    async def take(self) -> None:
        try:
            said = await in_transaction(self._once, self._act, await self._fetch_files())
        except (OperationalError, InterfaceError):
            raise
        except Failure as failure:
            said = await in_transaction(self._once, self._refuse, failure)
        except Exception:  # or it would hold up its chat for ever
            logger.exception("A message to the bot %s could not be taken", self.bot_id)
            said = await in_transaction(self._once, self._refuse, Failure(HIDDEN_ERROR))
        if self.arrival.button:
            with suppress(Failure):
                await self.messenger.answer_press(self.arrival, said)

    def _once(self, act: Callable[[Any], Phrase | str], argument: object) -> str:
        """What it does, what the bot says to it and that it is done are stored together."""
        if not Incoming.objects.filter(pk__in=self.rows, is_done=False).update(is_done=True, arrival={}):
            return ""
        if (said := str(act(argument))) and not self.arrival.button:
            Outgoing.post(self.bot_id, self.arrival.place.key, text=storable(said), reply_to=self.arrival.handle)
        return said

    def _grant(self) -> Grant:
        """Its plan is made here, since that may take seconds."""
        grant = access.bot_grant(self.bot_id, self.arrival.sender, self.arrival.place.key)
        assert grant.publication
        frozen_draft(grant.graph.pk, grant.publication.version_id)
        return grant

    async def _fetch_files(self) -> _Fetched:
        """The file that it replies to may be beside the point, so the message is answered without it if need be."""
        grant, quoted = await in_database(self._grant), self.arrival.quoted_file
        check_count(len(self.arrival.files))
        files = await self._attach(grant, self.arrival.files)
        if not quoted or commands.command_in(self.arrival):
            return _Fetched(files)
        try:
            check_count(len(files) + 1)
            return _Fetched(files + await self._attach(grant, [quoted]))
        except Failure:
            return _Fetched(files, _("“%(name)s”, to which you replied, could not be taken in.", name=quoted.name))

    async def _attach(self, grant: Grant, files: list[RemoteFile]) -> list[File]:
        if files and grant.is_a_visitors and grant.publication:
            quota = Quota(
                ("bot files", self.bot_id, self.arrival.sender), grant.publication.per_minute, timedelta(minutes=1)
            )
            if not grant.publication.takes_files:
                raise Failure(_("This chat takes no files."))
            if not await in_transaction(quota.take):
                raise TooMany(_("That is too many files at once. Wait a minute."))
        return [await attach(StoredFiles.at(grant), file.name, await self._download(file)) for file in files]

    async def _download(self, file: RemoteFile) -> bytes:
        pauses = list(DOWNLOAD_PAUSES)
        while True:
            try:
                return await self.messenger.download(file, most_bytes_of(file.name))
            except SlowDown as asked:
                await asyncio.sleep(asked.seconds)
            except Failure as failure:
                if isinstance(failure, Refused) or not pauses:
                    sentence = _(
                        "“%(name)s” could not be fetched, so this message was not answered. %(cause)s",
                        name=file.name,
                        cause=failure.sentence,
                    )
                    raise Failure(sentence) from None
                await asyncio.sleep(pauses.pop(0))

    def _act(self, fetched: _Fetched) -> Phrase | str:
        grant, arrival = self._grant(), self.arrival
        if arrival.button:
            answering.take_press(grant, arrival)
            return ""
        if command := commands.command_in(arrival):
            if grant.per_minute and not grant.per_minute.take():
                raise TooMany(_("That is too many messages at once. Wait a minute."))
            return command(grant, arrival, self.messenger.command_sign)
        if said := answering.take_code(grant, arrival, self.messenger.command_sign):
            return said
        if answering.take_message(grant, arrival):
            return ""
        if not (arrival.text or arrival.quote or fetched.files):
            return fetched.remark or _("Send text, a picture or a document.")
        return self._submit(grant, fetched.files) or fetched.remark

    def _submit(self, grant: Grant, files: list[File]) -> Phrase | str:
        arrival, known = self.arrival, commands.conversation_of(grant, self.arrival)
        assert grant.publication
        variables = dict(zip(file_variables_of(grant.publication), files, strict=False))
        message = Submission(
            uuid4(),
            known.pk if known else uuid4(),
            "\n\n".join(filter(None, [indent(arrival.quote, "> ", lambda _line: True), arrival.text])),
            variables,
            person=commands.person_of(arrival),
            thread=arrival.place.key,
            files=files[len(variables) :],
            writer={"id": arrival.sender, "name": arrival.name, "is_stranger": grant.is_a_visitors},
        )
        run, _plan = accept(grant, message)
        BotPerson.objects.filter(bot=self.bot_id, key=arrival.sender, name="").update(name=arrival.name)
        if not run.kind:
            Outgoing.post(self.bot_id, arrival.place.key, run=run, reply_to=arrival.handle)
        if run.is_queued and answering.open_prompts(answering.current(grant, arrival)):
            return _(
                "This message waits until the open question has been answered. %(sign)snew starts anew.",
                sign=self.messenger.command_sign,
            )
        return ""

    def _refuse(self, failure: Failure) -> Phrase | str:
        """Whoever floods the bot is told once in a while, and not each time."""
        arrival = self.arrival
        if isinstance(failure, access.NotLetIn):
            return failure.sentence if arrival.button or people.turn_away(self.bot_id, arrival) else ""
        if isinstance(failure, access.Stopped):
            if Trigger.objects.filter(pk=self.bot_id, paused=False).exists():
                alerts.note_outcome(self.bot_id, has_failed=True, cause=str(failure))
            return access.BOT_IS_STOPPED
        if isinstance(failure, TooMany):
            return (
                failure.sentence if Quota(("told", self.bot_id, arrival.sender), 3, timedelta(minutes=1)).take() else ""
            )
        return failure.sentence
