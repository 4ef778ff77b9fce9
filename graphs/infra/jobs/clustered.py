"""On several machines, Procrastinate hands jobs to workers, and takes them from those that fall silent."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from procrastinate import App, BaseRetryStrategy, PsycopgConnector, RetryDecision
from procrastinate.contrib.django import app
from procrastinate.contrib.django.utils import connector_params
from procrastinate.exceptions import ConnectorException

from graphs.infra.database import REJECTED
from graphs.infra.jobs.job import RETRY_SECONDS, STOP_SECONDS, Job

logger = logging.getLogger(__name__)

MOST_AT_ONCE = 100  # of a kind of job that states no limit
POLL_SECONDS = 0.5


def enqueue(job: Job, arguments: dict[str, Any], key: str | None, not_before: datetime | None) -> None:
    app.configure_task(job.name, queue=job.queue, lock=key, schedule_at=not_before).defer(**arguments)


class RetryUnlessRejected(BaseRetryStrategy):
    """A job that failed or was cut short is queued again, unless the database rejected what it wrote."""

    def get_retry_decision(self, *, exception: BaseException, job: object) -> RetryDecision | None:
        return None if isinstance(exception, REJECTED) else RetryDecision(retry_in={"seconds": RETRY_SECONDS})


class ClusterWorker:
    """The `Worker` of one process among several. Each kind of job has its own queue, so none waits behind another.

    All the queues are polled over one connection. Listening for them would take a session each.
    """

    def __init__(self, kinds: Sequence[Job]) -> None:
        for job in kinds:
            app.task(name=job.name, queue=job.queue, retry=RetryUnlessRejected())(job.do)
        self._task = asyncio.create_task(_work(kinds))

    def wind_down(self) -> None:
        if not self._task.cancelling():
            self._task.cancel()

    async def stop(self) -> None:
        self.wind_down()
        await asyncio.wait([self._task], timeout=STOP_SECONDS)


async def _work(kinds: Sequence[Job]) -> None:
    connector = PsycopgConnector(kwargs=connector_params(), min_size=1, max_size=1, timeout=5, reconnect_timeout=0)
    async with app.with_connector(connector).open_async() as connected, asyncio.TaskGroup() as group:
        group.create_task(_take_over_stalled(connected))
        for job in kinds:
            group.create_task(_work_on(connected, job))


async def _work_on(connected: App, job: Job) -> None:
    while True:
        try:
            await connected.run_worker_async(
                queues=[job.queue],
                concurrency=job.at_once or MOST_AT_ONCE,
                delete_jobs="always",
                install_signal_handlers=False,
                listen_notify=False,
                fetch_job_polling_interval=POLL_SECONDS,
                shutdown_graceful_timeout=0,
                update_heartbeat_interval=settings.TAKEOVER_SECONDS / 8,
                stalled_worker_timeout=settings.TAKEOVER_SECONDS * 4,
            )
        except Exception as error:
            logger.warning("The queue %r lost the database, and starts again: %s", job.queue, error.__cause__ or error)
        await asyncio.sleep(RETRY_SECONDS)


async def _take_over_stalled(connected: App) -> None:
    while True:
        await asyncio.sleep(settings.TAKEOVER_SECONDS / 5)
        try:
            for job in await connected.job_manager.get_stalled_jobs(seconds_since_heartbeat=settings.TAKEOVER_SECONDS):
                await connected.job_manager.retry_job(job)
        except ConnectorException as error:  # the database is away, or another worker was quicker
            logger.debug("Stalled jobs were not taken over: %s", error)
