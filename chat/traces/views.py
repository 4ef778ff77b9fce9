import json
from uuid import UUID

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST

from chat import access as chat_access
from chat.activity.listing import costs_of
from chat.journal import stored_transcript
from chat.models import Run
from chat.origins import EDITOR, origin_of
from chat.runs.allowances import TEAM_OVER_BUDGET
from chat.runs.following import events_so_far
from chat.traces.rerun import Trial, try_step
from chat.traces.steps import TracedStep, steps_of, values_at
from chat.traces.visibility import Visibility
from graphs import access
from graphs.access import Request
from graphs.costs.totals import totals_by
from graphs.editing.changes import ends_of
from graphs.editing.drafts import draft_at, draft_of
from graphs.engine.declaration import Role
from graphs.engine.phrases import Failure
from graphs.engine.plan import Plan, PlannedNode
from graphs.infra.database import in_database, in_transaction
from graphs.models import Call
from graphs.pages.files import as_download

RUNS_PER_PAGE = 50
STEPS_PER_PAGE = 300
VALUES_SHOWN = 20


def runs(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    asked = request.GET.get("page", "")
    number = max(1, int(asked)) if asked.isdecimal() and len(asked) < 9 else 1
    # They are not counted: there may be a great many.
    newest_first = chat_access.runs_of(request.user, graph).reverse()
    found = list(newest_first[(number - 1) * RUNS_PER_PAGE :][: RUNS_PER_PAGE + 1])
    context = {"graph": graph, "runs": found[:RUNS_PER_PAGE], "number": number, "has_next": len(found) > RUNS_PER_PAGE}
    return render(request, "trace/runs.html", context)


def trace(request: Request, run_id: UUID) -> HttpResponse:
    run = chat_access.traced_run(request.user, run_id)
    visible = Visibility.of(run, request.user)
    steps = visible.steps()
    page = Paginator(steps, STEPS_PER_PAGE).get_page(request.GET.get("page"))
    costs = totals_by(Call.objects.filter(run=run.pk), "step")
    context = {
        "run": run,
        "transcript": stored_transcript.read(run.reply),
        "page": page,
        "rows": [(step, visible.node_at(step.at), costs.get(step.at)) for step in page],
        "total": costs_of([run])[run.pk],
        "in_editor": origin_of(run.conversation) is EDITOR,
        "has_state": any(step.state_set for step in steps),
        "total_ms": max((step.ended or step.started for step in steps), default=0) or 1,
        "states": {step.node: step.state for step in steps if step.in_top_graph and step.state != "gave"},
    }
    return render(request, "trace/trace.html", context)


def step(request: Request, run_id: UUID) -> HttpResponseBase:
    run = chat_access.traced_run(request.user, run_id)
    traced = _traced(run, request.user, request.GET.get("at", ""))
    if "download" in request.GET:
        return _as_file(traced)
    repeatable = origin_of(run.conversation) is EDITOR and _repeatable(draft_of(run.conversation.graph).plan, traced)
    calls = Call.objects.filter(run=run.pk, step=traced.at).order_by("pk")
    return render(request, "trace/step.html", {"run": run, "step": traced, "repeatable": repeatable, "calls": calls})


@require_POST
async def again(request: Request, run_id: UUID) -> HttpResponse:
    """Runs one step alone, or with `trial` answers the question at which it stopped."""
    at = request.POST.get("at", "")

    def load() -> tuple[Run, Plan, TracedStep]:
        run = chat_access.run(request.user, run_id)
        run.conversation.user = request.user
        return run, draft_of(run.conversation.graph).plan, _traced(run, request.user, at)

    run, plan, traced = await in_database(load)
    node = _repeatable(plan, traced)
    if not node:
        raise Http404
    trial = Trial()
    faults = [problem.message for problem in plan.errors if problem.node == node.id]
    if "trial" in request.POST:
        try:
            trial = await in_transaction(Trial.answered, request.POST["trial"], run, at, "approve" in request.POST)
        except Failure as failure:
            faults.append(failure.sentence)
    if access.team_is_over_budget(run.conversation.graph):
        faults.append(TEAM_OVER_BUDGET)
    if not faults:
        await try_step(run, plan, node, traced, trial)
    context = {"run": run, "at": at, "faults": faults, "question": trial.question}
    if trial.question:
        context["trial"] = trial.seal(run, at)
    else:
        context["step"] = next((each for each in steps_of(trial.events) if each.at == node.id), None)
    return await in_database(render, request, "trace/again.html", context)


def crossed(request: Request, graph_id: UUID) -> HttpResponse:
    """The values that crossed a wire in one run."""
    own = chat_access.runs_of(request.user, access.graph(request.user, graph_id))
    try:
        run = own.get(pk=UUID(request.GET.get("run", "")))
    except (ValueError, Run.DoesNotExist):
        return HttpResponse()
    wire = request.GET.get("wire", "")
    existed = wire in draft_at(run.version).records.edges
    values = values_at(steps_of(events_so_far(run.pk)), ends_of(wire)[0]) if existed else []
    context = {"run": run, "existed": existed, "values": values[-VALUES_SHOWN:], "count": len(values)}
    return render(request, "trace/crossed.html", context)


def _as_file(traced: TracedStep) -> HttpResponseBase:
    """The page cuts a long value, and this does not."""
    whole = {"inputs": traced.inputs, "names": traced.names, "outputs": traced.outputs, "calls": traced.work}
    text = json.dumps(whole, ensure_ascii=False, default=vars)
    return as_download(f"{traced.node}.json", iter([text.encode(errors="replace")]))


def _traced(run: Run, reader: User, at: str) -> TracedStep:
    for traced in Visibility.of(run, reader).steps():
        if traced.at == at:
            return traced
    raise Http404


def _repeatable(plan: Plan, traced: TracedStep) -> PlannedNode | None:
    node = plan.nodes.get(traced.node)
    had_inputs = traced.in_top_graph and traced.state in ("done", "failed", "stopped")
    works_alone = node and node.role is Role.STEP and not node.is_loop and node.stored.type != "ask"
    return node if had_inputs and works_alone else None
