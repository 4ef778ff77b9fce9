"""Who can open a graph, and which team it is in."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.accounts.views.signing_in import NAME_CHARS
from graphs.editing import library
from graphs.models import Graph, MemberRole, Publication, Share, Team
from graphs.pages.confirming import Confirmation, used_by
from graphs.services import missing_from_team
from graphs.teams import triggers
from graphs.teams.moving import contributors, move_graph, others_have_worked_on
from graphs.teams.views import losses
from graphs.teams.views.members import posted_role

NOT_YOURS_ALONE = gettext_lazy(
    "Others have worked on this graph, so only an owner of the team can remove their access to it. You can take a copy."
)


def sharing(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    shares = graph.shares.select_related("user").order_by("user__username")
    context = {
        "graph": graph,
        "shares": [(share, access.role_of(share.user, graph.pk) or MemberRole(share.role)) for share in shares],
        "may_hide": not _why_not_private(request, graph),
        "refusal": "" if _may_withdraw(graph) else NOT_YOURS_ALONE,
        "roles": [MemberRole.CHAT, MemberRole.VIEWER, MemberRole.EDITOR],
        "other_teams": access.teams_of(request.user, MemberRole.EDITOR).exclude(pk=graph.team_id),
    }
    return render(request, "sharing/sharing.html", context)


@require_POST
def visibility(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    shared = request.POST.get("shared") == "team"
    if graph.shared and not shared:
        if refusal := _why_not_private(request, graph):
            messages.error(request, refusal)
            return redirect("sharing", graph.pk)
        if (question := _before_hiding(request, graph)) and question.is_unanswered(request):
            return question.page(request, "sharing", graph.pk)
    Graph.objects.filter(pk=graph.pk).update(shared=shared)
    access.graph_changed(graph.pk)
    still_open = access.graphs_of(request.user).filter(pk=graph.pk).exists()
    return redirect("sharing", graph.pk) if still_open else redirect("graphs", graph.team_id)


@require_POST
def share(request: Request, graph_id: UUID) -> HttpResponse:
    """With no role, it takes the person's share away."""
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    name = request.POST.get("username", "").strip()[: NAME_CHARS + 1]
    alike = list(User.objects.filter(username=name) or User.objects.filter(username__iexact=name))
    if not (person := alike[0] if len(alike) == 1 else None):
        messages.error(request, _("There is no account of that name."))
    elif (question := _before_unsharing(request, graph, person)) and question.is_unanswered(request):
        return question.page(request, "sharing", graph.pk)
    elif request.POST.get("role"):
        Share.objects.update_or_create(
            graph=graph, user=person, defaults={"role": min(posted_role(request), MemberRole.EDITOR)}
        )
    else:
        graph.shares.filter(user=person).delete()
    access.graph_changed(graph.pk)
    return redirect("sharing", graph.pk)


@require_POST
def transfer(request: Request, graph_id: UUID, move: bool) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.OWNER if move else MemberRole.VIEWER)
    if not (key := request.POST.get("team", "")).isdecimal() or len(key) > 18:
        raise Http404
    team = access.team(request.user, int(key), MemberRole.EDITOR)
    if not move:
        graph = library.duplicate(graph, team, request.user, private="private" in request.POST)
    elif team.pk == graph.team_id:  # as from a page that was open before the move
        return redirect("sharing", graph.pk)
    elif not _may_withdraw(graph):
        messages.error(request, str(NOT_YOURS_ALONE))
        return redirect("sharing", graph.pk)
    elif (question := _before_moving(request, graph, team)).is_unanswered(request):
        return question.page(request, "sharing", graph.pk)
    else:
        move_graph(graph, team, request.user)
    messages.success(request, _("“%(graph)s” is now in %(team)s.") % {"graph": graph.name, "team": team.name})
    for problem in missing_from_team(graph, request.user):
        messages.warning(request, str(problem.message))
    return redirect("sharing", graph.pk)


def _may_withdraw(graph: Graph) -> bool:
    return not graph.shared or access.owns_team_of(graph) or not others_have_worked_on(graph)


def _why_not_private(request: Request, graph: Graph) -> str:
    """It is for its author to decide, or for an owner of the team once others have worked on it."""
    if graph.author_id == request.user.pk:
        return "" if _may_withdraw(graph) else str(NOT_YOURS_ALONE)
    author = graph.team.memberships.filter(user=graph.author_id or 0, role__gte=MemberRole.EDITOR, user__is_active=True)
    return "" if others_have_worked_on(graph) and author else _("Only its author can make a graph private.")


def _before_hiding(request: Request, graph: Graph) -> Confirmation | None:
    question = Confirmation(_("Make “%(name)s” private?") % {"name": graph.name}, _("Make it private"))
    if graph.author_id != request.user.pk:
        question.say(_("From then on its author alone decides who can open it, and whether it has a public link."))
    shut_out = graph.team.memberships.filter(user__in=contributors(graph), role__gte=MemberRole.VIEWER)
    shut_out = shut_out.exclude(user=graph.author_id).exclude(user__in=graph.shares.values("user"))
    question.add(
        _("These people have worked on it, and will no longer be able to open it:"),
        list(shut_out.order_by("user__username").values_list("user__username", flat=True)),
    )
    question.add(*used_by(request.user, graph.team_id, "graph", graph.name))
    losses.add_triggers(question, triggers.stopped_by_hiding(graph), request.user)
    return question if question.consequences else None


def _before_unsharing(request: Request, graph: Graph, person: User) -> Confirmation | None:
    if request.POST.get("role") and posted_role(request) >= MemberRole.EDITOR:
        return None
    heading = _("Stop %(name)s from editing “%(graph)s”?") % {"name": person.username, "graph": graph.name}
    question = Confirmation(heading, _("Change the role") if request.POST.get("role") else _("Remove"))
    losses.add_triggers(question, triggers.stopped_by_unsharing(graph, person), request.user)
    return question if question.consequences else None


def _before_moving(request: Request, graph: Graph, team: Team) -> Confirmation:
    question = Confirmation(
        _("Move “%(name)s” to %(team)s?") % {"name": graph.name, "team": team.name}, _("Move there")
    )
    question.add(_("It will no longer be shared with:"), [share.user.username for share in graph.shares.order_by("pk")])
    if Publication.objects.filter(graph=graph).exists():
        question.say(_("It will be unpublished, and its public link, if it has one, stops working permanently."))
    running = triggers.running_triggers(Graph.objects.filter(pk=graph.pk))
    question.add(_("These triggers are paused:"), losses.trigger_names(running, request.user))
    question.say(
        _(
            "Its triggered runs, its test runs, and the cases that were made from conversations stay hidden "
            "from the new team."
        )
    )
    question.add(*used_by(request.user, graph.team_id, "graph", graph.name))
    return question
