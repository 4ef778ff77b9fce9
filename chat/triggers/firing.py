"""Turns one occasion into one run, however often it is reported."""

import hashlib
from uuid import uuid4

from django.db import transaction
from django.http import Http404
from django.utils import translation

from chat.access import trigger_door
from chat.models import Firing, Run, Trigger
from chat.runs.submitting import Busy, Submission, accept
from graphs.engine.phrases import _
from graphs.engine.values import Value


@transaction.atomic
def fire(trigger: Trigger, occasion: str, message: str, variables: dict[str, Value], is_sample: bool = False) -> Firing:
    """Raises Failure, and stores nothing, if no run can start."""
    if not Trigger.objects.select_for_update().filter(pk=trigger.pk).values("pk").first():
        raise Http404
    if earlier := firing_on(trigger, occasion):
        return earlier
    door = trigger_door(trigger)
    if trigger.kind == Trigger.Kind.SCHEDULE and trigger.firings.filter(run__status__in=Run.UNFINISHED).exists():
        raise Busy(_("Its last run had not ended."))
    with translation.override(trigger.language):
        run, _plan = accept(door, Submission(uuid4(), uuid4(), message, variables))
    return trigger.firings.create(key=key_of(occasion), run=run, is_sample=is_sample)


def firing_on(trigger: Trigger, occasion: str) -> Firing | None:
    return trigger.firings.filter(key=key_of(occasion)).first()


def key_of(occasion: str) -> str:
    return hashlib.sha256(ascii(occasion).encode()).hexdigest()
