"""Keeps the files that people attach, and ties them to the conversation in which they are sent."""

import io
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError
from django.db.models import Q, QuerySet
from django.utils import timezone
from msgspec import msgpack

from chat.access import Grant
from chat.attachments.quotas import quota_for
from chat.models import Attachment, Conversation
from graphs.documents.reading import Whole
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.values import Value
from graphs.infra import pieces
from graphs.infra.database import in_database
from graphs.infra.outages import NEARLY_FULL, DiskNearlyFull
from graphs.inputs.attaching import attach
from graphs.inputs.files import File, is_file, type_of, url_of
from graphs.models.fields import one_line, storable

NAME_CHARS = 255


@dataclass(frozen=True)
class StoredFiles:
    """The `FileStore` of one person, or of a public link's visitors, for one graph and origin."""

    graph_id: UUID
    origin: str
    user_id: int | None
    linked_at: datetime | None  # of the public link
    conversation_id: UUID | None = None  # with none, a file that is never sent is cleared out

    @classmethod
    def at(cls, grant: Grant) -> "StoredFiles":
        return cls(grant.graph.pk, grant.origin.key, grant.user.pk if grant.user else None, grant.linked_at)

    @classmethod
    def of(cls, conversation: Conversation) -> "StoredFiles":
        return cls(
            conversation.graph_id, conversation.origin, conversation.user_id, conversation.linked_at, conversation.pk
        )

    async def keep(self, name: str, content: bytes, whole: Whole, source: File | None = None) -> File:
        return await in_database(self._store, one_line(name, NAME_CHARS) or "file", content, whole, not source, source)

    async def open(self, file: File) -> Whole | None:
        row = await in_database(self._row(file).defer("derived").first)
        return _as_read(row) if row else None

    async def content(self, file: File) -> bytes | None:
        return await in_database(self._content, file)

    async def derived(self, file: File) -> Value:
        return await in_database(self._derived, file)

    async def part_of(self, source: File, name: str, content: bytes) -> File | None:
        return await in_database(self._known, name, content, UUID(source["id"]))

    async def keep_derived(self, file: File, derived: dict[str, Value]) -> None:
        await in_database(lambda: self._row(file).update(derived=derived))

    async def attach_once(self, name: str, content: bytes) -> File:
        """For a client that sends its whole conversation each time, with every file in it."""
        return await in_database(self._known, name, content) or await attach(self, name, content)

    def reference_to(self, given: Value) -> File:
        """What a sender names by its id. Raises Failure."""
        if not (row := self._row(given).defer(*Attachment.CONTENTS).first()):
            raise Failure(_("An attached file is no longer there. Attach it again."))
        return _reference(row)

    def digest_of(self, file: File) -> str | None:
        return self._row(file).values_list("digest", flat=True).first()

    def tie(self, file: File) -> File:
        """One that another conversation has is copied, since it will go when that one goes."""
        row = self._row(file).get()
        if row.conversation_id not in (None, self.conversation_id):
            # It evicts no unsent file, which might be the next of the same message.
            return self._store(row.name, b"".join(pieces.each_of(row.pieces)), _as_read(row), may_evict=False)
        self._with_its_parts(row.pk).update(conversation=self.conversation_id)
        return file

    @property
    def _place(self) -> dict[str, object]:
        return {"graph_id": self.graph_id, "origin": self.origin, "user_id": self.user_id, "linked_at": self.linked_at}

    def _rows(self) -> QuerySet[Attachment]:
        return Attachment.objects.filter(**self._place).exclude(digest="")

    def _row(self, given: Value) -> QuerySet[Attachment]:
        try:
            return self._rows().filter(pk=UUID(given["id"] if is_file(given) else str(given)))
        except ValueError:
            return Attachment.objects.none()

    def _with_its_parts(self, key: UUID) -> QuerySet[Attachment]:
        return Attachment.objects.filter(Q(pk=key) | Q(source=key))

    def _content(self, file: File) -> bytes | None:
        if not (row := self._row(file).only("size").first()):
            return None
        content = b"".join(pieces.each_of(row.pieces))
        return content if len(content) == row.size else None  # it is being deleted

    def _derived(self, file: File) -> Value:
        derived = self._row(file).values_list("derived", flat=True).first()
        keys = [part["id"] for part in derived["files"]] if derived else []
        return derived if self._rows().filter(pk__in=keys).count() == len(keys) else None

    def _known(self, name: str, content: bytes, source: UUID | None = None) -> File | None:
        same = self._rows().filter(name=one_line(name, NAME_CHARS), digest=pieces.digest_of(io.BytesIO(content)))
        if not (row := same.filter(source=source).defer(*Attachment.CONTENTS).first()):
            return None
        return _reference(row) if self._with_its_parts(row.pk).update(used_at=timezone.now()) else None

    def _store(
        self, name: str, content: bytes, whole: Whole, may_evict: bool = True, source: File | None = None
    ) -> File:
        text = storable(whole.text or "")
        pages = msgpack.encode(whole.unread_pages) if whole.unread_pages else b""
        weight = len(content) + len(whole.picture) + len(pages) + len(text.encode())
        quota_for(self.graph_id, self.origin, self.user_id).make_space(weight, may_evict)
        about = {"name": name, "type": type_of(name, whole), "size": len(content), "weight": weight}
        read = {"text": text, "caution": whole.caution, "picture": whole.picture, "picture_type": whole.picture_type}
        read["unread_pages"] = pages
        about["is_outline"] = whole.is_outline
        home: dict[str, object] = {"conversation_id": self.conversation_id}
        for key, outer, conversation in self._row(source).values_list("pk", "source", "conversation") if source else ():
            home = {"conversation_id": conversation, "source": outer or key}
        try:
            row = Attachment.objects.create(**home, **self._place, **about, **read)
            with pieces.erased_on_failure(row):
                pieces.store(row.pieces, file := io.BytesIO(content))
                Attachment.objects.filter(pk=row.pk).update(digest=pieces.digest_of(file))
        except IntegrityError:
            raise Failure(_("This conversation has been deleted.")) from None
        except DiskNearlyFull:
            if self.conversation_id:  # within a run, where a step fails with the sentence
                raise PassingFailure(NEARLY_FULL) from None
            raise
        return _reference(row)


def _as_read(row: Attachment) -> Whole:
    pages = msgpack.decode(row.unread_pages, type=list[tuple[int, bytes]]) if row.unread_pages else []
    picture = row.picture_type, bytes(row.picture)
    return Whole(row.text or None, "", row.caution, *picture, pages, is_outline=row.is_outline)


def _reference(row: Attachment) -> File:
    url = (settings.FORCE_SCRIPT_NAME or "") + url_of(row.pk)
    return {"id": str(row.pk), "name": row.name, "type": row.type, "size": row.size, "url": url}
