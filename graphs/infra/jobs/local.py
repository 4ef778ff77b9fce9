"""On one machine, a job is a task on the server's event loop."""

import asyncio
import logging
from contextlib import AsyncExitStack
from contextvars import Context
from datetime import datetime
from typing import Any
from weakref import WeakValueDictionary

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from graphs.infra.jobs.job import RETRY_SECONDS, STOP_SECONDS, Job

logger = logging.getLogger(__name__)

_worker: "LocalWorker | None" = None


def enqueue(job: Job, arguments: dict[str, Any], key: str | None, not_before: datetime | None) -> None:
    """A process with no worker, such as a command, leaves the job to the server's next `Job.recover`."""

    def hand_over() -> None:
        if _worker:
            # In a context of its own, so that it inherits neither the language nor the user of a request.
            _worker.loop.call_soon_threadsafe(_worker.take, job, arguments, key, not_before, context=Context())

    transaction.on_commit(hand_over)


class LocalWorker:
    """The `Worker` of a process that does everything itself."""

    def __init__(self) -> None:
        global _worker
        _worker = self
        self.loop = asyncio.get_running_loop()
        self.tasks: set[asyncio.Task[None]] = set()
        self._slots: dict[Job, asyncio.Semaphore] = {}
        self._keys: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def wind_down(self) -> None:
        """It goes on taking new jobs, such as the mail about an answer that is ending."""
        for task in self.tasks:
            task.cancel()

    async def stop(self) -> None:
        global _worker
        _worker = None
        self.wind_down()
        if self.tasks:
            await asyncio.wait(self.tasks, timeout=STOP_SECONDS)

    def take(self, job: Job, arguments: dict[str, Any], key: str | None, not_before: datetime | None) -> None:
        if _worker is not self:
            return
        if not_before:
            seconds = (not_before - timezone.now()).total_seconds()
            self.loop.call_later(seconds, self.take, job, arguments, key, None)
            return
        task = asyncio.create_task(self._do_in_turn(job, arguments, key))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def _do_in_turn(self, job: Job, arguments: dict[str, Any], key: str | None) -> None:
        async with AsyncExitStack() as held:
            if key:
                await held.enter_async_context(self._keys.setdefault(key, asyncio.Lock()))
            if job.at_once:
                await held.enter_async_context(self._slots.setdefault(job, asyncio.Semaphore(job.at_once)))
            await _do(job, arguments)


async def _do(job: Job, arguments: dict[str, Any]) -> None:
    while True:
        try:
            await job.do(**arguments)
        except (OperationalError, InterfaceError) as error:
            logger.warning("The job %r lost the database, and will be tried again: %s", job.name, error)
            await asyncio.sleep(RETRY_SECONDS)
            continue
        except Exception:
            logger.exception("The job %r failed", job.name)
        return
