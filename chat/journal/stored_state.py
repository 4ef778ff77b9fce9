"""Where state is kept between runs: a conversation's with its memory, and a user's in rows of its own."""

from uuid import UUID

from django.db.models import QuerySet

from chat.models import Conversation, MemoryRecord, Run, UserState
from chat.origins import TEST, origin_of
from graphs.engine.state import KEY_PREFIXES
from graphs.engine.values import Value
from graphs.infra import direct

Records = list[tuple[str, Value]]

VALUES_KEPT = 10  # of each, since Retry goes back to an earlier one
_OF_A_USER = KEY_PREFIXES["user"]


def is_state(key: str) -> bool:
    return key.startswith(tuple(KEY_PREFIXES.values()))


def latest(run: Run, key: str) -> list[Value]:
    """The one record that holds as this run begins, if there is any."""
    rows: QuerySet[UserState] | QuerySet[MemoryRecord]
    if _is_a_users(run.conversation, key):
        rows = _of_user(run.conversation)
    else:
        rows = MemoryRecord.objects.filter(run__conversation=run.conversation_id)
    newest = rows.filter(key=key).exclude(run__replaced=True).order_by("-pk")
    found = list(newest.values_list("record", "run__reviewable")[:1])
    if run.reviewable and found and not found[0][1]:  # its trace would show what a private conversation has set
        Run.objects.filter(pk=run.pk).update(reviewable=False)
        Conversation.objects.filter(pk=run.conversation_id).update(reviewable=False)
    return [record for record, _is_reviewable in found]


def remember(run: Run, records: Records) -> None:
    records = _keep_those_of_users(run.pk, records)
    direct.insert([MemoryRecord(run=run, key=key, record=record) for key, record in records])
    if keys := [key for key, _record in records if is_state(key)]:
        earlier = MemoryRecord.objects.filter(run__conversation=run.conversation_id, run__replaced=False)
        for key in keys:
            newest_first = earlier.filter(key=key).order_by("-pk").values_list("pk", flat=True)
            MemoryRecord.objects.filter(pk__in=list(newest_first[VALUES_KEPT:])).delete()


def _keep_those_of_users(run_id: UUID, records: Records) -> Records:
    """Returns the other records, which belong to the conversation."""
    if not any(key.startswith(_OF_A_USER) for key, _record in records):
        return records
    conversation = Conversation.objects.get(runs=run_id)
    for key, record in records:
        if _is_a_users(conversation, key):
            UserState.objects.create(**_owner(conversation), key=key, record=record, run_id=run_id)
            standing = _of_user(conversation).filter(key=key).exclude(run__replaced=True).order_by("-pk")
            UserState.objects.filter(pk__in=list(standing.values_list("pk", flat=True)[VALUES_KEPT:])).delete()
    return [(key, record) for key, record in records if not _is_a_users(conversation, key)]


def reset(conversation: Conversation) -> None:
    """Its next run begins with the defaults, and so does its author's in any conversation of the same kind."""
    MemoryRecord.objects.filter(run__conversation=conversation, key__startswith=KEY_PREFIXES["conversation"]).delete()
    _of_user(conversation).delete()


def forget_what_was_retried(conversation: Conversation) -> None:
    """Before it is deleted. Afterwards nothing would tell those values from the ones that stand."""
    UserState.objects.filter(run__conversation=conversation, run__replaced=True).delete()


def _is_a_users(conversation: Conversation, key: str) -> bool:
    """A visitor with no account is known only by their conversation. A trigger has its maker's rights, and no more."""
    origin = origin_of(conversation)
    is_a_person = conversation.user_id is not None and not origin.is_a_trigger and origin is not TEST
    return key.startswith(_OF_A_USER) and is_a_person


def _of_user(conversation: Conversation) -> QuerySet[UserState]:
    return UserState.objects.filter(**_owner(conversation))


def _owner(conversation: Conversation) -> dict[str, object]:
    in_editor = conversation.way == Conversation.Way.DRAFT
    return {"graph_id": conversation.graph_id, "user_id": conversation.user_id, "in_editor": in_editor}
