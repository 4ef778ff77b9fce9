"""Stores a graph's cases, and makes one out of a run."""

import hashlib
from collections.abc import Sequence

from django.db import transaction

from chat.evaluations.spec import CHECK_CHARS, TURNS, Check, Spec
from chat.journal import stored_transcript
from chat.models import Case, Run
from graphs.engine.phrases import Failure, _
from graphs.inputs.files import is_file
from graphs.models import Graph

CASES_PER_GRAPH = 2_000


@transaction.atomic
def add(graph: Graph, specs: Sequence[Spec], team_id: int | None = None) -> list[Case]:
    """Those that it does not have yet. With a team, they are bound to it. Raises Failure, and then adds none."""
    Graph.objects.select_for_update().filter(pk=graph.pk).exists()
    known = list(Case.objects.open_in(graph).values_list("digest", flat=True))
    new = {spec.digest: spec for spec in specs}
    for digest in known:
        new.pop(digest, None)
    if len(known) + len(new) > CASES_PER_GRAPH:
        raise too_many()
    return Case.objects.bulk_create(
        Case(graph=graph, spec=spec.written(), digest=digest, team_id=team_id) for digest, spec in new.items()
    )


def too_many() -> Failure:
    return Failure(_("A graph has at most %(limit)s cases.", limit=CASES_PER_GRAPH))


def digest_of_all(graph: Graph) -> str:
    digests = Case.objects.open_in(graph).values_list("digest", flat=True)
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()


@transaction.atomic
def made_from(graph: Graph, run: Run) -> Case:
    """One for each run, however often it is asked for. Raises Failure."""
    rows = Case.objects.open_in(graph)
    if known := rows.filter(source=run.pk).first():
        return known
    variables = {name: value for name, value in run.variables.items() if not is_file(value)}
    spec = Spec([*_earlier_turns(run), run.question][-TURNS:], variables, _first_checks(run))
    spec.verify()
    add(graph, [spec], graph.team_id)
    rows.filter(digest=spec.digest).update(source=run.pk)
    return rows.filter(digest=spec.digest)[0]


def _earlier_turns(run: Run) -> list[str]:
    if run.earlier:
        return [message["content"] for message in run.earlier if message["role"] == "user" and message["content"]]
    earlier = Run.objects.filter(conversation=run.conversation_id, number__lt=run.number, replaced=False)
    newest = earlier.filter(status="ok").exclude(question="").reverse().values_list("question", flat=True)[:TURNS]
    return list(newest)[::-1]


def _first_checks(run: Run) -> list[Check]:
    """To begin with. One that failed need only end well."""
    answer = stored_transcript.read(run.reply).whole_answer
    if run.status != "ok" or not answer:
        return []
    if run.good is False and run.comment:
        rubric = _("The answer gives no cause for this complaint: %(text)s", text=run.comment)
    elif run.good is False:
        rubric = _("The answer is clearly better than this one, which was rated down: %(text)s", text=answer)
    else:
        rubric = _("The answer says in substance the same as this one: %(text)s", text=answer)
    return [Check("judge", str(rubric)[:CHECK_CHARS])]
