"""The list of a team's graphs, and what can be done to a graph as a whole."""

import re
from dataclasses import replace
from pathlib import PurePath
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from graphs import access, models
from graphs.access import Request
from graphs.editing import edits, importing, library
from graphs.editing.drafts import draft_of
from graphs.editing.operations import Conflict
from graphs.engine import graphfile, limits
from graphs.engine.graph import Graph
from graphs.engine.phrases import Failure
from graphs.importers import reading
from graphs.models import MemberRole, own_team
from graphs.models.fields import one_line
from graphs.pages.confirming import Confirmation, is_to_be_asked, used_by
from graphs.pages.errors import failure_as_message
from graphs.pages.files import uploaded
from graphs.teams.triggers import running_triggers
from graphs.teams.views import losses
from graphs.teams.views.members import remember_team

GRAPHS_PER_PAGE = 50
EXAMPLES = {
    "chat": ("message-square-text", gettext_lazy("Chat"), gettext_lazy("A model that remembers the conversation.")),
    "thinking": (
        "panel-top-open",
        gettext_lazy("Thinking in a section"),
        gettext_lazy("Reasoning streams beside the answer."),
    ),
    "agent": ("bot", gettext_lazy("Agent with tools"), gettext_lazy("A calculator, a clock and a memory.")),
    "research": (
        "telescope",
        gettext_lazy("Research"),
        gettext_lazy("Reads many pages, has a fallback model, and remembers you."),
    ),
    "team": ("users", gettext_lazy("Team of sub-agents"), gettext_lazy("A lead, two helpers and a skill.")),
    "documents": (
        "book-open-text",
        gettext_lazy("Questions over documents"),
        gettext_lazy("Search, rerank, and answer with sources."),
    ),
    "spreadsheet": (
        "table",
        gettext_lazy("Ask a spreadsheet"),
        gettext_lazy("Exact totals by SQL, a chart, and a file back."),
    ),
    "invoices": (
        "receipt-text",
        gettext_lazy("Invoices to a table"),
        gettext_lazy("A ZIP of documents becomes one spreadsheet."),
    ),
    "digest": ("rss", gettext_lazy("Morning digest"), gettext_lazy("Mails a feed's new stories, each of them once.")),
    "revise": (
        "user-check",
        gettext_lazy("Revise until approved"),
        gettext_lazy("A person's comment leads to the next draft."),
    ),
    "router": ("split", gettext_lazy("Router"), gettext_lazy("A classifier chooses who answers.")),
    "translate": (
        "languages",
        gettext_lazy("Translate, reflect and improve"),
        gettext_lazy("A form, and three prompts that read its fields."),
    ),
    "interview": ("clipboard-list", gettext_lazy("Interview"), gettext_lazy("State fills up over several turns.")),
    "critique": ("repeat", gettext_lazy("Write and critique"), gettext_lazy("A loop that improves a draft.")),
    "guard": (
        "shield-check",
        gettext_lazy("Guard beside the model"),
        gettext_lazy("The answer is held until a check passes."),
    ),
}


def home(request: Request, page: str = "graphs") -> HttpResponse:
    """Leads to a page of the team that the user last worked in."""
    last = access.teams_of(request.user).filter(pk=request.session.get("team", 0)).first()
    if page == "graphs" and not last and _only_chats(request.user):
        return redirect("assistants")
    return redirect(page, (last or _first_team(request.user)).pk)


def _first_team(user: User) -> models.Team:
    """Their own, unless it holds no graph and they are in another: then the one that they joined last."""
    own = own_team(user)
    if own.graphs.filter(deleted_at=None).exists():
        return own
    others = user.memberships.filter(role__gte=MemberRole.VIEWER).exclude(team=own).select_related("team")
    newest = others.order_by("-pk").first()
    return newest.team if newest else own


def _only_chats(user: User) -> bool:
    was_let_in = user.memberships.filter(role=MemberRole.CHAT).exists() or access.publications_of(user).exists()
    return was_let_in and not access.graphs_of(user).exists()


def graphs(request: Request, team_id: int) -> HttpResponse:
    # An account that may not build still finds what was shared with it on its own team's page.
    is_own = models.Team.objects.filter(pk=team_id, home_of=request.user).exists()
    team = access.team(request.user, team_id, MemberRole.CHAT if is_own else MemberRole.VIEWER)
    search, deleted = one_line(request.GET.get("q", ""), graphfile.NAME_CHARS), "deleted" in request.GET
    remember_team(request, team.pk)
    here = Q(team=team)
    if is_own:  # what others shared from teams that the user is not in
        here |= ~Q(team__in=access.teams_of(request.user))
    if search:  # SQLite's `icontains` ignores the case of ASCII letters alone
        here &= Q(name__iregex=re.escape(search))
    rows = access.graphs_of(request.user).filter(here, deleted_at__isnull=not deleted)
    page = Paginator(rows.select_related("author", "publication").order_by("-edited_at"), GRAPHS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    context = {"team": team, "page": page, "search": search, "deleted": deleted, "file_bytes": limits.FILE_BYTES}
    return render(request, "graphs/list.html", context)


def new(request: Request, team_id: int) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.EDITOR)
    if request.method != "POST":
        return render(request, "graphs/new.html", {"team": team, "examples": EXAMPLES})
    key = request.POST.get("example", "")
    if key and key not in EXAMPLES:
        raise Http404
    content = replace(library.example(key, get_language()), name=str(EXAMPLES[key][1])) if key else Graph("")
    return redirect(library.create_graph(team, request.user, content))


@require_POST
def import_file(request: Request, team_id: int) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.EDITOR)
    try:
        imported = reading.read(uploaded(request, limits.FILE_BYTES))
    except Failure as failure:
        messages.error(request, _("Nothing was imported. %(cause)s") % {"cause": failure})
        return redirect("graphs", team.pk)
    graph = importing.as_new_graph(team, request.user, imported, PurePath(str(request.FILES["file"])).stem)
    return redirect("import_report", graph.pk) if imported.builder else redirect(graph)


def export(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    headers = {"Content-Disposition": content_disposition_header(True, f"{graph.name}.json")}
    return HttpResponse(draft_of(graph).file(), "application/json", headers=headers)


@require_POST
def rename(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    with failure_as_message(request):
        name = request.POST.get("name", "")
        try:
            edits.apply(graph, request.user, {"op": "rename", "name": name, "base": request.POST.get("base")})
        except Conflict as conflict:
            warning = _("Somebody else has just renamed it to “%(theirs)s”, so it was not renamed to “%(mine)s”.")
            messages.warning(request, warning % {"theirs": conflict.theirs, "mine": name[: graphfile.NAME_CHARS]})
    return _list_holding(request, graph)


@require_POST
def duplicate(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    team = access.teams_of(request.user, MemberRole.EDITOR).filter(pk=graph.team_id).first()
    copy = library.duplicate(graph, team or access.team_to_build_in(request.user), request.user)
    messages.success(request, _("The copy is named “%(name)s”.") % {"name": copy.name})
    return redirect("graphs", copy.team_id)


@require_POST
def delete(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if is_to_be_asked(request):
        question = Confirmation(_("Delete the graph “%(name)s”?") % {"name": graph.name}, _("Delete"))
        question.add(*used_by(request.user, graph.team_id, "graph", graph.name))
        if models.Publication.objects.filter(graph=graph).exists():
            question.say(_("Its chat page, its public link and its API stop answering, until it is restored."))
        stopped = running_triggers(models.Graph.objects.filter(pk=graph.pk))
        question.add(_("These triggers stop, until it is restored:"), losses.trigger_names(stopped, request.user))
        if question.consequences:  # otherwise there is no need to ask: it can be restored
            return question.page(request, "editor", graph.pk)
    library.delete(graph)
    messages.success(request, _("“%(name)s” was deleted. It can be restored from Deleted.") % {"name": graph.name})
    return _list_holding(request, graph)


@require_POST
def restore(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR, deleted=True)
    library.restore(graph)
    return _list_holding(request, graph)


def _list_holding(request: Request, graph: models.Graph) -> HttpResponse:
    team = access.teams_of(request.user).filter(pk=graph.team_id).first() or own_team(request.user)
    return redirect("graphs", team.pk)
