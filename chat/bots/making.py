"""Gives a graph a bot, for the page and the API alike."""

from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import get_language

from chat.models import TITLE_CHARS, Bot, Trigger, announce_bots
from chat.triggers.firing import key_of
from chat.triggers.making import TRIGGERS_PER_GRAPH
from graphs.engine.phrases import Failure, _
from graphs.messengers.interface import Account, BadToken, Identity, identity_of
from graphs.models import Connection
from graphs.models.fields import one_line

_TAKEN = _("This bot already answers for a graph. Pause or delete it there first.")


def listening() -> QuerySet[Bot]:
    """Also those that cannot answer, so that they can say so. A paused one listens until another takes its token."""
    has_its_token = Q(identity__isnull=False, connection__team=F("trigger__graph__team"))
    return Bot.objects.filter(Q(trigger__paused=False) | has_its_token, trigger__graph__deleted_at=None)


def holding_their_tokens() -> QuerySet[Bot]:
    """Those whose token no other graph can take."""
    return listening().filter(trigger__paused=False, connection__team=F("trigger__graph__team"))


def account_of(bot: Bot) -> Account:
    """Raises Failure."""
    if not (bot.connection and bot.connection.team_id == bot.trigger.graph.team_id):
        raise Failure(_("Its connection has been deleted, or is another team's. Give it a token again."))
    return bot.connection.for_messages()


@transaction.atomic
def connect(trigger: Trigger, connection: Connection, identity: Identity, user: User) -> Bot:
    """For a new trigger, or one that is given another token. Raises Failure."""
    if trigger._state.adding and trigger.graph.triggers.count() >= TRIGGERS_PER_GRAPH:
        raise Failure(_("A graph has at most %(limit)s triggers.", limit=TRIGGERS_PER_GRAPH))
    trigger.name = one_line(trigger.name or identity.name, TITLE_CHARS)
    trigger.maker, trigger.language = user, get_language()
    trigger.save(update_fields=None if trigger._state.adding else ["name", "maker", "language"])
    bot, _is_new = Bot.objects.update_or_create(trigger=trigger, defaults={"connection": connection})
    claim_identity(bot.pk, connection.for_messages(), identity)
    announce_bots()
    return bot


def claim_identity(bot_id: UUID, account: Account, identity: Identity) -> None:
    """Two listeners would each get some of a bot's messages. Raises Failure."""
    key = key_of(f"{account.messenger} {account.address} {identity.id}")
    Bot.objects.filter(identity=key).exclude(pk__in=holding_their_tokens().values("pk")).update(identity=None)
    link = identity.link[:500] if identity.link.startswith("https://") else ""
    about = {"name": one_line(identity.name, 200), "link": link, "hears_mentions": identity.hears_mentions}
    try:
        with transaction.atomic():
            Bot.objects.filter(pk=bot_id).update(identity=key, **about)
    except IntegrityError:
        raise BadToken(_TAKEN) from None


def take_its_token_back(bot: Bot) -> None:
    """Before a paused bot is resumed. Raises Failure, as when another graph has the token now."""
    account = account_of(bot)
    if bot.identity is None:
        identity = async_to_sync(identity_of)(account)
        with transaction.atomic():
            claim_identity(bot.pk, account, identity)
