"""Takes uploaded files in, and queues the job that reads each."""

import hashlib
import io
from collections.abc import Callable
from typing import IO, Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from graphs import removing
from graphs.documents.formats import SUFFIXES
from graphs.documents.reading import suffix_of
from graphs.engine.fairness import current_client
from graphs.engine.phrases import Failure, _
from graphs.infra import jobs, pieces
from graphs.infra.database import in_database, in_transaction
from graphs.knowledge.indexing import Indexing
from graphs.models import Document, KnowledgeBase, Passage, Site, Team
from graphs.models.connections import common_reach
from graphs.models.fields import one_line
from graphs.models.knowledge import with_originals
from graphs.web.pages import FetchedPage, fetch

FILE_BYTES = 50_000_000
NAME_CHARS = 255


def add(base: KnowledgeBase, name: str, file: IO[bytes], labels: list[str] | None = None) -> Document:
    """The same bytes under the same name are not read again. `labels` default to its namesake's. Raises Failure."""
    if (suffix := suffix_of(name)) not in SUFFIXES:
        raise Failure(_("Only these kinds of file can be read: %(kinds)s.", kinds=", ".join(SUFFIXES)))
    return _add(base, file, queue, labels, name=stored_name(name), suffix=suffix)


async def add_page(base_of: Callable[[], KnowledgeBase], address: str, labels: list[str] | None = None) -> Document:
    """Its address is its name. The base is asked for only once the page has come. Raises Failure."""
    page = await fetch(address, await in_database(common_reach))
    return await in_database(lambda: _add(base_of(), io.BytesIO(page.content), queue, labels, **_fields(page)))


def store_page(site: Site, page: FetchedPage) -> Document:
    """If it is new or has changed, it waits for the caller to `read` it. Raises Failure."""
    return _add(site.base, io.BytesIO(page.content), _mark_waiting, None, site=site, **_fields(page))


def _fields(page: FetchedPage) -> dict[str, Any]:
    return {"name": stored_name(page.asked_as), "suffix": page.suffix, "address": page.address}


def stored_name(name: str) -> str:
    """Long names that begin alike stay different, or one file would replace the other."""
    if len(line := one_line(name, len(name))) <= NAME_CHARS:
        return line
    ending = f"…{hashlib.sha256(line.encode()).hexdigest()[:12]}"
    return line[: NAME_CHARS - len(ending)] + ending


def _add(
    base: KnowledgeBase,
    file: IO[bytes],
    have_read: Callable[[QuerySet[Document]], object],
    labels: list[str] | None,
    **fields: Any,
) -> Document:
    """New labels are for the new bytes: a namesake keeps its own for as long as it answers in their place."""
    if not file.read(1):
        raise Failure(_("The file is empty."))
    digest = pieces.digest_of(file)
    namesakes = base.documents.filter(name=fields["name"], site=fields.get("site"))
    whole = namesakes.exclude(state=Document.State.ARRIVING)
    if (latest := whole.order_by("pk").last()) and latest.digest == digest:
        if labels is not None:
            whole.filter(pk=latest.pk).update(labels=labels)
        have_read(whole.filter(pk=latest.pk, state=Document.State.FAILED))
        return latest
    if labels is None:
        labels = latest.labels if latest else []
    try:
        document = base.documents.create(state=Document.State.ARRIVING, digest=digest, labels=labels, **fields)
        with pieces.erased_on_failure(document):
            pieces.store(document.pieces, file)
            removing.remove_documents(whole.filter(state=Document.State.FAILED, passage_count=0))
            have_read(base.documents.filter(pk=document.pk))
    except IntegrityError:
        raise Failure(_("The knowledge base has just been deleted.")) from None
    return document


def retry(documents: QuerySet[Document]) -> None:
    """Has those read again that failed, and those that are ready and have their originals."""
    queue(documents.filter(state=Document.State.FAILED))
    queue(with_originals(documents.filter(state=Document.State.READY)))


def read_again(base: KnowledgeBase, before: KnowledgeBase) -> None:
    """After a change of its settings. Whoever is reading one of its files with the old ones can write no more."""
    base.searchable().filter(connection="").update(connection=before.connection, model=before.model)
    documents = base.documents.exclude(state=Document.State.ARRIVING)
    documents.update(touched_at=timezone.now())
    queue(documents)


@transaction.atomic
def queue(documents: QuerySet[Document]) -> None:
    enqueue_unread(_mark_waiting(documents))


@transaction.atomic
def queue_outdated(document_id: int | None) -> None:
    """Outside its team's line, so that a file which is uploaded meanwhile does not wait for it."""
    if _mark_waiting(Document.objects.filter(pk=document_id or 0, is_outdated=True)).exists():
        jobs.enqueue(READ_UPLOAD, {"document_id": document_id}, key="outdated files")


@transaction.atomic
def _mark_waiting(documents: QuerySet[Document]) -> QuerySet[Document]:
    keys = list(documents.select_for_update().order_by("pk").values_list("pk", flat=True))
    marked = Document.objects.filter(pk__in=keys)
    marked.update(state=Document.State.WAITING, remarks={}, percent=0, is_outdated=False)
    return marked


def enqueue_unread(documents: QuerySet[Document]) -> None:
    """A team's files are read one by one, beside those of other teams."""
    unread = documents.filter(state__in=Document.UNREAD)
    for document_id, team_id in unread.order_by("pk").values_list("pk", "base__team"):
        jobs.enqueue(READ_UPLOAD, {"document_id": document_id}, key=f"uploads of {team_id}")


def _recover() -> None:
    """In a cluster too: a restored backup brings files but no queue. A second job for a file finds nothing to do."""
    enqueue_unread(Document.objects.all())


async def read(document_id: int) -> None:
    """If it still waits to be read."""
    if document := await in_transaction(_claim, document_id):
        current_client.set(("uploads", document.base.team_id))
        await Indexing(document).run()


READ_UPLOAD = jobs.Job(name="read_upload", queue="uploads", work=read, recover=_recover, at_once=3)


@receiver(removing.removal_begun, sender=Team)
def _stop_reading(row: Team, **signal: Any) -> None:
    _unread().filter(base__team=row).update(state=Document.State.FAILED, touched_at=timezone.now())
    Document.objects.filter(base__team=row, is_outdated=True).update(is_outdated=False)


def _unread() -> QuerySet[Document]:
    return Document.objects.filter(state__in=Document.UNREAD)


@transaction.atomic
def _claim(document_id: int) -> Document | None:
    """A file that is marked as being read was left by a process that died, or that stalled and was taken over."""
    if not _unread().filter(pk=document_id).update(state=Document.State.READING, touched_at=timezone.now()):
        return None
    document = Document.objects.select_related("base").get(pk=document_id)
    half_written = Passage.objects.filter(document=document_id)
    (half_written.exclude(edition=document.edition) if document.passage_count else half_written).delete()
    return document
