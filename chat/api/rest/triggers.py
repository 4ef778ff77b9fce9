"""Making, listing and deleting triggers."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema
from pydantic import Field, StrictInt

from chat.api.rest.calls import ApiRequest, Body
from chat.api.rest.errors import invalid, or_refusal
from chat.api.rest.graphs import managed_graph
from chat.bots import making, people
from chat.models import Bot, Trigger
from chat.triggers import making as making_triggers
from chat.triggers import webhooks
from chat.triggers.making import EXPRESSIONS, ScheduleForm, WebhookForm
from graphs import access
from graphs.infra.database import in_database
from graphs.messengers.interface import identity_of
from graphs.models import Connection, MemberRole
from graphs.models.fields import storable

router = Router(tags=["triggers"])

_FIELDS = {
    "webhook": {"secret", "signature", "reply", *EXPRESSIONS},
    "schedule": {"cron", "timezone", "message", "variables"},
} | {kind: {"connection", "allow"} for kind in Connection.MESSENGERS}


class NewTrigger(Body):
    kind: Literal["webhook", "schedule", "telegram", "slack"]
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
    connection: str = Field("", description="A bot's: the name of a connection of its kind")
    allow: Literal["anyone"] | Annotated[list[str | StrictInt], Field(max_length=people.MOST_PEOPLE)] = Field(
        [], description="The ids of those who may write to the bot. “anyone” needs an owner"
    )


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
    connection: str | None = None
    allow: Literal["anyone"] | list[str] | None = None
    connected: bool | None = None
    fault: str | None = Field(None, description="Why a bot is not connected")


class Triggers(Schema):
    triggers: list[TriggerView]


@router.post("/graphs/{graph_id}/triggers", response=or_refusal(TriggerView))
async def create_trigger(request: ApiRequest, graph_id: UUID, new: NewTrigger) -> TriggerView:
    trigger = Trigger(graph=await in_database(managed_graph, request, graph_id), kind=new.kind)
    if foreign := new.model_fields_set - {"kind", "name", *_FIELDS[new.kind]}:
        raise invalid(min(foreign), f"A {new.kind} trigger has none.")
    if trigger.is_a_bot:
        return await _create_bot(request, trigger, new)

    def store() -> TriggerView:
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
    return Triggers(triggers=await in_database(lambda: [_view_of(request, trigger) for trigger in found]))


@router.delete("/graphs/{graph_id}/triggers/{trigger_id}", response=or_refusal(None, 204))
async def delete_trigger(request: ApiRequest, graph_id: UUID, trigger_id: UUID) -> HttpResponse:
    if trigger := await in_database(lambda: managed_graph(request, graph_id).triggers.filter(pk=trigger_id).first()):
        await in_database(making_triggers.delete_trigger, trigger)
    return HttpResponse(status=204)


async def _create_bot(request: ApiRequest, trigger: Trigger, new: NewTrigger) -> TriggerView:
    graph, user, is_open = trigger.graph, request.auth.user, new.allow == "anyone"
    if is_open and access.role_in(graph) < MemberRole.OWNER:
        raise PermissionDenied("Only an owner can open a bot to anyone.")
    stored = Connection.objects.filter(team=graph.team_id, provider=new.kind, name=storable(new.connection))
    if not (connection := await in_database(stored.first)):
        raise invalid("connection", f"The graph's team has no {new.kind} connection of that name.")
    identity = await identity_of(await in_database(connection.for_messages))

    @transaction.atomic
    def store() -> TriggerView:
        trigger.name = new.name
        bot = making.connect(trigger, connection, identity, user)
        people.set_open(bot, is_open, user)
        for key in () if is_open else new.allow:
            people.let_in(bot, str(key))
        return _view_of(request, trigger)

    return await in_database(store)


def _of_its_bot(trigger: Trigger) -> dict[str, Any]:
    bot = Bot.objects.select_related("connection").get(pk=trigger.pk)
    allowed = list(bot.people.filter(is_let_in=True).order_by("pk").values_list("key", flat=True))
    return {
        "connection": bot.connection.name if bot.connection else None,
        "allow": "anyone" if bot.is_open else allowed,
        "connected": bot.is_connected and not trigger.paused,
        "fault": bot.fault or None,
    }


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
        **(_of_its_bot(trigger) if trigger.is_a_bot else own),
    )
