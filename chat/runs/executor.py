"""Executes runs in this process: claims those that are due, and checks that each is still its own."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import DatabaseError, InterfaceError, transaction

from chat.models import Run
from chat.runs import claiming, threads
from chat.runs.execution import Execution, executions
from graphs.engine.fairness import current_client
from graphs.engine.plan import Plan
from graphs.infra import pubsub
from graphs.infra.database import REJECTED, in_database, in_transaction, retrying

logger = logging.getLogger(__name__)

MOST_AT_ONCE = 2_000  # in a worker of a cluster: twice the runs that one user may have under way
CHECK_SECONDS = 1
LOCKED_SECONDS = 0.01  # before another look at due runs whose rows were all locked
STOP_SECONDS = 2
LEASE_SHARE = 0.7  # a worker that cannot renew its leases lets go after this part of one, before any other takes over

current: "Executor | None" = None  # this process's, if it executes runs


class _Attempt(NamedTuple):
    run: Run
    task: asyncio.Task[None]


def start_on_commit(run: Run, plan: Plan) -> None:
    """For a new run on one machine, which needs no claim. With no executor, the server's next start claims it."""
    if executor := current:
        # In a context of its own, so that it inherits nothing from the request.
        transaction.on_commit(lambda: executor.loop.call_soon_threadsafe(executor.start, run, plan, context=Context()))


class Executor:
    """It starts as it is made. A process has one at most."""

    def __init__(self) -> None:
        global current
        current = self
        self.loop = asyncio.get_running_loop()
        self.attempts: dict[UUID, _Attempt] = {}
        self._capacity = MOST_AT_ONCE if settings.CLUSTERED else math.inf
        self._maybe_due = asyncio.Event()
        self._maybe_due.set()
        self._unsubscribe = pubsub.subscribe(pubsub.DUE_RUNS_TOPIC, lambda notice: self._maybe_due.set())
        self._lease_timer = self.loop.call_soon(lambda: None)
        self._claiming = asyncio.create_task(_repeat(self._claim))
        self._checking = asyncio.create_task(_repeat(self._check))

    def start(self, run: Run, plan: Plan | None = None) -> None:
        def forget(task: asyncio.Task[None]) -> None:
            if self.attempts.get(run.pk) is attempt:
                del self.attempts[run.pk]

        self.abandon(run.pk)
        self.attempts[run.pk] = attempt = _Attempt(run, asyncio.create_task(_execute(run, plan)))
        attempt.task.add_done_callback(forget)

    def abandon(self, *run_ids: UUID) -> None:
        """Stops these runs without ending them, for whoever claims them next."""
        for run_id in run_ids:
            if execution := executions.get(run_id):
                execution.abandon()
            elif attempt := self.attempts.get(run_id):  # it is still being loaded
                attempt.task.cancel()

    def wind_down(self) -> None:
        """Leaves new runs to other workers, where there can be any."""
        self._capacity = 0 if settings.CLUSTERED else math.inf

    async def stop(self) -> None:
        global current
        current = None
        self._unsubscribe()
        for each in (self._claiming, self._checking, self._lease_timer):
            each.cancel()
        if attempts := list(self.attempts.values()):
            self.abandon(*self.attempts)
            with suppress(TimeoutError, DatabaseError, InterfaceError):
                async with asyncio.timeout(STOP_SECONDS):
                    await asyncio.wait([attempt.task for attempt in attempts])
                    await in_transaction(claiming.release, [attempt.run for attempt in attempts])

    async def _claim(self) -> None:
        # A lease that runs out sends no notice, so a cluster also looks by itself.
        with suppress(TimeoutError):
            async with asyncio.timeout(CHECK_SECONDS if settings.CLUSTERED else None):
                await self._maybe_due.wait()
        self._maybe_due.clear()
        while len(self.attempts) < self._capacity:
            claimed, are_more_due = await retrying(in_transaction, claiming.claim_some)
            for run in claimed:
                self.start(run)
            if not are_more_due:
                return
            if not claimed:
                await asyncio.sleep(LOCKED_SECONDS)

    async def _check(self) -> None:
        """Finds the stops, takeovers and deletions of which no notice has come, and renews the leases."""
        await asyncio.sleep(min(CHECK_SECONDS, settings.TAKEOVER_SECONDS / 8))
        runs = [attempt.run for attempt in self.attempts.values()]
        # A renewal must not wait behind long reads, and on one machine there is nothing to write.
        query = in_transaction if settings.CLUSTERED else in_database
        stop_requests = await query(claiming.still_held, runs) if runs else {}
        for run in runs:
            if (execution := executions.get(run.pk)) and execution.run is run:
                execution.on_check(is_held=run.pk in stop_requests, stop_requested=stop_requests.get(run.pk, False))
        if settings.CLUSTERED:
            self._lease_timer.cancel()
            self._lease_timer = self.loop.call_later(settings.TAKEOVER_SECONDS * LEASE_SHARE, self._let_go)

    def _let_go(self) -> None:
        if self.attempts:
            logger.warning("The leases of %d runs could not be renewed, so they will be resumed", len(self.attempts))
        self.abandon(*self.attempts)


async def _repeat(work: Callable[[], Awaitable[None]]) -> None:
    current_client.set("executor")
    while True:
        try:
            await work()
        except (DatabaseError, InterfaceError) as error:
            logger.warning("Runs could not be claimed or checked: %s", error)
        except Exception:
            logger.exception("Runs could not be claimed or checked")


async def _execute(run: Run, plan: Plan | None) -> None:
    current_client.set(run.conversation.user_id or run.conversation.graph_id)
    try:
        try:
            may_have_waited = not plan and run.conversation.thread and not run.stop_requested
            if may_have_waited and await retrying(in_transaction, threads.is_refused_at_its_turn, run):
                return
            if (
                claim := claiming.Claim(run, plan)
                if plan and not run.retries_failed_passes
                else await claiming.load(run)
            ):
                await Execution(claim).execute()
        except REJECTED:
            logger.exception("The database rejected a write of run %s", run.pk)
            await retrying(in_transaction, claiming.give_up_unstorable, run)
    except Exception:
        logger.exception("Run %s was left unfinished", run.pk)
