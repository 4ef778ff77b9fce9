"""The table of runs as a queue. A running run is due while no process holds a lease on it.

Claiming raises `Run.attempt`, and only the latest attempt may write, so a run never goes on in two places.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, F, Q, QuerySet, Window
from django.db.models.functions import Now, RowNumber
from django.utils import translation
from django.utils.translation import gettext as _

from chat.journal import pages, store
from chat.models import Decision, JournalPage, Run
from graphs.editing.drafts import cached_version, frozen_draft
from graphs.engine.carrying_over import carried_over
from graphs.engine.events import Event
from graphs.engine.fairness import in_thread
from graphs.engine.plan import Plan
from graphs.engine.replay import Replay
from graphs.infra import pubsub
from graphs.infra.database import REJECTED, in_database, in_transaction, retrying
from graphs.infra.prepared import Prepared
from graphs.models import Call

logger = logging.getLogger(__name__)

CLAIMED_TOGETHER = 25
MOST_STALLS = 5  # resumptions in a row that get no further


_PLACE_AMONG_USERS_RUNS = Window(RowNumber(), partition_by="conversation__user", order_by="started_at")
_NEXT_DUE = Prepared(
    lambda: _due().order_by(_PLACE_AMONG_USERS_RUNS, "started_at").values_list("pk")[:CLAIMED_TOGETHER]
)


@dataclass(frozen=True)
class Claim:
    """All that a process needs to execute a run that it has claimed."""

    run: Run  # with its conversation's graph and user loaded
    plan: Plan
    events: list[Event] = field(default_factory=list)  # the journal so far
    decisions: list[Decision] = field(default_factory=list)
    may_have_lost_a_call: bool = False  # see `Ledger`
    carried: list[Event] = field(default_factory=list)  # from the run that it replaces, and not in its own journal yet


def announce_due_run() -> None:
    """Call it in the transaction that makes a run due."""
    pubsub.publish_on_commit(pubsub.DUE_RUNS_TOPIC, {"type": "due"})


def claim_some() -> tuple[list[Run], bool]:
    """Returns the runs claimed, and whether more may be due. Each user's first run goes before anybody's second."""
    if not (keys := [key for (key,) in _NEXT_DUE.tuples()]):
        return [], False
    rows = _due().select_for_update(skip_locked=True, of=["self"])
    runs = list(rows.filter(pk__in=keys).select_related("conversation__graph", "conversation__user"))
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(attempt=F("attempt") + 1, lease_until=_new_lease())
    for run in runs:
        run.attempt += 1
    return runs, len(keys) == CLAIMED_TOGETHER or len(runs) < len(keys)


def still_held(runs: Sequence[Run]) -> dict[UUID, bool]:
    """The runs whose latest attempt is the given one, each with whether it is to stop. Renews their leases."""
    attempts = {run.pk: run.attempt for run in runs}
    rows = Run.objects.filter(pk__in=attempts, status=Run.RUNNING).values_list("pk", "attempt", "stop_requested")
    held = {key: stop_requested for key, attempt, stop_requested in rows if attempt == attempts[key]}
    if settings.CLUSTERED:  # a locked row is passed over, since no other worker can claim it meanwhile
        unlocked = Run.objects.select_for_update(skip_locked=True).filter(pk__in=held).exclude(lease_until=None)
        Run.objects.filter(pk__in=unlocked.values("pk")).update(lease_until=_new_lease())
    return held


def release(runs: Sequence[Run]) -> None:
    """Makes these runs due at once, unless another process has claimed them."""
    for run in runs:
        Run.objects.filter(pk=run.pk, attempt=run.attempt).update(lease_until=None)
    announce_due_run()


def release_all() -> None:
    """For a server on one machine as it starts: whatever was running has been interrupted."""
    Run.objects.filter(status=Run.RUNNING).update(lease_until=None)
    announce_due_run()


async def load(run: Run) -> Claim | None:
    """None if the run has been given up, or claimed by another process meanwhile."""
    version = run.conversation.graph_id, run.version_id
    if (draft := cached_version(*version)) and draft.is_ready_to_run:
        plan = draft.plan
    else:
        plan = await retrying(in_database, lambda: frozen_draft(*version).plan)
    if run.attempt == 1:
        run.opens_conversation = run.number == 1
        claim: Claim | None = Claim(run, plan)
    else:
        claim = await retrying(in_transaction, _resume, run, plan, await retrying(in_database, store.read, run.pk))
    if claim and run.retries_failed_passes and all(event["event"] == "run_resumed" for event in claim.events):
        earlier = await retrying(in_database, pages.events_in, JournalPage.objects.filter(run=run.replaces))
        return replace(claim, carried=await in_thread(carried_over, earlier))
    return claim


def give_up_unstorable(run: Run) -> None:
    with translation.override(run.language):
        error = _("The answer could not be stored. The server's log has the details.")
    try:
        with transaction.atomic():
            store.give_up(run, error)
    except REJECTED:  # the journal itself is what the database will not take
        store.give_up(run, error, journals_it=False)


def _resume(run: Run, plan: Plan, events: list[Event]) -> Claim | None:
    progress = sum(event["event"] in ("node_finished", "kept", "approval_given") for event in events)
    stalls = run.stalls + 1 if progress <= run.progress else 0
    if not Run.objects.filter(pk=run.pk, attempt=run.attempt).update(progress=progress, stalls=stalls):
        return None
    pubsub.publish_on_commit(pubsub.conversation_topic(run.conversation_id), {"type": "run", "run": str(run.pk)})
    logger.info("Run %s resumes, as attempt %s", run.pk, run.attempt)
    is_unreadable = not events and run.journal.exists()
    if stalls >= MOST_STALLS or is_unreadable:
        with translation.override(run.language):
            store.give_up(run, _("The run was interrupted again and again at the same place, so it was given up."))
        return None
    # Stored before followers are told, or they would read that the run still waits, and stop following it.
    resumed: Event = {"event": "run_resumed", "time": Replay(events).time}
    if not store.append(run, store.Page(len(events), [resumed])):
        return None
    stored_nothing = all(event["event"] == "run_resumed" for event in events)
    may_have_lost_a_call = stored_nothing and not Call.objects.filter(run=run.pk).exists()
    return Claim(run, plan, [*events, resumed], list(run.decisions.all()), may_have_lost_a_call)


def _due() -> QuerySet[Run]:
    """On one machine a lease lasts until the next start, so that no jump of the clock can end it."""
    is_free = Q(lease_until=None) | Q(lease_until__lt=Now()) if settings.CLUSTERED else Q(lease_until=None)
    return Run.objects.filter(is_free, status=Run.RUNNING, is_queued=False)


def _new_lease() -> Expression:
    """By the database's clock, which all machines share."""
    return Now() + timedelta(seconds=settings.TAKEOVER_SECONDS)
