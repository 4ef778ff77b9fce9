"""Turns uploaded files into passages, one file at a time in each server process."""

import asyncio
import json
import logging
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from datetime import timedelta
from pathlib import PurePath

from django.db import DatabaseError, transaction
from django.db.models import Q
from django.utils import timezone, translation

from graphs.documents.extract import READERS, Extracted
from graphs.engine.phrases import Failure, Phrase, _
from graphs.infra import pubsub
from graphs.infra.database import in_database, in_database_slowly
from graphs.models import Document, KnowledgeBase, Passage
from graphs.models.fields import one_line, storable
from graphs.services import TeamServices

logger = logging.getLogger(__name__)

FILE_BYTES = 50_000_000
EXTRACT_SECONDS = 300
BATCH = 32
PAGES_LISTED = 10
HEARTBEAT_SECONDS = 0.5
ABANDONED_AFTER = timedelta(seconds=30)  # with no heartbeat: its process died
TOPIC = "uploads"

CAUSES = {
    "encoding": _("The file is not UTF-8 text. Save it as UTF-8."),
    "encrypted": _("The file is protected by a password. Upload a copy without one."),
    "old_word": _("The file is protected by a password, or is in Word's old format. Save it as a plain .docx."),
    "damaged": _("The file is damaged or cut off, or is not what its name says."),
    "no_text": _("The file yields no text. A scan needs text recognition first."),
    "too_large": _("The file holds too much to be read. Split it."),
}


def add(base: KnowledgeBase, name: str, content: bytes) -> None:
    if PurePath(name).suffix.lower() not in READERS:
        raise Failure(_("Only these kinds of file can be read: %(kinds)s.", kinds=", ".join(READERS)))
    if not content:
        raise Failure(_("The file is empty."))
    base.documents.create(name=one_line(name, 255), content=content, language=translation.get_language())
    pubsub.publish_on_commit(TOPIC, {})


async def read_uploads() -> None:
    """Runs for as long as the server does."""
    uploaded = asyncio.Event()
    unsubscribe = pubsub.subscribe(TOPIC, lambda notice: uploaded.set())
    try:
        while True:
            uploaded.clear()
            try:
                await read_waiting()
            except DatabaseError:
                logger.exception("Uploads could not be read")
            with suppress(TimeoutError):
                await asyncio.wait_for(uploaded.wait(), ABANDONED_AFTER.total_seconds())
    finally:
        unsubscribe()


async def read_waiting() -> None:
    while document := await in_database(_claim):
        with translation.override(document.language):
            await _Reading(document).run()


def _claim() -> Document | None:
    abandoned = Q(state=Document.State.READING, touched_at__lt=timezone.now() - ABANDONED_AFTER)
    due = Document.objects.filter(Q(state=Document.State.WAITING) | abandoned)
    for key in due.order_by("pk").values_list("pk", flat=True)[:10]:
        if due.filter(pk=key).update(state=Document.State.READING, touched_at=timezone.now()):
            Passage.objects.filter(document=key).delete()
            return Document.objects.select_related("base").get(pk=key)
    return None


class _Reading:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.row = Document.objects.filter(pk=document.pk)
        self.remark = ""
        self.percent = 0

    async def run(self) -> None:
        work = asyncio.create_task(self._read())
        try:
            while not (await asyncio.wait([work], timeout=HEARTBEAT_SECONDS))[0]:
                progress = {"remark": self.remark, "percent": self.percent, "touched_at": timezone.now()}
                if not await in_database(self.row.update, **progress):
                    return  # it was deleted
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
        passages, blank_pages = await _extract(self.document)
        connection = await TeamServices(base.team_id, None).connection(base.connection)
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
            await in_database_slowly(Passage.objects.bulk_create, rows)
            self.percent = 100 * (start + len(batch)) // len(passages)
        self.remark = ""
        if blank_pages:  # they may be scans
            listed = ", ".join(map(str, blank_pages[:PAGES_LISTED])) + ("…" if blank_pages[PAGES_LISTED:] else "")
            self.remark = str(_("Pages that yield no text: %(pages)s", pages=listed))
        return len(passages)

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


async def _extract(document: Document) -> Extracted:
    command = [sys.executable, "-P", "-m", "graphs.documents.extract", PurePath(document.name).suffix.lower()]
    # It needs none of the server's secrets.
    reader = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, env={})
    try:
        output, _errors = await asyncio.wait_for(reader.communicate(bytes(document.content)), EXTRACT_SECONDS)
    except TimeoutError:
        raise Failure(CAUSES["too_large"]) from None
    finally:
        if reader.returncode is None:  # also when the file is deleted, or the server stops
            reader.kill()
            await reader.wait()
    if reader.returncode:
        raise Failure(CAUSES["too_large"])
    result = await asyncio.to_thread(json.loads, output)
    if "cause" in result:
        raise Failure(CAUSES[result["cause"]])
    return Extracted(**result)
