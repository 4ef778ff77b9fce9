"""On several machines, Procrastinate hands jobs to workers, and takes them from those that fall silent."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.conf import settings
from procrastinate import App, BaseRetryStrategy, RetryDecision
from procrastinate.contrib.django import app
from procrastinate.exceptions import ConnectorException
from procrastinate.worker import Worker

from graphs.infra.database import REJECTED
from graphs.infra.jobs.job import RETRY_SECONDS, Job

logger = logging.getLogger(__name__)

MOST_AT_ONCE = 2_000  # twice the runs that one user may have under way
RESTART_SECONDS = 1
STOP_SECONDS = 2


def enqueue(job: Job, arguments: dict[str, Any], key: str | None, not_before: datetime | None, behind: int) -> None:
    app.configure_task(job.name, queue=job.queue, lock=key, schedule_at=not_before, priority=-behind).defer(**arguments)


class RetryUnlessRejected(BaseRetryStrategy):
    """A job that failed or was cut short is queued again, unless the database rejected what it wrote."""

    def get_retry_decision(self, *, exception: BaseException, job: object) -> RetryDecision | None:
        return None if isinstance(exception, REJECTED) else RetryDecision(retry_in={"seconds": RETRY_SECONDS})


class ClusterWorker:
    """The `Worker` of one process among several. Each kind of job has its own queue, so none waits behind another."""

    def __init__(self, kinds: Sequence[Job]) -> None:
        for job in kinds:
            app.task(name=job.name, queue=job.queue, retry=RetryUnlessRejected())(job.work)
        self._tasks = [asyncio.create_task(_work(job)) for job in kinds]

    @property
    def busy(self) -> bool:
        return not all(task.done() for task in self._tasks)

    def wind_down(self) -> None:
        """Cancelled once, Procrastinate takes no more jobs and lets those under way end."""
        for task in self._tasks:
            task.cancel()

    async def stop(self) -> None:
        self.wind_down()
        await asyncio.wait(self._tasks, timeout=STOP_SECONDS)


async def _work(job: Job) -> None:
    while True:
        try:
            await _work_while_connected(job)
        except Exception as error:
            logger.warning("The worker lost the database, and starts again: %s", error)
        await asyncio.sleep(RESTART_SECONDS)


async def _work_while_connected(job: Job) -> None:
    connected = app.with_connector(app.connector.get_worker_connector())  # type: ignore[attr-defined]
    worker = Worker(
        connected,
        queues=[job.queue],
        concurrency=job.at_once or MOST_AT_ONCE,
        delete_jobs="always",
        install_signal_handlers=False,
        fetch_job_polling_interval=0.5,
        shutdown_graceful_timeout=settings.DRAIN_SECONDS if job.drains else 0,
        update_heartbeat_interval=settings.TAKEOVER_SECONDS,
        stalled_worker_timeout=settings.TAKEOVER_SECONDS * 4,
    )
    async with connected.open_async():
        beside = [asyncio.create_task(_take_over_stalled(connected, job)), asyncio.create_task(_beat(worker))]
        try:
            await worker.run()
        finally:
            for task in beside:
                task.cancel()


async def _beat(worker: Worker) -> None:
    """Procrastinate's own heartbeat stops before it lets its jobs end, and other workers would take them over."""
    while True:
        await asyncio.sleep(settings.TAKEOVER_SECONDS / 8)
        if worker.worker_id is not None:
            with suppress(ConnectorException):
                await worker.app.job_manager.update_heartbeat(worker.worker_id)


async def _take_over_stalled(worker: App, job: Job) -> None:
    silence = settings.TAKEOVER_SECONDS
    while True:
        await asyncio.sleep(silence / 5)
        try:
            for stalled in await worker.job_manager.get_stalled_jobs(queue=job.queue, seconds_since_heartbeat=silence):
                await worker.job_manager.retry_job(stalled)
        except ConnectorException as error:  # the database is away, or another worker was quicker
            logger.debug("Stalled jobs were not taken over: %s", error)
