"""Messages that reach a busy thread wait their turn. Each is stored as a run at once, and none may claim it yet."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils import translation

from chat.journal import store
from chat.models import Conversation, Run
from chat.runs.claiming import announce_due_run
from graphs.engine.phrases import _
from graphs.models import Graph, Publication

MOST_QUEUED = 100


def unfinished_in(conversation_id: UUID) -> QuerySet[Run]:
    return Run.objects.filter(conversation=conversation_id, status__in=Run.UNFINISHED)


def ends_over_budget(run: Run) -> bool:
    """Fails a run, at its turn, if the runs before it have used up the budget that it was accepted under."""
    graph = Graph.objects.select_related("team").get(pk=run.conversation.graph_id)
    link = Publication.objects.filter(graph=graph).first() if run.writer.get("is_stranger") else None
    if is_over := any(holder and holder.percent_used == 100 for holder in (graph.team, link)):
        with translation.override(run.language):
            store.give_up(run, str(_("The budget for this month was used up while this message waited its turn.")))
    return is_over


def start_the_next(run: Run) -> None:
    """Call it in the transaction in which `run` ends."""
    # Storing a message takes the same lock, so none can queue behind a run that has just ended.
    Conversation.objects.select_for_update(no_key=True).filter(pk=run.conversation_id).values("pk").first()
    first = unfinished_in(run.conversation_id).values_list("pk", flat=True).first()
    if first and Run.objects.filter(pk=first, is_queued=True).update(is_queued=False):
        announce_due_run()
