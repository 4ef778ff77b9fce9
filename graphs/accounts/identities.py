"""Which account belongs to somebody whom the provider vouches for. Only their issuer and subject decide that."""

import logging
import re
from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple
from unicodedata import normalize

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from graphs.accounts import building, merging
from graphs.engine.phrases import Failure, _
from graphs.models import Identity, Invitation, MemberRole, Team
from graphs.models.fields import one_line, storable
from graphs.removing import keys_being_removed
from graphs.teams import membership

logger = logging.getLogger(__name__)

NAME_CHARS = 140  # which leaves room for a number
EMAIL_CHARS = 254
SUBJECT_CHARS = 255
ANYBODY = "*"  # in PROVOD_OIDC_DOMAINS

Claims = Mapping[str, Any]


def account_for(claims: Claims, invitation: Invitation | None = None) -> User:
    """A new one if they have none, provided that their domain is admitted or they are invited. Raises Failure.

    Only a new account uses the invitation up.
    """
    key = _admitted(claims)
    known = User.objects.filter(identities__in=Identity.objects.filter(**key))
    if not (user := known.first()):
        if not (settings.OIDC_DOMAINS or invitation):
            raise Failure(
                _(
                    "This server admits only people who are invited. "
                    "If you have an account, sign in to it and press Connect in Account."
                )
            )
        try:
            user = _create(claims, key, invitation)
        except IntegrityError:  # they came by two tabs at once, or somebody has just taken the name
            user = known.first() or _create(claims, key, invitation)
    if not user.is_active:
        raise Failure(_("This account has been disabled. Ask the administrator."))
    return user


class Connecting(NamedTuple):
    """What connecting an identity to an account does."""

    former: User | None  # the other account that the identity has led to until now
    merges: bool  # the identity is the only way into that account, which therefore becomes part of this one


def connecting(user: User, claims: Claims) -> Connecting:
    """Changes nothing. Call it in the transaction that calls `connect`. Raises Failure."""
    key = _admitted(claims)
    identity = Identity.objects.select_for_update().filter(**key).first()
    former = identity.user if identity and identity.user_id != user.pk else None
    if former and not former.is_active:
        raise Failure(_("This account has been disabled. Ask the administrator."))
    return Connecting(former, merges=former is not None and not _can_sign_in_without(former, key))


@transaction.atomic
def connect(user: User, claims: Claims) -> None:
    """For somebody who has signed in both ways, and has said that both are theirs. Raises Failure."""
    former, merges = connecting(user, claims)
    key = _admitted(claims)
    Identity.objects.update_or_create(issuer=key["issuer"], subject=key["subject"], defaults={"user": user})
    if former and merges:
        merging.merge(former, user)


def name_in(claims: Claims) -> str:
    """By which a person can tell whose identity this is."""
    given = claims.get("email") or claims.get("preferred_username") or claims.get("name") or claims["sub"]
    return one_line(str(given), EMAIL_CHARS)


def _can_sign_in_without(user: User, key: dict[str, str]) -> bool:
    has_password = settings.PASSWORD_SIGN_IN and user.has_usable_password()
    return has_password or user.identities.filter(issuer=key["issuer"]).exclude(subject=key["subject"]).exists()


def _admitted(claims: Claims) -> dict[str, str]:
    if settings.OIDC_DOMAINS and ANYBODY not in settings.OIDC_DOMAINS:
        if not (address := _confirmed_email(claims)):
            raise Failure(_("The provider has not confirmed your email address, which this server needs."))
        if address.rpartition("@")[2].lower() not in settings.OIDC_DOMAINS:
            raise Failure(_("Your email address is not in a domain that this server admits."))
    subject = str(claims["sub"])
    if not 0 < len(subject) <= SUBJECT_CHARS or storable(subject) != subject:
        raise Failure(_("The provider's answer could not be used. Ask the administrator."))
    return {"issuer": claims["iss"], "subject": subject}


def _confirmed_email(claims: Claims) -> str:
    address = one_line(str(claims.get("email") or ""), EMAIL_CHARS)
    return address if "@" in address and claims.get("email_verified") in (True, "true") else ""


@transaction.atomic
def _create(claims: Claims, key: dict[str, str], invitation: Invitation | None) -> User:
    user = User.objects.create_user(_free_username(claims), _confirmed_email(claims))
    Identity.objects.create(user=user, **key)
    # Any team's owner can invite a stranger, who must get no more than that invitation gives.
    role = _join_the_usual_team(user) if settings.OIDC_DOMAINS else MemberRole.CHAT
    if invitation:
        role = MemberRole(max(invitation.role, role))
        membership.accept(invitation, user)
        Invitation.objects.filter(pk=invitation.pk).delete()  # also if PROVOD_OIDC_TEAM had made them a member
    if role is MemberRole.CHAT:
        building.forbid(user)
    return user


def _join_the_usual_team(user: User) -> MemberRole:
    """Returns the role that the server gives its newcomers."""
    role = MemberRole[settings.OIDC_ROLE.upper()]
    teams = Team.objects.exclude(pk__in=keys_being_removed(Team))
    if settings.OIDC_TEAM and (team := teams.filter(pk=settings.OIDC_TEAM).first()):
        team.memberships.get_or_create(user=user, defaults={"role": role})
    elif settings.OIDC_TEAM:
        logger.error("PROVOD_OIDC_TEAM is %s, which is no team, so %s has joined none", settings.OIDC_TEAM, user)
    return role


def _free_username(claims: Claims) -> str:
    given = str(claims.get("preferred_username") or claims.get("email") or claims.get("name") or "")
    stem = re.sub(r"[^\w.+-]+", "-", normalize("NFKC", given).partition("@")[0]).strip("-")[:NAME_CHARS] or "user"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
