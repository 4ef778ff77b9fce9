"""What a server does as it starts and as it stops."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from django.utils.translation import gettext as _

from chat import executor, journal
from chat.models import Run
from graphs.database import in_database
from graphs.engine.events import RunFinished
from graphs.engine.run import Outcome
from graphs.knowledge import ingest

DRAIN_SECONDS = 20


@asynccontextmanager
async def serving() -> AsyncIterator[None]:
    await in_database(_close_interrupted_runs)
    reader = asyncio.create_task(ingest.read_uploads())
    yield
    reader.cancel()
    if tasks := [execution.task for execution in executor.executions.values() if execution.task]:
        await asyncio.wait(tasks, timeout=DRAIN_SECONDS)
    if outbound := sys.modules.get("graphs.providers.outbound"):
        await outbound.close()


def _close_interrupted_runs() -> None:
    for run in Run.objects.filter(status=Run.RUNNING):
        error = _("The server stopped before the answer ended.")
        ending: RunFinished = {
            "event": "run_finished",
            "status": "failed",
            "answer": "",
            "error": error,
            "reached_exit": False,
            "time": 0,
        }
        journal.close(run.pk, journal.read(run.pk), Outcome(ending, "", []))
