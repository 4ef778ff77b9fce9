"""Registers clients. It takes no account, so what it stores is bounded, and is cleared out if nobody uses it."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from chat.models import OAuthClient
from graphs.infra.rate_limits import Quota
from graphs.models.fields import one_line, seal

REGISTRATIONS_AN_HOUR = 60
REDIRECT_URIS = 10
URI_CHARS = 500
UNAPPROVED_CLIENTS = 5_000
# A client keeps its registration, and most cannot recover when it is gone.
UNAPPROVED_DAYS = 30
IDLE_DAYS = 365


def admit_registration(visitor: str) -> bool:
    return Quota(("oauth registration", visitor), REGISTRATIONS_AN_HOUR, timedelta(hours=1)).take()


def register(client_id: str, name: str, redirect_uris: list[str], auth_method: str, secret: str) -> None:
    visible = "".join(filter(str.isprintable, one_line(name, 80)))  # no mark that turns the text around it
    OAuthClient.objects.create(
        pk=client_id, name=visible, redirect_uris=redirect_uris, auth_method=auth_method, sealed_secret=seal(secret)
    )
    # The oldest give way. Refusing the newest would let one flood close registration for a month.
    unapproved = OAuthClient.objects.filter(approved_at=None)
    unapproved.filter(pk__in=unapproved.order_by("-made_at").values("pk")[UNAPPROVED_CLIENTS:]).delete()


def unused(now: datetime) -> QuerySet[OAuthClient]:
    never_approved = Q(approved_at=None, made_at__lt=now - timedelta(days=UNAPPROVED_DAYS))
    idle = Q(approved_at__lt=now - timedelta(days=IDLE_DAYS))
    return OAuthClient.objects.filter(never_approved | idle, grants=None)
