"""What a server or a worker does as it starts, and as it stops."""

import asyncio
import logging
import os
import signal
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

from django.conf import settings
from django.db import connection

from chat.bots.keeping import keep_bots
from chat.evaluations.job import EVALUATE
from chat.inbox.alerts import MAIL_ALERT
from chat.inbox.mail import SEND_MAIL
from chat.runs import claiming, executor, following
from chat.triggers.schedules import keep_schedules
from graphs.connections.builtin_choice import FETCH_MODEL
from graphs.costs.budgets import WARN_OF_BUDGET
from graphs.costs.repricing import REPRICE
from graphs.infra import jobs, postgresql, pubsub
from graphs.infra.database import in_transaction
from graphs.knowledge.ingest import READ_UPLOAD
from graphs.knowledge.outdated import READ_OUTDATED
from graphs.knowledge.sites import READ_SITE, keep_sites_current
from graphs.providers.closing import close_all
from graphs.removing import REMOVE
from provod import tuning
from provod.housekeeping import keep_house

logger = logging.getLogger(__name__)

JOBS = (
    READ_UPLOAD,
    FETCH_MODEL,
    SEND_MAIL,
    MAIL_ALERT,
    WARN_OF_BUDGET,
    REPRICE,
    EVALUATE,
    REMOVE,
    READ_SITE,
    READ_OUTDATED,  # after READ_UPLOAD, whose recovery would queue its first file a second time
)
REDIS_SECONDS = 5  # how long a start waits for it
POLL_SECONDS = 0.05


async def run_until_stopped(works: bool, listen: Callable[[], AbstractContextManager[object]] = nullcontext) -> None:
    """Takes requests inside `listen`, and does jobs if `works`, until SIGTERM or SIGINT. Then it lets answers end."""
    tuning.for_serving()
    signals: asyncio.Queue[None] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, None)
    background = [postgresql.start_pool()] if connection.vendor == "postgresql" else []
    if settings.CLUSTERED:
        background.append(await _join_the_cluster())
    background.append(asyncio.create_task(tuning.collect_in_lulls(_has_answers_under_way)))
    workers: list[jobs.Worker] = []
    if works:
        if not settings.CLUSTERED:
            await in_transaction(claiming.release_all)
        workers = [executor.Executor(), await jobs.start_worker(JOBS)]
        background += [
            asyncio.create_task(keep()) for keep in (keep_house, keep_schedules, keep_sites_current, keep_bots)
        ]

    with listen():
        await signals.get()

    if _has_answers_under_way():
        logger.info("Answers under way get %g s to end. A second signal stops at once.", settings.DRAIN_SECONDS)
    for worker in workers:
        worker.wind_down()
    endings = [asyncio.create_task(_drain()), asyncio.create_task(signals.get())]
    await asyncio.wait(endings, timeout=settings.DRAIN_SECONDS + 0.5, return_when=asyncio.FIRST_COMPLETED)
    for worker in workers:
        await worker.stop()
    for task in endings + background:
        task.cancel()
    await asyncio.wait(endings + background, timeout=2)
    await close_all()


def _has_answers_under_way() -> bool:
    return bool(following.followers or (executor.current and executor.current.attempts))


async def _join_the_cluster() -> asyncio.Task[None]:
    from graphs.infra.redis_relay import RedisRelay  # one machine does not pay for loading Redis's client

    if not os.environ.get("PROVOD_SECRET_KEY"):
        logger.warning("Give every machine the same PROVOD_SECRET_KEY, or they cannot read one another's secrets.")
    pubsub.relay = relay = RedisRelay(settings.REDIS_URL)
    relaying = asyncio.create_task(relay.run())
    with suppress(TimeoutError):
        await asyncio.wait_for(relay.first_connected.wait(), REDIS_SECONDS)
    return relaying


async def _drain() -> None:
    while _has_answers_under_way():
        await asyncio.sleep(POLL_SECONDS)
    await asyncio.sleep(POLL_SECONDS)  # for the last words to leave
