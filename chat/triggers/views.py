"""A graph's page of triggers, and the page of a run that one of them started."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from chat import access as chat_access
from chat.bots.making import take_its_token_back
from chat.journal import stored_transcript
from chat.models import Firing, Run, Takeover, Trigger, announce_bots
from chat.origins import ORIGINS, origin_of
from chat.pages.posted_fields import check_page_is_current, posted_values, undeclared_values
from chat.rendering.turns import turn_context
from chat.runs.questions import transcript_so_far
from chat.runs.result import result_of
from chat.runs.submitting import check_message
from chat.traces.visibility import Visibility
from chat.triggers import cron, deliveries, signatures, webhooks
from chat.triggers.deliveries import Delivery
from chat.triggers.firing import fire
from chat.triggers.making import ScheduleForm, TriggerForm, WebhookForm, delete_trigger, plan_to_run
from graphs import access
from graphs.access import Request
from graphs.engine.phrases import Failure
from graphs.engine.values import as_text
from graphs.infra.database import in_database, in_transaction
from graphs.inputs.fields import as_offered, from_page
from graphs.models import Graph, MemberRole, Publication
from graphs.pages.confirming import Confirmation, is_to_be_asked
from graphs.pages.errors import failure_as_message

FIRINGS_SHOWN = 30
TIMES_SHOWN = 3
USUAL_LINES = ("*/15 * * * *", "0 * * * *", "0 9 * * *", "0 9 * * 1-5", "0 9 * * 1", "0 9 1 * *")


def triggers(request: Request, graph_id: UUID) -> HttpResponse:
    return _list_page(request, access.graph(request.user, graph_id, MemberRole.EDITOR))


def _list_page(request: Request, graph: Graph, sampled: UUID | None = None) -> HttpResponse:
    context = {
        "graph": graph,
        "sampled": sampled,
        "is_published": Publication.objects.filter(graph=graph).exists(),
        "triggers": [
            _described(request, trigger) for trigger in graph.triggers.filter(bot=None).select_related("maker")
        ],
        "stamp": uuid4(),
    }
    return render(request, "triggers/list.html", context)


def firings(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    rows = Firing.objects.filter(trigger__graph=graph).select_related("trigger", "run")
    shown = [(firing, _has_remarks(firing.run)) for firing in rows.order_by("-at")[:FIRINGS_SHOWN]]
    return render(request, "triggers/firings.html", {"firings": shown})


@sensitive_post_parameters()
def new(request: Request, graph_id: UUID, kind: str) -> HttpResponse:
    return page_of_a_new_trigger(request, graph_id, kind, _form_page)


def page_of_a_new_trigger(
    request: Request, graph_id: UUID, kind: str, form_page: Callable[[Request, Trigger], HttpResponse]
) -> HttpResponse:
    trigger = Trigger(graph=access.graph(request.user, graph_id, MemberRole.EDITOR), kind=kind)
    with suppress(ValueError):  # the page chooses the id, so that a form that is sent twice makes one trigger
        trigger.pk = UUID(request.POST.get("stamp", ""))
    return back_to_its_list(trigger) if Trigger.objects.filter(pk=trigger.pk).exists() else form_page(request, trigger)


@sensitive_post_parameters()
def edit(request: Request, trigger_id: UUID) -> HttpResponse:
    trigger = chat_access.trigger(request.user, trigger_id)
    return redirect("bot", trigger.pk) if trigger.is_a_bot else _form_page(request, trigger)


def preview(request: Request, graph_id: UUID) -> HttpResponse:
    """What a cron line means, while it is being typed."""
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    form = ScheduleForm(Trigger(graph=graph), request.GET, {})
    faults = [form.errors[name][0] for name in ("cron", "timezone") if name in form.errors and request.GET.get(name)]
    given = form.cleaned_data
    when = _when(given["cron"], given["timezone"]) if "cron" in given and "timezone" in given else None
    return render(request, "triggers/preview.html", {"when": when, "faults": faults})


@require_POST
def pause(request: Request, trigger_id: UUID) -> HttpResponse:
    """Whoever starts it again becomes its maker. The times that it missed meanwhile are not made up for."""
    trigger = chat_access.trigger(request.user, trigger_id)
    row = Trigger.objects.filter(pk=trigger.pk)
    with failure_as_message(request):
        if "resume" not in request.POST:
            row.update(paused=True)
        elif _why_stopped(trigger):
            if trigger.is_a_bot and trigger.paused:
                take_its_token_back(trigger.bot)
            due_at = cron.next_time(trigger.cron, trigger.zone, timezone.now()) if trigger.cron else None
            row.update(paused=False, maker=request.user, due_at=due_at)
        if trigger.is_a_bot:
            announce_bots()
        return back_to_its_list(trigger)
    return redirect("publication", trigger.graph_id)  # to its top, where the sentence is


@require_POST
async def sample(request: Request, trigger_id: UUID) -> HttpResponse:
    trigger = await in_database(chat_access.trigger, request.user, trigger_id)
    if trigger.is_a_bot:
        raise Http404
    occasion = f"sample {request.POST.get('stamp') or uuid4()}"
    with failure_as_message(request):
        if trigger.kind == Trigger.Kind.WEBHOOK:
            firing = await webhooks.deliver(trigger, _sample_in(request), sample=occasion)
        else:
            firing = await in_transaction(fire, trigger, occasion, trigger.message, trigger.variables, is_sample=True)
        if not firing:
            messages.info(request, _("A delivery did not meet the condition."))
        elif firing.run_id:
            return redirect("triggered_run", firing.run_id)
    if trigger.kind == Trigger.Kind.WEBHOOK:  # with the sample as it was typed, to be mended
        return await in_database(_list_page, request, trigger.graph, sampled=trigger.pk)
    return redirect("triggers", trigger.graph_id)


@require_POST
def delete(request: Request, trigger_id: UUID) -> HttpResponse:
    trigger = chat_access.trigger(request.user, trigger_id)
    if is_to_be_asked(request):
        question = Confirmation(_("Delete the trigger “%(name)s”?") % {"name": _title_of(trigger)}, _("Delete"))
        if trigger.kind == Trigger.Kind.WEBHOOK:
            question.say(_("Its address stops working permanently. To keep the address, pause the trigger instead."))
        if trigger.firings.filter(run__status=Run.WAITING).exists():
            question.say(_("Its runs that wait for an answer stay in the inbox."))
        if trigger.is_a_bot:
            question.say(_("Who was let in, and what the graph keeps about them, is deleted. Pausing it keeps both."))
            question.say(_("Its token stays among the team's connections."))
            if Takeover.objects.filter(conversation__trigger=trigger).exists():
                question.say(_("A conversation in it is paused for an editor. Its person is not told."))
        return question.page(request, "publication" if trigger.is_a_bot else "triggers", trigger.graph_id)
    delete_trigger(trigger)
    return back_to_its_list(trigger)


def triggered_run(request: Request, run_id: UUID) -> HttpResponse:
    run = chat_access.traced_run(request.user, run_id)
    if not (origin := origin_of(run.conversation)).is_a_trigger:
        raise Http404
    if request.GET.get("while") == run.status:
        return HttpResponse(status=204)
    graph = access.graph(request.user, run.conversation.graph_id)
    transcript = transcript_so_far(run) if run.status in Run.UNFINISHED else stored_transcript.read(run.reply)
    turn = turn_context(run, Visibility.of(run, request.user).transcript(transcript))
    context = {"graph": graph, "origin": origin, "run": run, "turn": turn}
    context["firing"] = Firing.objects.filter(run=run).first()
    context["decisions"] = run.decisions.exclude(user=None).select_related("user").order_by("pk")
    return render(request, "triggers/run.html", context)


def _sample_in(request: Request) -> Delivery:
    """Raises Failure."""
    lines = [line.partition(":") for line in request.POST.get("headers", "").splitlines() if line.strip()]
    if not all(colon for _name, colon, _value in lines):
        raise Failure(_("Write each header on a line of its own, as Name: value."))
    headers = {name.strip().lower(): value.strip() for name, _colon, value in lines}
    sample = Delivery(request.POST.get("body", "").replace("\r\n", "\n"), headers)
    usual_type = "json" if sample.message.lstrip().startswith(("{", "[{")) else "text"
    if "json" in headers.get("content-type", usual_type):
        deliveries.json_in(sample.message)
    if webhooks.handshake(sample):
        raise Failure(_("With this a sender only tries the address. It is answered, and starts no run."))
    return sample


def back_to_its_list(trigger: Trigger) -> HttpResponse:
    if not trigger.is_a_bot:
        return redirect("triggers", trigger.graph_id)
    return redirect(f"{reverse('publication', args=[trigger.graph_id])}#messengers")


def _form_page(request: Request, trigger: Trigger) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form: TriggerForm
    context: dict[str, Any] = {"graph": trigger.graph, "trigger": trigger, "is_new": trigger._state.adding}
    if trigger.kind == Trigger.Kind.WEBHOOK:
        form = WebhookForm(trigger, posted)
    else:
        fields = plan_to_run(trigger.graph).variables
        stored = {name: as_text(value) for name, value in trigger.variables.items()}
        typed = stored if posted is None else posted_values(request, fields)
        undeclared = undeclared_values(request, fields, trigger.variables)
        context["undeclared"] = {name: as_text(value) for name, value in undeclared.items()}
        variables = from_page(fields, {name: text for name, text in typed.items() if text}) | undeclared
        form = ScheduleForm(trigger, posted, variables=variables)
        if trigger._state.adding:  # as the report on an import suggests it
            form.initial.update({name: request.GET[name] for name in ("cron", "timezone") if name in request.GET})
        try:
            check_page_is_current(request, fields)
        except Failure as failure:
            form.add_error(None, str(failure))
        context["fields"] = [as_offered(each, True) | {"value": typed.get(each["name"], "")} for each in fields]
        context |= {"zones": cron.zones(), "usual": {line: cron.in_words(line) for line in USUAL_LINES}}
    if not form.is_valid():
        return render(request, "triggers/form.html", context | {"form": form})
    with suppress(IntegrityError), transaction.atomic():  # as by a second click
        form.save(request.user)
    messages.success(request, _("Saved."))
    return redirect("triggers", trigger.graph_id)


def _has_remarks(run: Run | None) -> bool:
    return bool(run and result_of(stored_transcript.read(run.reply), shows_errors=True).remarks)


def _title_of(trigger: Trigger) -> object:
    return trigger.name or ORIGINS[trigger.kind].title


def standing_of(trigger: Trigger) -> dict[str, Any]:
    return {"trigger": trigger, "stopped": _why_stopped(trigger), "is_orphaned": chat_access.is_orphaned(trigger)}


def _why_stopped(trigger: Trigger) -> str:
    try:
        chat_access.trigger_grant(trigger)
    except chat_access.Stopped as stopped:
        return str(stopped)
    return ""


def _misfit(schedule: Trigger) -> str:
    try:
        check_message(plan_to_run(schedule.graph), schedule.message, schedule.variables)
    except Failure as failure:
        return str(failure)
    return ""


def _described(request: Request, trigger: Trigger) -> dict[str, Any]:
    described = standing_of(trigger) | {"title": _title_of(trigger)}
    if trigger.kind == Trigger.Kind.SCHEDULE:
        return described | {"when": _when(trigger.cron, trigger.zone), "misfit": _misfit(trigger)}
    example = {field["name"]: field["default"] or "" for field in plan_to_run(trigger.graph).variables}
    described["lacks_secret"] = signatures.lacks_its_secret(trigger)
    return described | {"address": webhooks.address_of(request, trigger), "example": example or _("Hello")}


def _when(line: str, zone: str) -> dict[str, Any]:
    times = islice(cron.times_after(line, zone, timezone.now()), TIMES_SHOWN)
    # Without their zone, or the template would turn them to the server's.
    local = [time.astimezone(ZoneInfo(zone)).replace(tzinfo=None) for time in times]
    return {"words": cron.in_words(line), "zone": zone, "times": local}
