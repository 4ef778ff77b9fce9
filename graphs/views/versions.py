"""History, named versions, and the difference between two revisions."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from graphs.editing import versions
from graphs.editing.board import board_of
from graphs.editing.changes import SETTING, WHEREABOUTS, Change, Records
from graphs.editing.drafts import Draft
from graphs.engine.graphfile import NAME_CHARS
from graphs.models import Edit, Graph, MemberRole, Publication
from graphs.models.fields import one_line
from graphs.teams import access
from graphs.teams.access import Request
from graphs.views.canvas import fragments
from graphs.views.teams import failure_as_message

EDITS_PER_PAGE = 50
CHANGES_NAMED = 3


def history(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    page = Paginator(graph.edits.select_related("user").order_by("-revision"), EDITS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "page": page,
        "entries": [_entry(edit) for edit in page],
        "published": Publication.objects.filter(graph=graph).values_list("version", flat=True).first(),
    }
    return render(request, "versions/history.html", _graph_context(graph) | context)


@require_POST
def name(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if given := one_line(request.POST.get("name", ""), NAME_CHARS):
        with failure_as_message(request):
            versions.name_version(graph, request.user, given)
    return redirect("history", graph.pk)


@require_POST
def restore(request: Request, graph_id: UUID, revision: int) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    versions.restore(graph, request.user, _checked(graph, str(revision)))
    return redirect(graph)


@gzip_page
def compare(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    older, newer = (_checked(graph, request.GET.get(side) or str(graph.revision)) for side in ("from", "to"))
    old, new = versions.records_at(graph, older), versions.records_at(graph, newer)
    changes = versions.worth_telling(old.changes_to(new))
    both = Draft(0, Records(new.name, old.nodes | new.nodes, old.edges | new.edges))
    board = board_of(both.plan, [])
    context = {
        "older": older,
        "newer": newer,
        "cards": fragments(list(board.cards.values())),
        "lines": fragments(list(board.lines.values())),
        "marks": {change.key: _mark(change) for change in changes},
        "changes": [(_mark(change), versions.describe(change), _fields(change)) for change in changes],
    }
    return render(request, "versions/compare.html", _graph_context(graph) | context)


def _graph_context(graph: Graph) -> dict[str, Any]:
    named = graph.versions.exclude(name="").defer("document").select_related("named_by").order_by("-revision")
    return {"graph": graph, "versions": named}


def _entry(edit: Edit) -> dict[str, Any]:
    if edit.restores:
        return {"edit": edit, "said": [_("Restored revision %(number)s") % {"number": edit.restores}]}
    changes = versions.worth_telling([Change(*change) for change in edit.changes])
    changes.sort(key=lambda change: change.kind == "edge")  # a deleted node says more than the wires that went with it
    said = [str(versions.describe(change)) for change in changes[:CHANGES_NAMED]]
    if edit.follows_rename:
        said[0] = _("Followed a rename. %(change)s") % {"change": said[0]}
    return {"edit": edit, "said": said, "more": len(changes) - len(said)}


def _checked(graph: Graph, revision: str) -> int:
    if not (revision.isdecimal() and len(revision) < 10 and 1 <= int(revision) <= graph.revision):
        raise Http404
    return int(revision)


def _mark(change: Change) -> str:
    return "added" if change.before is None else "removed" if change.after is None else "changed"


def _fields(change: Change) -> list[tuple[str, Any, Any]]:
    before, after = change.before, change.after
    shown = [name for name in after if name not in WHEREABOUTS] if before and after else []
    return [(name.removeprefix(SETTING), (before or {})[name], (after or {})[name]) for name in shown]
