"""History, named versions, and the difference between two revisions."""

from typing import Any, NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.editing import snapshots, versions
from graphs.editing.board import board_of
from graphs.editing.changes import Change, Records
from graphs.editing.drafts import Draft
from graphs.editing.snapshots import Difference, Snapshot, SnapshotGraph
from graphs.editing.views import differences
from graphs.editing.views.canvas import fragments
from graphs.engine.graphfile import NAME_CHARS
from graphs.models import Edit, Graph, MemberRole, Publication
from graphs.models.fields import one_line
from graphs.pages.confirming import Confirmation
from graphs.pages.errors import failure_as_message
from graphs.publishing.views.release_list import recent_releases

EDITS_PER_PAGE = 50
CHANGES_NAMED = 3
NOW, RELEASE = "now", "release-"


class Side(NamedTuple):
    """One of the two that Compare shows."""

    key: str  # as the address has it: NOW, RELEASE and an id, or a revision
    snapshot: Snapshot
    has_calls: bool = True  # of a bare revision it is not known which revisions of other graphs it called


def history(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    page = Paginator(graph.edits.select_related("user").order_by("-revision"), EDITS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "page": page,
        "seen": differences.as_seen(Snapshot(SnapshotGraph.of_draft(graph), {})),
        "entries": [_entry(edit) for edit in page],
        "published": Publication.objects.filter(graph=graph).values_list("version", flat=True).first(),
    }
    return render(request, "versions/history.html", _graph_context(graph) | context)


@require_POST
def name(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if given := one_line(request.POST.get("name", ""), NAME_CHARS):
        draft = SnapshotGraph.of_draft(graph)
        heading = _("Name this version “%(name)s”?") % {"name": given}
        question = Confirmation(heading, _("Name this version"), is_harmful=False)
        unseen = differences.tell_unseen(question, request, Snapshot(draft, {}))
        if unseen and question.is_unanswered(request):
            return differences.question_page(question, request, "history", graph, unseen)
        with failure_as_message(request):
            versions.name_version(draft, request.user, given)
    return redirect("history", graph.pk)


@require_POST
def restore(request: Request, graph_id: UUID, revision: int) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    versions.restore(graph, request.user, _checked(graph, str(revision)))
    return redirect(graph)


@gzip_page
def compare(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    older, newer = (_side(graph, request.GET.get(side) or NOW, request.user) for side in ("from", "to"))
    old, new = older.snapshot.top.draft.records, newer.snapshot.top.draft.records
    changes = old.update("graph", "", {"name": new.name}) + snapshots.worth_telling(old.changes_to(new))
    found = [Difference(graph, older.snapshot.top.revision, newer.snapshot.top.revision, changes)] if changes else []
    if older.has_calls and newer.has_calls:
        before, after = _with_private_calls(older, newer, request.user), _with_private_calls(newer, older, request.user)
        found += [each for each in snapshots.differences(before, after, request.user) if each.graph != graph]
    both = Draft(0, Records(new.name, old.nodes | new.nodes, old.edges | new.edges))
    board = board_of(both.plan, [])
    context = {
        "older": older,
        "newer": newer,
        "cards": fragments(list(board.cards.values())),
        "lines": fragments(list(board.lines.values())),
        "marks": {change.key: differences.mark_of(change) for change in changes if change.kind != "graph"},
        "differences": differences.shown(found, graph, request.user),
        "releases": [(f"{RELEASE}{each.release.pk}", each) for each in recent_releases(graph, request.user)],
    }
    return render(request, "versions/compare.html", _graph_context(graph) | context)


def _side(graph: Graph, key: str, reader: User) -> Side:
    if key.startswith(RELEASE):
        number = key.removeprefix(RELEASE)
        if not (number.isdecimal() and len(number) < 10):
            raise Http404
        return Side(key, snapshots.of_release(get_object_or_404(graph.releases, pk=int(number))))
    if key == NOW or (revision := _checked(graph, key)) == graph.revision:
        return Side(NOW, snapshots.of_draft(graph, reader))
    past = SnapshotGraph(graph, revision, Draft(revision, versions.records_at(graph, revision)))
    return Side(str(revision), Snapshot(past, {}), has_calls=False)


def _with_private_calls(side: Side, other: Side, reader: User) -> Snapshot:
    """The draft's snapshot lacks the graphs that the reader may not call, and they must not seem to have gone."""
    if side.key != NOW:
        return side.snapshot
    team_id = side.snapshot.top.graph.team_id
    may_call = set(access.callable_graphs(team_id, reader).values_list("pk", flat=True))
    private = {
        name: SnapshotGraph.of_draft(part.graph)
        for name, part in other.snapshot.called.items()
        if part.graph.pk not in may_call and part.graph.team_id == team_id and not part.graph.deleted_at
    }
    return Snapshot(side.snapshot.top, private | side.snapshot.called)


def _graph_context(graph: Graph) -> dict[str, Any]:
    named = graph.versions.exclude(name="").defer("document").select_related("named_by").order_by("-revision")
    return {"graph": graph, "versions": named}


def _entry(edit: Edit) -> dict[str, Any]:
    if edit.restores:
        return {"edit": edit, "said": [_("Restored revision %(number)s") % {"number": edit.restores}]}
    changes = snapshots.worth_telling([Change(*change) for change in edit.changes])
    changes.sort(key=lambda change: change.kind == "edge")  # a deleted node says more than the wires that went with it
    said = [str(versions.describe(change)) for change in changes[:CHANGES_NAMED]]
    if edit.follows_rename:
        said[0] = _("Updated after a rename. %(change)s") % {"change": said[0]}
    return {"edit": edit, "said": said, "more": len(changes) - len(said)}


def _checked(graph: Graph, revision: str) -> int:
    if not (revision.isdecimal() and len(revision) < 10 and 1 <= int(revision) <= graph.revision):
        raise Http404
    return int(revision)
