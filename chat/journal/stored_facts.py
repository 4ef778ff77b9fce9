"""What agents have kept about a person: a row for each fact, beside that person's state.

For a run that is for nobody, the rows are the conversation's. Like anything else that a tool has done, a fact outlasts
Retry. One that is corrected or forgotten is deleted, so all that is kept is what the person is shown.
"""

from collections.abc import Container
from typing import Any

from django.db.models import QuerySet

from chat.journal import stored_state
from chat.models import Conversation, MemoryRecord, Run, UserState
from graphs.engine.memory import FACTS
from graphs.engine.values import Value


def listed(conversation: Conversation) -> list[Value]:
    """The oldest first. The conversation need not have been stored yet."""
    records = (record for rows in _rows_of(conversation) for record in rows.values_list("record", flat=True))
    return list({record["id"]: record for record in records}.values())


def read_by(run: Run) -> list[Value]:
    """They go into the run's trace, which is therefore closed to editors if any came from a private conversation."""
    found = [pair for rows in _rows_of(run.conversation) for pair in rows.values_list("record", "run__reviewable")]
    if not all(is_reviewable for _record, is_reviewable in found):
        stored_state.close_to_review(run)
    return [record for record, _is_reviewable in found]


def store(run: Run, changes: list[Value]) -> None:
    """Each fact changes by itself, so runs that overlap lose none of each other's."""
    owner = stored_state.owner_of(run.conversation)
    for record in changes:
        forget(run.conversation, {record["id"]})
        if record["text"] is not None and owner:
            UserState.objects.create(**owner, key=FACTS, record=record, run=run)
        elif record["text"] is not None:
            MemoryRecord.objects.create(key=FACTS, record=record, run=run)


def forget(conversation: Conversation, fact_ids: Container[str]) -> None:
    for rows in _rows_of(conversation):
        keys = [key for key, record in rows.values_list("pk", "record") if record["id"] in fact_ids]
        rows.filter(pk__in=keys).delete()


def _rows_of(conversation: Conversation) -> list[QuerySet[Any]]:
    """A person who is first named in mid-conversation keeps what that conversation has learnt, while it lasts."""
    rows: list[QuerySet[Any]] = [MemoryRecord.objects.filter(run__conversation=conversation.pk)]
    if owner := stored_state.owner_of(conversation):
        rows.append(UserState.objects.filter(**owner))
    return [each.filter(key=FACTS).order_by("pk") for each in rows]
