"""Keeps one worker going for each bot. In a cluster, a lease says which process has it."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import translation

from chat.bots.making import account_of, listening
from chat.bots.worker import Worker, note_standing
from chat.models import Bot
from chat.runs.executor import LEASE_SHARE
from graphs.engine.fairness import current_client
from graphs.engine.phrases import Failure
from graphs.infra import pubsub
from graphs.infra.database import in_database, in_transaction
from graphs.messengers.interface import Account

logger = logging.getLogger(__name__)

LOOK_SECONDS = 3


class Setup(NamedTuple):
    """A worker begins again when this changes."""

    bot_id: UUID
    account: Account
    language: str


async def keep_bots() -> None:
    holder, changed, loop = uuid4(), asyncio.Event(), asyncio.get_running_loop()
    workers: dict[Setup, asyncio.Task[None]] = {}
    unsubscribe = pubsub.subscribe(pubsub.BOTS_TOPIC, lambda notice: changed.set())
    letting_go = loop.call_soon(lambda: None)
    try:
        while True:
            changed.clear()
            try:
                deadline = loop.time() + settings.TAKEOVER_SECONDS * LEASE_SHARE
                _keep_only(await _held_by(holder), workers)
                letting_go.cancel()
                if settings.CLUSTERED:  # unless the leases are renewed, it stops before another process takes over
                    letting_go = loop.call_at(deadline, _keep_only, [], workers)
            except Exception as error:
                logger.warning("The bots could not be looked at: %r", error)
            with suppress(TimeoutError):
                async with asyncio.timeout(min(LOOK_SECONDS, settings.TAKEOVER_SECONDS / 8)):
                    await changed.wait()
    finally:
        unsubscribe()
        letting_go.cancel()
        tasks = list(workers.values())
        _keep_only([], workers)
        if tasks:
            await asyncio.wait(tasks)
            await in_transaction(Bot.objects.filter(holder=holder).update, holder=None, lease_until=None)


def _keep_only(wanted: list[Setup], workers: dict[Setup, asyncio.Task[None]]) -> None:
    for setup in [setup for setup, task in workers.items() if setup not in wanted or task.done()]:
        workers.pop(setup).cancel()
    for setup in wanted:
        if setup not in workers:
            workers[setup] = asyncio.create_task(_work(setup))


async def _work(setup: Setup) -> None:
    current_client.set(setup.bot_id)
    translation.activate(setup.language)
    try:
        await Worker(setup.bot_id, setup.account).work()
    except Exception:
        logger.exception("The bot %s has stopped, and will be started again", setup.bot_id)


async def _held_by(holder: UUID) -> list[Setup]:
    if not await in_database(listening().exists):
        return []
    return await (in_transaction if settings.CLUSTERED else in_database)(_hold, holder)


def _hold(holder: UUID) -> list[Setup]:
    """By the database's clock, which all machines share. One machine has every bot, and needs no lease."""
    bots = listening()
    if settings.CLUSTERED:
        free = Bot.objects.filter(Q(holder=holder) | Q(lease_until=None) | Q(lease_until__lt=Now()))
        unlocked = free.filter(pk__in=bots.values("pk")).select_for_update(skip_locked=True, no_key=True)
        until = Now() + timedelta(seconds=settings.TAKEOVER_SECONDS)
        Bot.objects.filter(pk__in=list(unlocked.values_list("pk", flat=True))).update(holder=holder, lease_until=until)
        bots = bots.filter(holder=holder)
    setups = []
    for bot in bots.select_related("trigger__graph", "connection"):
        try:
            setups.append(Setup(bot.pk, account_of(bot), bot.trigger.language))
        except Failure as failure:
            with translation.override(bot.trigger.language), transaction.atomic():
                if (bot.fault, bot.is_lost) != (str(failure), True):
                    note_standing(bot.pk, str(failure), is_lost=True)
    return setups
