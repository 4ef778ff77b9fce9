"""Background jobs, behind one interface: tasks in this process, or in a cluster Procrastinate's queues.

Procrastinate is imported only in a cluster, so that one machine does not pay for loading it.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings

from graphs.infra.database import in_database
from graphs.infra.jobs import local
from graphs.infra.jobs.job import Interrupted, Job, Worker

__all__ = ["Interrupted", "Job", "Worker", "enqueue", "is_local", "start_worker"]


def is_local() -> bool:
    """Whether this process does every job itself. Its queue is then in memory, and does not outlast it."""
    return not settings.CLUSTERED


def enqueue(
    job: Job,
    arguments: dict[str, Any],
    *,
    key: str | None = None,
    not_before: datetime | None = None,
    at_hand: dict[str, Any] | None = None,
    behind: int = 0,
) -> None:
    """Call it in the transaction that makes the work due, so that both happen or neither.

    `arguments` are JSON values. Jobs with the same `key` never overlap. `at_hand` are further arguments that spare a
    local job from loading them; a job in a cluster does not get them. `behind` is how many such jobs the same
    person has already: those of people with fewer go first.
    """
    if is_local():
        local.enqueue(job, arguments | (at_hand or {}), key, not_before)
    else:
        from graphs.infra.jobs import clustered

        clustered.enqueue(job, arguments, key, not_before, behind)


async def start_worker(kinds: Sequence[Job]) -> Worker:
    worker: Worker
    if is_local():
        worker = local.LocalWorker()
    else:
        from graphs.infra.jobs import clustered

        worker = clustered.ClusterWorker(kinds)
    for job in kinds:
        await in_database(job.recover)
    return worker
