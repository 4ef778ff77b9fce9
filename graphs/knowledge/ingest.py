"""Turns uploaded files into passages, one file at a time in each server process."""

import asyncio
import logging
from pathlib import PurePath

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from graphs.documents.extract import READERS
from graphs.documents.reading import read_passages
from graphs.engine.phrases import Failure, Phrase, _
from graphs.infra import jobs
from graphs.infra.database import in_database, in_database_slowly
from graphs.models import Document, KnowledgeBase, Passage
from graphs.models.connections import model_connection
from graphs.models.fields import one_line, storable

logger = logging.getLogger(__name__)

FILE_BYTES = 50_000_000
BATCH = 32
PAGES_LISTED = 10
PROGRESS_SECONDS = 0.5


def add(base: KnowledgeBase, name: str, content: bytes) -> None:
    if PurePath(name).suffix.lower() not in READERS:
        raise Failure(_("Only these kinds of file can be read: %(kinds)s.", kinds=", ".join(READERS)))
    if not content:
        raise Failure(_("The file is empty."))
    with transaction.atomic():
        document = base.documents.create(name=one_line(name, 255), content=content, language=translation.get_language())
        _enqueue(document.pk)


@transaction.atomic
def retry(base: KnowledgeBase, document_id: int) -> None:
    failed = base.documents.filter(pk=document_id, state=Document.State.FAILED)
    if failed.update(state=Document.State.WAITING, remark="", percent=0):
        _enqueue(document_id)


def _enqueue(document_id: int) -> None:
    jobs.enqueue(READ_UPLOAD, {"document_id": document_id}, key=f"upload {document_id}")


def _recover() -> None:
    """In a cluster too: a restored backup brings files but no queue. A second job for a file finds nothing to do."""
    for document_id in _unread().order_by("pk").values_list("pk", flat=True):
        _enqueue(document_id)


async def _read_upload(document_id: int) -> None:
    if document := await in_database(_claim, document_id):
        with translation.override(document.language):
            await _Reading(document).run()


READ_UPLOAD = jobs.Job(name="read_upload", queue="uploads", work=_read_upload, recover=_recover, at_once=1)


def _unread() -> QuerySet[Document]:
    return Document.objects.filter(state__in=(Document.State.WAITING, Document.State.READING))


@transaction.atomic
def _claim(document_id: int) -> Document | None:
    """A file that is marked as being read was left by a process that died, or that stalled and was taken over."""
    if not _unread().filter(pk=document_id).update(state=Document.State.READING, touched_at=timezone.now()):
        return None
    Passage.objects.filter(document=document_id).delete()
    return Document.objects.select_related("base").get(pk=document_id)


class _Reading:
    """Reads one file into passages, and keeps its row up to date meanwhile."""

    def __init__(self, document: Document) -> None:
        self.document = document
        # Empty once the file is deleted, or claimed again: a reader that was taken over can then write nothing.
        self.row = Document.objects.filter(pk=document.pk, touched_at=document.touched_at)
        self.remark = ""
        self.percent = 0

    async def run(self) -> None:
        work = asyncio.create_task(self._read())
        try:
            while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
                if not await in_database(self.row.update, remark=self.remark, percent=self.percent):
                    return
        finally:
            work.cancel()
        if error := work.exception():
            if not await in_database(self.row.exists):
                return  # it was deleted, and its passages had nowhere to go
            if not isinstance(error, Failure):
                logger.error("The upload %s could not be read", self.document.pk, exc_info=error)
                error = Failure(_("Something went wrong inside Provod. The server's log has the details."))
            await in_database(self.row.update, state=Document.State.FAILED, remark=storable(str(error)))
        else:
            await in_database(self._publish, work.result())

    async def _read(self) -> int:
        from graphs.knowledge.search import unit_vectors
        from graphs.providers import client

        base = self.document.base
        passages, blank_pages = await read_passages(self.document.name, bytes(self.document.content))
        connection = await in_database(model_connection, base.team_id, base.connection)
        if not base.model:  # or a connection whose own model changes would mix two models' vectors
            base.model = await client.embedding_model(connection, "")
            await in_database(KnowledgeBase.objects.filter(pk=base.pk).update, model=base.model)
        for start in range(0, len(passages), BATCH):
            batch = passages[start : start + BATCH]
            vectors = unit_vectors(
                await client.embed(connection, base.model, [text for _page, text in batch], self._waiting)
            )
            rows = [
                Passage(document=self.document, page=page, text=storable(text), vector=vector.tobytes())
                for (page, text), vector in zip(batch, vectors, strict=True)
            ]
            await in_database_slowly(self._store, rows)
            self.percent = 100 * (start + len(batch)) // len(passages)
        self.remark = ""
        if blank_pages:  # they may be scans
            listed = ", ".join(map(str, blank_pages[:PAGES_LISTED])) + ("…" if blank_pages[PAGES_LISTED:] else "")
            self.remark = str(_("Pages that yield no text: %(pages)s", pages=listed))
        return len(passages)

    @transaction.atomic
    def _store(self, passages: list[Passage]) -> None:
        if self.row.select_for_update().values("pk").first():
            Passage.objects.bulk_create(passages)

    def _waiting(self, text: Phrase | str, progress: float | None = None) -> None:
        self.remark = storable(str(text))

    @transaction.atomic
    def _publish(self, count: int) -> None:
        """A file takes the place of an earlier one of its name only now, when it can be searched."""
        document = self.document
        if self.row.update(
            state=Document.State.READY, remark=self.remark, percent=100, passage_count=count, content=b""
        ):
            Document.objects.filter(base=document.base_id, name=document.name, pk__lt=document.pk).defer(
                "content"
            ).delete()
