"""Takes a delivery to a webhook: checks its signature, drops a repeat, and makes a message of its body."""

import hmac
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, QueryDict
from django.utils import timezone, translation
from django.utils.crypto import constant_time_compare

from chat.access import trigger_grant
from chat.models import Firing, Trigger
from chat.runs import TooMany
from chat.triggers.firing import fire, firing_on
from graphs.editing.drafts import frozen_draft
from graphs.engine import limits
from graphs.engine.name_checks import declared_names
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text, parse_json
from graphs.infra.addresses import absolute
from graphs.infra.rate_limits import Quota
from graphs.models import Publication, Release
from graphs.models.fields import unseal

BODY_BYTES = limits.MESSAGE_CHARS
RELEASES_REMEMBERED = 20
PER_MINUTE = 120
SIGNATURE_HEADER = "X-Hub-Signature-256"
DELIVERY_HEADERS = ("X-GitHub-Delivery", "Idempotency-Key", "Webhook-Id", "X-Delivery-Id")


class TooLarge(Failure):
    pass


class BadSignature(Failure):
    pass


class WebhookDelivery(NamedTuple):
    id: str
    message: str


def address_of(request: HttpRequest, trigger: Trigger) -> str:
    return absolute(request, f"{settings.FORCE_SCRIPT_NAME or ''}/api/hooks/{trigger.secret}")


def note_refusal(trigger: Trigger, failure: Failure) -> None:
    """Only the last is kept, since anybody who has the address can send any number."""
    with translation.override(trigger.language):
        Trigger.objects.filter(pk=trigger.pk).update(refusal=str(failure), refused_at=timezone.now())


def read_delivery(trigger: Trigger, request: HttpRequest) -> WebhookDelivery:
    if len(request.body) > BODY_BYTES:
        raise TooLarge(_("The body is larger than the limit of %(limit)s bytes.", limit=BODY_BYTES))
    if trigger.sealed_key:
        digest = hmac.digest(unseal(trigger.sealed_key, trigger.name or trigger.kind).encode(), request.body, "sha256")
        if not constant_time_compare(request.headers.get(SIGNATURE_HEADER, "").lower(), f"sha256={digest.hex()}"):
            raise BadSignature(
                _("The header %(header)s is missing, or does not sign this body.", header=SIGNATURE_HEADER)
            )
    given = (request.headers.get(header) for header in DELIVERY_HEADERS)
    return WebhookDelivery(next(filter(None, given), str(uuid4())), _message_in(request))


@transaction.atomic
def deliver(trigger: Trigger, delivery: WebhookDelivery, is_sample: bool = False) -> Firing:
    """The fields of an object also fill the variables of the same names. Raises Failure."""
    published = trigger_grant(trigger).publication
    assert published
    if earlier := firing_on(trigger, delivery.id):
        return earlier
    if not Quota(("webhook", trigger.pk), PER_MINUTE, timedelta(minutes=1)).take():
        raise TooMany(_("This webhook takes %(limit)s deliveries a minute. Send it again later.", limit=PER_MINUTE))
    return fire(trigger, delivery.id, delivery.message, _variables_in(delivery.message, published), is_sample)


def _variables_in(message: str, published: Publication) -> dict[str, Value]:
    """If one is lacking, also those under names that recent releases took, so that the run can remark on them."""
    names = _taken_by(published.graph_id, published.version_id)
    if not (names and isinstance(body := json_or_text(message), dict)):
        return {}
    if set(names) - body.keys() and body.keys() - set(names):
        releases = Release.objects.filter(graph=published.graph_id).order_by("-pk")[:RELEASES_REMEMBERED]
        for version_id in releases.values_list("version", flat=True):
            names += _taken_by(published.graph_id, version_id)
    return {name: body[name] for name in names if name in body}


def _taken_by(graph_id: UUID, version_id: int) -> list[str]:
    return list(declared_names(frozen_draft(graph_id, version_id).plan, "vars"))


def _message_in(request: HttpRequest) -> str:
    kind = request.content_type or ""
    if kind == "multipart/form-data":
        if request.FILES:
            raise Failure(
                _("The field “%(name)s” is a file, and a webhook takes none.", name=next(iter(request.FILES)))
            )
        return _as_json(request.POST)
    text = _decoded(request)
    if kind.endswith("json"):
        try:
            value = parse_json(text)
        except ValueError as error:
            raise Failure(_("The body is not valid JSON: %(cause)s.", cause=error)) from None
        return value if isinstance(value, str) else text
    # curl calls whatever it sends a form.
    is_a_form = kind == "application/x-www-form-urlencoded" and "=" in text and not text.lstrip().startswith(("{", "["))
    return _as_json(request.POST) if is_a_form else text


def _decoded(request: HttpRequest) -> str:
    charset = (request.content_params or {}).get("charset", "utf-8")
    try:
        return request.body.decode(charset).removeprefix("\N{BYTE ORDER MARK}")
    except (ValueError, LookupError):
        sentence = _("The body is not text in %(charset)s. Name its charset in Content-Type.", charset=charset[:40])
        raise Failure(sentence) from None


def _as_json(form: QueryDict) -> str:
    fields: dict[str, Value] = {name: values[0] if len(values) == 1 else values for name, values in form.lists()}
    return as_text(fields)
