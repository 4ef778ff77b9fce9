"""The background job that executes a run until it has ended or waits for a person."""

import asyncio
from uuid import UUID

from chat.models import Run
from chat.runs.claiming import Claim, claim
from chat.runs.execution import Execution
from graphs.infra import jobs
from graphs.infra.database import until_stored


def enqueue_run(run_id: UUID, claimed: Claim | None = None, behind: int = 0) -> None:
    """Call it in the transaction that makes the run due."""
    jobs.enqueue(EXECUTE_RUN, {"run_id": str(run_id)}, at_hand={"claimed": claimed}, behind=behind)


async def _execute(run_id: str, claimed: Claim | None = None) -> None:
    """Cancelling it leaves the run to be taken up again."""
    while claimed := claimed or await until_stored(claim, UUID(run_id)):
        execution = Execution(claimed)
        try:
            await asyncio.wait([execution.task])
        finally:
            execution.abandon()
        if execution.task.cancelled():
            raise jobs.Interrupted
        if execution.task.result():
            return
        claimed = None


def _recover() -> None:
    # A cluster's queue still holds these, and a second job would take a run from the worker that has it.
    if jobs.is_local():
        for run_id in Run.objects.filter(status=Run.RUNNING).order_by("started_at").values_list("pk", flat=True):
            enqueue_run(run_id)


EXECUTE_RUN = jobs.Job(name="run", queue="default", work=_execute, recover=_recover, drains=True)
