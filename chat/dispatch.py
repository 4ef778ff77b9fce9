"""Hands runs to whoever executes them: this process, or on several machines any worker."""

import asyncio
from contextlib import suppress
from uuid import UUID

from django.conf import settings

from chat import executor
from chat.claims import Claim
from chat.models import Run
from graphs.engine.plan import Plan

carried: set[asyncio.Task[None]] = set()


def first_attempt() -> int:
    """On one machine a new run is this process's from the start, with no claim to make."""
    return 0 if settings.CLUSTERED else 1


def reserve(run_id: UUID) -> None:
    """Call it in the transaction that makes the run due, so that both happen or neither."""
    if settings.CLUSTERED:
        from chat.tasks import execute

        execute.defer(run_id=str(run_id))


def begin(run: Run, plan: Plan) -> None:
    if not settings.CLUSTERED:
        resume(run.pk, executor.Execution(Claim(run, plan)))  # made here, so that its sender finds its feed


def resume(run_id: UUID, execution: executor.Execution | None = None) -> None:
    """Call it after that transaction."""

    async def carry() -> None:
        with suppress(executor.Interrupted):
            await executor.carry(run_id, execution)

    if not settings.CLUSTERED:
        carried.add(task := asyncio.create_task(carry()))
        task.add_done_callback(carried.discard)
