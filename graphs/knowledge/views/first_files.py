"""The editor's offer to make and fill a knowledge base that its graph searches, and that has nothing to find."""

from uuid import UUID

from django.contrib.auth.models import User
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.editing.drafts import draft_of
from graphs.engine.phrases import Failure
from graphs.knowledge.bases import base_named, found_or_made
from graphs.knowledge.views.bases import documents_of, take_files, upload_terms
from graphs.models import Graph, KnowledgeBase, MemberRole
from graphs.nodes.references import references


def offer_for(user: User, graph: Graph) -> dict[str, object] | None:
    named = {name for _node, setting, name in references(draft_of(graph).plan) if setting.to == KnowledgeBase.kind}
    if not named or not user.memberships.filter(team=graph.team_id, role__gte=MemberRole.EDITOR).exists():
        return None
    for name in sorted(named):
        base = base_named(graph.team, name)
        if not (base and base.searchable().exists()):
            return {"name": name, **upload_terms(), **(documents_of(base) if base else {})}
    return None


def progress(request: Request, graph_id: UUID) -> HttpResponse:
    team = access.team(request.user, access.graph(request.user, graph_id).team_id)
    if not (base := base_named(team, request.GET.get("name", ""))):
        return render(request, "knowledge/first_files.html")
    return render(request, "knowledge/first_files.html", documents_of(base))


@require_POST
def upload(request: Request, graph_id: UUID) -> HttpResponse:
    team = access.team(request.user, access.graph(request.user, graph_id).team_id, MemberRole.EDITOR)
    try:
        return take_files(request, found_or_made(team, request.GET.get("name", "")))
    except Failure as failure:
        return JsonResponse({"refusals": [str(failure)]})
