"""Messages that reach a busy thread wait their turn. Each is stored as a run at once, and none may claim it yet."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.dispatch import receiver

from chat.journal.store import run_ended
from chat.models import Conversation, Run
from chat.runs.claiming import announce_due_run

MOST_QUEUED = 100


def unfinished_in(conversation_id: UUID) -> QuerySet[Run]:
    return Run.objects.filter(conversation=conversation_id, status__in=Run.UNFINISHED)


@receiver(run_ended)
def _start_the_next(run: Run, **signal: Any) -> None:
    if not (run.conversation.thread or run.conversation.trigger_id):
        return
    # Storing a message takes the same lock, so none can queue behind a run that has just ended.
    Conversation.objects.select_for_update(no_key=True).filter(pk=run.conversation_id).values("pk").first()
    first = unfinished_in(run.conversation_id).values_list("pk", flat=True).first()
    if first and Run.objects.filter(pk=first, is_queued=True).update(is_queued=False):
        announce_due_run()
