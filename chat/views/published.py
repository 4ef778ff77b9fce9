"""The chat-only page of a published graph."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.clickjacking import xframe_options_exempt

from graphs.editing.drafts import draft_at
from graphs.models import Publication
from graphs.teams import access
from graphs.teams.access import Request
from graphs.views.chat_form import chat_form


def for_team(request: Request, graph_id: UUID) -> HttpResponse:
    return _page(request, access.publication(request.user, graph_id), request.user.pk)


@login_not_required
@xframe_options_exempt
def for_anyone(request: HttpRequest, link: str) -> HttpResponse:
    try:
        return _page(request, access.publication_by_link(link), "")
    except Http404:  # the usual page for that may not be framed, so a site that embeds the chat would show a broken one
        return render(request, "chat/closed.html", status=404)


def _page(request: HttpRequest, publication: Publication, visitor: object) -> HttpResponse:
    plan = draft_at(publication.version).plan
    entry = chat_form(plan, for_its_editors=False)
    context = {"name": plan.graph.name, "socket": request.path_info, "visitor": visitor, "entry": entry}
    return render(request, "chat/published.html", context)
