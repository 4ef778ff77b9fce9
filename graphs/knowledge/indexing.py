"""Turns one file into passages with their vectors and words."""

import asyncio
import logging
import tempfile
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import islice
from typing import IO, TYPE_CHECKING, TypeVar

from django.db import InterfaceError, OperationalError, transaction

from graphs import removing
from graphs.costs.ledger import Ledger, Payer
from graphs.documents.contents import Pages
from graphs.documents.reading import FilePassages, read_passages, suffix_of
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, Phrase, _
from graphs.infra import disk, pieces
from graphs.infra.database import in_database, in_transaction
from graphs.infra.erasing import erase
from graphs.infra.outages import FULL, NEARLY_FULL, outage_of
from graphs.models import Document, KnowledgeBase, Passage
from graphs.models.connections import model_connection
from graphs.models.fields import one_line
from graphs.models.knowledge import in_each_language
from graphs.providers import builtin
from graphs.providers.connection import DEFAULT, Connection

if TYPE_CHECKING:
    import numpy as np

    from graphs.knowledge.known_passages import KnownPassages

logger = logging.getLogger(__name__)

BATCH = 32
TITLE_CHARS = 200
PROGRESS_SECONDS = 0.5
ROOM_SECONDS = 10  # between two tries while the disk is full

Result = TypeVar("Result")


class _ModelChanged(Exception):
    """The model that answers under the same name makes vectors of another width than those that are stored."""


class Indexing:
    """Reads one file into passages, and keeps its row up to date meanwhile."""

    def __init__(self, document: Document) -> None:
        self.document = document
        # Empty once the file is deleted, or claimed again: a reader that was taken over can then write nothing.
        self.row = Document.objects.filter(pk=document.pk, touched_at=document.touched_at)
        self.remark: Phrase | str = ""
        self.percent = 0
        self._keeps_vectors = True

    async def run(self) -> None:
        async with Ledger(Payer(self.document.base.team_id)):
            await self._read_and_report()

    async def _read_and_report(self) -> None:
        work = asyncio.create_task(self._once_there_is_room(self._read))
        try:
            while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
                remarks = in_each_language(self.remark)
                if not await in_transaction(self.row.update, remarks=remarks, percent=self.percent):
                    return
        finally:
            work.cancel()
        if error := work.exception():
            if not await in_database(self.row.exists):
                return  # it was deleted, and its passages had nowhere to go
            if isinstance(error, OperationalError | InterfaceError):
                raise error  # the database was away, and the job is done again
            if not isinstance(error, Failure):
                logger.error("The upload %s could not be read", self.document.pk, exc_info=error)
                error = Failure(_("Something went wrong inside Provod. The server's log has the details."))
            await in_transaction(self.row.update, state=Document.State.FAILED, remarks=in_each_language(error.sentence))
        else:
            await in_database(self._publish, work.result())

    async def _once_there_is_room(self, work: Callable[[], Awaitable[Result]]) -> Result:
        while True:
            try:
                return await work()
            except (OperationalError, OSError) as error:
                if outage_of(error) not in (FULL, NEARLY_FULL):
                    raise
            self.remark = _("The server's disk is nearly full. The file will be read once there is free space.")
            await asyncio.sleep(ROOM_SECONDS)
            self.remark = ""

    async def _read(self) -> dict[str, object]:
        """Returns what its row is to say."""
        try:
            return await self._read_once()
        except _ModelChanged:
            self._keeps_vectors = False
            await in_database(self._discard_written)
            return await self._read_once()

    async def _read_once(self) -> dict[str, object]:
        document = self.document
        with tempfile.TemporaryFile() as file:
            if not await in_database(self._copy_bytes, file):
                return await self._read_own_passages()
            suffix, size = document.suffix or suffix_of(document.name), document.base.passage_chars
            async with read_passages(suffix, file, size, document.address) as passages:
                await self._embed(passages)
        return {
            "passage_count": passages.total,
            "read_as": passages.read_as,
            "remarks": in_each_language(passages.caution),
            "own_title": one_line(passages.title, TITLE_CHARS),
            "is_recognised": passages.is_recognised,
        }

    async def _read_own_passages(self) -> dict[str, object]:
        kept = await in_database(list, self.document.current_passages().values_list("page", "text"))
        await self._embed(FilePassages(iter(kept), len(kept)))
        remark = _("Its original was not kept, so its passages have their old size. Upload it again to change that.")
        return {"passage_count": len(kept), "remarks": in_each_language(remark)}

    def _copy_bytes(self, file: IO[bytes]) -> int:
        file.writelines(pieces.each_of(self.document.pieces))
        size = file.tell()
        file.seek(0)
        return size

    async def _embed(self, passages: FilePassages) -> None:
        from graphs.knowledge.known_passages import KnownPassages
        from graphs.knowledge.search import unit_vectors
        from graphs.providers import client

        base, done, known = self.document.base, 0, KnownPassages()
        widths: set[int] = set()
        connection = await in_database(model_connection, base.team_id, base.connection)
        model = base.model or await self._choose_model(connection)
        if self._keeps_vectors:
            await in_database(known.learn, self.document, (base.connection, model))
        while batch := list(islice(passages.each, BATCH)):
            vectors = await in_database(known.vectors_of, [text for _page, text in batch])
            if new := [text for _page, text in batch if text not in vectors]:
                embedded = await client.embed(connection, model, new, self._waiting)
                vectors.update(zip(new, await in_thread(unit_vectors, embedded), strict=True))
            widths.update(map(len, vectors.values()))
            if self._keeps_vectors and len(widths) > 1:
                raise _ModelChanged
            if not base.model:  # kept once it has worked, or a connection whose own model changes would mix vectors
                base.model = model
                unchosen = KnowledgeBase.objects.filter(pk=base.pk, connection=base.connection, model="")
                await in_transaction(unchosen.update, model=model)
            rows = await in_thread(self._rows, batch, vectors, known)
            # It waits here, and not from the file's start, so that no vector is paid for twice.
            await self._once_there_is_room(partial(in_database, self._store, rows))
            done += len(batch)
            self.percent = 100 * done // passages.total

    def _rows(self, batch: Pages, vectors: "dict[str, np.ndarray]", known: "KnownPassages") -> list[Passage]:
        from graphs.knowledge.words import words_of

        return [
            Passage(
                document=self.document,
                edition=self.document.edition + 1,
                page=page,
                text=text,
                vector=vectors[text].tobytes(),
                words=words_of(text).tobytes(),
                first_key=known.take_first_key(text),
            )
            for page, text in batch
        ]

    async def _choose_model(self, connection: Connection) -> str:
        """The connection's own, unless that is a chat model, as the server's default always is."""
        from graphs.providers import client

        if connection.is_builtin:
            return builtin.MULTILINGUAL_MODEL
        may_be_its_own = connection.model and connection.name != DEFAULT
        if may_be_its_own and await client.can_embed(connection, connection.model, self._waiting):
            return connection.model
        return await client.embedding_model(connection, "")

    @transaction.atomic
    def _store(self, passages: list[Passage]) -> None:
        disk.require_room()
        if self.row.select_for_update().values("pk").first():
            Passage.objects.bulk_create(passages)

    @transaction.atomic
    def _discard_written(self) -> None:
        if self.row.select_for_update().values("pk").first():
            self.document.passages.filter(edition__gt=self.document.edition).delete()

    def _waiting(self, text: Phrase | str, progress: float | None = None) -> None:
        self.remark = text

    @transaction.atomic
    def _publish(self, told: dict[str, object]) -> None:
        """The new passages take the place of the old only now, and so does a file that of an earlier namesake."""
        document, edition = self.document, self.document.edition + 1
        # By its name of now, since the connection may have been renamed meanwhile.
        connection = KnowledgeBase.objects.filter(pk=document.base_id).values("connection")
        how = {"edition": edition, "connection": connection, "model": document.base.model}
        if self.row.update(state=Document.State.READY, percent=100, **how, **told):
            transaction.on_commit(lambda: erase(document.passages.filter(edition__lt=edition)), robust=True)
            namesakes = Document.objects.filter(base=document.base_id, site=document.site_id, name=document.name)
            removing.remove_documents(namesakes.filter(pk__lt=document.pk))
