"""What a server or a worker does as it starts, all along, and as it stops."""

import asyncio
import logging
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import DatabaseError
from django.utils import timezone

from chat import dispatch, executor, watching
from chat.models import Conversation, JournalPage, Run
from graphs.infra import pubsub
from graphs.infra.database import in_database, in_database_slowly
from graphs.knowledge import ingest
from graphs.models import Invitation, Tally
from graphs.providers.closing import close_all

logger = logging.getLogger(__name__)

HOUSEKEEPING_SECONDS = 3_600


async def live(works: bool, opened: Callable[[], Callable[[], object]] = lambda: lambda: None) -> None:
    """Until SIGTERM or SIGINT. `opened` starts taking requests, and returns what stops taking them."""
    signals: asyncio.Queue[None] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, None)
    chores = [asyncio.create_task(ingest.read_uploads()), asyncio.create_task(_keep_house())] if works else []
    bridge, worker = await _join_the_others(works) if settings.CLUSTERED else (None, None)
    if not settings.CLUSTERED:
        for run_id in await in_database(
            lambda: list(Run.objects.filter(status=Run.RUNNING).values_list("pk", flat=True))
        ):
            dispatch.resume(run_id)
    close = opened()
    await signals.get()
    close()
    if executor.executions or watching.watchers:
        logger.info("Answers under way get %g s to end. A second signal stops at once.", settings.DRAIN_SECONDS)
    endings = [asyncio.create_task(_drain(worker)), asyncio.create_task(signals.get())]
    await asyncio.wait(endings, timeout=settings.DRAIN_SECONDS + 0.5, return_when=asyncio.FIRST_COMPLETED)
    # What is still under way resumes from its journal, here at the next start or in another worker.
    for task in (left := [*endings, *chores, *dispatch.carried, *filter(None, (bridge, worker))]):
        task.cancel()
    await asyncio.wait(left, timeout=2)
    await close_all()


async def _join_the_others(works: bool) -> tuple[asyncio.Task[None], asyncio.Task[None] | None]:
    from chat import tasks
    from graphs.infra.redis_relay import RedisRelay

    if not os.environ.get("PROVOD_SECRET_KEY"):
        logger.warning("Give every machine the same PROVOD_SECRET_KEY, or they cannot read one another's secrets.")
    pubsub.relay = RedisRelay(settings.REDIS_URL)
    bridge = asyncio.create_task(pubsub.relay.run())
    with suppress(TimeoutError):
        await asyncio.wait_for(pubsub.relay.first_connected.wait(), 5)
    return bridge, asyncio.create_task(tasks.work()) if works else None


async def _drain(worker: asyncio.Task[None] | None) -> None:
    if worker:
        worker.cancel()
    while dispatch.carried or watching.watchers or (worker and not worker.done()):
        await asyncio.sleep(0.05)
    await asyncio.sleep(0.05)  # for the last words to leave


async def _keep_house() -> None:
    while True:
        try:
            await in_database_slowly(clear_out)
        except DatabaseError as error:
            logger.warning("Old records were not cleared out: %s", error)
        await asyncio.sleep(HOUSEKEEPING_SECONDS)


def clear_out() -> None:
    now = timezone.now()
    Tally.objects.filter(expires_at__lt=now).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    if settings.TRACE_DAYS:
        old = Run.objects.filter(started_at__lt=now - timedelta(days=settings.TRACE_DAYS)).exclude(
            status__in=Run.UNFINISHED
        )
        JournalPage.objects.filter(run__in=old).delete()
        # Nobody can come back to an API request, so it goes whole.
        Conversation.objects.filter(way=Conversation.Way.API, runs__in=old).delete()
