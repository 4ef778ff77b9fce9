"""All that one process does for one bot: it listens, takes in what has arrived, and delivers what is to be sent."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from django.db import DatabaseError, InterfaceError
from django.db.models import Case, F, Q, QuerySet, Value, When

from chat.bots import intake
from chat.bots.delivery import Delivery
from chat.bots.making import claim_identity
from chat.inbox import alerts
from chat.models import Bot, Incoming, Outgoing, Run
from graphs.engine.phrases import Failure, _
from graphs.infra import pubsub
from graphs.infra.database import in_database, in_transaction, retrying
from graphs.messengers.interface import Account, Arrival, BadToken, Messenger, SlowDown, messenger_for

logger = logging.getLogger(__name__)

LOOK_SECONDS = 5  # for work of which no notice has come
RENEWAL_SECONDS = 0.5  # before a new connection, when the messenger has asked for one
LONGEST_PAUSE_SECONDS = 30
LOST_SECONDS = 30  # a connection that is back within this time is nobody's concern
STEADY_SECONDS = 10  # and one that fails again within this was not back

Lane = tuple[str, str]  # a kind of work, and the place that it is for. Each lane works in order


class Worker:
    def __init__(self, bot_id: UUID, account: Account) -> None:
        self._bot_id, self._account = bot_id, account
        self._failing_since: float | None = None
        self._steadying: asyncio.Task[None] | None = None  # while it is connected
        self._maybe_due = asyncio.Event()
        self._lanes: set[Lane] = set()

    async def work(self) -> None:
        """Until it is cancelled."""
        self._messenger: Messenger = await messenger_for(self._account)
        unsubscribe = pubsub.subscribe(pubsub.bot_topic(self._bot_id), lambda notice: self._maybe_due.set())
        try:
            async with asyncio.TaskGroup() as self._tasks:
                self._tasks.create_task(self._listen())
                while True:
                    self._maybe_due.clear()
                    for lane in await retrying(in_database, self._lanes_due) - self._lanes:
                        self._lanes.add(lane)
                        self._tasks.create_task(self._work_on(lane))
                    with suppress(TimeoutError):
                        async with asyncio.timeout(LOOK_SECONDS):  # `wait_for` can swallow a cancellation
                            await self._maybe_due.wait()
        finally:
            unsubscribe()

    async def _listen(self) -> None:
        while True:
            try:
                identity = await self._messenger.identify()
                await retrying(in_transaction, claim_identity, self._bot_id, self._account, identity)
                await self._messenger.listen(identity, self._take)
                await asyncio.sleep(RENEWAL_SECONDS)
            except SlowDown as asked:
                await asyncio.sleep(asked.seconds)
            except Failure as failure:
                await self._lose(failure)
            except Exception:
                logger.exception("The bot %s stopped listening", self._bot_id)
                await self._lose(Failure(_("Something went wrong inside Provod. The server's log has the details.")))

    async def _take(self, arrivals: list[Arrival]) -> None:
        if arrivals:
            await retrying(in_transaction, intake.store, self._bot_id, arrivals)
        if not self._steadying:
            await retrying(in_transaction, note_standing, self._bot_id, "")
            self._steadying = self._tasks.create_task(self._become_steady())

    async def _become_steady(self) -> None:
        await asyncio.sleep(STEADY_SECONDS)
        self._failing_since = None
        await retrying(in_transaction, alerts.note_connection, self._bot_id, False)

    async def _lose(self, failure: Failure) -> None:
        """The longer it has been failing, the longer it waits before the next try."""
        if self._steadying:
            self._steadying.cancel()
        self._steadying, self._failing_since = None, self._failing_since or time.monotonic()
        seconds = time.monotonic() - self._failing_since
        is_lost = isinstance(failure, BadToken) or seconds >= LOST_SECONDS
        await retrying(in_transaction, note_standing, self._bot_id, str(failure), is_lost)
        if isinstance(failure, BadToken):  # a paused bot then stops listening
            paused = Bot.objects.filter(pk=self._bot_id, trigger__paused=True)
            await retrying(in_transaction, lambda: paused.update(identity=None))
        await asyncio.sleep(min(LONGEST_PAUSE_SECONDS, 1 + seconds / 4))

    def _lanes_due(self) -> set[Lane]:
        """What the bot says by itself has a lane of its own, so that it does not wait for an answer to end."""
        arrived = Incoming.objects.filter(bot=self._bot_id, is_done=False).values_list("place", flat=True).distinct()
        to_send = self._to_send().values_list("lane", "place")
        return {("in", place) for place in arrived} | set(to_send)

    def _to_send(self) -> QuerySet[Any]:
        rests = Q(run__status=Run.WAITING, waits_at=F("run__attempt")) | Q(run__is_queued=True)
        lane = Case(When(run=None, follows_answers=False, then=Value("say")), default=Value("answer"))
        return Outgoing.objects.filter(Q(run=None) | ~rests, bot=self._bot_id).annotate(lane=lane).order_by("pk")

    async def _send_next(self, kind: str, place: str) -> bool:
        rows = self._to_send().filter(place=place, lane=kind)
        if row := await in_database(rows.select_related("run__conversation", "bot__trigger").first):
            await Delivery(self._messenger, row).go_on()
        return bool(row)

    async def _work_on(self, lane: Lane) -> None:
        kind, place = lane
        step: Callable[[], Awaitable[bool]] = partial(self._send_next, kind, place)
        if kind == "in":
            step = partial(intake.take_next, self._bot_id, self._messenger, place)
        pause = 1
        while True:
            try:
                if not await step():
                    break
                pause = 1
                continue
            except SlowDown as asked:
                await asyncio.sleep(asked.seconds)
                continue
            except (Failure, DatabaseError, InterfaceError) as error:
                logger.warning("The bot %s will try again: %s", self._bot_id, error)
            except Exception:
                logger.exception("The bot %s will try again", self._bot_id)
            await asyncio.sleep(pause)
            pause = min(LONGEST_PAUSE_SECONDS, pause * 2)
        self._lanes.remove(lane)
        self._maybe_due.set()  # more may have come since its last look


def note_standing(bot_id: UUID, fault: str, is_lost: bool = False) -> None:
    Bot.objects.filter(pk=bot_id).update(is_connected=not fault, fault=fault)
    if is_lost and Bot.objects.filter(pk=bot_id, trigger__paused=False).exists():
        alerts.note_connection(bot_id, True, fault)
