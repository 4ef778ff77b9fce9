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
from chat.models import JournalPage, JournalValue
from graphs.engine.events import Event
from graphs.infra import direct

logger = logging.getLogger(__name__)

DIGESTS_PER_QUERY = 500


class Page(NamedTuple):
    run: UUID
    attempt: int
    first: int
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


def write(pages: Iterable[tuple[UUID, Page]]) -> None:
    """Each with its conversation. A page is sent again, perhaps longer, if its commit was not confirmed."""
    rows = []
    values: dict[tuple[UUID, str], bytes] = {}
    for conversation, page in pages:
        packed = page.packed or packing.pack(page.events)
        rows.append(JournalPage(run_id=page.run, first=page.first, packed=packed.events))
        values |= {(conversation, digest): packing.compress(content) for digest, content in packed.values.items()}
    write_values(values)
    direct.insert(rows, unique=["run_id", "first"], updating=["packed"])


def write_values(compressed: dict[tuple[UUID, str], bytes]) -> None:
    today = timezone.now().date()
    rows = [
        JournalValue(conversation_id=conversation, digest=digest, content=content, used_on=today)
        for (conversation, digest), content in compressed.items()
    ]
    direct.insert(rows, unique=["conversation_id", "digest"], updating=["used_on"])


def not_stored_today(conversation: UUID, digests: Iterable[str]) -> set[str]:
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
