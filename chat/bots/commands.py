"""What a person can tell the bot itself. Each command returns what the bot says to it."""

from collections.abc import Callable

from chat import people
from chat.access import Grant
from chat.journal import stored_facts
from chat.models import Conversation, Outgoing, Run, Takeover
from chat.runs import takeovers, threads
from chat.runs.sign_ins import sender_to
from chat.runs.steering import stop_on_commit
from chat.triggers.firing import conversation_in
from graphs.editing.drafts import frozen_draft
from graphs.engine.phrases import Phrase, _
from graphs.messengers.interface import Arrival
from graphs.models import SignIn

Command = Callable[[Grant, Arrival, str], Phrase | str]  # the last is the sign that commands begin with


def command_in(message: Arrival) -> Command | None:
    """Telegram's /start may have a word after it, from the link that was followed."""
    first, _space, rest = message.text.lower().partition(" ")
    is_one = first.startswith(("/", "!")) and not message.files and (not rest or first == "/start")
    return _COMMANDS.get(first[1:]) if is_one else None


def person_of(message: Arrival) -> str:
    return people.NOBODY if message.place.is_group else message.sender


def conversation_of(grant: Grant, message: Arrival) -> Conversation | None:
    assert grant.trigger
    return conversation_in(grant.trigger, message.place.key, person_of(message))


def _greet(grant: Grant, message: Arrival, sign: str) -> str:
    assert grant.publication
    entry = frozen_draft(grant.graph.pk, grant.publication.version_id).plan.entry
    greeting = (entry and entry.settings["greeting"]) or _("Ask anything.")
    commands = _(
        "%(sign)snew starts anew, and %(sign)sstop stops an answer. %(sign)smemory shows what is remembered about you.",
        sign=sign,
    )
    return f"{greeting}\n\n{commands}"


def _start_anew(grant: Grant, message: Arrival, sign: str) -> Phrase | str:
    """In a group others may, or a question to somebody who has gone would hold the rest up for ever."""
    if conversation := conversation_of(grant, message):
        unfinished = threads.unfinished_in(conversation.pk).only("writer")
        if grant.is_a_visitors and message.place.is_group:
            is_taken_over = Takeover.objects.filter(conversation=conversation).exists()
            if is_taken_over or not all(run.writer["is_stranger"] for run in unfinished.all()):
                return _("Just now, only somebody who has been let in can start anew here.")
        Conversation.objects.filter(pk=conversation.pk).update(thread="")
        stop_on_commit(unfinished)
        takeovers.hand_back(conversation.pk)
    assert grant.trigger
    said = str(_("This is a new conversation."))
    Outgoing.post(grant.trigger.pk, message.place.key, text=said, reply_to=message.handle, follows_answers=True)
    return ""


def _stop(grant: Grant, message: Arrival, sign: str) -> Phrase | str:
    """The sender's own answer, and their messages that wait their turn. Each says that it was stopped."""
    conversation = conversation_of(grant, message)
    unfinished = threads.unfinished_in(conversation.pk).only("writer") if conversation else Run.objects.none()
    own = [run for run in unfinished if run.writer["id"] == message.sender]
    stop_on_commit(own)
    return "" if own else _("No answer to you is under way.")


def _memory(grant: Grant, message: Arrival, sign: str) -> Phrase | str:
    if message.place.is_group:
        return _("Nothing about you is kept or used in a group.")
    if not (facts := stored_facts.listed(_of_the_person(grant, message))):
        return _("No facts about you are remembered.")
    return "\n".join(
        [*(f"• {fact['text']}" for fact in facts), "", str(_("%(sign)sforget deletes these facts.", sign=sign))]
    )


def _forget(grant: Grant, message: Arrival, sign: str) -> Phrase | str:
    if not message.place.is_group:
        conversation = _of_the_person(grant, message)
        stored_facts.forget(conversation, {fact["id"] for fact in stored_facts.listed(conversation)})
    return _memory(grant, message, sign)


def _sign_out(grant: Grant, message: Arrival, sign: str) -> Phrase:
    assert grant.trigger
    own = SignIn.objects.filter(bot=grant.trigger.pk, sender=sender_to(grant.trigger.pk, message.sender).sender)
    names = sorted(set(own.values_list("connection__name", flat=True)))
    own.delete()
    return _("You have signed out of: %(names)s.", names=", ".join(names)) if names else _("You have not signed in.")


def _of_the_person(grant: Grant, message: Arrival) -> Conversation:
    """One that is not stored, to look up what is kept for them."""
    graph = grant.graph
    return Conversation(
        graph=graph, team_id=graph.team_id, origin=grant.origin.key, trigger=grant.trigger, person=message.sender
    )


_COMMANDS: dict[str, Command] = {
    "start": _greet,
    "help": _greet,
    "new": _start_anew,
    "stop": _stop,
    "memory": _memory,
    "forget": _forget,
    "signout": _sign_out,
}
