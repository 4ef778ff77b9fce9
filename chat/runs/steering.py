"""What a person can do to a run, from any process: stop it, rate it, or go back on a retry."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, Model, OuterRef, QuerySet
from django.dispatch import receiver

from chat.access import open_to_editors
from chat.journal import store, stored_state
from chat.models import Conversation, Day, Outgoing, Run, wake_bot
from chat.origins import ORIGINS
from chat.runs.claiming import announce_due_run
from graphs.editing.library import graph_deleted
from graphs.engine import limits
from graphs.engine.replay import Replay
from graphs.infra import pubsub
from graphs.infra.direct import add_to
from graphs.models import Graph
from graphs.removing import removal_begun


@transaction.atomic
def rate(run: Run, good: bool | None, comment: str, is_private: bool = False) -> None:
    """The latest rating stands. None takes it back, with its comment.

    A comment that the editors could not read when it was written stays private.
    """
    comment = "" if good is None else comment.strip()[: limits.COMMENT_CHARS]
    row = Run.objects.filter(pk=run.pk)
    is_private = is_private or bool(run.published_id and not row.filter(open_to_editors()).exists())
    for before in row.select_for_update().values_list("good", flat=True):
        row.update(good=good, comment="" if is_private else comment, private_comment=comment if is_private else "")
        if run.published_id and before != good:
            changes = {"rated_up": (good is True) - (before is True), "rated_down": (good is False) - (before is False)}
            add_to(Day, {"graph_id": run.published_id, "day": run.started_at.date()}, changes)


@transaction.atomic
def bring_back(retry: Run) -> None:
    """Puts the last good answer in the place of the retry, if that is finished and is still the last turn."""
    Conversation.objects.select_for_update().filter(pk=retry.conversation_id).first()  # as sending a message does
    turns = Run.objects.filter(conversation=retry.conversation_id)
    last = turns.filter(replaced=False).defer("reply").last()
    if last and last.pk == retry.pk and last.fallback and last.status not in Run.UNFINISHED:
        turns.filter(pk=last.pk).update(replaced=True)
        turns.filter(pk=last.fallback).update(replaced=False, replaces=last.pk, number=last.number + 1)
        topic = pubsub.conversation_topic(retry.conversation_id)
        pubsub.publish_on_commit(topic, {"type": "run", "run": str(last.fallback)})


@transaction.atomic
def stop_run(run_id: UUID) -> None:
    Run.objects.filter(pk=run_id, status__in=Run.UNFINISHED).update(stop_requested=True)
    if Run.objects.filter(pk=run_id, is_queued=True).update(is_queued=False):  # it ends at once, out of its turn
        announce_due_run()
    # Marked already now, since a client that hung up may retry before the run has ended.
    by_api = Run.objects.filter(pk=run_id, status__in=Run.UNFINISHED).exclude(request_digest="")
    if by_api.exists() and any(event["event"] == "effect_begun" for event in store.read(run_id)):
        by_api.update(failed_after_effect=True)
    pubsub.publish_on_commit(pubsub.run_topic(run_id), {"type": "stop"})
    wake(run_id)


def stop_on_commit(runs: Iterable[Run]) -> None:
    """For a transaction that holds their conversation, for which a run that is ending waits with its own row locked."""
    for run in runs:
        transaction.on_commit(partial(stop_run, run.pk))


@transaction.atomic
def give_up_before_deleting(**conversations: object) -> None:
    """A journal goes before its run does, and a run that resumed from half of one would repeat what it had done."""
    unfinished = _unfinished_in(**conversations)
    for run in unfinished.select_for_update(no_key=True):
        stored_state.remember(run, store.notes_of_effects(run, Replay(store.read(run.pk))))
    unfinished.update(status="stopped")


def _unfinished_in(**conversations: object) -> QuerySet[Run]:
    doomed = Conversation.objects.filter(pk=OuterRef("conversation"), **conversations)
    return Run.objects.filter(Exists(doomed), status__in=Run.UNFINISHED)


@receiver(removal_begun)
def _give_up_its_runs(row: Model, **signal: Any) -> None:
    if isinstance(row, User):
        give_up_before_deleting(
            user=row, origin__in=[key for key, origin in ORIGINS.items() if not origin.is_a_trigger]
        )
    else:  # its graphs' state goes too, so there is nothing to note
        _unfinished_in(graph__team=row).update(status="stopped")


@receiver(graph_deleted)
def _stop_its_runs(graph: Graph, **signal: Any) -> None:
    """Nobody could stop them any more. Their executors find that at their next check. One that waits is kept."""
    its_own = Conversation.objects.filter(pk=OuterRef("conversation"), graph=graph)
    Run.objects.filter(Exists(its_own), status=Run.RUNNING).update(stop_requested=True)


def wake(run_id: UUID) -> None:
    """Makes the run due, if it waits for a person."""
    if Run.objects.filter(pk=run_id, status=Run.WAITING).update(status=Run.RUNNING, progress=-1, lease_until=None):
        announce_due_run()
        for bot_id in Outgoing.objects.filter(run=run_id).values_list("bot", flat=True):
            wake_bot(bot_id)
