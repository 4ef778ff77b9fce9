"""Background jobs, behind one interface: tasks in this process, or in a cluster Procrastinate's queues.

Procrastinate is imported only in a cluster, so that one machine does not pay for loading it.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings

from graphs.infra.database import in_database
from graphs.infra.jobs import local
from graphs.infra.jobs.job import Job, Worker

__all__ = ["Job", "Worker", "enqueue", "start_worker"]


def enqueue(job: Job, arguments: dict[str, Any], *, key: str | None = None, not_before: datetime | None = None) -> None:
    """Call it in the transaction that makes the work due. Jobs with the same `key` never overlap."""
    if settings.CLUSTERED:
        from graphs.infra.jobs import clustered

        clustered.enqueue(job, arguments, key, not_before)
    else:
        local.enqueue(job, arguments, key, not_before)


async def start_worker(kinds: Sequence[Job]) -> Worker:
    worker: Worker
    if settings.CLUSTERED:
        from graphs.infra.jobs import clustered

        worker = clustered.ClusterWorker(kinds)
    else:
        worker = local.LocalWorker()
    for job in kinds:
        await in_database(job.recover)
    return worker
