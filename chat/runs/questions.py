"""A run's open questions, and answering one from outside its chat."""

from django.contrib.auth.models import User
from django.db import transaction

from chat.journal import store
from chat.journal.transcript import Item, Transcript
from chat.models import Run
from chat.runs.steering import TYPED_CHARS, store_decision
from graphs.engine.phrases import Failure, _
from graphs.engine.values import as_text
from graphs.inputs.fields import filled, from_page
from graphs.models.fields import storable


class NotOpen(Failure):
    """The question has been answered, or its run has ended."""


def transcript_so_far(run: Run) -> Transcript:
    transcript = Transcript()
    for event in store.read(run.pk):
        transcript.apply(event)
    return transcript


def open_questions(run: Run, transcript: Transcript) -> list[Item]:
    asked = [item for item in transcript.in_order() if item.kind == "approval" and not item.done]
    answered = set(run.decisions.values_list("ask", flat=True)) if asked else ()
    return [item for item in asked if item.id not in answered]


def open_question(run: Run, ask: str) -> Item:
    questions = open_questions(run, transcript_so_far(run)) if run.status in Run.UNFINISHED else []
    if not (found := next((item for item in questions if item.id == ask), None)):
        raise _not_open(run, ask)
    return found


@transaction.atomic
def answer(run: Run, question: Item, approved: bool, typed: dict[str, str], user: User) -> None:
    """Raises Failure, and stores nothing, unless the answer fits and is the first."""
    if len(as_text(typed)) > TYPED_CHARS:
        raise Failure(_("The answer is longer than the limit of %(limit)s characters.", limit=TYPED_CHARS))
    if question.form and question.is_ask:
        if not approved:
            raise Failure(_("This question takes an answer, and cannot be rejected. Stop the run instead."))
        filled(question.form["fields"], from_page(question.form["fields"], typed))
    if not store_decision(run.pk, question.id, approved, typed, user):
        raise _not_open(run, question.id)


def _not_open(run: Run, ask: str) -> NotOpen:
    first = run.decisions.filter(ask=storable(ask)).first()
    if not (first and first.user):
        return NotOpen(_("That question is not open. It may have been answered already."))
    if first.approved:
        return NotOpen(_("That question is not open: %(name)s has approved or answered it.", name=first.user.username))
    return NotOpen(_("That question is not open: %(name)s has rejected it.", name=first.user.username))
