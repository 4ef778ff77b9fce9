"""Readies a page that is too heavy for the database's thread, where other people's messages would wait for it."""

from uuid import UUID

from django.db import transaction

from chat.journal import packing, pages
from chat.journal.packing import Packed
from chat.journal.pages import Page
from chat.models import Conversation
from graphs.engine.events import Event
from graphs.engine.fairness import in_thread
from graphs.infra.database import in_database, in_transaction

LIGHT_EVENTS = 500
LIGHT_CHARS = 50_000
WRITE_BYTES = 250_000
WRITE_ROWS = 100

Batch = dict[tuple[UUID, str], bytes]


def are_heavy(events: list[Event]) -> bool:
    """A token's text comes again, with its part."""
    others = [each for each in events if each["event"] != "token"]
    return len(events) > LIGHT_EVENTS or packing.weighs_more(others, LIGHT_CHARS)


async def readied(page: Page, conversation: UUID) -> Page:
    """Packs it, and stores its new values in small writes."""
    packed = await in_thread(packing.pack, page.events)
    new = await in_database(pages.not_stored_today, conversation, packed.values)
    for batch in await in_thread(_batches, conversation, {digest: packed.values[digest] for digest in new}):
        await in_transaction(_store, conversation, batch)
    return page._replace(packed=Packed(packed.events, {}))


def _batches(conversation: UUID, values: dict[str, bytes]) -> list[Batch]:
    batches: list[Batch] = []
    size = 0
    for digest, content in values.items():
        if not batches or size > WRITE_BYTES or len(batches[-1]) == WRITE_ROWS:
            batches.append({})
            size = 0
        batches[-1][conversation, digest] = compressed = packing.compress(content)
        size += len(compressed)
    return batches


@transaction.atomic
def _store(conversation: UUID, batch: Batch) -> None:
    if Conversation.objects.filter(pk=conversation).exists():
        pages.write_values(batch)
