"""Making triggers, and the address at which a webhook is called."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema, Status
from pydantic import Field

from chat import access
from chat.api import protocol
from chat.api.rest.calls import ApiRequest, Body
from chat.api.rest.errors import invalid, or_refusal
from chat.api.rest.graphs import managed_graph
from chat.api.rest.run_views import RunView, view_of
from chat.models import Trigger
from chat.triggers import webhooks
from chat.triggers.making import ScheduleForm, WebhookForm
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure
from graphs.infra import rate_limits
from graphs.infra.database import in_database, in_transaction
from graphs.models.fields import storable

router = Router(tags=["triggers"])

_FIELDS = {"webhook": {"secret"}, "schedule": {"cron", "timezone", "message", "variables"}}


class NewTrigger(Body):
    kind: Literal["webhook", "schedule"]
    name: str = ""
    secret: str = Field("", description="A webhook's. With one, a delivery must be signed as GitHub signs")
    cron: str = Field("", description="A schedule's", examples=["0 9 * * 1-5"])
    timezone: str = "UTC"
    message: str = ""
    variables: dict[str, Any] = {}


class TriggerView(Schema):
    id: UUID
    kind: str
    name: str
    paused: bool
    signed: bool
    url: str | None
    cron: str | None
    timezone: str | None
    next: datetime | None


class Triggers(Schema):
    triggers: list[TriggerView]


class Accepted(Schema):
    id: UUID


@router.post("/graphs/{graph_id}/triggers", response=or_refusal(TriggerView))
async def create_trigger(request: ApiRequest, graph_id: UUID, new: NewTrigger) -> TriggerView:
    def store() -> TriggerView:
        trigger = Trigger(graph=managed_graph(request, graph_id), kind=new.kind)
        if foreign := new.model_fields_set - {"kind", "name", *_FIELDS[new.kind]}:
            raise invalid(min(foreign), f"A {new.kind} has none.")
        request.get_host()  # one that is not allowed is refused before anything is stored
        given = new.model_dump(exclude={"variables"})
        is_webhook = new.kind == Trigger.Kind.WEBHOOK
        form = WebhookForm(trigger, given) if is_webhook else ScheduleForm(trigger, given, variables=new.variables)
        for field, faults in form.errors.items():
            raise invalid(field if field in given else None, str(faults[0]))
        return _view_of(request, form.save(request.auth.user))

    return await in_database(store)


@router.get("/graphs/{graph_id}/triggers", response=or_refusal(Triggers))
async def list_triggers(request: ApiRequest, graph_id: UUID) -> Triggers:
    found = await in_database(lambda: list(managed_graph(request, graph_id).triggers.all()))
    return Triggers(triggers=[_view_of(request, trigger) for trigger in found])


@router.delete("/graphs/{graph_id}/triggers/{trigger_id}", response=or_refusal(None, 204))
async def delete_trigger(request: ApiRequest, graph_id: UUID, trigger_id: UUID) -> HttpResponse:
    await in_database(lambda: managed_graph(request, graph_id).triggers.filter(pk=trigger_id).delete())
    return HttpResponse(status=204)


@router.post("/hooks/{secret}", auth=None, response={202: Accepted} | or_refusal(RunView))
async def call_webhook(request: HttpRequest, secret: str, wait: bool = False) -> Status[Any]:
    """Takes any JSON, form or text as the message. A repeated delivery gets the run that it began before."""
    if not rate_limits.admit_client(rate_limits.visitor(request.META.get("REMOTE_ADDR", ""))):
        raise protocol.too_many_requests()
    trigger = await in_database(access.webhook, secret)
    try:
        delivery = await in_thread(webhooks.read_delivery, trigger, request)
        run_id = (await in_transaction(webhooks.deliver, trigger, delivery)).run_id
    except Failure as failure:
        await in_transaction(webhooks.note_refusal, trigger, failure)
        raise
    if not run_id:
        raise protocol.ApiError(409, "That delivery has run before, and its run has been cleared out.", "repeated")
    if not wait:
        return Status(202, {"id": run_id})
    view = await view_of(request, run_id, shows_errors=False, wait=True)
    if view.message != storable(delivery.message):  # ids can be guessed, and the answer is somebody else's
        raise protocol.ApiError(409, "That delivery's id has come before, with another body.", "repeated")
    view.asks = [ask.model_copy(update={"question": "", "tool": None, "fields": []}) for ask in view.asks]
    return Status(200, view)


def _view_of(request: HttpRequest, trigger: Trigger) -> TriggerView:
    return TriggerView(
        id=trigger.pk,
        kind=trigger.kind,
        name=trigger.name,
        paused=trigger.paused,
        signed=bool(trigger.sealed_key),
        url=webhooks.address_of(request, trigger) if trigger.kind == Trigger.Kind.WEBHOOK else None,
        cron=trigger.cron or None,
        timezone=trigger.zone or None,
        next=trigger.due_at,
    )
