"""Turns one occasion into one run, however often it is reported."""

import hashlib
from dataclasses import replace
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.dispatch import receiver
from django.http import Http404
from django.utils import timezone, translation

from chat.access import trigger_grant
from chat.models import Conversation, Firing, Run, Trigger
from chat.origins import MESSENGERS, TRIGGERED
from chat.runs.steering import stop_run
from chat.runs.submitting import Busy, Submission, accept
from graphs.editing.drafts import frozen_draft
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.inputs.fields import names_of_files
from graphs.models import Graph, Publication
from graphs.teams.moving import past_closed


@transaction.atomic
def fire(
    trigger: Trigger, occasion: str, message: str, variables: dict[str, Value], is_sample: bool = False, **more: Any
) -> Firing:
    """`more` are further fields of its `Submission`. Raises Failure, and stores nothing, if no run can start."""
    if not Trigger.objects.select_for_update(no_key=True).filter(pk=trigger.pk).values("pk").first():
        raise Http404
    if earlier := firing_on(trigger, occasion):
        return earlier
    grant = trigger_grant(trigger)
    if trigger.kind == Trigger.Kind.SCHEDULE and trigger.firings.filter(run__status__in=Run.UNFINISHED).exists():
        raise Busy(_("No run was started, because its last one had not ended."))
    submission = Submission(uuid4(), uuid4(), message, variables, **more)
    if known := conversation_in(trigger, submission.thread, submission.person):
        submission = replace(submission, conversation=known.pk)
    with translation.override(trigger.language):
        run, _plan = accept(grant, submission)
    return trigger.firings.create(key=key_of(occasion), run=run, is_sample=is_sample)


def file_variables_of(published: Publication) -> list[str]:
    return names_of_files(frozen_draft(published.graph_id, published.version_id).plan.variables)


def conversation_in(trigger: Trigger, thread: str, person: str) -> Conversation | None:
    return Conversation.objects.filter(trigger=trigger, thread=thread, person=person).first() if thread else None


def note_refusal(trigger: Trigger, failure: Failure) -> None:
    """Only the last is kept, since anybody who can reach the trigger can cause any number."""
    with translation.override(trigger.language):
        Trigger.objects.filter(pk=trigger.pk).update(refusal=str(failure), refused_at=timezone.now())


def firing_on(trigger: Trigger, occasion: str) -> Firing | None:
    return trigger.firings.filter(key=key_of(occasion)).first()


def key_of(occasion: str) -> str:
    return hashlib.sha256(ascii(occasion).encode()).hexdigest()


@receiver(past_closed)
def _stop_triggered_runs(graph: Graph, **details: Any) -> None:
    """They are closed to the graph's new editors, so nobody could answer their questions."""
    unfinished = Run.objects.filter(
        published=graph, conversation__origin__in=[*TRIGGERED, *MESSENGERS], status__in=Run.UNFINISHED
    )
    for run_id in unfinished.values_list("pk", flat=True):
        stop_run(run_id)
