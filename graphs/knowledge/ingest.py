"""Takes uploaded files in, and queues the job that reads each."""

from functools import partial
from pathlib import PurePath
from typing import IO

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from graphs.documents.extract import READERS
from graphs.engine.phrases import Failure, _
from graphs.infra import jobs
from graphs.infra.database import in_database
from graphs.knowledge.indexing import Indexing
from graphs.models import Document, KnowledgeBase, Passage
from graphs.models.fields import one_line

FILE_BYTES = 50_000_000
PIECE_BYTES = 500_000


def add(base: KnowledgeBase, name: str, file: IO[bytes]) -> None:
    if PurePath(name).suffix.lower() not in READERS:
        raise Failure(_("Only these kinds of file can be read: %(kinds)s.", kinds=", ".join(READERS)))
    if not file.read(1):
        raise Failure(_("The file is empty."))
    file.seek(0)
    try:
        document = base.documents.create(
            name=one_line(name, 255), state=Document.State.ARRIVING, language=translation.get_language()
        )
        for piece in iter(partial(file.read, PIECE_BYTES), b""):
            document.pieces.create(content=piece)
    except IntegrityError:
        raise Failure(_("The knowledge base has just been deleted.")) from None
    _queue(base.documents.filter(pk=document.pk))


def retry(documents: QuerySet[Document]) -> None:
    _queue(documents.filter(state=Document.State.FAILED))


def start_over(base: KnowledgeBase) -> None:
    """After a change of its model. Whoever is reading one of its files with the old model can write no more."""
    documents = base.documents.exclude(state=Document.State.ARRIVING)
    documents.update(touched_at=timezone.now())
    _queue(documents)


@transaction.atomic
def _queue(documents: QuerySet[Document]) -> None:
    keys = list(documents.select_for_update().order_by("pk").values_list("pk", flat=True))
    Document.objects.filter(pk__in=keys).update(state=Document.State.WAITING, remark="", percent=0)
    for key in keys:
        _enqueue(key)


def _enqueue(document_id: int) -> None:
    jobs.enqueue(READ_UPLOAD, {"document_id": document_id}, key=f"upload {document_id}")


def _recover() -> None:
    """In a cluster too: a restored backup brings files but no queue. A second job for a file finds nothing to do."""
    for document_id in _unread().order_by("pk").values_list("pk", flat=True):
        _enqueue(document_id)


async def _read_upload(document_id: int) -> None:
    if document := await in_database(_claim, document_id):
        with translation.override(document.language):
            await Indexing(document).run()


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
