"""Gives a run a connection's access token. Of all the runs and processes that need a new one, one renews it."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from functools import cache

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from graphs.connections.holders import Holder
from graphs.connections.sign_ins import just_changed, pin_issuer
from graphs.credentials.oauth import GrantEnded, Token, client_for, failure_for
from graphs.credentials.service import HttpService, Rejection
from graphs.engine.phrases import Failure, LimitReached, NotActed, Phrase, SignInNeeded, _
from graphs.infra.database import in_database, in_transaction, retrying
from graphs.models import Connection, SignIn
from graphs.models.sign_ins import sealed
from graphs.providers.closing import on_close

RENEWAL_SECONDS = 20
LEASE = timedelta(seconds=RENEWAL_SECONDS + 5)  # after it, a process that was renewing counts as dead
PAUSE = timedelta(seconds=3)  # those who waited for a renewal that failed take its failure as theirs
POLL_SECONDS = 0.05

_renewals: set[asyncio.Task[Token]] = set()


@on_close
async def wait_for_renewals() -> None:
    if tasks := [task for task in _renewals if task.get_loop() is asyncio.get_running_loop()]:
        await asyncio.wait(tasks)


class NobodyToSignIn(NotActed, LimitReached):
    """It fails a trigger's run, so that its editors are alerted. An agent would otherwise go on without its tools."""


def service_for(connection: Connection, holder: Callable[[], Holder]) -> HttpService:
    """`holder` is called on a database thread, and only if there are tokens."""
    return connection.for_requests(StoredTokens(connection, holder) if connection.has_tokens else None)


class StoredTokens:
    def __init__(self, connection: Connection, holder: Callable[[], Holder]) -> None:
        self._connection = connection
        self._holder = cache(holder)
        self._settings = connection.for_oauth()

    async def access_token(self, rejection: Rejection | None = None) -> str:
        while True:
            row = await in_database(self._row)
            token = row.token
            is_rejected = bool(token and rejection and token.access == rejection.token)
            usable = token.access if token and not (is_rejected or token.has_expired) else ""
            can_be_renewed = not self._settings.by_browser or bool(token and token.has_refresh_token)
            if rejection and is_rejected and rejection.wants_more_scope:
                await in_transaction(_unchanged(row).update, challenge=rejection.challenge)
                raise await in_database(self._lack, row, wants_more_scope=True)
            if not can_be_renewed and row.has_ended != (not usable):
                # Only for the pages. One 401 may concern one address, so the token is tried again all the same.
                await in_transaction(_unchanged(row).update, has_ended=not usable)
            if token and usable and not (token.expires_soon and can_be_renewed):
                return usable
            if not can_be_renewed:
                raise await in_database(self._lack, row)
            try:
                if renewed := await self._renewed(row):
                    return renewed.access
            except Failure as failure:
                if not usable and await in_database(_unchanged(row).exists):  # else somebody has signed in meanwhile
                    has_ended = isinstance(failure, GrantEnded)
                    raise (await in_database(self._lack, row) if has_ended else NotActed(failure.sentence)) from None
            if usable:
                return usable
            await asyncio.sleep(POLL_SECONDS)

    def _row(self) -> SignIn:
        connection = self._connection
        if row := self._holder().sign_ins(connection).first():
            return row
        if self._settings.by_browser:
            raise self._lack(None)
        if (stored := Connection.objects.filter(pk=connection.pk).first()) and stored.terms == connection.terms:
            row = SignIn.objects.get_or_create(connection=stored, is_shared=True, defaults={"terms": stored.terms})[0]
            if row.terms == connection.terms:
                return row
            row.delete()
        raise NotActed(just_changed(connection))

    async def _renewed(self, row: SignIn) -> Token | None:
        """None while somebody else is renewing it. Raises Failure."""
        if row.busy_until and timezone.now() < row.busy_until <= timezone.now() + 2 * LEASE:
            if row.fault:
                raise (GrantEnded if row.has_ended else Failure)(row.fault)
            return None
        if not await in_transaction(_claim, row):
            return None
        # A refresh token may work only once, so its successor is stored even if the run is stopped meanwhile.
        _renewals.add(task := asyncio.create_task(self._renew(row)))
        task.add_done_callback(_forget)
        return await asyncio.shield(task)

    async def _renew(self, row: SignIn) -> Token:
        client = await client_for(self._settings)
        try:
            try:
                async with asyncio.timeout(RENEWAL_SECONDS):
                    token = await client.renew(row.token)
            except TimeoutError:
                raise failure_for(self._settings, "temporarily_unavailable", "") from None
        except Failure as failure:
            has_ended, until = isinstance(failure, GrantEnded), timezone.now() + PAUSE
            await in_transaction(_unchanged(row).update, fault=str(failure), has_ended=has_ended, busy_until=until)
            raise
        await retrying(in_transaction, self._store, row, token)
        return token

    def _store(self, row: SignIn, token: Token) -> None:
        _unchanged(row).update(sealed_token=sealed(token), has_ended=False, busy_until=None)
        pin_issuer(self._connection, token)

    def _lack(self, row: SignIn | None, wants_more_scope: bool = False) -> Failure:
        """Says who must sign in, and lets the run ask them if it can."""
        connection, holder = self._connection, self._holder()
        kind = NobodyToSignIn if holder.is_unattended else NotActed
        name = connection.name
        if not self._settings.by_browser:
            return kind(_("“%(name)s” wants a wider scope. Add it in the connection.", name=name))
        if not connection.per_person:
            return kind(_lack_of_the_teams(name, row, wants_more_scope))
        if holder.user:
            words = {"name": name, "user": holder.user.username}
            sentence = _("%(user)s must sign in to “%(name)s”, under Account.", **words)
            if row:
                sentence = _("%(user)s must sign in to “%(name)s” again, under Account.", **words)
        elif not holder.bot:
            cause = holder.why_nobody
            return kind(_("“%(name)s” needs each person's own account. %(cause)s", name=name, cause=cause))
        elif not settings.PUBLIC_URL:
            return kind(_("To sign in from a messenger, the server's administrator must set PROVOD_URL."))
        else:
            sentence = _("You have not signed in to “%(name)s”.", name=name)
        return kind(sentence) if holder.is_unattended else SignInNeeded(sentence, name, holder.link_to(connection))


def _lack_of_the_teams(name: str, row: SignIn | None, wants_more_scope: bool) -> Phrase:
    if not (row and row.user):
        return _("Nobody has signed in to “%(name)s”. An editor of its team must, under Connections.", name=name)
    words = {"name": name, "user": row.user.username}
    if wants_more_scope:
        return _(
            "“%(name)s” wants more rights. %(user)s or another editor must sign in again, under Connections.", **words
        )
    return _(
        "The sign-in to “%(name)s” has ended. %(user)s or another editor must sign in again, under Connections.",
        **words,
    )


def _unchanged(row: SignIn) -> QuerySet[SignIn]:
    """Nothing, once it has been renewed, replaced or removed."""
    return SignIn.objects.filter(pk=row.pk, sealed_token=row.sealed_token)


def _claim(row: SignIn) -> int:
    return _unchanged(row).filter(busy_until=row.busy_until).update(busy_until=timezone.now() + LEASE, fault="")


def _forget(task: asyncio.Task[Token]) -> None:
    _renewals.discard(task)
    if not task.cancelled():
        task.exception()  # its caller may have been stopped, and asyncio would log that nobody looked
