"""A graph's test runs: starting one, watching it, and comparing two."""

from typing import Any
from uuid import UUID, uuid4, uuid5

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from chat import access as chat_access
from chat.activity.views import version_choices
from chat.evaluations import case_files, cases, comparing, job, starting
from chat.evaluations.spec import Spec
from chat.models import Case, Evaluation, Result
from graphs import access
from graphs.access import Request
from graphs.editing import versions
from graphs.lookup import names_of
from graphs.models import Graph, MemberRole, Publication
from graphs.pages.errors import failure_as_message

PER_PAGE = 50
EVALUATIONS_SHOWN = 20


class StartForm(forms.Form):
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    version = forms.TypedChoiceField(label=_("Version"), required=False, coerce=int, empty_value=None)
    repeats = forms.IntegerField(
        label=_("Repeats of each case"),
        initial=1,
        min_value=1,
        max_value=starting.REPEATS,
        help_text=_("With more than one, no reply is reused."),
    )
    at_once = forms.IntegerField(label=_("Cases at once"), initial=4, min_value=1, max_value=starting.AT_ONCE)
    connection = forms.ChoiceField(label=_("The judge's connection"), required=False)
    model = forms.CharField(label=_("The judge's model"), required=False, max_length=200)

    def __init__(self, graph: Graph, request: Request) -> None:
        super().__init__(request.POST or None, initial=_last_judge(graph))
        self.graph = graph
        names = names_of("connection", graph.team_id, request.user)
        fields: Any = self.fields
        fields["version"].choices = [("", _("The draft")), *version_choices(graph)]
        fields["connection"].choices = [("", _("Same as the graph's first model")), *zip(names, names, strict=True)]

    def options(self) -> starting.Options:
        given = self.cleaned_data
        judge = {name: given[name] for name in ("connection", "model") if given[name]}
        version = self.graph.versions.defer("document").get(revision=given["version"]) if given["version"] else None
        return starting.Options(version, "fresh" in self.data, given["repeats"], given["at_once"], judge)


def tests(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    form = StartForm(graph, request)
    if form.is_valid():
        with failure_as_message(request):
            key = uuid5(graph.pk, str(form.cleaned_data["key"]))
            return redirect("evaluation", starting.start(graph, request.user, key, form.options()).pk)
    page = Paginator(Case.objects.open_in(graph), PER_PAGE).get_page(request.GET.get("page"))
    context = {"graph": graph, "form": form, "page": page, "cases": [(case, Spec.read(case.spec)) for case in page]}
    context["left_behind"] = {
        "cases": graph.cases.count() - page.paginator.count,
        "evaluations": graph.evaluations.count() - Evaluation.objects.open_in(graph).count(),
    }
    return render(request, "evaluations/page.html", context | _recent(graph) | {"file_bytes": case_files.FILE_BYTES})


def evaluation(request: Request, evaluation_id: UUID) -> HttpResponse:
    found = _with_figures(chat_access.evaluation(request.user, evaluation_id))
    progress = f"{found.state}-{found.ended}"
    if request.headers.get("HX-Request") and request.GET.get("while") == progress:
        return HttpResponse(status=204)
    order = {False: 0, True: 1, None: 2}
    tried = sorted(comparing.tried_in(found).values(), key=lambda each: (order[each.passed], each.unchecked))
    context = {
        "graph": found.graph,
        "evaluation": found,
        "progress": progress,
        "page": Paginator(tried, PER_PAGE).get_page(request.GET.get("page")),
        "earlier": Evaluation.objects.open_in(found.graph).filter(started_at__lt=found.started_at).first(),
    }
    return render(request, "evaluations/evaluation.html", context)


@require_POST
def stop(request: Request, evaluation_id: UUID) -> HttpResponse:
    job.stop(chat_access.evaluation(request.user, evaluation_id).pk)
    return redirect("evaluation", evaluation_id)


@require_POST
def delete(request: Request, evaluation_id: UUID) -> HttpResponse:
    found = chat_access.evaluation(request.user, evaluation_id)
    starting.delete(found)
    return redirect("tests", found.graph_id)


def compare(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    known = comparing.with_figures(Evaluation.objects.open_in(graph))
    try:
        old, new = (known.get(pk=request.GET.get(side, "")) for side in ("old", "new"))
    except (Evaluation.DoesNotExist, ValidationError):
        messages.warning(request, _("That test run has been deleted."))
        return redirect("tests", graph.pk)
    pairs = comparing.pairs_of(old, new)
    page = Paginator(pairs, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "graph": graph,
        "old": old,
        "new": new,
        "both": (old, new),
        "balance": comparing.balance(pairs),
        "are_judged_alike": comparing.are_judged_alike(old, new),
        "counts": comparing.counted(pairs),
        "page": page,
    }
    return render(request, "evaluations/compare.html", context | _recent(graph))


def difference(request: Request, graph_id: UUID, old_id: UUID, new_id: UUID) -> HttpResponse:
    """Between two tries of one case."""
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    results = Result.objects.filter(evaluation__in=Evaluation.objects.open_in(graph))
    old, new = (get_object_or_404(results, pk=key) for key in (old_id, new_id))
    sides = comparing.Tried([old]), comparing.Tried([new])
    stretches = comparing.marked(old.answer, new.answer)
    context = {
        "graph": graph,
        "balance": comparing.balance([comparing.Pair(comparing.change_between(*sides), *sides)]),
        "sides": zip(sides, stretches, strict=True),
        "turns": len(new.spec["turns"]),
        "parting": comparing.first_parting(old, new, request.user),
    }
    return render(request, "evaluations/difference.html", context)


def standing(request: Request, graph_id: UUID) -> HttpResponse:
    """How the draft stands against the live version, on today's cases. A post runs the tests that this lacks."""
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    published = Publication.objects.filter(graph=graph).first()
    if not (published and Case.objects.open_in(graph).exists() and versions.changed_since(published, request.user)):
        return redirect("publication", graph.pk) if request.method == "POST" else HttpResponse()
    live, draft = _latest_of_both(graph, published, request)
    judged = draft or Evaluation(
        judge=_last_judge(graph) or {}, usual_judge=starting.usual_judge_of(graph, request.user)
    )
    if live and not comparing.are_judged_alike(judged, live):
        live = None
    if request.method == "POST":
        with failure_as_message(request):
            for known, version in ((live, published.version), (draft, None)):
                if not known or ("again" in request.POST and known.state != Evaluation.State.RUNNING):
                    starting.start(graph, request.user, uuid4(), starting.Options(version, judge=_last_judge(graph)))
        return redirect("publication", graph.pk)
    context: dict[str, Any] = {"graph": graph, "live": live, "draft": draft}
    context["is_running"] = any(each and each.state == Evaluation.State.RUNNING for each in (live, draft))
    if live and draft and not context["is_running"]:
        context["counts"] = comparing.counted(comparing.pairs_of(live, draft))
    return render(request, "evaluations/standing.html", context)


def _latest_of_both(
    graph: Graph, published: Publication, request: Request
) -> tuple[Evaluation | None, Evaluation | None]:
    finishing = Evaluation.objects.open_in(graph).exclude(state=Evaluation.State.STOPPED)
    current = finishing.filter(cases_digest=cases.digest_of_all(graph))
    live = comparing.with_figures(current.filter(version=published.version_id, called=published.called)).first()
    for each in comparing.with_figures(current)[:EVALUATIONS_SHOWN]:
        if not versions.changed_since(Publication(graph=graph, version=each.version, called=each.called), request.user):
            return live, each
    return live, None


def _last_judge(graph: Graph) -> dict[str, Any] | None:
    return Evaluation.objects.open_in(graph).values_list("judge", flat=True).first()


def _with_figures(found: Evaluation) -> Any:
    row = comparing.with_figures(Evaluation.objects.filter(pk=found.pk)).get()
    row.graph = found.graph
    return row


def _recent(graph: Graph) -> dict[str, Any]:
    keys = list(Evaluation.objects.open_in(graph).values_list("pk", flat=True)[:EVALUATIONS_SHOWN])
    return {"evaluations": comparing.with_figures(Evaluation.objects.filter(pk__in=keys))}
