"""A skill node as a file: SKILL.md, or a zip if it has other files."""

from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.agents import skill_archive, skillfile
from graphs.editing import edits
from graphs.editing.drafts import draft_of
from graphs.engine.phrases import Failure
from graphs.engine.plan import PlannedNode
from graphs.models import Graph, MemberRole
from graphs.pages.files import uploaded


def download(request: Request, graph_id: UUID, node_id: str) -> HttpResponse:
    settings = _skill(access.graph(request.user, graph_id), node_id).settings
    if settings["files"]:
        name = f"{skillfile.portable_name(settings)}.zip"
        response = HttpResponse(skill_archive.write(settings), "application/zip")
    else:
        name = skill_archive.MAIN
        response = HttpResponse(skillfile.write(settings), "text/markdown; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


@require_POST
def upload(request: Request, graph_id: UUID, node_id: str) -> HttpResponse:
    """A zip replaces the skill's files too. A lone SKILL.md leaves them."""
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    try:
        content = uploaded(request, skill_archive.ARCHIVE_BYTES)
        settings = skill_archive.read(content) if skill_archive.is_archive(content) else skillfile.read(content)
        edits.apply(graph, request.user, {"op": "settings", "node": _skill(graph, node_id).id, "settings": settings})
    except Failure as failure:
        return _refused(failure)
    return HttpResponse(status=204)


@require_POST
@transaction.atomic
def remove_file(request: Request, graph_id: UUID, node_id: str) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    skill = _skill(graph, node_id)
    files = {path: text for path, text in skill.settings["files"].items() if path != request.POST.get("path")}
    try:
        edits.apply(graph, request.user, {"op": "settings", "node": skill.id, "settings": {"files": files or None}})
    except Failure as failure:
        return _refused(failure)
    return HttpResponse(status=204)


def _skill(graph: Graph, node_id: str) -> PlannedNode:
    node = draft_of(graph).plan.nodes.get(node_id)
    if node is None or node.stored.type != "skill":
        raise Http404
    return node


def _refused(failure: Failure) -> HttpResponse:
    return HttpResponse(str(failure), "text/plain; charset=utf-8", status=422)
