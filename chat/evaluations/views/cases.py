"""Writing, importing and exporting a graph's test cases."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chat import access as chat_access
from chat.evaluations import case_files, cases
from chat.evaluations.spec import KINDS, TURNS, Check, Spec
from chat.models import Case
from chat.pages.posted_fields import check_page_is_current, posted_values, undeclared_values
from graphs import access
from graphs.access import Request
from graphs.editing.drafts import draft_of
from graphs.engine.declaration import Settings
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure
from graphs.engine.values import as_text
from graphs.infra.database import in_database
from graphs.inputs.fields import Field, as_offered, from_page
from graphs.models import Graph, MemberRole
from graphs.pages.errors import failure_as_message
from graphs.pages.files import as_download, uploaded


def edit(request: Request, graph_id: UUID, case_id: int | None = None) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    case = Case.objects.open_in(graph).filter(pk=case_id).first() if case_id else None
    if case_id and not case and graph.cases.filter(pk=case_id).exists():
        raise Http404  # it stayed with another team, and saving it from an old page would bring its text over
    if case_id and not case and request.method != "POST":
        messages.warning(request, _("That case has been deleted."))
        return redirect("tests", graph.pk)
    spec, fault = Spec.read(case.spec) if case else Spec([""]), ""
    fields, digest = _fields_of(graph), case.digest if case else ""
    if request.method == "POST":
        spec = _posted(request, spec, fields)
        try:
            check_page_is_current(request, fields)
            _save(graph, case, spec, request.POST.get("digest", digest))
        except Failure as failure:
            fault = str(failure)
        else:
            if not spec.checks:
                messages.warning(request, _("The case has no check, so it need only end without an error."))
            return redirect("tests", graph.pk)
    declared = {field["name"] for field in fields}
    context = {
        "graph": graph,
        "case": case,
        "spec": spec,
        "fault": fault,
        "kinds": KINDS,
        "is_form": _entry_of(graph).get("form") and not spec.turns[0],
        "checks": spec.checks or [Check("contains", "")],
        "fields": [as_offered(field, True) | {"value": as_text(spec.variables.get(field["name"]))} for field in fields],
        "undeclared": {name: as_text(value) for name, value in spec.variables.items() if name not in declared},
    }
    return render(request, "evaluations/case.html", context, status=422 if fault else 200)


@require_POST
def delete(request: Request, graph_id: UUID, case_id: int) -> HttpResponse:
    Case.objects.open_in(access.graph(request.user, graph_id, MemberRole.EDITOR)).filter(pk=case_id).delete()
    return redirect("tests", graph_id)


@require_POST
def delete_all(request: Request, graph_id: UUID) -> HttpResponse:
    Case.objects.open_in(access.graph(request.user, graph_id, MemberRole.EDITOR)).delete()
    return redirect("tests", graph_id)


@require_POST
def from_a_run(request: Request, run_id: UUID) -> HttpResponse:
    """The editor's chat stays where it is. Any other page goes on to the case."""
    run = chat_access.traced_run(request.user, run_id)
    graph = access.graph(request.user, run.conversation.graph_id, MemberRole.EDITOR)
    try:
        case = cases.made_from(graph, run)
    except Failure as failure:
        return HttpResponse(str(failure), "text/plain; charset=utf-8", status=422)
    if request.headers.get("HX-Request"):
        return render(request, "evaluations/made.html", {"case": case})
    messages.success(request, _("The test case has been created. Describe what a good answer must be like."))
    if run.files:
        messages.warning(request, _("A case has no attachments, so the message's files were left out."))
    if run.earlier:
        messages.warning(request, _("A case has only the user's turns, so the caller's other messages were left out."))
    if len(case.spec["turns"]) == TURNS:
        messages.warning(request, _("A case has only the last %(count)s turns.") % {"count": TURNS})
    return redirect("case", graph.pk, case.pk)


@require_POST
async def import_file(request: Request, graph_id: UUID) -> HttpResponse:
    graph = await in_database(access.graph, request.user, graph_id, MemberRole.EDITOR)
    with failure_as_message(request):
        content = await in_thread(uploaded, request, case_files.FILE_BYTES)
        specs = await case_files.read(str(request.FILES["file"]), content, await in_database(_entry_of, graph))
        added = len(await in_database(cases.add, graph, specs))
        told = _("Cases added: %(added)s. Already there: %(known)s.") % {"added": added, "known": len(specs) - added}
        messages.success(request, told)
    return redirect("tests", graph.pk)


def export(request: Request, graph_id: UUID) -> HttpResponseBase:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    lines = case_files.written(map(Spec.read, Case.objects.open_in(graph).values_list("spec", flat=True)))
    return as_download(f"{graph.name}.jsonl", iter([lines.encode(errors="replace")]))


def _entry_of(graph: Graph) -> Settings:
    entry = draft_of(graph).plan.entry
    return entry.settings if entry else {}


def _fields_of(graph: Graph) -> list[Field]:
    return [field for field in _entry_of(graph).get("variables", ()) if field["type"] != "file"]


def _posted(request: Request, before: Spec, fields: list[Field]) -> Spec:
    def texts(name: str) -> list[str]:
        return [text.replace("\r\n", "\n") for text in request.POST.getlist(name)]

    typed = posted_values(request, fields)
    variables = undeclared_values(request, fields, before.variables)
    variables |= from_page(fields, {name: text for name, text in typed.items() if text})
    pairs = zip(texts("kind"), texts("expected"), strict=False)
    checks = [Check(kind, expected) for kind, expected in pairs if kind in KINDS and expected.strip()]
    turns = [text for text in texts("turn") if text.strip()] or [""]
    return Spec(turns, variables, checks, "allows_effects" in request.POST)


def _save(graph: Graph, case: Case | None, spec: Spec, seen_digest: str) -> None:
    """A case that was deleted meanwhile comes back, so that what was typed is not lost."""
    if not spec.turns[0] and not _entry_of(graph).get("form"):
        raise Failure(_("The message is empty."))
    spec.verify()
    if not case:
        cases.add(graph, [spec])
    elif case.digest in (seen_digest, spec.digest):
        graph.cases.filter(pk=case.pk).update(spec=spec.written(), digest=spec.digest)
    else:
        raise Failure(_("Somebody has changed this case meanwhile. Save again to replace their change."))
