"""A team's connections."""

from asgiref.sync import async_to_sync
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.agents.mcp_target import offers_at, target_at
from graphs.connections.holders import Holder
from graphs.connections.sign_ins import lacks_a_shared_sign_in
from graphs.connections.tokens import service_for
from graphs.connections.views.account_forms import form_of
from graphs.connections.views.form import KINDS
from graphs.connections.views.service_form import ServiceForm
from graphs.connections.views.signing_in import leave_for, site_of
from graphs.costs.ledger import Ledger, Payer
from graphs.engine.phrases import Failure, SignInNeeded
from graphs.infra.database import in_database
from graphs.models import Connection, MemberRole, Team
from graphs.models.builtin import chosen_chat_model
from graphs.pages.confirming import Confirmation, is_to_be_asked, used_by
from graphs.providers import builtin, web_search
from graphs.providers.connection import DEFAULT, server_connection
from graphs.providers.messages import UNWATCHED
from graphs.providers.presets import PROVIDERS
from graphs.providers.web_search import ENGINES
from graphs.services import TeamServices
from graphs.tables.tasks import tables_of_database


def connections(request: Request, team_id: int) -> HttpResponse:
    team = access.team(request.user, team_id)
    context = {
        "team": team,
        "without_a_sign_in": [each for each in team.connections.all() if lacks_a_shared_sign_in(each)],
        "providers": {key: Connection.TITLES[key] for key in (Connection.MCP, Connection.HTTP)}
        | {key: provider.title for key, provider in PROVIDERS.items()}
        | {key: _("Web search: %(name)s") % {"name": engine.title} for key, engine in ENGINES.items()}
        | Connection.TITLES,
        "default": server_connection(DEFAULT),
        "local_model": builtin.chat_model(chosen_chat_model()),
    }
    return render(request, "connections/list.html", context)


@sensitive_post_parameters()
def new(request: Request, team_id: int, provider: str) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.EDITOR)
    if provider not in KINDS:
        raise Http404
    return _form(request, team, Connection(team=team, provider=provider))


@sensitive_post_parameters()
def edit(request: Request, connection_id: int) -> HttpResponse:
    connection = access.connection(request.user, connection_id, MemberRole.EDITOR)
    return _form(request, access.team(request.user, connection.team_id), connection)


@require_POST
def delete(request: Request, connection_id: int) -> HttpResponse:
    connection = access.connection(request.user, connection_id, MemberRole.EDITOR)
    if is_to_be_asked(request):
        question = Confirmation(_("Delete the connection “%(name)s”?") % {"name": connection.name}, _("Delete"))
        question.add(*used_by(request.user, connection.team_id, connection.kind, connection.name))
        bases = connection.team.knowledge_bases.filter(connection=connection.name)
        question.add(_("These knowledge bases cannot be searched without it:"), [base.name for base in bases])
        question.add(_("These bots stop answering:"), [bot.name for bot in connection.bots.all()])
        return question.page(request, "connection", connection.pk)
    connection.delete()
    return redirect("connections", connection.team_id)


@require_POST
async def test(request: Request, connection_id: int) -> HttpResponse:
    from graphs.providers import trial

    stored = await in_database(access.connection, request.user, connection_id, MemberRole.EDITOR)
    if not stored.has_a_test:
        raise Http404
    if stored.provider == Connection.SQL:
        return await _test_database(request, stored)
    if stored.provider in Connection.SERVICES:
        return await _test_service(request, stored)
    try:
        connection = await in_database(stored.for_models)
        if stored.provider in ENGINES:
            await web_search.search(connection, "example", 1, UNWATCHED.progress)
        async with Ledger(Payer(stored.team_id, request.user.pk)):
            verdict = trial.TrialOutcome() if stored.provider in ENGINES else await trial.try_out(connection)
    except Failure as failure:
        verdict = trial.TrialOutcome(failure=failure)
    return await in_database(render, request, "connections/tested.html", {"verdict": verdict, "connection": stored})


async def _test_database(request: Request, stored: Connection) -> HttpResponse:
    context: dict[str, object] = {}
    try:
        context["tables"] = list(await tables_of_database(await in_database(stored.for_queries), sample_rows=0))
    except Failure as failure:
        context["failure"] = failure
    return await in_database(render, request, "connections/database_tested.html", context)


async def _test_service(request: Request, stored: Connection) -> HttpResponse:
    context: dict[str, object] = {"connection": stored}
    try:
        service = await in_database(service_for, stored, lambda: Holder(request.user))
        if stored.provider == Connection.MCP:
            context["tools"] = await offers_at(target_at(service))
        else:
            await service.credential()
    except SignInNeeded:
        context["failure"] = _("You have not signed in to “%(name)s”.") % {"name": stored.name}
    except Failure as failure:
        context["failure"] = failure
    return await in_database(render, request, "connections/service_tested.html", context)


async def team_models(request: Request, team_id: int) -> HttpResponse:
    await in_database(access.team, request.user, team_id, MemberRole.EDITOR)
    return await model_options(request, team_id)


async def model_options(request: Request, team_id: int) -> HttpResponse:
    """The options of a model field, for the connection that the request names."""
    from graphs.providers import client

    try:
        connection = await TeamServices(team_id, request.user).connection(request.GET.get("connection") or DEFAULT)
        names = [] if connection.is_builtin else await client.list_models(connection)
    except Failure:
        names = []  # a name can still be typed, and the connection's Test button says what is wrong
    return await in_database(render, request, "editor/options.html", {"names": sorted(names)})


def _form(request: Request, team: Team, connection: Connection) -> HttpResponse:
    form = form_of(connection, request.user, request.POST or None)
    if isinstance(form, ServiceForm):
        form.site = site_of(request, team.pk)
        if form.is_valid() and (same := form.same_connection()):
            messages.info(request, _("That server is connected already. To add it once more, give it a name."))
            return redirect("connection", same.pk)
    if not (form.is_valid() and async_to_sync(form.try_out)()):
        just_saved = request.session.pop("saved_connection", 0) == connection.pk
        context = {"team": team, "form": form, "connection": connection, "just_saved": just_saved}
        if connection.pk and connection.signs_in_by_browser and not form.is_bound:
            context |= {"shows_sign_in": True, "sign_in": Holder(request.user).sign_ins(connection).first()}
        return render(request, "connections/form.html", context)
    form.store()
    if isinstance(form, ServiceForm) and form.authorization:
        back = reverse("connection", args=[connection.pk])
        return leave_for(request, connection, Holder(request.user), form.authorization, back)
    if connection.provider == Connection.HTTP and not connection.has_a_test:
        messages.success(request, _("Saved."))
        return redirect("connections", team.pk)
    if connection.provider in (Connection.SMTP, *Connection.MESSENGERS):
        messages.success(request, _("It works, and is saved."))
        return redirect("connections", team.pk)
    request.session["saved_connection"] = connection.pk
    if connection.provider in ENGINES:
        messages.success(request, _("Saved. To use it, choose it in a graph's Web search node or tool."))
    elif connection.provider in Connection.SERVICES:
        messages.success(request, _("Saved, and tested below."))
    elif connection.provider == Connection.SQL:
        messages.success(request, _("Saved, and tested below. If it works, choose it in a graph's SQL node or tool."))
    else:
        messages.success(request, _("Saved. To use it, choose it as the connection in a graph's LLM node."))
    return redirect("connection", connection.pk)
