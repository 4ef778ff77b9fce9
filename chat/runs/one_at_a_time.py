"""Runs whose Entry asks for it take a ticket, and each waits for those with a lower one to end.

Nothing is handed on as a run ends, so one that is deleted or given up holds nobody back.
"""

import time
from uuid import UUID

from django.db.models import Max, QuerySet

from chat.journal.stored_state import lock_the_graph_of
from chat.models import Run
from chat.origins import TRIGGERED
from chat.runs.steering import stop_run
from graphs.infra.database import in_database, in_transaction, retrying

PATIENCE_SECONDS = 600


class PlaceInLine:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._seen_waiting: dict[tuple[UUID, int], float] = {}  # since when, by a run's id and attempt

    async def runs_ahead(self) -> int:
        """Its first call takes the run's ticket."""
        run = self._run
        if run.ticket is None:
            run.ticket = await retrying(in_transaction, _take_a_ticket, run)
        rows = _with_tickets(run).filter(ticket__lt=run.ticket)
        ahead = await retrying(in_database, list, rows.values_list("pk", "attempt", "status", "conversation__origin"))
        for run_id, attempt, status, origin in ahead:
            if status == Run.WAITING and origin not in TRIGGERED:
                await self._stop_if_deserted(run_id, attempt)
        return len(ahead)

    async def _stop_if_deserted(self, run_id: UUID, attempt: int) -> None:
        """A person in a chat may have gone, and no editor could end their run. A trigger's is in the editors' inbox."""
        since = self._seen_waiting.setdefault((run_id, attempt), time.monotonic())
        if time.monotonic() - since >= PATIENCE_SECONDS:
            await retrying(in_transaction, stop_run, run_id)


def _take_a_ticket(run: Run) -> int:
    lock_the_graph_of(run)
    last = _with_tickets(run).aggregate(last=Max("ticket"))["last"] or 0
    Run.objects.filter(pk=run.pk, ticket=None).update(ticket=last + 1)
    return Run.objects.filter(pk=run.pk).values_list("ticket", flat=True).first() or 0


def _with_tickets(run: Run) -> QuerySet[Run]:
    """The editor's runs have their own state, and so they wait only for each other."""
    alike = Run.objects.filter(published=run.published_id, draft=run.draft_id)
    return alike.filter(status__in=Run.UNFINISHED, ticket__isnull=False)
