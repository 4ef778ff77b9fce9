"""A run's open questions, and answering one."""

from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver

from chat.journal import store
from chat.journal.transcript import Item, Transcript
from chat.models import Decision, Run
from chat.runs.steering import wake
from graphs.connections.holders import Holder
from graphs.connections.sign_ins import signed_in
from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.values import as_text
from graphs.infra import pubsub
from graphs.infra.notices import Notice
from graphs.inputs.fields import filled, from_page
from graphs.models import Connection
from graphs.models.fields import storable

ASK_BYTES = 2_000  # PostgreSQL indexes no more than about 2,700
TYPED_CHARS = 4 * limits.MESSAGE_CHARS  # a page sends no more than a message, which JSON lengthens


class NotOpen(Failure):
    """The question has been answered, or its run has ended."""


def transcript_so_far(run: Run) -> Transcript:
    return Transcript.of(store.read(run.pk))


def open_questions(run: Run, transcript: Transcript) -> list[Item]:
    asked = [item for item in transcript.in_order() if item.kind == "approval" and not item.done]
    answered = set(run.decisions.values_list("ask", flat=True)) if asked else ()
    return [item for item in asked if item.id not in answered]


def open_question(run: Run, ask: str) -> Item:
    questions = open_questions(run, transcript_so_far(run)) if run.status in Run.UNFINISHED else []
    if not (found := next((item for item in questions if item.id == ask), None)):
        raise _not_open(run, ask)
    return found


def check_answer(question: Item, approved: bool, typed: dict[str, str]) -> None:
    """Raises Failure unless the answer fits. A chat leaves this to the step, which then asks again."""
    if question.form and question.is_ask:
        if not approved:
            raise Failure(_("This question takes an answer, and cannot be rejected. Stop the run instead."))
        filled(question.form["fields"], from_page(question.form["fields"], typed))


@transaction.atomic
def answer_question(run: Run, ask: str, approved: bool, typed: dict[str, str], user: User | None = None) -> None:
    """Stores the first answer to a question, and tells the run. Raises Failure, and NotOpen for any later answer."""
    if len(as_text(typed)) > TYPED_CHARS:
        raise Failure(_("The answer is longer than the limit of %(limit)s characters.", limit=TYPED_CHARS))
    # The lock keeps the answer from slipping past a run that begins to wait.
    status = Run.objects.select_for_update().filter(pk=run.pk).values_list("status", flat=True).first()
    # A running run may have shown a question that its journal does not hold yet. One that waits has stored them all.
    may_be_open = status == Run.RUNNING or (status == Run.WAITING and _has_asked(run, ask))
    if not may_be_open or len(storable(ask).encode()) > ASK_BYTES or run.decisions.filter(ask=ask).exists():
        raise _not_open(run, ask)
    Decision.objects.create(run=run, ask=ask, approved=approved, typed=typed, user=user)
    notice: Notice = {"type": "decision", "ask": ask, "approved": approved, "typed": typed}
    pubsub.publish_on_commit(pubsub.run_topic(run.pk), notice)
    wake(run.pk)


@receiver(signed_in)
def _go_on_after_a_sign_in(holder: Holder, connection: Connection, **signal: Any) -> None:
    """Each question that gave this link, in whichever of the person's conversations."""
    own = Q(conversation__trigger=holder.bot) if holder.bot else Q(conversation__user=holder.user)
    ending = f"/{holder.ticket_for(connection)}/"  # the server's address may have changed since
    for run in Run.objects.filter(own, status__in=Run.UNFINISHED, is_queued=False).defer("reply"):
        for question in open_questions(run, transcript_so_far(run)):
            if question.sign_in_link.endswith(ending):
                with suppress(NotOpen):
                    answer_question(run, question.id, True, {})


def _has_asked(run: Run, ask: str) -> bool:
    return any(event["event"] == "approval_asked" and event["ask"] == ask for event in store.read(run.pk))


def _not_open(run: Run, ask: str) -> NotOpen:
    first = run.decisions.filter(ask=ask).first()
    if not (first and first.user):
        return NotOpen(_("That question is not open. It may have been answered already."))
    if first.approved:
        return NotOpen(_("That question is not open: %(name)s has approved or answered it.", name=first.user.username))
    return NotOpen(_("That question is not open: %(name)s has rejected it.", name=first.user.username))
