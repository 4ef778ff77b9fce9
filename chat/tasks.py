"""On several machines, Procrastinate hands runs to workers, and takes them from those that fall silent."""

import asyncio
import logging
from uuid import UUID

from django.conf import settings
from procrastinate import RetryStrategy
from procrastinate.contrib.django import app
from procrastinate.exceptions import ConnectorException

from chat import executor

logger = logging.getLogger(__name__)

RUNS_AT_ONCE = 500
RESTART_SECONDS = 1


@app.task(name="run", retry=RetryStrategy(wait=1))
async def execute(run_id: str) -> None:
    await executor.carry(UUID(run_id))


async def work() -> None:
    """Until it is cancelled, after which the runs under way get a while to end."""
    while True:
        try:
            await _work_while_connected()
        except Exception as error:
            logger.warning("The worker lost the database, and starts again: %s", error)
        await asyncio.sleep(RESTART_SECONDS)


async def _work_while_connected() -> None:
    worker = app.with_connector(app.connector.get_worker_connector())  # type: ignore[attr-defined]
    silence = settings.TAKEOVER_SECONDS

    async def take_over() -> None:
        while True:
            await asyncio.sleep(silence / 5)
            try:
                for job in await worker.job_manager.get_stalled_jobs(seconds_since_heartbeat=silence):
                    await worker.job_manager.retry_job(job)
            except ConnectorException as error:  # the database is away, or another worker was quicker
                logger.debug("Stalled runs were not taken over: %s", error)

    async with worker.open_async():
        watch = asyncio.create_task(take_over())
        try:
            await worker.run_worker_async(
                concurrency=RUNS_AT_ONCE,
                delete_jobs="always",
                install_signal_handlers=False,
                fetch_job_polling_interval=0.5,
                shutdown_graceful_timeout=settings.DRAIN_SECONDS,
                update_heartbeat_interval=silence / 8,
                stalled_worker_timeout=silence * 4,
            )
        finally:
            watch.cancel()
