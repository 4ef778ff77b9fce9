"""The background job that takes a test run through its cases.

Each turn is an ordinary run whose id follows from its result's, so after a crash nothing is run twice.
"""

import asyncio
from collections import deque
from functools import partial
from uuid import UUID, uuid5

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Count, Q, Sum
from django.utils import translation

from chat import access, runs
from chat.evaluations.checks import Verdict, grade, play, verdicts_on
from chat.evaluations.judging import ModelJudge
from chat.evaluations.outages import met_outage
from chat.evaluations.spec import Spec
from chat.journal import store
from chat.models import Evaluation, Result, Run
from chat.origins import TEST
from chat.runs.evaluation_context import StoredEvaluationContext
from chat.runs.steering import stop_run
from graphs.costs.ledger import Ledger, Payer
from graphs.engine.events import Event
from graphs.engine.fairness import current_client
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import Plan
from graphs.engine.values import Value
from graphs.infra import jobs
from graphs.infra.database import in_database, in_transaction, retrying
from graphs.models import Call
from graphs.services import TeamServices

RUNNING = Evaluation.State.RUNNING


def enqueue_evaluation(evaluation: Evaluation) -> None:
    """A graph's test runs take turns, so that the later one can reuse the earlier one's replies."""
    jobs.enqueue(EVALUATE, {"evaluation_id": str(evaluation.pk)}, key=f"evaluations of {evaluation.graph_id}")


@transaction.atomic
def stop(evaluation_id: UUID, remark: str = "") -> None:
    Evaluation.objects.filter(pk=evaluation_id, state=RUNNING).update(state=Evaluation.State.STOPPED, remark=remark)
    conversations = Result.objects.filter(evaluation=evaluation_id, passed=None).values("pk")
    for run_id in Run.objects.filter(status=Run.RUNNING, conversation__in=conversations).values_list("pk", flat=True):
        stop_run(run_id)


async def _evaluate(evaluation_id: str) -> None:
    row = Evaluation.objects.filter(pk=evaluation_id, state=RUNNING)
    if not (evaluation := await in_database(row.select_related("graph", "user").first)):
        return
    translation.activate(evaluation.language)
    current_client.set(evaluation.user_id)
    waiting = deque(await in_database(list, evaluation.results.filter(passed=None).values_list("pk", flat=True)))

    async def take_cases() -> None:
        while waiting:
            case_run = _CaseRun(evaluation, waiting.popleft())
            try:
                await case_run.execute()
            except (access.Stopped, runs.TooMany) as cause:
                waiting.clear()
                await in_transaction(stop, evaluation.pk, str(cause))
            await retrying(in_transaction, case_run.store_figures)

    workers = [asyncio.create_task(take_cases()) for _place in range(evaluation.at_once)]
    try:
        await asyncio.gather(*workers)
    except (OperationalError, InterfaceError):
        raise  # the job is done again once the database is back
    except Exception:
        remark = _("Something went wrong inside Provod. The server's log has the details.")
        await in_transaction(stop, evaluation.pk, str(remark))
        raise
    finally:
        for worker in workers:
            worker.cancel()
    await in_transaction(row.update, state=Evaluation.State.DONE)


class _CaseRun:
    """One run of one case, which fills in its `Result`."""

    def __init__(self, evaluation: Evaluation, result_id: UUID) -> None:
        self.evaluation = evaluation
        self.id = result_id
        self.row = Result.objects.filter(pk=result_id, evaluation__state=RUNNING)
        self.runs: list[UUID] = []
        self.is_counted = False

    async def execute(self) -> None:
        """Raises Stopped or TooMany if the whole test run cannot go on."""
        if not (result := await in_database(self.row.first)):
            raise access.Stopped("")
        spec, evaluation = Spec.read(result.spec), self.evaluation
        evaluation_context: dict[str, Value] = {
            "graph": str(evaluation.graph_id),
            "evaluation": str(evaluation.pk),
            "case": result.case,
            "allows_effects": spec.allows_effects,
            "reuses": not evaluation.is_fresh,
        }
        try:
            outcome = await play(spec, partial(self._run_turn, spec, evaluation_context))
        except (access.Stopped, runs.TooMany):
            raise
        except Failure as refusal:
            return await retrying(in_transaction, self._store, "", str(refusal), [], [])
        team_id = evaluation.team_id or evaluation.graph.team_id
        judge = ModelJudge(
            evaluation.judging_model,
            TeamServices(team_id, evaluation.user),
            StoredEvaluationContext(**evaluation_context),
        )
        async with Ledger(Payer(team_id, evaluation.user_id, evaluation.graph_id, TEST.key, self.id)):
            verdicts = await verdicts_on(spec, outcome, judge)
        return await retrying(in_transaction, self._store, outcome.answer, outcome.error, outcome.remarks, verdicts)

    async def _run_turn(
        self, spec: Spec, context: dict[str, Value], number: int, text: str
    ) -> tuple[Plan, list[Event]]:
        message = runs.Submission(
            uuid5(self.id, str(number)), self.id, text, spec.variables, evaluation_context=context
        )
        run, plan = await runs.submit(partial(self._admit, message))
        self.runs.append(run.pk)
        await runs.settled(run.pk)
        if not (events := await in_database(store.read, run.pk)):
            raise Failure(_("This conversation has been deleted."))
        return plan, events

    def _admit(self, message: runs.Submission) -> tuple[access.Grant, runs.Submission]:
        if not self.row.exists():
            raise access.Stopped("")
        grant = access.evaluation_grant(self.evaluation)
        if grant.graph.team_id != self.evaluation.team_id:
            raise access.Stopped(_("The graph has moved to another team."))
        return grant, message

    def _store(self, answer: str, error: str, remarks: list[str], verdicts: list[Verdict]) -> None:
        was_down = any(met_outage(Call.objects.filter(run=run_id).order_by("pk")) for run_id in self.runs)
        fields = grade(error, verdicts, was_down)._asdict() | {"answer": answer, "error": error}
        self.is_counted = bool(self.row.update(remarks=remarks, verdicts=verdicts, **fields, **self._figures()))

    def store_figures(self) -> None:
        """One that was stopped has no result, and has cost something all the same."""
        if self.runs and not self.is_counted:
            Result.objects.filter(pk=self.id).update(**self._figures())

    def _figures(self) -> dict[str, Value]:
        summed = ("cost", "unpriced", "spared", "calls", "input_tokens", "output_tokens")
        calls = Call.objects.filter(run__in=[*self.runs, self.id])
        sums = calls.aggregate(*(Sum(name) for name in summed), reused=Count("pk", filter=Q(ending="reused")))
        replies = Run.objects.filter(pk__in=self.runs).values_list("reply", flat=True)
        return {name.removesuffix("__sum"): amount or 0 for name, amount in sums.items()} | {
            "run": self.runs[-1] if self.runs else None,
            "ms": sum(reply.get("ms", 0) for reply in replies),
        }


def _recover() -> None:
    """In a cluster too: a restored backup brings no queue. A second job for a test run finds nothing to do."""
    for evaluation in Evaluation.objects.filter(state=RUNNING).reverse():
        enqueue_evaluation(evaluation)


EVALUATE = jobs.Job(name="evaluate", queue="evaluations", work=_evaluate, recover=_recover)
