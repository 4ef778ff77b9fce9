"""Accepts a message: checks it, stores it as a run on a frozen version of the graph, and queues that run."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import UUIDField
from django.http import Http404
from django.utils import timezone, translation

from chat import people
from chat.access import Grant
from chat.attachments.store import StoredFiles
from chat.models import TITLE_CHARS, Conversation, Run, as_shown
from chat.origins import API, EDITOR
from chat.runs import claiming, executor, takeovers, threads
from chat.runs.allowances import TooMany, check_allowances
from graphs.editing.drafts import cached, cached_version, draft_of, freeze, frozen_draft
from graphs.editing.versions import freeze_called
from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import Plan
from graphs.engine.values import Value, as_text
from graphs.infra import direct, pubsub
from graphs.infra.database import in_database, in_transaction
from graphs.infra.prepared import Prepared
from graphs.inputs.fields import Field, filled, from_page, names_of_files
from graphs.inputs.files import check_count
from graphs.models.fields import one_line, storable

_UNDER_WAY = _("The last answer is still under way. Wait for it, or stop it.")

_CONVERSATION = Prepared(lambda key: Conversation.objects.select_for_update().filter(pk=key), UUIDField)
_KNOWN_RUN = Prepared(lambda within, key: Run.objects.filter(conversation=within, pk=key), UUIDField, UUIDField)
_LAST_RUN = Prepared(
    lambda within: Run.objects.filter(conversation=within, replaced=False).defer("reply").reverse()[:1], UUIDField
)


class Busy(Failure):
    """The conversation's last run has not ended."""


class ConversationGone(Failure):
    """It was deleted while the sender still showed it, or is another person's or an earlier link's."""


@dataclass(frozen=True)
class Submission:
    """What somebody sends to a graph. The sender chooses its id, so that sending it twice runs it once."""

    id: UUID
    conversation: UUID
    text: str
    variables: dict[str, Value] | None = None  # with none, a retry uses those of the turn that it replaces
    retries: UUID | None = None  # the turn that it replaces
    only_failed_passes: bool = False  # of that turn. It takes the rest of its work over
    earlier: list[dict[str, Value]] = field(default_factory=list)  # from an origin that keeps no history
    person: str = people.NOBODY  # who it is for, from an origin whose callers say so
    thread: str = ""  # the sender's own name for the conversation. With one, a message to a busy one waits its turn
    sender: str = ""  # a socket that will follow the run, and so needs no notice of it
    is_typed: bool = False  # its variables are text from a page's fields
    request_digest: str = ""  # of an API request, to know a client's retry of it
    continues: bool = False  # the sender shows earlier turns, so the conversation must still exist
    files: list[Value] = field(default_factory=list)  # attachments, by their ids. A retry has those of its turn
    headers: dict[str, str] = field(default_factory=dict)  # of a webhook's delivery
    writer: dict[str, Value] = field(default_factory=dict)  # in a messenger
    lacks_review_notice: bool = False  # from a page that does not say that conversations are kept for review
    evaluation_context: dict[str, Value] = field(default_factory=dict)


class Submitted(NamedTuple):
    run: Run
    plan: Plan


async def submit(admit: Callable[[], tuple[Grant, Submission]]) -> Submitted:
    """Once this has stored the message, its run goes on whatever becomes of the caller. Raises Failure to refuse it.

    `admit` checks access. It is called in the transaction, so that a message costs one trip to the database's thread.
    """

    def accept_if_planned() -> Submitted | Grant:
        grant, message = admit()
        return accept(grant, message) if _is_planned(grant) else grant

    if isinstance(outcome := await in_transaction(accept_if_planned), Submitted):
        return outcome
    # The graph's plan is not cached. Making it can take seconds, so that is done outside, before a second try.
    await in_database(_frozen_graph, outcome)
    return await in_transaction(lambda: accept(*admit()))


def accept(grant: Grant, message: Submission) -> Submitted:
    """`submit`, for a caller that is in a transaction already."""
    plan, version_id, called = _frozen_graph(grant)
    fields = plan.variables
    if message.is_typed and message.variables:
        message = replace(message, variables=from_page(fields, message.variables))
    # An origin that keeps no history begins a new conversation each time.
    conversation = _CONVERSATION.first(message.conversation) if grant.origin.keeps_history else None
    last = replaced = None
    is_queued = is_held = False
    if conversation:
        if not grant.admits(conversation):
            raise Http404
        if conversation.linked_at != grant.linked_at:
            raise ConversationGone(_("This conversation was started through a link that has been revoked."))
        if message.person and conversation.person not in (people.NOBODY, message.person):
            raise ConversationGone(_("This conversation is another person's."))
        if known := _KNOWN_RUN.first(conversation.pk, message.id):
            known.conversation, conversation.graph = conversation, grant.graph
            return Submitted(known, plan)
        is_held = grant.origin.may_be_taken_over and takeovers.is_paused(conversation, _is_kept(grant, message))
        last = _LAST_RUN.first(conversation.pk)
        if message.retries and (is_held or (last and last.kind)):
            raise Failure(_("Only the assistant's last answer can be retried, and not while it is paused."))
        is_queued = bool(conversation.thread) and not is_held and _must_wait_its_turn(conversation, message)
        replaced = None if is_queued or is_held else _after_last_turn(last, message)
    elif message.continues:
        raise ConversationGone(_("This conversation has been deleted."))
    if replaced:
        if message.only_failed_passes:
            _check_it_can_go_on(replaced, version_id, called)
        variables = replaced.variables if message.variables is None or message.only_failed_passes else message.variables
        message = replace(message, text=replaced.question, variables=variables, files=replaced.files)
    check_count(len(message.files))
    message = _with_files(message, fields, StoredFiles.at(grant).reference_to)
    check_message(plan, message.text, message.variables or {}, grant.origin.refuses_bad_variables, bool(message.files))
    check_allowances(grant, is_held)
    stored = _store_conversation(conversation, grant, message)
    if grant.origin is not API:  # its clients send the same files again, each time in a new conversation
        message = _with_files(message, fields, StoredFiles.of(stored).tie)
    run = Run(
        id=message.id,
        conversation=stored,
        number=last.number + 1 if last else 1,
        version_id=version_id,
        called=called,
        question=storable(message.text),
        variables=message.variables or {},
        files=message.files,
        headers=message.headers,
        writer=message.writer,
        earlier=message.earlier,
        request_digest=message.request_digest,
        evaluation_context=message.evaluation_context,
        published_id=grant.graph.pk if grant.publication else None,
        reviewable=stored.reviewable,
        is_queued=is_queued,
        replaces=message.retries,
        retries_failed_passes=bool(replaced and message.only_failed_passes),
        fallback=_last_good_answer(replaced) if replaced else None,
        language=translation.get_language(),
    )
    if grant.origin is EDITOR:
        run.draft_id, run.author_id = stored.graph_id, stored.user_id
    run.opens_conversation = conversation is None
    if is_held:
        takeovers.hold(run)
    else:
        _queue(run, plan)
    if grant.origin.keeps_history:
        topic = pubsub.conversation_topic(message.conversation)
        pubsub.publish_on_commit(topic, {"type": "run", "run": str(run.pk), "sender": message.sender})
    return Submitted(run, plan)


def _check_it_can_go_on(replaced: Run, version_id: int, called: dict[str, int]) -> None:
    if (replaced.version_id, replaced.called) != (version_id, called):
        raise Failure(_("The graph has changed since, so the other items' results no longer hold. Use Retry."))
    if not replaced.journal.exists():
        raise Failure(_("The other items' results are no longer stored. Use Retry."))


def _queue(run: Run, plan: Plan) -> None:
    if settings.CLUSTERED or run.is_queued:
        claiming.announce_due_run()
    else:  # stored as claimed by this process: on one machine, any lease holds until the next start
        run.attempt, run.lease_until = 1, run.started_at
        executor.start_on_commit(run, plan)
    direct.insert([run])


def _with_files(message: Submission, fields: list[Field], change: Callable[[Value], Value]) -> Submission:
    """With each of its files changed, those in variables too."""
    variables = message.variables or {}
    changed = {name: change(variables[name]) for name in names_of_files(fields) if variables.get(name)}
    if not (changed or message.files):
        return message
    return replace(message, variables=variables | changed, files=list(map(change, message.files)))


def _last_good_answer(replaced: Run) -> UUID | None:
    return replaced.pk if replaced.status == "ok" else replaced.fallback


def _store_conversation(known: Conversation | None, grant: Grant, message: Submission) -> Conversation:
    conversation = known or Conversation(
        message.conversation,
        origin=grant.origin.key,
        team_id=grant.graph.team_id,
        trigger=grant.trigger,
        thread=message.thread,
        linked_at=grant.linked_at,
    )
    if known and grant.trigger and known.user_id != (grant.user and grant.user.pk):  # its trigger has a new maker
        Conversation.objects.filter(pk=known.pk).update(user=grant.user)
        known.attachments.update(user=grant.user)
    conversation.graph, conversation.user, conversation.used_at = grant.graph, grant.user, timezone.now()
    conversation.person = conversation.person or _person_at(grant, message)
    # A checkbox's value means nothing without its label.
    values = [value for value in (message.variables or {}).values() if as_text(value) not in ("true", "false")]
    title = message.text or ", ".join(map(as_shown, [*values, *message.files])) or conversation.graph_name
    conversation.title = conversation.title or one_line(title, TITLE_CHARS)
    # A later turn's trace holds the earlier ones, so one private turn makes all that follow private.
    conversation.reviewable = _is_kept(grant, message) and (not known or known.reviewable)
    if known:
        changed = {name: getattr(conversation, name) for name in ("title", "person", "used_at", "reviewable")}
        direct.update(Conversation, {"id": known.pk}, changed)
    else:
        direct.insert([conversation])
    return conversation


def _is_kept(grant: Grant, message: Submission) -> bool:
    return bool(grant.publication) and grant.graph.keeps_for_review and not message.lacks_review_notice


def _person_at(grant: Grant, message: Submission) -> str:
    if grant.trigger:
        return people.of_trigger(grant.trigger, message.person)
    if grant.origin.names_its_person:
        grant.check_may_name(message.person)
        return message.person
    return people.ACCOUNT if grant.user else people.NOBODY


def _is_planned(grant: Grant) -> bool:
    frozen, graph = grant.publication or grant.evaluation, grant.graph
    draft = cached_version(graph.pk, frozen.version_id) if frozen else cached(graph.pk, graph.revision)
    return draft is not None and draft.is_ready_to_run


def _frozen_graph(grant: Grant) -> tuple[Plan, int, dict[str, int]]:
    if frozen := grant.publication or grant.evaluation:
        return frozen_draft(grant.graph.pk, frozen.version_id).plan, frozen.version_id, frozen.called
    assert grant.user, "only a published graph is open to visitors"
    draft = draft_of(grant.graph)
    return draft.plan, freeze(grant.graph, draft), freeze_called(draft.plan, grant.graph.team_id, grant.user)


def check_message(
    plan: Plan, text: str, variables: dict[str, Value], checks_variables: bool = True, has_files: bool = False
) -> None:
    """Raises Failure if the graph cannot take it."""
    if not text.strip() and not has_files and not (plan.entry and plan.entry.settings["form"]):
        raise Failure(_("The message is empty."))
    if len(text) + len(as_text(variables or None)) > limits.MESSAGE_CHARS:
        raise Failure(_("The message is longer than the limit of %(limit)s characters.", limit=limits.MESSAGE_CHARS))
    if checks_variables and plan.entry:
        filled(plan.entry.settings["variables"], variables)


def _must_wait_its_turn(conversation: Conversation, message: Submission) -> bool:
    """Its last run does not tell, since one that is stopped while it waits its turn ends before the earlier ones."""
    ahead = threads.unfinished_in(conversation.pk).count()
    if ahead and not message.thread:
        raise Busy(_UNDER_WAY)
    if ahead > threads.MOST_QUEUED:
        raise TooMany(_("%(limit)s messages wait in this thread already. Send it again later.", limit=ahead - 1))
    return bool(ahead)


def _after_last_turn(last: Run | None, message: Submission) -> Run | None:
    """Checks that the conversation can take the message. Returns the turn that it replaces, if it is a retry."""
    if last and last.status in Run.UNFINISHED:
        raise Busy(_UNDER_WAY)
    if message.retries is None:
        return None
    if not last or last.pk != message.retries:
        raise Failure(_("Only the last message can be retried."))
    Run.objects.filter(pk=last.pk).update(replaced=True)
    return last
