"""Takes a run up from the database: a new one in a worker, or one that was interrupted or has been waiting."""

import logging
from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from chat.journal import pages, store
from chat.models import Decision, Run
from graphs.editing.drafts import draft_at
from graphs.engine.events import Event
from graphs.engine.plan import Plan
from graphs.infra import direct, pubsub

logger = logging.getLogger(__name__)

MOST_STALLS = 5


@dataclass(frozen=True)
class Claim:
    """All that a process needs to execute a run that is now its own."""

    run: Run  # with its conversation's graph and user loaded
    plan: Plan
    events: list[Event] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)


@transaction.atomic
def claim(run_id: UUID) -> Claim | None:
    rows = Run.objects.select_for_update(of=["self"]).select_related(
        "conversation__graph", "conversation__user", "version"
    )
    if not (run := rows.defer("version__document").filter(pk=run_id, status=Run.RUNNING).first()):
        return None
    events = store.read(run_id) if run.attempt else []
    progress = sum(event["event"] in ("node_finished", "kept", "approval_given") for event in events)
    run.stalls = run.stalls + 1 if progress <= run.progress else 0
    run.attempt, run.progress = run.attempt + 1, progress
    direct.update(Run, {"id": run_id}, {"attempt": run.attempt, "progress": progress, "stalls": run.stalls})
    if events and (last := events[-1])["event"] == "run_waiting":
        # Stored before watchers are told, or they would read that the run still waits, and stop following it.
        resumed: Event = {"event": "run_resumed", "time": last["time"]}
        pages.write([(run.conversation_id, pages.Page(run.pk, run.attempt, len(events), [resumed]))])
        events.append(resumed)
    if run.attempt > 1:
        pubsub.publish_on_commit(pubsub.conversation_topic(run.conversation_id), {"type": "run", "run": str(run_id)})
        logger.info("Run %s resumes, as attempt %s", run_id, run.attempt)
    is_unreadable = run.attempt > 1 and not events and run.journal.exists()
    if run.stalls >= MOST_STALLS or is_unreadable:
        with translation.override(run.language):
            store.give_up(run, _("The run was interrupted again and again at the same place, so it was given up."))
        return None
    decisions = list(Decision.objects.filter(run=run_id)) if events else []
    return Claim(run, draft_at(run.version).plan, events, decisions)
