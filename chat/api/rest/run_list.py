"""The runs of a published graph, as a program lists them."""

from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID

from ninja import Schema
from pydantic import Field

from chat import origins
from chat.activity import listing
from chat.api.rest.errors import invalid
from chat.api.rest.run_views import Feedback, Usage, usage_of
from graphs.models import Graph


class Filters(Schema):
    search: str = Field("", max_length=200, description="Words, or a failure's reference")
    outcome: Literal["failed", "down", "up"] | None = None
    origin: Literal["team", "public", "api", "program", "mcp", "webhook", "schedule", "telegram", "slack"] | None = None
    version: Annotated[int, Field(ge=1, le=10**9)] | None = Field(None, description="Its revision")
    since: date | None = None
    until: date | None = None
    after: str = Field("", description="The `next` of the page before")


class ListedRun(Schema):
    """Its texts are null unless its conversation is kept for review."""

    id: UUID
    conversation: UUID | None
    status: str
    started_at: datetime
    origin: str
    version: int
    failed_step: str | None
    message: str | None
    answer: str | None
    error: str | None
    remarks: list[str]
    usage: Usage
    feedback: Feedback | None


class Runs(Schema):
    runs: list[ListedRun]
    next: str | None


def page_of(graph: Graph, filters: Filters) -> Runs:
    place = listing.Place.read(filters.after)
    if filters.after and not place:
        raise invalid("after", "It is not the “next” of a page.")
    origin_keys = origins.keys_with_title_of(filters.origin or "")
    wanted = listing.RunFilter(
        filters.search, filters.outcome or "", origin_keys, filters.version, filters.since, filters.until
    )
    entries, after = listing.page_of(graph, wanted, place)
    return Runs(runs=list(map(_listed, entries)), next=str(after) if after else None)


def _listed(entry: listing.ListedRun) -> ListedRun:
    run = entry.run
    return ListedRun.model_construct(
        id=run.pk,
        # With no account, knowing a conversation's id is what makes it one's own.
        conversation=run.conversation_id if entry.is_open and run.conversation.user_id else None,
        status=run.status,
        started_at=run.started_at,
        origin=entry.origin.key,
        version=run.version.revision,
        failed_step=entry.failed_step or None,
        message=run.question if entry.is_open else None,
        answer=entry.answer if entry.is_open else None,
        error=entry.error or None,
        remarks=list(entry.remarks),
        usage=usage_of(entry.total),
        feedback=None if run.good is None else Feedback(good=run.good, comment=entry.comment),
    )
