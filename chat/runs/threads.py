"""Messages that reach a busy thread wait their turn. Each is stored as a run at once, and none may claim it yet."""

from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils import translation

from chat.access import BOT_IS_STOPPED, Stopped, renewed_grant
from chat.journal import store
from chat.models import Conversation, Firing, Outgoing, Run, wake_bot
from chat.runs.allowances import check_budgets
from chat.runs.claiming import announce_due_run
from graphs.engine.phrases import Failure, _

MOST_QUEUED = 100


def unfinished_in(conversation_id: UUID) -> QuerySet[Run]:
    return Run.objects.filter(conversation=conversation_id, status__in=Run.UNFINISHED)


def is_refused_at_its_turn(run: Run) -> bool:
    """Ends a run whose message would not be accepted now, as when the runs before it have used up the budget."""
    if run.attempt > 1 and run.journal.exists():
        return False
    try:
        check_budgets(renewed_grant(run))
    except Failure as failure:
        with translation.override(run.language):
            _refuse(run, failure)
        return True
    return False


def _refuse(run: Run, failure: Failure) -> None:
    """A bot says what it would say to a new message. A webhook's sender can deliver it again."""
    error = str(_("This message waited its turn, and could then not be run. %(cause)s", cause=failure.sentence))
    said = BOT_IS_STOPPED if isinstance(failure, Stopped) else failure.sentence
    is_a_bots = Outgoing.objects.filter(run=run).update(run=None, text=str(said), follows_answers=True)
    if is_a_bots and run.conversation.trigger_id:
        wake_bot(run.conversation.trigger_id)
    Firing.objects.filter(run=run).update(key=uuid4().hex)
    store.give_up(run, error, status="stopped" if is_a_bots else "failed")


def start_the_next(run: Run) -> None:
    """Call it in the transaction in which `run` ends."""
    # Storing a message takes the same lock, so none can queue behind a run that has just ended.
    Conversation.objects.select_for_update(no_key=True).filter(pk=run.conversation_id).values("pk").first()
    first = unfinished_in(run.conversation_id).values_list("pk", flat=True).first()
    if first and Run.objects.filter(pk=first, is_queued=True).update(is_queued=False):
        announce_due_run()
