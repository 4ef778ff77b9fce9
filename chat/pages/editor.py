from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page

from chat.pages.conversations import latest_context
from graphs import access
from graphs.access import Request
from graphs.editing.views.canvas import editor_context
from graphs.knowledge.views.first_files import offer_for
from graphs.teams.views.members import remember_team


@never_cache
@gzip_page
def editor(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    remember_team(request, graph.team_id)
    context = editor_context(request.user, graph) | latest_context(request.user, graph)
    context |= {"offer": offer_for(request.user, graph), "attach_url": reverse("attach", args=[graph.pk])}
    return render(request, "editor/page.html", context)
