"""Who may write to a bot, and who has asked to."""

import re
from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone, translation

from chat.models import Bot, BotPerson, Outgoing
from graphs.engine.phrases import Failure, _
from graphs.infra.rate_limits import Quota
from graphs.messengers.interface import Arrival
from graphs.models.fields import one_line
from graphs.publishing.launches import note_publisher

STRANGERS_LISTED = 100
MOST_PEOPLE = 5_000
NAME_CHARS = 200

_IDS = {"telegram": r"[0-9]{1,20}", "slack": r"[UW][A-Z0-9]{1,30}"}


def set_open(bot: Bot, is_open: bool, user: User) -> None:
    Bot.objects.filter(pk=bot.pk).update(is_open=is_open)
    if is_open:
        note_publisher(bot.trigger.graph, user)


def turn_away(bot_id: UUID, message: Arrival) -> bool:
    """Lists the sender for the editors. Returns whether to tell them so, which is done once in a while."""
    about = {"name": one_line(message.name, NAME_CHARS), "message": one_line(message.text, NAME_CHARS)}
    about["place"] = "" if message.place.is_group else message.place.key
    BotPerson.objects.update_or_create(bot_id=bot_id, key=message.sender, defaults={**about, "at": timezone.now()})
    strangers = BotPerson.objects.filter(bot=bot_id, is_let_in=False)
    strangers.filter(pk__in=list(strangers.order_by("-at").values_list("pk", flat=True)[STRANGERS_LISTED:])).delete()
    return _telling(bot_id, message.sender).take()


def _telling(bot_id: UUID, key: str) -> Quota:
    return Quota(("turned away", bot_id, key), 1, timedelta(hours=1))


def checked_id(kind: str, given: str) -> str:
    """Raises Failure. A name would let nobody in, and can change hands."""
    if not re.fullmatch(_IDS[kind], key := given.strip()):
        sentence = _(
            "“%(text)s” is not an id. In Telegram that is a number, and in Slack it begins with U.", text=given[:80]
        )
        raise Failure(sentence)
    return key


@transaction.atomic
def let_in(bot: Bot, key: str) -> None:
    """Raises Failure."""
    if bot.people.filter(is_let_in=True).count() >= MOST_PEOPLE:
        raise Failure(_("At most %(limit)s people can be let in.", limit=MOST_PEOPLE))
    person, _is_new = bot.people.get_or_create(key=checked_id(bot.trigger.kind, key))
    _telling(bot.pk, person.key).give_back()  # so that they are told if they are removed again
    if bot.people.filter(pk=person.pk, is_let_in=False).update(is_let_in=True, message="", place="") and person.place:
        with translation.override(bot.trigger.language):
            Outgoing.post(bot.pk, person.place, text=str(_("You have been let in. Send your message again.")))
