"""A grant's life: consent gives a code, the code gives tokens, and each refresh token gives the next ones."""

import secrets
from datetime import timedelta
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from chat.models import OAuthClient, OAuthGrant, OAuthSecret
from graphs.models import ApiToken

Kind = OAuthSecret.Kind

SCOPE = ApiToken.Scope.RUN.value
PREFIX = "pvo-"
LIFETIMES = {Kind.CODE: timedelta(minutes=10), Kind.ACCESS: timedelta(hours=1), Kind.REFRESH: timedelta(days=90)}
# Two processes of one client may refresh at once, and a reply may be lost. A later repeat means that there is a copy.
REPEAT_GRACE = timedelta(seconds=30)
SPENT_KEPT = timedelta(days=7)


class Tokens(NamedTuple):
    access: str
    refresh: str


@transaction.atomic
def approve(user: User, client: OAuthClient, redirect_uri: str, names_redirect_uri: bool, code_challenge: str) -> str:
    """Returns the code."""
    now = timezone.now()
    OAuthClient.objects.filter(pk=client.pk).update(approved_at=now)
    token = user.api_tokens.create(
        name=client.name, digest=secrets.token_hex(32), scope=SCOPE, expires_at=now + LIFETIMES[Kind.CODE]
    )
    grant = client.grants.create(
        token=token, redirect_uri=redirect_uri, names_redirect_uri=names_redirect_uri, code_challenge=code_challenge
    )
    return _issue(grant, Kind.CODE)


def find(secret: str, kind: Kind) -> OAuthSecret | None:
    """With its grant. It may have been spent."""
    rows = OAuthSecret.objects.filter(pk=ApiToken.digest_of(secret), kind=kind, expires_at__gt=timezone.now())
    return rows.select_related("grant").first()


@transaction.atomic
def exchange(secret: str, kind: Kind) -> Tokens | None:
    """Spends a code or a refresh token. None if it is refused."""
    if not (found := _find_locked(secret, kind)) or not found.grant.token.user.is_active:
        return None
    grant, now = found.grant, timezone.now()
    if not found.spent_at:
        OAuthSecret.objects.filter(pk=found.pk).update(spent_at=now, expires_at=min(found.expires_at, now + SPENT_KEPT))
    elif now - found.spent_at > REPEAT_GRACE:
        grant.token.delete()
        return None
    elif kind == Kind.CODE:
        return None
    ApiToken.objects.filter(pk=grant.token_id).update(expires_at=now + LIFETIMES[Kind.REFRESH])
    OAuthGrant.objects.filter(pk=grant.pk).update(is_pending=False, renewed_at=now)
    return Tokens(_issue(grant, Kind.ACCESS), _issue(grant, Kind.REFRESH))


@transaction.atomic
def revoke(secret: str, kind: Kind) -> None:
    """Ends the whole grant."""
    if found := _find_locked(secret, kind):
        found.grant.token.delete()


def _find_locked(secret: str, kind: Kind) -> OAuthSecret | None:
    """All that changes a grant first locks its API token. The secret is read again once the lock is held."""
    if not (found := find(secret, kind)):
        return None
    ApiToken.objects.select_for_update().filter(pk=found.grant.token_id).first()
    return find(secret, kind)


def _issue(grant: OAuthGrant, kind: Kind) -> str:
    secret = PREFIX + secrets.token_urlsafe(32)
    grant.secrets.create(digest=ApiToken.digest_of(secret), kind=kind, expires_at=timezone.now() + LIFETIMES[kind])
    return secret
