"""Turns one uploaded file into passages with vectors."""

import asyncio
import logging
import tempfile
from itertools import islice
from typing import IO

from django.db import transaction

from graphs.documents.reading import Passages, read_passages
from graphs.engine.phrases import Failure, Phrase, _
from graphs.infra.database import in_database, in_database_slowly
from graphs.models import Document, KnowledgeBase, Passage, UploadPiece
from graphs.models.connections import model_connection
from graphs.models.fields import storable
from graphs.providers.connection import DEFAULT, Connection

logger = logging.getLogger(__name__)

BATCH = 32
PAGES_LISTED = 10
PROGRESS_SECONDS = 0.5


class Indexing:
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
            await in_database_slowly(self._let_bytes_go)

    async def _read(self) -> int:
        with tempfile.TemporaryFile() as file:
            await in_database_slowly(self._copy_bytes, file)
            async with read_passages(self.document.name, file) as passages:
                await self._embed(passages)
        self.remark = ""
        if blank := passages.blank_pages:  # they may be scans
            listed = ", ".join(map(str, blank[:PAGES_LISTED])) + ("…" if blank[PAGES_LISTED:] else "")
            self.remark = str(_("Pages that yield no text: %(pages)s", pages=listed))
        return passages.total

    def _copy_bytes(self, file: IO[bytes]) -> None:
        file.write(self.document.content)
        for key in self._pieces():
            file.writelines(UploadPiece.objects.filter(pk=key).values_list("content", flat=True))
        file.seek(0)

    def _pieces(self) -> list[int]:
        return list(self.document.pieces.order_by("pk").values_list("pk", flat=True))

    async def _embed(self, passages: Passages) -> None:
        from graphs.knowledge.search import unit_vectors
        from graphs.providers import client

        base, done = self.document.base, 0
        connection = await in_database(model_connection, base.team_id, base.connection)
        model = base.model or await self._choose_model(connection)
        while batch := list(islice(passages.each, BATCH)):
            texts = [text for _page, text in batch]
            vectors = unit_vectors(await client.embed(connection, model, texts, self._waiting))
            if not base.model:  # kept once it has worked, or a connection whose own model changes would mix vectors
                base.model = model
                await in_database(KnowledgeBase.objects.filter(pk=base.pk, model="").update, model=model)
            rows = [
                Passage(document=self.document, page=page, text=storable(text), vector=vector.tobytes())
                for (page, text), vector in zip(batch, vectors, strict=True)
            ]
            await in_database_slowly(self._store, rows)
            done += len(batch)
            self.percent = 100 * done // passages.total

    async def _choose_model(self, connection: Connection) -> str:
        """The connection's own, unless that is a chat model, as the server's default always is."""
        from graphs.providers import client

        may_be_its_own = connection.model and connection.name != DEFAULT and not connection.is_builtin
        if may_be_its_own and await client.can_embed(connection, connection.model, self._waiting):
            return connection.model
        return await client.embedding_model(connection, "")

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

    def _let_bytes_go(self) -> None:
        if self.row.filter(state=Document.State.READY).exists():
            for key in self._pieces():  # one by one, so that no other write waits long
                UploadPiece.objects.filter(pk=key).delete()
