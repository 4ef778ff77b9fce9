"""Accepts a message: checks it, and stores it as a run on a frozen version of the graph."""

from dataclasses import dataclass, field, replace
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import UUIDField
from django.http import Http404
from django.utils import timezone, translation

from chat import dispatch
from chat.access import Door
from chat.models import TITLE_CHARS, Conversation, Run
from graphs.editing.drafts import draft_of, freeze, frozen_draft
from graphs.editing.versions import freeze_called
from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import Plan
from graphs.engine.values import Value, as_text
from graphs.infra.prepared import Prepared, insert
from graphs.models.fields import one_line, storable

RUNS_PER_USER = 1_000

_CONVERSATION = Prepared(lambda key: Conversation.objects.select_for_update().filter(pk=key), UUIDField)
_KNOWN_RUN = Prepared(lambda within, key: Run.objects.filter(conversation=within, pk=key), UUIDField, UUIDField)
_LAST_RUN = Prepared(lambda within: Run.objects.filter(conversation=within).defer("reply").reverse()[:1], UUIDField)
_RUNNING = Prepared(lambda: Run.objects.filter(status=Run.RUNNING).order_by().values("status"))


class TooMany(Failure):
    """The same message may be accepted later."""


@dataclass(frozen=True)
class Message:
    id: UUID
    conversation: UUID
    text: str
    variables: dict[str, Value] = field(default_factory=dict)
    retries: UUID | None = None  # the turn that it replaces
    earlier: list[dict[str, str]] = field(default_factory=list)


def accept(door: Door, message: Message) -> tuple[Run, Plan | None]:
    """Returns the run, and the plan to execute unless the message had been accepted before."""
    plan, version_id, called = _frozen_graph(door)
    with transaction.atomic():
        if conversation := _CONVERSATION.first(message.conversation):
            if not door.admits(conversation):
                raise Http404
            if known := _KNOWN_RUN.first(conversation.pk, message.id):
                known.conversation = conversation
                return known, None
            message = _follow(conversation, message)
        _check(door, message)
        is_new, conversation = not conversation, conversation or Conversation(message.conversation, way=door.way)
        conversation.graph, conversation.user, conversation.used_at = door.graph, door.user, timezone.now()
        conversation.title = conversation.title or one_line(message.text, TITLE_CHARS)
        if is_new:
            insert(conversation)
        else:
            conversation.save(update_fields=["title", "used_at"])
        run = Run(
            id=message.id,
            conversation=conversation,
            version_id=version_id,
            called=called,
            question=storable(message.text),
            variables=message.variables,
            earlier=message.earlier,
            replaces=message.retries,
            language=translation.get_language(),
            attempt=dispatch.first_attempt(),
        )
        insert(run)
        dispatch.reserve(run.pk)
    run.opens_conversation = is_new
    return run, plan


def _frozen_graph(door: Door) -> tuple[Plan, int, dict[str, int]]:
    if published := door.publication:
        return frozen_draft(door.graph.pk, published.version_id).plan, published.version_id, published.called
    assert door.user, "only a published graph is open to visitors"
    draft = draft_of(door.graph)
    return draft.plan, freeze(door.graph, draft), freeze_called(draft.plan, door.graph.team_id, door.user)


def _check(door: Door, message: Message) -> None:
    if not message.text.strip():
        raise Failure(_("The message is empty."))
    if len(message.text) + len(as_text(message.variables or None)) > limits.MESSAGE_CHARS:
        raise Failure(_("The message is longer than the limit of %(limit)s characters.", limit=limits.MESSAGE_CHARS))
    if door.user and _at_limit(door.user):
        raise TooMany(_("You already have %(limit)s answers under way. Wait for one to end.", limit=RUNS_PER_USER))
    if door.per_minute and not door.per_minute.take():
        raise TooMany(_("That is too many messages at once. Wait a minute."))
    if door.per_day and not door.per_day.take():
        raise TooMany(_("This chat has reached its limit for today. Come back tomorrow."))


def _at_limit(user: User) -> bool:
    # Counting everybody's reads one index, and nearly always settles it.
    if _RUNNING.count() < RUNS_PER_USER:
        return False
    return Run.objects.filter(conversation__user=user, status=Run.RUNNING).count() >= RUNS_PER_USER


def _follow(conversation: Conversation, message: Message) -> Message:
    last = _LAST_RUN.first(conversation.pk)
    if last and last.status in Run.UNFINISHED:
        raise Failure(_("The last answer is still under way. Wait for it, or stop it."))
    if message.retries is None:
        return message
    if not last or last.pk != message.retries:
        raise Failure(_("Only the last message can be retried."))
    Run.objects.filter(pk=last.pk).update(replaced=True)
    return replace(message, text=last.question, variables=message.variables or last.variables)
