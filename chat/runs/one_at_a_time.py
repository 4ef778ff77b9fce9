"""Runs whose Entry asks for it take a ticket, and each waits for those with a lower one to end.

Nothing is handed on as a run ends, so one that is deleted or given up holds nobody back.
"""

import time
from uuid import UUID

from django.db.models import Max, QuerySet

from chat.models import Run
from chat.origins import TRIGGERED
from chat.runs.steering import stop_run
from graphs.infra.database import in_database, in_transaction, retrying
from graphs.models import Graph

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
        ahead = _with_tickets(run).filter(ticket__lt=run.ticket)
        if count := await retrying(in_database, ahead.count):
            await self._stop_the_deserted(ahead)
        return count

    async def _stop_the_deserted(self, ahead: QuerySet[Run]) -> None:
        """A person in a chat may have gone, and no editor could end their run. A trigger's is in the editors' inbox."""
        asking = ahead.filter(status=Run.WAITING).exclude(conversation__origin__in=TRIGGERED)
        for run_id, attempt in await retrying(in_database, lambda: list(asking.values_list("pk", "attempt"))):
            since = self._seen_waiting.setdefault((run_id, attempt), time.monotonic())
            if time.monotonic() - since >= PATIENCE_SECONDS:
                await retrying(in_transaction, stop_run, run_id)


def _take_a_ticket(run: Run) -> int:
    Graph.objects.select_for_update(no_key=True).filter(pk=run.conversation.graph_id).values("pk").first()
    last = _with_tickets(run).aggregate(last=Max("ticket"))["last"] or 0
    Run.objects.filter(pk=run.pk, ticket=None).update(ticket=last + 1)
    return Run.objects.filter(pk=run.pk).values_list("ticket", flat=True).first() or 0


def _with_tickets(run: Run) -> QuerySet[Run]:
    """The editor's runs have their own state, and so they wait only for each other."""
    alike = Run.objects.filter(published=run.published_id, draft=run.draft_id)
    return alike.filter(status__in=Run.UNFINISHED, ticket__isnull=False)
