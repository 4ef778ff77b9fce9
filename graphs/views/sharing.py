"""Who can open a graph, which team it is in, and its publication."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator
from django.forms import ModelForm
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from graphs.editing import library, versions
from graphs.editing.drafts import draft_of
from graphs.infra import pubsub
from graphs.models import Graph, MemberRole, Publication, Share
from graphs.models.fields import storable
from graphs.models.sharing import new_secret
from graphs.nodes import references
from graphs.services import directory_for
from graphs.teams import access
from graphs.teams.access import Request
from graphs.teams.moving import move_graph
from graphs.views.teams import failure_as_message, posted_role

# SQLite would take more than PostgreSQL does, and its backup could then not be restored there.
HIGHEST_LIMIT = 2**31 - 1


class LimitsForm(ModelForm):
    class Meta:
        model = Publication
        fields = ["per_minute", "per_day"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.validators.append(MaxValueValidator(HIGHEST_LIMIT))
            field.widget.attrs["max"] = HIGHEST_LIMIT


def sharing(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    context = {
        "graph": graph,
        "shares": graph.shares.select_related("user").order_by("user__username"),
        "roles": [MemberRole.VIEWER, MemberRole.EDITOR],
        "other_teams": access.teams_of(request.user, MemberRole.EDITOR).exclude(pk=graph.team_id),
    }
    return render(request, "sharing/sharing.html", context)


@require_POST
def visibility(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    shared = request.POST.get("shared") == "team"
    if not shared and graph.author_id != request.user.pk:
        messages.error(request, _("Only its author can make a graph private."))
    else:
        Graph.objects.filter(pk=graph.pk).update(shared=shared)
    return _access_changed(graph, "sharing")


@require_POST
def share(request: Request, graph_id: UUID) -> HttpResponse:
    """With no role, it takes the person's share away."""
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    if not (person := User.objects.filter(username=storable(request.POST.get("username", "").strip())).first()):
        messages.error(request, _("There is no account of that name."))
    elif request.POST.get("role"):
        Share.objects.update_or_create(
            graph=graph, user=person, defaults={"role": min(posted_role(request), MemberRole.EDITOR)}
        )
    else:
        graph.shares.filter(user=person).delete()
    return _access_changed(graph, "sharing")


@require_POST
def transfer(request: Request, graph_id: UUID, move: bool) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.OWNER if move else MemberRole.VIEWER)
    if not (key := request.POST.get("team", "")).isdecimal() or len(key) > 18:
        raise Http404
    team = access.team(request.user, int(key), MemberRole.EDITOR)
    if move:
        move_graph(graph, team, request.user)
    else:
        graph = library.duplicate(graph, team, request.user)
    messages.success(request, _("“%(graph)s” is now in %(team)s.") % {"graph": graph.name, "team": team.name})
    for problem in references.check(draft_of(graph).plan, directory_for(team.pk, request.user)):
        if problem.code.startswith("unknown_"):
            messages.warning(request, str(problem.message))
    return redirect("sharing", graph.pk)


def publication(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    published = Publication.objects.filter(graph=graph).select_related("version").first()
    return render(
        request,
        "sharing/publication.html",
        {"graph": graph, "published": published, "form": LimitsForm(instance=published)},
    )


@require_POST
def publish(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    with failure_as_message(request):
        versions.publish(graph, request.user)
    return redirect("publication", graph.pk)


@require_POST
def unpublish(request: Request, graph_id: UUID) -> HttpResponse:
    versions.unpublish(access.graph(request.user, graph_id, MemberRole.EDITOR))
    return redirect("publication", graph_id)


@require_POST
def public_link(request: Request, graph_id: UUID) -> HttpResponse:
    """Opens the link or sets its limits. A link that was revoked never comes back: the next is a new one."""
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    published = get_object_or_404(Publication, graph=graph)
    form = LimitsForm(request.POST, instance=published)
    if "revoke" in request.POST:
        Publication.objects.filter(pk=published.pk).update(link="")
    elif form.is_valid():
        Publication.objects.filter(pk=published.pk).update(link=published.link or new_secret(), **form.cleaned_data)
    else:
        messages.error(request, _("The limits must be whole numbers."))
    return _access_changed(graph, "publication")


def _access_changed(graph: Graph, page: str) -> HttpResponse:
    pubsub.publish_on_commit(pubsub.graph_topic(graph.pk), {"type": "access"})
    return redirect(page, graph.pk)
