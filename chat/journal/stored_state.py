"""Where state is kept between runs: a conversation's with its memory, a person's and a graph's in rows of their own."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Model, Q, QuerySet

from chat import people
from chat.models import Conversation, MemoryRecord, Run, UserState
from chat.origins import EDITOR, TEST, origin_of
from graphs.engine.memory import FACTS
from graphs.engine.state import KEY_PREFIXES, NOTES_AN_EFFECT, is_the_same
from graphs.engine.values import Value
from graphs.infra import direct
from graphs.models import Graph

Records = list[tuple[str, Value]]
Snapshot = dict[str, list[Value]]  # by key, the record that holds, if there is one

VALUES_KEPT = 10  # of each, since Retry goes back to an earlier one


class StateChanged(Exception):
    """Another run has stored a value since the snapshot was taken."""


def is_state(key: str) -> bool:
    return key.startswith(tuple(KEY_PREFIXES.values()))


def is_of_the_graph(key: str) -> bool:
    return key.startswith(KEY_PREFIXES["graph"])


def owner_of(conversation: Conversation) -> dict[str, object] | None:
    """The columns that pick out its person's rows. With None, state of the scope `user` stays in the conversation."""
    origin = origin_of(conversation)
    if conversation.person == people.NOBODY or origin is TEST:
        return None
    owner: dict[str, object] = {
        "graph_id": conversation.graph_id,
        "person": conversation.person,
        "in_editor": origin is EDITOR,
    }
    if not (origin.is_a_trigger or origin.is_a_messenger):
        return owner | {"user_id": conversation.user_id}
    # The editors read a trigger's runs, so what it kept for one team must not reach the next.
    of_trigger = {"trigger_id": conversation.trigger_id, "team_id": conversation.team_id}
    return owner | of_trigger if conversation.trigger_id else None


def owner_of_key(conversation: Conversation, key: str) -> dict[str, object] | None:
    """The columns that pick out that value's rows. With None, it stays in the conversation."""
    if is_of_the_graph(key):
        return _owner_of_graph_state(conversation)
    return owner_of(conversation) if key.startswith(KEY_PREFIXES["user"]) else None


def latest(run: Run, key: str) -> list[Value]:
    """The one record that holds now, if there is any."""

    def newest(rows: QuerySet[Any]) -> list[tuple[Value, bool]]:
        return list(_standing(rows, key).values_list("record", "run__reviewable")[:1])

    owner = owner_of_key(run.conversation, key)
    found = newest(UserState.objects.filter(**owner)) if owner else []
    # A person who is first named in mid-conversation, and has no value yet, goes on with the conversation's.
    found = found or newest(MemoryRecord.objects.filter(run__conversation=run.conversation_id))
    if found and not found[0][1] and not is_of_the_graph(key):  # which is shown to every run, and so is not private
        close_to_review(run)
    return [record for record, _is_reviewable in found]


def close_to_review(run: Run) -> None:
    """For a run whose trace would show what a private conversation has kept."""
    if run.reviewable:
        Run.objects.filter(pk=run.pk).update(reviewable=False)
        Conversation.objects.filter(pk=run.conversation_id).update(reviewable=False)


def snapshot(run: Run, keys: Iterable[str]) -> Snapshot:
    return {key: latest(run, key) for key in keys}


def lock_the_graph_of(run: Run) -> None:
    """The graph's row is the lock on what its runs share, because a person's first value has no row yet."""
    Graph.objects.select_for_update(no_key=True).filter(pk=run.conversation.graph_id).values("pk").first()


def lock_unchanged(run: Run, seen: Snapshot) -> None:
    """Keeps other runs from storing these values until the transaction ends. Raises StateChanged."""
    lock_the_graph_of(run)
    if not is_the_same(snapshot(run, seen), seen):
        raise StateChanged


def remember(run: Run, records: Records) -> None:
    """In a group, state of the scope `user` is not kept, or the next writer would be given it."""
    conversation, of_the_conversation = run.conversation, []
    for key, record in records:
        if owner := owner_of_key(conversation, key):
            UserState.objects.create(**owner, key=key, record=record, run=run, outlasts_retry=NOTES_AN_EFFECT in record)
            _drop_older(UserState.objects.filter(**owner), key)
        elif not (key.startswith(KEY_PREFIXES["user"]) and people.is_a_group(conversation)):
            of_the_conversation.append(MemoryRecord(run=run, key=key, record=record))
    direct.insert(of_the_conversation)
    for key in (row.key for row in of_the_conversation if is_state(row.key)):
        _drop_older(MemoryRecord.objects.filter(run__conversation=conversation), key)


def reset(conversation: Conversation) -> None:
    """For the editor. Its next run begins with the defaults, in every scope."""
    MemoryRecord.objects.filter(run__conversation=conversation, key__startswith=KEY_PREFIXES["conversation"]).delete()
    for owner in filter(None, (owner_of(conversation), _owner_of_graph_state(conversation))):
        UserState.objects.filter(**owner).exclude(key=FACTS).delete()


def reset_what_all_runs_share(graph: Graph) -> None:
    """For the published graph."""
    UserState.objects.filter(graph=graph, in_editor=False, key__startswith=KEY_PREFIXES["graph"]).delete()


def forget_what_was_retried(conversation: Conversation) -> None:
    """Before it is deleted. Afterwards nothing would tell those values from the ones that stand."""
    UserState.objects.filter(_retried(UserState), run__conversation=conversation).exclude(key=FACTS).delete()


def _owner_of_graph_state(conversation: Conversation) -> dict[str, object] | None:
    """Each test case has its own. What one team's runs have kept does not follow the graph to the next team."""
    origin, graph = origin_of(conversation), conversation.graph
    owner = {"graph_id": graph.pk, "person": people.NOBODY, "in_editor": origin is EDITOR, "team_id": graph.team_id}
    return None if origin is TEST else owner


def _standing(rows: QuerySet[Any], key: str) -> QuerySet[Any]:
    """Newest first."""
    return rows.filter(key=key).exclude(_retried(rows.model)).order_by("-pk")


def _retried(model: type[Model]) -> Q:
    """What Retry has taken back with the turn that set it."""
    return Q(run__replaced=True, outlasts_retry=False) if model is UserState else Q(run__replaced=True)


def _drop_older(rows: QuerySet[Any], key: str) -> None:
    older = list(_standing(rows, key).values_list("pk", flat=True)[VALUES_KEPT:])
    rows.model.objects.filter(pk__in=older).delete()
