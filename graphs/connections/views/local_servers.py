"""The administrator gives a local MCP server to teams, takes it back, or deletes it."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Prefetch, QuerySet
from django.forms import Form, ModelChoiceField
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from graphs.access import Request
from graphs.editing.dependents import graphs_needing
from graphs.models import LocalMcpServer, MemberRole, Membership, Team
from graphs.pages.confirming import Confirmation, names_for


class GrantForm(Form):
    server = ModelChoiceField(LocalMcpServer.objects.all())
    team = ModelChoiceField(Team.objects.all())


def context() -> dict[str, object]:
    """Two teams may have one name, so each is shown with its owners."""
    servers = LocalMcpServer.objects.prefetch_related(Prefetch("teams", _teams(), to_attr="chosen"))
    builders = Membership.objects.filter(role__gte=MemberRole.EDITOR)
    return {"servers": servers, "all_teams": _teams().filter(pk__in=builders.values("team"))}


def change_teams(request: Request) -> HttpResponse:
    """One team at a time, so that an older page undoes nobody else's choice."""
    if request.POST["teams"] not in ("add", "remove"):
        raise BadRequest
    if not (form := GrantForm(request.POST)).is_valid():
        messages.warning(request, _("That is no longer there, or you have lost access to it."))
        return redirect("administration")
    server, team = form.cleaned_data["server"], form.cleaned_data["team"]
    if request.POST["teams"] == "add":
        server.teams.add(team)
    else:
        heading = _("Take “%(server)s” away from %(team)s?") % {"server": server.name, "team": team.name}
        question = _with_users(Confirmation(heading, _("Remove")), request, server, [team])
        if question.consequences and question.is_unanswered(request):
            return question.page(request, "administration")
        server.teams.remove(team)
    messages.success(request, _("Saved."))
    return redirect("administration")


def before_deleting(request: Request, server: LocalMcpServer) -> Confirmation:
    question = Confirmation(_("Delete the local MCP server “%(name)s”?") % {"name": server.name}, _("Delete"))
    return _with_users(question, request, server, list(server.teams.order_by("name", "pk")))


def _with_users(question: Confirmation, request: Request, server: LocalMcpServer, teams: list[Team]) -> Confirmation:
    graphs = [graph for team in teams for graph in graphs_needing(team.pk, "stdio", server.name)]
    question.add(_("These graphs use it, and will fail without it:"), names_for(request.user, graphs))
    return question


def _teams() -> QuerySet[Team]:
    owners = Membership.objects.filter(role=MemberRole.OWNER)
    with_owners = Prefetch("memberships", owners.select_related("user").order_by("pk"), to_attr="owners")
    return Team.objects.order_by("name", "pk").prefetch_related(with_owners)
