"""Begins a sign-in by browser, and stores its token."""

import re
import secrets
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from graphs import access
from graphs.agents.mcp_target import challenge_of
from graphs.connections.holders import Holder
from graphs.credentials.oauth import Authorization, Site, Token, client_for
from graphs.engine.phrases import Failure, Phrase, _
from graphs.infra.database import in_database
from graphs.models import ApiToken, Connection, SignIn
from graphs.models.sign_ins import sealed

CODE_LIFE = timedelta(minutes=15)
_CODE_SIGNS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # none looks like another. Ten of them are too many to guess

signed_in = Signal()  # with `holder` and `connection`. The runs that wait for it can go on


async def begin(connection: Connection, holder: Holder, site: Site) -> Authorization:
    """Raises Failure. The connection need not be stored yet."""
    settings = await in_database(connection.for_oauth)
    earlier = await in_database(lambda: holder.sign_ins(connection).first()) if connection.pk else None
    challenge = earlier.challenge if earlier else None
    if settings.is_discovered and not challenge:
        challenge = await challenge_of(await in_database(connection.for_requests))
    return await (await client_for(settings)).begin(site, challenge, earlier.token if earlier else None)


@transaction.atomic
def store(connection: Connection, holder: Holder, token: Token) -> str:
    """For somebody in a messenger, returns the code that they must give the bot. Raises Failure."""
    stored = Connection.objects.select_for_update().filter(pk=connection.pk).first()
    if not stored or stored.terms != connection.terms:
        raise Failure(just_changed(connection))
    pin_issuer(connection, token)
    row = SignIn(connection=connection, terms=connection.terms, sealed_token=sealed(token))
    if holder.bot:
        code = "".join(secrets.choice(_CODE_SIGNS) for _place in range(10))
        row.bot, row.sender, row.code_digest = holder.bot, holder.sender, ApiToken.digest_of(code)
        row.save()
        return f"{code[:5]}-{code[5:]}"
    row.user, row.is_shared = holder.user, not connection.per_person
    (connection.sign_ins.all() if row.is_shared else connection.sign_ins.filter(user=holder.user)).delete()
    row.save()
    signed_in.send(SignIn, holder=holder, connection=connection)
    return ""


@transaction.atomic
def confirm(holder: Holder, code: str) -> bool:
    """Whether it is the code of a sign-in for this sender, which then serves them.

    Whoever opens a forwarded link sees the code, but cannot write to the bot as the sender.
    """
    digest = ApiToken.digest_of(code)
    rows = SignIn.objects.filter(bot=holder.bot, sender=holder.sender, made_at__gt=timezone.now() - CODE_LIFE)
    if not (holder.bot and (row := rows.filter(code_digest=digest).first())):
        return False
    holder.sign_ins(row.connection).delete()
    rows.filter(pk=row.pk).update(code_digest="")
    signed_in.send(SignIn, holder=holder, connection=row.connection)
    return True


def code_in(message: str) -> str:
    """Empty if nothing in it has the form of one."""
    half = f"([{_CODE_SIGNS}]{{5}})"
    found = re.search(rf"\b{half}-{half}\b|\A{half} ?{half}\Z", message.strip().upper())
    return "".join(found.groups("")) if found else ""


def listed_for(user: User) -> list[tuple[Connection, SignIn | None]]:
    """Their sign-ins, and the connections at which they could have one."""
    rows = user.sign_ins.select_related("connection__team").order_by("connection__name")
    for row in rows:
        row.has_ended |= not Holder(user).sign_ins(row.connection).filter(pk=row.pk).exists()  # only for the page
    own = [(row.connection, row) for row in rows]
    return [*own, *((connection, None) for connection in access.connections_without_own_sign_in(user))]


def lacks_a_shared_sign_in(connection: Connection) -> bool:
    if connection.per_person or not connection.signs_in_by_browser:
        return False
    return all(row.must_be_repeated or row.challenge for row in Holder().sign_ins(connection))


def never_confirmed(now: datetime) -> QuerySet[SignIn]:
    return SignIn.objects.exclude(code_digest="").filter(made_at__lte=now - CODE_LIFE)


def just_changed(connection: Connection) -> Phrase:
    return _("The connection “%(name)s” has just been changed. Try again.", name=connection.name)


def pin_issuer(connection: Connection, token: Token) -> None:
    if connection.client_id and token.issuer:
        Connection.objects.filter(pk=connection.pk, base_url=connection.base_url, issuer="").update(issuer=token.issuer)
