"""Accepts a message: checks it, and stores it as a run on a frozen version of the graph."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from chat.models import TITLE_CHARS, Conversation, Run
from graphs import access
from graphs.editing.drafts import draft_of, freeze
from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import Plan
from graphs.engine.values import Value, as_text
from graphs.models.fields import one_line, storable
from graphs.nodes import references
from graphs.services import directory_for

RUNS_PER_USER = 500


@dataclass(frozen=True)
class Message:
    id: UUID
    conversation: UUID
    text: str
    variables: dict[str, Value]
    retries: UUID | None = None  # the turn that it replaces


def accept(user: User, graph_id: UUID, message: Message) -> tuple[Run, Plan | None]:
    """Returns the run, and the plan to execute unless the message had been accepted before."""
    graph = access.graph(user, graph_id)
    draft = draft_of(graph)
    version_id = freeze(graph, draft)
    with transaction.atomic():
        conversation = Conversation.objects.select_for_update().filter(pk=message.conversation).first()
        if conversation and (conversation.user_id, conversation.graph_id) != (user.pk, graph.pk):
            raise Http404
        if known := Run.objects.filter(pk=message.id).first():
            if known.conversation_id != message.conversation:
                raise Http404
            return known, None
        if conversation:
            message = _follow(conversation, message)
        check_message(message.text, message.variables)
        check_runnable(draft.plan, graph.team_id, user)
        if Run.objects.filter(conversation__user=user, status=Run.RUNNING).count() >= RUNS_PER_USER:
            raise Failure(_("You already have %(limit)s answers under way. Wait for one to end.", limit=RUNS_PER_USER))
        is_new, conversation = not conversation, conversation or Conversation(message.conversation)
        conversation.graph, conversation.user, conversation.used_at = graph, user, timezone.now()
        conversation.title = conversation.title or one_line(message.text, TITLE_CHARS)
        conversation.save(force_insert=is_new)
        run = Run(
            message.id,
            conversation=conversation,
            version_id=version_id,
            question=storable(message.text),
            variables=message.variables,
            replaces=message.retries,
        )
        run.save(force_insert=True)
    return run, draft.plan


def check_message(text: str, variables: dict[str, Value]) -> None:
    if not text.strip():
        raise Failure(_("The message is empty."))
    if len(text) + len(as_text(variables or None)) > limits.MESSAGE_CHARS:
        raise Failure(_("The message is longer than the limit of %(limit)s characters.", limit=limits.MESSAGE_CHARS))


def check_runnable(plan: Plan, team_id: int, user: User | None) -> None:
    problems = plan.errors or (
        references.check(plan, directory_for(team_id, user)) if references.called_graphs(plan) else []
    )
    if errors := [problem for problem in problems if problem.level == "error"]:
        raise Failure(_("The graph cannot run yet. %(cause)s", cause=errors[0].message))


def _follow(conversation: Conversation, message: Message) -> Message:
    last = conversation.runs.defer("reply").last()
    if last and last.status == Run.RUNNING:
        raise Failure(_("The last answer is still under way. Wait for it, or stop it."))
    if message.retries is None:
        return message
    if not last or last.pk != message.retries:
        raise Failure(_("Only the last message can be retried."))
    Run.objects.filter(pk=last.pk).update(replaced=True)
    return Message(message.id, message.conversation, last.question, message.variables or last.variables, last.pk)
