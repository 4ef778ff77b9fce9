from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from chat import access as chat_access
from chat.journal import stored_facts, stored_state
from chat.models import TITLE_CHARS, Conversation, Run
from chat.rendering.turns import turn_context
from chat.runs.steering import give_up_before_deleting
from graphs import access
from graphs.access import Request
from graphs.infra import pubsub
from graphs.infra.erasing import erase
from graphs.models import Graph
from graphs.models.fields import one_line

TURNS_SHOWN = 30
CONVERSATIONS_SHOWN = 100


def latest_context(user: User, graph: Graph) -> dict[str, Any]:
    """With no conversation yet, an unsaved one: its first message stores it."""
    return _context(chat_access.conversations_of(user, graph).first() or Conversation(graph=graph, user=user))


def menu(request: Request, graph_id: UUID) -> HttpResponse:
    grant = chat_access.draft_grant(request.user, graph_id)
    conversations = chat_access.conversations_of(request.user, grant.graph).exclude(title="")[:CONVERSATIONS_SHOWN]
    facts = {"facts": stored_facts.listed(grant.own_conversation()), "facts_url": reverse("facts", args=[graph_id])}
    return render(request, "chat/menu.html", {"conversations": conversations, "origin": grant.origin.key, **facts})


@require_POST
def new(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    recent = list(chat_access.conversations_of(request.user, graph).values_list("pk", flat=True)[:CONVERSATIONS_SHOWN])
    empty = Conversation.objects.filter(pk__in=recent, runs=None).first()
    return _open(request, empty or Conversation(graph=graph, user=request.user))


@require_POST
def show(request: Request, conversation_id: UUID) -> HttpResponse:
    return _open(request, chat_access.conversation(request.user, conversation_id))


def earlier(request: Request, conversation_id: UUID, run_id: UUID) -> HttpResponse:
    conversation = chat_access.conversation(request.user, conversation_id)
    first_shown = get_object_or_404(conversation.runs, pk=run_id)
    runs = conversation.runs.filter(number__lt=first_shown.number)
    return render(request, "chat/turns.html", {"conversation": conversation, **_turns(runs)})


@require_POST
def rename(request: Request, conversation_id: UUID) -> HttpResponse:
    conversation = chat_access.conversation(request.user, conversation_id)
    conversation.title = one_line(request.POST.get("title", ""), TITLE_CHARS) or conversation.title
    conversation.save(update_fields=["title"])
    return menu(request, conversation.graph_id)


@require_POST
def delete(request: Request, conversation_id: UUID) -> HttpResponse:
    """The page names the conversation that it has `open`, which stays open if it is another."""
    conversation = chat_access.conversation(request.user, conversation_id)
    delete_conversation(conversation)
    if request.POST.get("open") not in (None, str(conversation_id)):
        response = menu(request, conversation.graph_id)
        response["HX-Retarget"] = "#conversations"
        return response
    return render(request, "chat/conversation.html", latest_context(request.user, conversation.graph))


@require_POST
def reset_state(request: Request, conversation_id: UUID) -> HttpResponse:
    conversation = chat_access.conversation(request.user, conversation_id)
    is_busy = conversation.runs.filter(status__in=Run.UNFINISHED).exists()  # it would store its state afterwards
    if not is_busy:
        stored_state.reset(conversation)
    return render(request, "trace/state_reset.html", {"is_busy": is_busy})


def delete_conversation(conversation: Conversation) -> None:
    stored_state.forget_what_was_retried(conversation)
    give_up_before_deleting(id=conversation.pk)
    erase(Conversation.objects.filter(pk=conversation.pk))
    pubsub.publish_on_commit(pubsub.conversation_topic(conversation.pk), {"type": "deleted"})


def _open(request: Request, conversation: Conversation) -> HttpResponse:
    conversation.used_at = timezone.now()
    conversation.save()
    return render(request, "chat/conversation.html", _context(conversation))


def _context(conversation: Conversation) -> dict[str, Any]:
    return {"conversation": conversation, **_turns(conversation.runs.all())}


def _turns(runs: QuerySet[Run]) -> dict[str, Any]:
    newest = list(runs.filter(replaced=False).reverse()[: TURNS_SHOWN + 1])
    return {
        "turns": [turn_context(run) for run in reversed(newest[:TURNS_SHOWN])],
        "has_earlier": len(newest) > TURNS_SHOWN,
    }
