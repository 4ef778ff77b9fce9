"""The page on which an editor answers in the assistant's place."""

import hashlib
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid4, uuid5

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from chat import access as chat_access
from chat.activity.listing import person_of
from chat.bots.making import listening
from chat.models import Outgoing, Run, Takeover
from chat.origins import origin_of
from chat.rendering.turns import turn_context
from chat.runs import takeovers
from graphs import access
from graphs.access import Request
from graphs.engine.phrases import Failure

TURNS_SHOWN = 100


def takeover(request: Request, run_id: UUID) -> HttpResponse:
    run = chat_access.run_to_take_over(request.user, run_id)
    if request.method != "POST":
        return _page(request, run)
    text = request.POST.get("text", "").replace("\r\n", "\n")
    try:
        with transaction.atomic():
            _act(request, run.conversation_id, text)
    except Failure as failure:
        return _page(request, run, fault=failure, text=text)
    return _page(request, run, text=text) if text and "take" in request.POST else redirect("takeover", run.pk)


def _act(request: Request, conversation_id: UUID, text: str) -> None:
    """What is in the box as the conversation is handed back is sent first."""
    if "take" in request.POST:
        return takeovers.take_over(conversation_id, request.user)
    if text.strip() or "hand_back" not in request.POST:
        takeovers.write(conversation_id, request.user, text, _stamp_in(request))
    return takeovers.hand_back(conversation_id, request.user) if "hand_back" in request.POST else None


def _stamp_in(request: Request) -> UUID:
    """With the text, so that a page which the Back button has restored can send another."""
    return uuid5(
        NAMESPACE_URL, ascii((request.user.pk, request.POST.get("stamp") or uuid4(), request.POST.get("text")))
    )


def _page(request: Request, run: Run, **more: Any) -> HttpResponse:
    conversation = run.conversation
    turns = list(conversation.runs.filter(replaced=False, reviewable=True).reverse()[:TURNS_SHOWN])[::-1]
    unsent = set(Outgoing.objects.filter(run__conversation=conversation).values_list("run", flat=True))
    paused = Takeover.objects.filter(conversation=conversation).select_related("user").first()
    has_ended, is_shut_out = takeovers.has_ended(conversation), takeovers.is_shut_out(conversation)
    is_cut_off = (
        bool(conversation.trigger_id) and not listening().filter(trigger__in=[conversation.trigger_id]).exists()
    )
    facts = (
        [(each.pk, each.status, each.pk in unsent, each.writer) for each in turns],
        paused and [paused.user_id],
        has_ended,
        is_shut_out,
        is_cut_off,
    )
    shown = hashlib.sha256(ascii(facts).encode()).hexdigest()
    if request.GET.get("shown") == shown:
        return HttpResponse(status=204)
    context = {
        "graph": access.graph(request.user, conversation.graph_id),
        "run": run,
        "origin": origin_of(conversation),
        "person": person_of(turns[0]),
        "turns": [turn_context(each) | {"is_unsent": each.pk in unsent} for each in turns],
        "takeover": paused,
        "has_ended": has_ended,
        "is_shut_out": is_shut_out,
        "is_cut_off": is_cut_off,
        "shown": shown,
        "stamp": uuid4(),
    }
    return render(request, "takeovers/page.html", context | more)
