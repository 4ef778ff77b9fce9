"""The rows of a journal: pages of events, and the values that a conversation's pages share."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from chat.journal import packing
from chat.journal.packing import Packed
from chat.models import Conversation, JournalPage, JournalValue, Run
from graphs.engine.events import Event
from graphs.engine.fairness import in_thread
from graphs.infra import direct
from graphs.infra.database import in_database, in_transaction, retrying

logger = logging.getLogger(__name__)

DIGESTS_PER_QUERY = 500
# A page past either of these is heavy: packing and storing it in one write would hold up other people's messages.
LIGHT_EVENTS = 500
LIGHT_CHARS = 50_000
# Its values are stored ahead of it, in writes of this size.
WRITE_BYTES = 250_000
WRITE_ROWS = 100


class Page(NamedTuple):
    first: int  # the number of its first event
    events: list[Event]
    packed: Packed | None = None  # of a heavy page, whose values are stored already


def events_in(pages: QuerySet[JournalPage]) -> list[Event]:
    """Of one run."""
    if not (rows := list(pages.values_list("packed", "run__conversation"))):
        return []
    try:
        unpacked = packing.unpack((bytes(row[0]) for row in rows), partial(_load, rows[0][1]))
    except KeyError:
        logger.info("A journal was deleted while it was being read")
        return []
    return [event for page in unpacked for event in page]


def write(run: Run, page: Page) -> None:
    """A page is sent again, perhaps longer, if its commit was not confirmed."""
    packed = page.packed or packing.pack(page.events)
    _write_values(run.conversation_id, {key: packing.compress(content) for key, content in packed.values.items()})
    row = JournalPage(run_id=run.pk, first=page.first, packed=packed.events)
    direct.insert([row], unique=("run_id", "first"), updating="packed")


def is_heavy(page: Page) -> bool:
    """Tokens are not weighed, since their text comes again with their part."""
    others = [each for each in page.events if each["event"] != "token"]
    return len(page.events) > LIGHT_EVENTS or packing.weighs_more(others, LIGHT_CHARS)


async def with_values_stored(page: Page, conversation: UUID) -> Page:
    """Packs a heavy page on a thread, and stores its new values in small writes."""

    def store(batch: dict[str, bytes]) -> None:
        if Conversation.objects.filter(pk=conversation).exists():
            _write_values(conversation, batch)

    packed = await in_thread(packing.pack, page.events)
    new = await retrying(in_database, _not_stored_today, conversation, packed.values)
    for batch in await in_thread(_compressed_batches, {digest: packed.values[digest] for digest in new}):
        await retrying(in_transaction, store, batch)
    return page._replace(packed=Packed(packed.events, {}))


def _compressed_batches(values: dict[str, bytes]) -> list[dict[str, bytes]]:
    batches: list[dict[str, bytes]] = []
    size = 0
    for digest, content in values.items():
        if not batches or size > WRITE_BYTES or len(batches[-1]) == WRITE_ROWS:
            batches.append({})
            size = 0
        batches[-1][digest] = compressed = packing.compress(content)
        size += len(compressed)
    return batches


def _write_values(conversation: UUID, compressed: dict[str, bytes]) -> None:
    today = timezone.now().date()
    rows = [
        JournalValue(conversation_id=conversation, digest=digest, content=content, used_on=today)
        for digest, content in compressed.items()
    ]
    direct.insert(rows, unique=("conversation_id", "digest"), updating="used_on")


def _not_stored_today(conversation: UUID, digests: Iterable[str]) -> set[str]:
    missing = set(digests)
    for rows in _values(conversation, missing):
        missing -= set(rows.filter(used_on=timezone.now().date()).values_list("digest", flat=True))
    return missing


def _load(conversation: UUID, digests: set[str]) -> dict[str, bytes]:
    found = (row for rows in _values(conversation, digests) for row in rows.values_list("digest", "content"))
    return {digest: bytes(content) for digest, content in found}


def _values(conversation: UUID, digests: set[str]) -> Iterator[QuerySet[JournalValue]]:
    listed = list(digests)
    for start in range(0, len(listed), DIGESTS_PER_QUERY):
        yield JournalValue.objects.filter(conversation=conversation, digest__in=listed[start:][:DIGESTS_PER_QUERY])
