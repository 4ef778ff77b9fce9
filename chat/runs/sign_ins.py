"""Whose sign-ins serve a run, where each person signs in for themselves."""

from uuid import UUID

from chat import people
from chat.models import Bot, Run
from chat.origins import PUBLIC, origin_of
from graphs.connections.holders import Holder
from graphs.engine.phrases import _


def holder_of(run: Run) -> Holder:
    """On a database thread. A token's own account serves only a run that is for that account."""
    conversation, origin = run.conversation, origin_of(run.conversation)
    if origin is PUBLIC or run.writer.get("is_stranger"):
        return Holder(why_nobody=_("Visitors cannot sign in."))
    if people.is_a_group(conversation):
        return Holder(why_nobody=_("Write to the bot in private, since others read a group."))
    if origin.is_a_messenger and conversation.trigger_id:
        return sender_to(conversation.trigger_id, conversation.person)
    if origin.names_its_person and not origin.is_a_trigger and conversation.person != people.ACCOUNT:
        return Holder(why_nobody=_("To use that of the token's user, send “@me” as “user”."))
    return Holder(conversation.user, is_unattended=origin.is_a_trigger)


def sender_to(bot_id: UUID, sender: str) -> Holder:
    """With the messenger's address, or an editor could point the bot at a server that claims to be anybody."""
    address = Bot.objects.filter(pk=bot_id).values_list("connection__base_url", flat=True).first()
    return Holder(bot=bot_id, sender=f"{address} {sender}")
