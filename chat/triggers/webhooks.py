"""Takes a delivery to a webhook: passes over what it does not want, drops a repeat, and starts a run."""

from datetime import timedelta
from functools import partial
from uuid import UUID, uuid4

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation

from chat import people
from chat.access import Grant, trigger_grant
from chat.attachments.store import StoredFiles
from chat.models import Firing, Trigger
from chat.runs import TooMany
from chat.triggers import deliveries, signatures
from chat.triggers.deliveries import Delivery
from chat.triggers.firing import file_variables_of, fire, firing_on, key_of
from graphs.editing.drafts import frozen_draft
from graphs.engine.name_checks import declared_names
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.values import Value, as_text
from graphs.infra.addresses import absolute
from graphs.infra.database import in_database, in_transaction
from graphs.infra.rate_limits import Quota
from graphs.inputs.attaching import attach
from graphs.models import Publication, Release
from graphs.templating import templates

RELEASES_REMEMBERED = 20
PER_MINUTE = 120
SKIPS_LISTED = 10  # a minute
DELIVERY_HEADERS = ("x-github-delivery", "idempotency-key", "webhook-id", "svix-id", "x-delivery-id")
_ID_IN_THE_BODY: dict[str, str] = {Trigger.Signature.STRIPE: "id", Trigger.Signature.SLACK: "event_id"}


def address_of(request: HttpRequest, trigger: Trigger) -> str:
    return absolute(request, f"{settings.FORCE_SCRIPT_NAME or ''}/api/hooks/{trigger.secret}")


def read_delivery(trigger: Trigger, request: HttpRequest) -> Delivery:
    """Raises Failure."""
    deliveries.check_size(request)
    signatures.check(trigger, request.headers, request.body)
    return deliveries.read(request)


def handshake(delivery: Delivery) -> dict[str, Value] | None:
    """The reply to a sender that only tries the address."""
    if delivery.headers.get("x-github-event") == "ping":
        return {"ping": "ok"}
    if delivery.fields.get("type") == "url_verification" and isinstance(delivery.fields.get("challenge"), str):
        return {"challenge": delivery.fields["challenge"]}
    return None


async def deliver(trigger: Trigger, delivery: Delivery, sample: str = "") -> Firing | None:
    """None if the webhook does not want it. A `sample` is known by that id alone. Raises Failure."""
    grant = await in_database(trigger_grant, trigger)
    if not await _evaluated(trigger, "only_if", delivery, default=True):
        await in_transaction(_list_as_skipped, trigger, bool(sample))
        return None
    person, thread, own_id = [await _key(trigger, name, delivery) for name in ("user", "thread", "repeat_key")]
    occasion = sample or own_id or _id_of(trigger, delivery) or str(uuid4())
    if earlier := await in_database(firing_on, trigger, occasion):
        return earlier
    quota = Quota(("webhook", trigger.pk), PER_MINUTE, timedelta(minutes=1))
    if not await in_transaction(quota.take):
        raise TooMany(_("This webhook takes %(limit)s deliveries a minute. Send it again later.", limit=PER_MINUTE))
    try:
        variables, files = await _inputs_in(delivery, grant)
        more = {"person": person, "thread": thread, "headers": delivery.headers, "files": files}
        return await in_transaction(fire, trigger, occasion, delivery.message, variables, bool(sample), **more)
    except Failure:
        await in_transaction(quota.give_back)
        raise


def _id_of(trigger: Trigger, delivery: Delivery) -> str:
    """A signed id comes first, since whoever repeats a delivery could change any other."""
    if field := _ID_IN_THE_BODY.get(trigger.signature):
        return as_text(delivery.fields.get(field))
    headers = ("svix-id", "webhook-id") if trigger.signature == Trigger.Signature.STANDARD else DELIVERY_HEADERS
    return next(filter(None, map(delivery.headers.get, headers)), "")


async def _evaluated(trigger: Trigger, name: str, delivery: Delivery, default: Value = None) -> Value:
    if not (expression := trigger.expressions.get(name)):
        return default
    evaluate = partial(templates.holds if name == "only_if" else templates.value_of, expression)
    try:
        return await evaluate({"input": delivery.value, "headers": delivery.headers})
    except PassingFailure:
        raise
    except Failure as failure:
        raise Failure(_("“%(node)s”: %(cause)s", node=name, cause=failure.sentence)) from None


async def _key(trigger: Trigger, name: str, delivery: Delivery) -> str:
    value = await _evaluated(trigger, name, delivery)
    try:
        return people.outside_key(as_text(value))
    except Failure as failure:
        raise Failure(_("“%(node)s”: %(cause)s", node=name, cause=failure.sentence)) from None


def _list_as_skipped(trigger: Trigger, is_sample: bool) -> None:
    if Quota(("webhook skips", trigger.pk), SKIPS_LISTED, timedelta(minutes=1)).take():
        with translation.override(trigger.language):
            remark = str(_("A delivery did not meet the condition."))
        trigger.firings.create(key=key_of(str(uuid4())), remark=remark, is_sample=is_sample)


async def _inputs_in(delivery: Delivery, grant: Grant) -> tuple[dict[str, Value], list[Value]]:
    """Its variables and its attachments. A field fills the variable of its name, and so does a form's file."""
    published = grant.publication
    assert published
    variables, attached = await in_database(_variables_in, delivery.fields, published), []
    wanted = await in_database(file_variables_of, published)
    variables = {name: value for name, value in variables.items() if name not in wanted}  # no id names a stored file
    for field, name, content in delivery.files:
        file = await attach(StoredFiles.at(grant), name, content)
        if (field := field or next(iter(wanted), "")) in wanted and field not in variables:
            variables[field] = file
        else:
            attached.append(file)
    return variables, attached


def _variables_in(body: dict[str, Value], published: Publication) -> dict[str, Value]:
    """If one is lacking, also those under names that recent releases took, so that the run can remark on them."""
    names = _taken_by(published.graph_id, published.version_id)
    if not names:
        return {}
    if set(names) - body.keys() and body.keys() - set(names):
        releases = Release.objects.filter(graph=published.graph_id).order_by("-pk")[:RELEASES_REMEMBERED]
        for version_id in releases.values_list("version", flat=True):
            names += _taken_by(published.graph_id, version_id)
    return {name: body[name] for name in names if name in body}


def _taken_by(graph_id: UUID, version_id: int) -> list[str]:
    return list(declared_names(frozen_draft(graph_id, version_id).plan, "vars"))
