"""Starts, stops and deletes a test run."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import translation

from chat.evaluations import cases
from chat.evaluations.job import enqueue_evaluation, stop
from chat.evaluations.judging import usual_judge
from chat.models import Case, Conversation, Evaluation, Result
from chat.runs.allowances import TEAM_OVER_BUDGET
from chat.runs.steering import give_up_before_deleting
from graphs import access
from graphs.editing import drafts, versions
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.infra.erasing import erase
from graphs.models import Graph, Version
from graphs.publishing.launches import check_still_callable
from graphs.services import directory_for

AT_ONCE = 8
REPEATS = 10
TRIES = 5_000  # cases times repeats
UNDER_WAY = 2  # for one graph: its draft and its live version


@dataclass(frozen=True)
class Options:
    version: Version | None = None  # with none, the draft
    is_fresh: bool = False
    repeats: int = 1
    at_once: int = 4
    judge: dict[str, Value] | None = None


@transaction.atomic
def start(graph: Graph, user: User, key: UUID, options: Options) -> Evaluation:
    """The same key starts it once. Raises Failure."""
    Graph.objects.select_for_update().filter(pk=graph.pk).exists()
    if known := graph.evaluations.filter(pk=key).first():
        return known
    specs = list(Case.objects.open_in(graph).values_list("pk", "spec"))
    _check(graph, len(specs) * options.repeats)
    version_id, called = _frozen(graph, user, options.version)
    evaluation = graph.evaluations.create(
        pk=key,
        team_id=graph.team_id,
        user=user,
        version_id=version_id,
        called=called,
        cases_digest=cases.digest_of_all(graph),
        is_fresh=options.is_fresh or options.repeats > 1,
        repeats=options.repeats,
        at_once=options.at_once,
        judge=options.judge or {},
        usual_judge=usual_judge_of(graph, user),
        language=translation.get_language(),
    )
    Result.objects.bulk_create(
        Result(evaluation=evaluation, case=case, spec=spec, repeat=repeat)
        for case, spec in specs
        for repeat in range(options.repeats)
    )
    enqueue_evaluation(evaluation)
    return evaluation


def usual_judge_of(graph: Graph, user: User) -> dict[str, Value]:
    return usual_judge(drafts.draft_of(graph).plan, directory_for(graph.team_id, user).plan_named)


def delete(evaluation: Evaluation) -> None:
    stop(evaluation.pk)
    give_up_before_deleting(id__in=evaluation.results.values("pk"))
    erase(Conversation.objects.filter(pk__in=evaluation.results.values("pk")))
    erase(Evaluation.objects.filter(pk=evaluation.pk))


def _check(graph: Graph, tries: int) -> None:
    if not tries:
        raise Failure(_("There are no cases yet."))
    if tries > TRIES:
        raise Failure(_("The number of cases multiplied by the repeats must be at most %(limit)s.", limit=TRIES))
    if Evaluation.objects.open_in(graph).filter(state=Evaluation.State.RUNNING).count() >= UNDER_WAY:
        raise Failure(_("Two test runs of this graph are under way. Wait for one, or stop it."))
    if access.team_is_over_budget(graph):
        raise Failure(TEAM_OVER_BUDGET)


def _frozen(graph: Graph, user: User, version: Version | None) -> tuple[int, dict[str, int]]:
    """A version that has been published calls the graphs that it called then."""
    if version and (release := graph.releases.filter(version=version).order_by("pk").last()):
        check_still_callable(release.called, graph.team_id, user)
        return version.pk, release.called
    draft = drafts.draft_at(version) if version else drafts.draft_of(graph)
    return drafts.freeze(graph, draft), versions.freeze_called(draft.plan, graph.team_id, user)
