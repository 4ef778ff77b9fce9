"""Making, listing and deleting triggers."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema
from pydantic import Field

from chat.api.rest.calls import ApiRequest, Body
from chat.api.rest.errors import invalid, or_refusal
from chat.api.rest.graphs import managed_graph
from chat.models import Trigger
from chat.triggers import webhooks
from chat.triggers.making import EXPRESSIONS, ScheduleForm, WebhookForm
from graphs.infra.database import in_database

router = Router(tags=["triggers"])

_FIELDS = {
    "webhook": {"secret", "signature", "reply", *EXPRESSIONS},
    "schedule": {"cron", "timezone", "message", "variables"},
}


class NewTrigger(Body):
    kind: Literal["webhook", "schedule"]
    name: str = ""
    secret: str = Field("", description="A webhook's. With one, a delivery must be signed")
    signature: Literal["github", "stripe", "slack", "standard", "token"] = "github"
    user: str = Field("", description="An expression over `input` and `headers`: who a delivery is for")
    thread: str = Field("", description="Likewise. Deliveries with the same `user` and `thread` are one conversation")
    repeat_key: str = Field("", description="Likewise. Deliveries with the same key run once")
    only_if: str = Field("", description="Likewise. Other deliveries start no run")
    reply: Literal["accepted", "answer"] = "accepted"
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
    signature: str | None = None
    user: str | None = None
    thread: str | None = None
    repeat_key: str | None = None
    only_if: str | None = None
    reply: str | None = None
    cron: str | None
    timezone: str | None
    next: datetime | None


class Triggers(Schema):
    triggers: list[TriggerView]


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


def _view_of(request: HttpRequest, trigger: Trigger) -> TriggerView:
    is_webhook = trigger.kind == Trigger.Kind.WEBHOOK
    own = {"signature": trigger.signature, "reply": trigger.reply, **trigger.expressions} if is_webhook else {}
    return TriggerView(
        id=trigger.pk,
        kind=trigger.kind,
        name=trigger.name,
        paused=trigger.paused,
        signed=bool(trigger.sealed_key),
        url=webhooks.address_of(request, trigger) if is_webhook else None,
        cron=trigger.cron or None,
        timezone=trigger.zone or None,
        next=trigger.due_at,
        **own,
    )
