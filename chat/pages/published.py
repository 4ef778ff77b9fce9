"""The chat-only page of a published graph, and the list of those that a user may open."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_POST

from chat.access import conversations_of, published_grant
from chat.journal import stored_facts, stored_state
from chat.origins import TEAM_PAGE
from chat.pages.conversations import CONVERSATIONS_SHOWN, delete_conversation
from graphs import access
from graphs.access import Request
from graphs.editing.drafts import draft_at, frozen_draft
from graphs.editing.views.chat_form import chat_form
from graphs.engine.plan import Plan
from graphs.models import MemberRole, Publication, Version, own_team
from graphs.pages.confirming import Confirmation, is_to_be_asked

ASSISTANTS_PER_PAGE = 60


def assistants(request: Request) -> HttpResponse:
    published = access.publications_of(request.user).select_related("graph__team").order_by("name", "pk")
    page = Paginator(published, ASSISTANTS_PER_PAGE).get_page(request.GET.get("page"))
    own = own_team(request.user)
    context = {
        "page": page,
        "assistants": [(each.graph, _plan_of(each).entry) for each in page],
        "own_team": own,
        "memberships": request.user.memberships.filter(role=MemberRole.CHAT).exclude(team=own).select_related("team"),
    }
    return render(request, "chat/assistants.html", context)


def for_team(request: Request, graph_id: UUID) -> HttpResponse:
    grant = published_grant(request.user, graph_id)
    publication, has_facts = grant.publication, bool(stored_facts.listed(grant.own_conversation()))
    assert publication
    conversations = conversations_of(request.user, publication.graph, TEAM_PAGE)[:CONVERSATIONS_SHOWN]
    return _page(
        request,
        publication,
        visitor=request.user.pk,
        graph_id=graph_id,
        conversations=conversations,
        has_facts=has_facts,
    )


@require_POST
def delete(request: Request, graph_id: UUID, conversation_id: UUID) -> HttpResponse:
    graph = access.publication(request.user, graph_id).graph
    if conversation := conversations_of(request.user, graph, TEAM_PAGE).filter(pk=conversation_id).first():
        delete_conversation(conversation)
    return redirect("published_chat", graph_id)


@require_POST
def reset_state(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if is_to_be_asked(request):
        question = Confirmation(_("Reset the state that all runs share?"), _("Reset the state"))
        question.say(_("The next run begins with the defaults. What was noted as sent will be sent again."))
        return question.page(request, "publication", graph_id)
    stored_state.reset_what_all_runs_share(graph)
    messages.success(request, _("The next run begins with the defaults."))
    return redirect("publication", graph_id)


@login_not_required
@xframe_options_exempt
def for_anyone(request: HttpRequest, link: str) -> HttpResponse:
    try:
        return _page(request, access.publication_by_link(link), visitor="")
    except Http404:  # the usual page for that may not be framed, so a site that embeds the chat would show a broken one
        return render(request, "chat/closed.html", status=404)


def _plan_of(publication: Publication) -> Plan:
    return frozen_draft(publication.graph_id, publication.version_id).plan


def _remembers(publication: Publication) -> bool:
    called = Version.objects.filter(pk__in=publication.called.values()).defer("document")
    plans = (_plan_of(publication), *(draft_at(version).plan for version in called))
    return any(node.used and node.stored.type == "tool_remember" for plan in plans for node in plan.nodes.values())


def _page(request: HttpRequest, publication: Publication, **context: Any) -> HttpResponse:
    plan = _plan_of(publication)
    context |= {"name": publication.name, "socket": request.path_info, "entry": chat_form(plan, for_its_editors=False)}
    context["keeps_for_review"] = publication.graph.keeps_for_review
    if context.get("has_facts") or _remembers(publication):
        context["facts_url"] = f"{request.path}facts/"
    if context["visitor"] or publication.takes_files:
        context["attach_url"] = f"{request.path}attachments/"
    return render(request, "chat/published.html", context)
