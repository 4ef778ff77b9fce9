"""The background job that executes a run until it has ended or waits for a person."""

import asyncio
import logging
from uuid import UUID

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from chat.journal import store
from chat.models import Run
from chat.runs.claiming import Claim, claim
from chat.runs.execution import Execution
from graphs.infra import jobs
from graphs.infra.database import REJECTED, in_transaction, retrying

logger = logging.getLogger(__name__)


def enqueue_run(run_id: UUID, claimed: Claim | None = None, behind: int = 0) -> None:
    """Call it in the transaction that makes the run due."""
    jobs.enqueue(EXECUTE_RUN, {"run_id": str(run_id)}, at_hand={"claimed": claimed}, behind=behind)


async def _execute(run_id: str, claimed: Claim | None = None) -> None:
    """Cancelling it leaves the run to be taken up again."""
    while claimed := claimed or await retrying(in_transaction, claim, UUID(run_id)):
        execution = Execution(claimed)
        try:
            await asyncio.wait([execution.task])
        finally:
            execution.abandon()
        if execution.task.cancelled():
            raise jobs.Interrupted
        if isinstance(error := execution.task.exception(), REJECTED):
            logger.error("The database rejected a write of run %s", run_id, exc_info=error)
            await retrying(in_transaction, _give_up, claimed.run)
            return
        if execution.task.result():
            return
        claimed = None


@transaction.atomic
def _give_up(run: Run) -> None:
    with translation.override(run.language):
        error = _("The answer could not be stored. The server's log has the details.")
    try:
        store.give_up(run, error)
    except REJECTED:  # the journal itself is what the database will not take
        store.give_up(run, error, journals_it=False)


def _recover() -> None:
    # A cluster's queue still holds these, and a second job would take a run from the worker that has it.
    if jobs.is_local():
        for run_id in Run.objects.filter(status=Run.RUNNING).order_by("started_at").values_list("pk", flat=True):
            enqueue_run(run_id)


EXECUTE_RUN = jobs.Job(name="run", queue="default", work=_execute, recover=_recover, drains=True)
