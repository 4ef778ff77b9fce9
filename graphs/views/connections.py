"""A team's model providers and HTTP services."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from graphs.engine.phrases import Failure
from graphs.infra.database import in_database
from graphs.models import Connection, MemberRole, Team
from graphs.providers import builtin
from graphs.providers.connection import DEFAULT, PROVIDERS, server_connection
from graphs.teams import access
from graphs.teams.access import Request
from graphs.views.forms import ConnectionForm


def connections(request: Request, team_id: int) -> HttpResponse:
    context = {
        "team": access.team(request.user, team_id),
        "providers": {key: provider.title for key, provider in PROVIDERS.items()}
        | {Connection.HTTP: _("HTTP service")},
        "default": server_connection(DEFAULT),
        "local_model": builtin.chat_model(),
    }
    return render(request, "connections/list.html", context)


@sensitive_post_parameters()
def new(request: Request, team_id: int, provider: str) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.EDITOR)
    if provider not in (*PROVIDERS, Connection.HTTP):
        raise Http404
    return _form(request, team, Connection(team=team, provider=provider))


@sensitive_post_parameters()
def edit(request: Request, connection_id: int) -> HttpResponse:
    connection = access.connection(request.user, connection_id, MemberRole.EDITOR)
    return _form(request, access.team(request.user, connection.team_id), connection)


@require_POST
def delete(request: Request, connection_id: int) -> HttpResponse:
    connection = access.connection(request.user, connection_id, MemberRole.EDITOR)
    connection.delete()
    return redirect("connections", connection.team_id)


@require_POST
async def test(request: Request, connection_id: int) -> HttpResponse:
    from graphs.providers import client

    stored = await in_database(access.connection, request.user, connection_id, MemberRole.EDITOR)
    if stored.provider == Connection.HTTP:
        raise Http404
    try:
        result: dict[str, object] = {"names": sorted(await client.test(await in_database(stored.for_models)))}
    except Failure as failure:
        result = {"error": failure}
    return await in_database(render, request, "connections/tested.html", result)


def _form(request: Request, team: Team, connection: Connection) -> HttpResponse:
    form = ConnectionForm(request.POST or None, instance=connection, user=request.user)
    if not form.is_valid():
        return render(request, "connections/form.html", {"team": team, "form": form, "connection": connection})
    form.save()
    if connection.provider == Connection.HTTP:
        messages.success(request, _("Saved."))
        return redirect("connections", team.pk)
    messages.success(request, _("Saved. To use it, choose it as the connection in a graph's LLM node."))
    return redirect("connection", connection.pk)
