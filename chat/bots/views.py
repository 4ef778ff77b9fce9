"""The bots of a graph, on its Publish page."""

import json
from itertools import chain, count
from typing import Any
from urllib.parse import urlencode
from uuid import UUID, uuid4

from asgiref.sync import async_to_sync
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from chat import access as chat_access
from chat.bots import making, people
from chat.models import Bot, Trigger
from chat.triggers.making import plan_to_run
from chat.triggers.views import back_to_its_list, page_of_a_new_trigger, standing_of
from graphs import access
from graphs.access import Request
from graphs.connections.views.account_forms import MessengerForm
from graphs.engine.phrases import Failure
from graphs.inputs.fields import as_offered
from graphs.messengers.interface import identity_of
from graphs.messengers.slack_forms import manifest_for
from graphs.models import Connection, MemberRole
from graphs.models.fields import one_line
from graphs.pages.errors import failure_as_message

NEW_SLACK_APP = "https://api.slack.com/apps"


def bots(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    found = list(Bot.objects.filter(trigger__graph=graph).select_related("trigger__maker").order_by("trigger__made_at"))
    fields = [as_offered(each) for each in plan_to_run(graph).variables if each["type"] != "file"] if found else []
    required = [each["name"] for each in fields if each["required"]]
    return render(
        request, "bots/bots.html", {"graph": graph, "bots": list(map(_described, found)), "required": required}
    )


@sensitive_post_parameters()
def new(request: Request, graph_id: UUID, kind: str) -> HttpResponse:
    return page_of_a_new_trigger(request, graph_id, kind, _form_page)


@sensitive_post_parameters()
def edit(request: Request, trigger_id: UUID) -> HttpResponse:
    return _form_page(request, chat_access.bot(request.user, trigger_id).trigger)


@require_POST
def admit(request: Request, trigger_id: UUID) -> HttpResponse:
    bot = chat_access.bot(request.user, trigger_id)
    with failure_as_message(request):
        if "remove" in request.POST:
            bot.people.filter(key=one_line(request.POST["remove"], 64)).delete()
        elif "dismiss" in request.POST:  # from a page that may not show yet that they have been let in
            bot.people.filter(key=one_line(request.POST["dismiss"], 64), is_let_in=False).delete()
        else:
            people.let_in(bot, request.POST.get("person", ""))
        return back_to_its_list(bot.trigger)
    return redirect("publication", bot.trigger.graph_id)  # to its top, where the sentence is


@require_POST
def open_to_anyone(request: Request, trigger_id: UUID) -> HttpResponse:
    """Any editor may close it."""
    is_open = "open" in request.POST
    bot = chat_access.bot(request.user, trigger_id, MemberRole.OWNER if is_open else MemberRole.EDITOR)
    people.set_open(bot, is_open, request.user)
    return back_to_its_list(bot.trigger)


def _described(bot: Bot) -> dict[str, Any]:
    listed = list(bot.people.order_by("-at"))
    return standing_of(bot.trigger) | {
        "bot": bot,
        "strangers": [person for person in listed if not person.is_let_in],
        "people": [person for person in listed if person.is_let_in],
    }


def _form_page(request: Request, trigger: Trigger) -> HttpResponse:
    """A token that is pasted becomes one of the team's connections, which only its editors can make."""
    graph = trigger.graph
    stored = Connection.objects.filter(team=graph.team_id, provider=trigger.kind)
    may_paste = access.edits_in_team(request.user, graph.team_id)
    is_pasted = request.method == "POST" and may_paste and "connection" not in request.POST
    row = stored.filter(bots=trigger.pk).first() or Connection(team_id=graph.team_id, provider=trigger.kind)
    posted = request.POST.dict() | {"name": row.name or uuid4().hex} if is_pasted else None
    form, fault = MessengerForm(posted, instance=row, user=request.user), ""
    if request.method == "POST":
        try:
            if is_pasted:
                _connect_pasted(request, trigger, form)
            else:
                fault = _connect_chosen(request, trigger, stored)
        except IntegrityError:  # as by a second click
            return back_to_its_list(trigger)
        if not (fault or form.errors):
            return back_to_its_list(trigger)
    del form.fields["name"]
    manifest = json.dumps(manifest_for(graph.name), indent=2, ensure_ascii=False)
    context = {
        "graph": graph,
        "trigger": trigger,
        "is_new": not Bot.objects.filter(pk=trigger.pk).exists(),
        "form": form,
        "may_paste": may_paste,
        "stored": stored.exclude(bots__in=making.holding_their_tokens()),
        "fault": fault,
        "manifest": manifest,
        "new_app": f"{NEW_SLACK_APP}?{urlencode({'new_app': 1, 'manifest_json': manifest})}",
    }
    return render(request, "bots/form.html", context)


def _connect_chosen(request: Request, trigger: Trigger, stored: QuerySet[Connection]) -> str:
    """Returns why it could not, if so."""
    chosen = get_object_or_404(stored, name=one_line(request.POST.get("connection", ""), 80))
    try:
        making.connect(trigger, chosen, async_to_sync(identity_of)(chosen.for_messages()), request.user)
    except Failure as failure:
        return str(failure)
    return ""


def _connect_pasted(request: Request, trigger: Trigger, form: MessengerForm) -> None:
    """If it cannot, the form has the error."""
    if form.is_valid() and async_to_sync(form.try_out)():
        try:
            _store_pasted(request, trigger, form)
        except Failure as failure:
            form.refuse(str(failure))


@transaction.atomic
def _store_pasted(request: Request, trigger: Trigger, form: MessengerForm) -> None:
    """A new connection is named after the bot. One that a deleted bot of that name has left is used again."""
    row, name = form.instance, one_line(form.identity.name, 70)
    if not row.pk:
        others = Connection.objects.filter(team=row.team_id)
        unused = others.filter(name=name, provider=row.provider, base_url=row.base_url, bots=None).first()
        taken = set(others.exclude(pk=unused.pk if unused else 0).values_list("name", flat=True))
        row.pk = unused.pk if unused else None
        row.name = next(
            each for each in chain([name], (f"{name} {number}" for number in count(2))) if each not in taken
        )
    form.store()
    making.connect(trigger, row, form.identity, request.user)
