"""Which account belongs to somebody whom the provider vouches for. Only their issuer and subject decide that."""

import logging
import re
from collections.abc import Mapping
from itertools import count
from typing import Any
from unicodedata import normalize

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from graphs.engine.phrases import Failure, _
from graphs.models import Identity, MemberRole, Team
from graphs.models.fields import one_line, storable
from graphs.removing import keys_being_removed

logger = logging.getLogger(__name__)

NAME_CHARS = 140  # which leaves room for a number
EMAIL_CHARS = 254
SUBJECT_CHARS = 255

Claims = Mapping[str, Any]


def account_for(claims: Claims) -> User:
    """A new one, if they have none. Raises Failure."""
    key = _admitted(claims)
    known = User.objects.filter(identities__in=Identity.objects.filter(**key))
    if not (user := known.first()):
        try:
            user = _create(claims, key)
        except IntegrityError:  # they came by two tabs at once, or somebody has just taken the name
            user = known.first() or _create(claims, key)
    if not user.is_active:
        raise Failure(_("This account has been disabled. Ask the administrator."))
    return user


def connect(user: User, claims: Claims) -> User | None:
    """For somebody who has signed in both ways, and so has shown that both are theirs. Raises Failure.

    Returns the account that the identity led to until now, if that was another.
    """
    key = _admitted(claims)
    former = User.objects.filter(identities__in=Identity.objects.filter(**key)).exclude(pk=user.pk).first()
    if former and not former.is_active:
        raise Failure(_("This account has been disabled. Ask the administrator."))
    Identity.objects.update_or_create(issuer=key["issuer"], subject=key["subject"], defaults={"user": user})
    return former


def _admitted(claims: Claims) -> dict[str, str]:
    if settings.OIDC_DOMAINS and not _confirmed_email(claims):
        raise Failure(_("The provider has not confirmed your email address, which this server needs."))
    if settings.OIDC_DOMAINS and _confirmed_email(claims).rpartition("@")[2].lower() not in settings.OIDC_DOMAINS:
        raise Failure(_("Your email address is not in a domain that this server admits."))
    subject = str(claims["sub"])
    if not 0 < len(subject) <= SUBJECT_CHARS or storable(subject) != subject:
        raise Failure(_("The provider's answer could not be used. Ask the administrator."))
    return {"issuer": claims["iss"], "subject": subject}


def _confirmed_email(claims: Claims) -> str:
    address = one_line(str(claims.get("email") or ""), EMAIL_CHARS)
    return address if "@" in address and claims.get("email_verified") in (True, "true") else ""


@transaction.atomic
def _create(claims: Claims, key: dict[str, str]) -> User:
    user = User.objects.create_user(_free_username(claims), _confirmed_email(claims))
    Identity.objects.create(user=user, **key)
    teams = Team.objects.exclude(pk__in=keys_being_removed(Team))
    if settings.OIDC_TEAM and (team := teams.filter(pk=settings.OIDC_TEAM).first()):
        team.memberships.get_or_create(user=user, defaults={"role": MemberRole[settings.OIDC_ROLE.upper()]})
    elif settings.OIDC_TEAM:
        logger.error("PROVOD_OIDC_TEAM is %s, which is no team, so %s has joined none", settings.OIDC_TEAM, user)
    return user


def _free_username(claims: Claims) -> str:
    given = str(claims.get("preferred_username") or claims.get("email") or claims.get("name") or "")
    stem = re.sub(r"[^\w.+-]+", "-", normalize("NFKC", given).partition("@")[0]).strip("-")[:NAME_CHARS] or "user"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
