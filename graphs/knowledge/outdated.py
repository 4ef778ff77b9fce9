"""Reads again, one at a time, the files that an earlier release read. A migration marks them."""

import asyncio

from django.db.models import QuerySet

from graphs.infra import jobs
from graphs.infra.database import in_database, in_transaction
from graphs.knowledge import ingest
from graphs.models import Document

PAUSE_SECONDS = 0.25  # between two looks at whether files are still being read


async def _read_outdated() -> None:
    """The job that reads uploads does the reading. It is handed a file only when it has no other."""
    while await in_database(_outdated().exists):
        await in_transaction(_queue_one_if_idle)
        await asyncio.sleep(PAUSE_SECONDS)


def _queue_one_if_idle() -> None:
    """The newest goes first, since it may replace an older namesake."""
    if not Document.objects.filter(state__in=Document.UNREAD, site=None).exists():
        ingest.queue_outdated(_outdated().order_by("-pk").values_list("pk", flat=True).first())


def _outdated() -> QuerySet[Document]:
    return Document.objects.filter(is_outdated=True)


def _recover() -> None:
    if _outdated().exists():
        jobs.enqueue(READ_OUTDATED, {}, key=READ_OUTDATED.name)


READ_OUTDATED = jobs.Job(name="read_outdated", queue="outdated", work=_read_outdated, recover=_recover)
