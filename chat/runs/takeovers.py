"""An editor answers in the assistant's place, in one conversation that is kept for review.

What is said meanwhile is stored as turns that run no graph, so pages and messengers show it as they show any other.
Call each function in a transaction.
"""

from itertools import groupby
from typing import Any
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.utils import timezone, translation

from chat.inbox import alerts
from chat.journal import stored_transcript
from chat.journal.transcript import Item, Transcript
from chat.models import Alert, Bot, Conversation, MemoryRecord, Outgoing, Run, Takeover, as_asked, wake_bot
from chat.origins import PUBLIC, origin_of
from chat.runs import threads
from chat.runs.steering import stop_on_commit
from graphs import access
from graphs.engine import limits
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value
from graphs.infra import pubsub
from graphs.models.fields import storable
from graphs.providers.messages import user_message

RECORD_KEY = "#takeover"  # of what was said, as one turn that the history and every memory hold
REASON_CHARS = 1_000

_BY_AN_EDITOR = "[Written by a person from the team, who took over for a while:]"


def call_the_team(run: Run, reason: str) -> None:
    """For a step or a tool. The run goes on to its end, and the assistant is then silent. Raises Failure."""
    conversation = _locked(run.conversation_id)
    if not origin_of(conversation).may_be_taken_over:
        raise Failure(_("A person can take over only on a chat page or in a messenger."))
    if not (conversation.reviewable and conversation.graph.keeps_for_review):
        raise Failure(_("Nobody can take this conversation over, since it is not kept for review."))
    if not Takeover.objects.filter(conversation=conversation).exists():
        _pause(conversation, reason=storable(reason.strip()[:REASON_CHARS]))
        alerts.tell(conversation.graph, Alert.Kind.CALLED, run.language)


def take_over(conversation_id: UUID, user: User) -> None:
    """Stops the answer under way. It stays with a colleague who has it, until this user writes. Raises Failure."""
    conversation = _locked(conversation_id)
    _check_it_goes_on(conversation)
    takeover = Takeover.objects.filter(conversation=conversation).first() or _pause(conversation)
    if not conversation.runs.filter(kind=Run.Kind.NOTICE, number__gt=takeover.after).exists():
        _add_turn(conversation, Run.Kind.NOTICE, _("A person from the team has joined."), user)
    Takeover.objects.filter(pk=takeover.pk, user=None).update(user=user)
    stop_on_commit(threads.unfinished_in(conversation_id).only("pk"))


def write(conversation_id: UUID, user: User, text: str, turn_id: UUID) -> None:
    """The page chooses the turn's id, so that sending it twice sends it once. Raises Failure."""
    conversation = _locked(conversation_id)
    if Run.objects.filter(pk=turn_id).exists():
        return
    if not text.strip():
        raise Failure(_("The message is empty."))
    if len(text) > limits.MESSAGE_CHARS:
        raise Failure(_("The message is longer than the limit of %(limit)s characters.", limit=limits.MESSAGE_CHARS))
    if not Takeover.objects.filter(conversation=conversation).update(awaits_reply=False, user=user):
        raise Failure(_("It was not sent, because the assistant has the conversation. Take it over first."))
    take_over(conversation_id, user)
    _add_turn(conversation, Run.Kind.EDITOR, storable(text), user, turn_id)


def note_as_seen(turn: Run) -> None:
    """An editor's message has been sent to a chat page that shows its conversation."""
    Run.objects.filter(pk=turn.pk).update(writer=turn.writer | {"is_unseen": False})


def hand_back(conversation_id: UUID, user: User | None = None) -> None:
    conversation = _locked(conversation_id)
    if not (takeover := Takeover.objects.filter(conversation=conversation).first()):
        return
    takeover.delete()
    _record_what_was_said(_add_turn(conversation, Run.Kind.NOTICE, _("The assistant is back."), user), takeover.after)


def note_as_undelivered(turn: Run, cause: str) -> None:
    """A messenger has refused an editor's message, perhaps after the conversation was handed back."""
    conversation = _locked(turn.conversation_id)
    Run.objects.filter(pk=turn.pk).update(error=cause)
    records = MemoryRecord.objects.filter(run__conversation=conversation, key=RECORD_KEY).order_by("pk")
    if stale := records.filter(run__number__gt=turn.number).select_related("run").first():
        after = records.filter(run__number__lt=turn.number).values_list("run__number", flat=True).last() or 0
        _record_what_was_said(stale.run, after)


def _record_what_was_said(notice: Run, after: int) -> None:
    """For the model: the turns between that number and the notice, less those that were not delivered."""
    turns = Run.objects.filter(conversation=notice.conversation_id, number__gt=after, number__lt=notice.number)
    if said := list(turns.filter(kind__in=(Run.Kind.HELD, Run.Kind.EDITOR), error="")):
        record = {"messages": _as_messages(said)}
        MemoryRecord.objects.update_or_create(run=notice, key=RECORD_KEY, defaults={"record": record})
    else:
        MemoryRecord.objects.filter(run=notice, key=RECORD_KEY).delete()


def is_paused(conversation: Conversation, stays_kept: bool) -> bool:
    """As a message arrives. Once no editor can read the conversation, the assistant has it back."""
    paused = conversation.reviewable and Takeover.objects.filter(conversation=conversation).exists()
    if paused and not stays_kept:
        hand_back(conversation.pk)
    return paused and stays_kept


def hold(run: Run) -> None:
    """Stores a new message that the assistant is not to answer."""
    for name, value in _without_a_graph(Run.Kind.HELD, "").items():
        setattr(run, name, value)
    run.save(force_insert=True)
    Takeover.objects.filter(conversation=run.conversation).update(awaits_reply=True)


def has_ended(conversation: Conversation) -> bool:
    """Whether its person can no longer be reached in it."""
    if origin_of(conversation).is_a_messenger:
        return not (conversation.thread and conversation.trigger_id)
    return origin_of(conversation) is PUBLIC and not access.has_the_link_of(
        conversation.linked_at, conversation.graph_id
    )


def is_shut_out(conversation: Conversation) -> bool:
    """Whether its person may no longer write to the bot."""
    bot = Bot.objects.filter(pk=conversation.trigger_id, is_open=False).first() if conversation.trigger_id else None
    return bool(bot and conversation.person and not bot.people.filter(key=conversation.person, is_let_in=True).exists())


def _locked(conversation_id: UUID) -> Conversation:
    """As storing a message locks it."""
    if not (found := Conversation.objects.select_for_update(no_key=True).filter(pk=conversation_id).first()):
        raise Failure(_("This conversation has been deleted."))
    return found


def _check_it_goes_on(conversation: Conversation) -> None:
    if has_ended(conversation):
        raise Failure(_("This conversation has ended, and its person can no longer be reached in it."))


def _pause(conversation: Conversation, reason: str = "") -> Takeover:
    """Messages that wait their turn are now the editor's to answer."""
    numbers = conversation.runs.values_list("number", flat=True)
    after = (numbers.filter(is_queued=True).first() or (numbers.last() or 0) + 1) - 1
    conversation.runs.filter(is_queued=True).update(is_queued=False, **_without_a_graph(Run.Kind.HELD, ""))
    if conversation.trigger_id:
        wake_bot(conversation.trigger_id)
    return Takeover.objects.create(conversation=conversation, reason=reason, after=after)


def _without_a_graph(kind: str, text: str) -> dict[str, Any]:
    items = {"said": Item("said", "answer", "", [0], [text], done=True)} if text else {}
    reply = stored_transcript.write(Transcript(items, status="ok", reached_exit=True))
    return {"kind": kind, "status": "ok", "reply": reply, "published_id": None}


def _add_turn(
    conversation: Conversation, kind: str, text: Phrase | str, user: User | None, turn_id: UUID | None = None
) -> Run:
    last = conversation.runs.defer("reply").last()
    assert last, "a conversation is stored with its first turn"
    with translation.override(last.language):
        fields = _without_a_graph(kind, str(text))
    is_for_a_page = kind == Run.Kind.EDITOR and not origin_of(conversation).is_a_messenger
    turn = conversation.runs.create(
        id=turn_id or uuid4(),
        number=last.number + 1,
        version_id=last.version_id,
        language=last.language,
        writer=({"name": user.username} if user else {}) | ({"is_unseen": True} if is_for_a_page else {}),
        reviewable=True,
        **fields,
    )
    Conversation.objects.filter(pk=conversation.pk).update(used_at=timezone.now())
    pubsub.publish_on_commit(pubsub.conversation_topic(conversation.pk), {"type": "run", "run": str(turn.pk)})
    if conversation.trigger_id and conversation.thread:
        Outgoing.post(conversation.trigger_id, conversation.thread, run=turn)
    return turn


def _as_messages(said: list[Run]) -> list[dict[str, Value]]:
    """They begin with the person, end with the team and alternate, as providers want."""
    messages: list[dict[str, Value]] = [] if said[0].kind == Run.Kind.HELD else [user_message("[No new message.]", [])]
    for kind, group in groupby(said, lambda turn: turn.kind):
        turns = list(group)
        if kind == Run.Kind.HELD:
            text = "\n\n".join(as_asked(turn.question, turn.variables) for turn in turns)
            messages.append(user_message(text, [file for turn in turns for file in turn.files]))
        else:
            text = "\n\n".join(stored_transcript.read(turn.reply).answer for turn in turns)
            messages.append({"role": "assistant", "content": f"{_BY_AN_EDITOR}\n{text}"})
    if said[-1].kind == Run.Kind.HELD:
        messages.append({"role": "assistant", "content": "[The assistant was paused, and nobody answered this.]"})
    return messages
