"""Runs whose Entry asks for it take a ticket, and each waits for those with a lower one to end.

Nothing is handed on as a run ends, so one that is deleted or given up holds nobody back.
"""

from django.db.models import Max, QuerySet

from chat.models import Run
from graphs.infra.database import in_database, in_transaction, retrying
from graphs.models import Graph


async def runs_ahead_of(run: Run) -> int:
    """Its first call takes the run's ticket."""
    if run.ticket is None:
        run.ticket = await retrying(in_transaction, _take_a_ticket, run)
    return await retrying(in_database, _with_tickets(run).filter(ticket__lt=run.ticket).count)


def _take_a_ticket(run: Run) -> int:
    Graph.objects.select_for_update(no_key=True).filter(pk=run.conversation.graph_id).values("pk").first()
    last = _with_tickets(run).aggregate(last=Max("ticket"))["last"] or 0
    Run.objects.filter(pk=run.pk, ticket=None).update(ticket=last + 1)
    return Run.objects.filter(pk=run.pk).values_list("ticket", flat=True).first() or 0


def _with_tickets(run: Run) -> QuerySet[Run]:
    """The editor's runs have their own state, and so they wait only for each other."""
    alike = Run.objects.filter(published=run.published_id, draft=run.draft_id)
    return alike.filter(status__in=Run.UNFINISHED, ticket__isnull=False)
