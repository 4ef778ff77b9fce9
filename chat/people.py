"""Who a run is for. What a graph keeps for a person lasts across their conversations, and nobody else is given it.

`Conversation.person` is `ACCOUNT`, an outside key such as a customer's id, or `NOBODY`. An outside key is scoped to
whoever gave it, the conversation's trigger or else its account, so no caller can name another's people.
"""

from chat.models import PERSON_CHARS, Conversation, Trigger
from chat.origins import origin_of
from graphs.engine.phrases import Failure, _
from graphs.models.fields import storable

ACCOUNT = "@me"
NOBODY = ""


def outside_key(given: str) -> str:
    """Raises Failure. A key is never shortened or mended, since two people might then have the same one."""
    if len(given) > PERSON_CHARS or storable(given) != given:
        raise Failure(_("It must be text of at most %(limit)s characters.", limit=PERSON_CHARS))
    return given


def of_trigger(trigger: Trigger, named: str) -> str:
    """A schedule is a person of its own."""
    return f"schedule-{trigger.pk}" if trigger.kind == Trigger.Kind.SCHEDULE else named


def is_a_group(conversation: Conversation) -> bool:
    """Each of its runs has a writer, but it has no person, so nothing that is kept for one is used in it."""
    return origin_of(conversation).is_a_messenger and conversation.person == NOBODY


def name_of(conversation: Conversation) -> str:
    """What a template reads as `user`, unless the run has a writer."""
    if conversation.person == ACCOUNT and not origin_of(conversation).is_a_trigger:  # no sender passes for its maker
        return conversation.user.username if conversation.user else NOBODY
    return conversation.person
