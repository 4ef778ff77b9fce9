"""Shows people what a graph's agents have kept about them, and deletes a fact at their word."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from chat import access
from chat.journal import stored_facts
from graphs.access import Request

MOST_AT_ONCE = 1_000


@require_POST
def in_the_editor(request: Request, graph_id: UUID) -> HttpResponse:
    return _facts(request, access.draft_grant(request.user, graph_id))


@require_POST
def on_the_chat_page(request: Request, graph_id: UUID) -> HttpResponse:
    return _facts(request, access.published_grant(request.user, graph_id))


@login_not_required
@csrf_exempt  # no cookie counts here, and a frame in another site has none
@require_POST  # also to list them, since a visitor's conversation is their key, and must stay out of logs
def for_a_visitor(request: HttpRequest, link: str) -> HttpResponse:
    return _facts(request, access.public_grant(link, request.META.get("REMOTE_ADDR", "")))


def _facts(request: HttpRequest, grant: access.Grant) -> HttpResponse:
    conversation = grant.own_conversation(request.POST.get("conversation", ""))
    if fact_ids := request.POST.get("forget", "").split()[:MOST_AT_ONCE]:
        stored_facts.forget(conversation, set(fact_ids))
    context = {
        "facts": stored_facts.listed(conversation),
        "facts_url": request.path,
        "origin": grant.origin.key,
        "takes_focus": "forget" in request.POST,
    }
    return render(request, "chat/facts.html", context)
