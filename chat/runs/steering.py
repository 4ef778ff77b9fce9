"""What a person can do to a run under way, from any process: stop it, or answer its question."""

from uuid import UUID

from django.db import transaction

from chat.journal import store
from chat.models import Decision, Run
from chat.runs.job import enqueue_run
from graphs.infra import pubsub
from graphs.infra.database import in_database
from graphs.models.fields import storable

ASK_BYTES = 2_000  # PostgreSQL indexes no more than about 2,700


async def stop(run_id: UUID) -> None:
    await in_database(_stop, run_id)


async def decide(run_id: UUID, ask: str, approved: bool) -> None:
    ask = storable(ask)
    if len(ask.encode()) <= ASK_BYTES:
        await in_database(_decide, run_id, ask, approved)


@transaction.atomic
def _stop(run_id: UUID) -> None:
    Run.objects.filter(pk=run_id, status__in=Run.UNFINISHED).update(stop_requested=True)
    pubsub.publish_on_commit(pubsub.run_topic(run_id), {"type": "stop"})
    _wake(run_id)


@transaction.atomic
def _decide(run_id: UUID, ask: str, approved: bool) -> None:
    """The first decision stands. The lock keeps it from slipping past a run that is just beginning to wait."""
    status = Run.objects.select_for_update().filter(pk=run_id).values_list("status", flat=True).first()
    # A run at work may have shown a question that its journal does not hold yet. One that waits has stored them all.
    if status not in Run.UNFINISHED or (status == Run.WAITING and not _has_asked(run_id, ask)):
        return
    _decision, is_first = Decision.objects.get_or_create(run_id=run_id, ask=ask, defaults={"approved": approved})
    if is_first:
        pubsub.publish_on_commit(pubsub.run_topic(run_id), {"type": "decision", "ask": ask, "approved": approved})
        _wake(run_id)


def _has_asked(run_id: UUID, ask: str) -> bool:
    return any(event["event"] == "approval_asked" and event["ask"] == ask for event in store.read(run_id))


def _wake(run_id: UUID) -> None:
    if Run.objects.filter(pk=run_id, status=Run.WAITING).update(status=Run.RUNNING, progress=-1):
        enqueue_run(run_id)
