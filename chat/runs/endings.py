"""What follows from the end of a run, in the transaction that stores it."""

from typing import Any

from chat.inbox import alerts
from chat.models import Firing, Run
from chat.runs import threads


def after_the_end(run: Run, status: str, **signal: Any) -> None:
    """A trigger's row is locked before a conversation's, as it is when the trigger fires."""
    conversation = run.conversation
    if conversation.trigger_id and status == "ok":
        alerts.note_outcome(conversation.trigger_id, has_failed=False, reference=run.reference)
    # Whoever sends a sample is watching it.
    elif conversation.trigger_id and status == "failed" and not Firing.objects.filter(run=run, is_sample=True).exists():
        alerts.note_outcome(conversation.trigger_id, has_failed=True, reference=run.reference)
    if conversation.thread or conversation.trigger_id:
        threads.start_the_next(run)
