"""Ways in, other than being a team's member."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from graphs.engine.graphfile import NAME_CHARS
from graphs.models.budgets import Budgeted
from graphs.models.fields import ExactJson
from graphs.models.graphs import Graph, Version
from graphs.models.teams import MemberRole, Team

INVITATION_DAYS = 7
LONGEST_TOKEN_DAYS = 3_650


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def invitation_expiry() -> datetime:
    return timezone.now() + timedelta(days=INVITATION_DAYS)


class Invitation(models.Model):
    """A link that lets one person into a team, making an account if they need one."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="invitations")
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    role = models.PositiveSmallIntegerField(choices=MemberRole.choices)
    secret = models.CharField(max_length=40, unique=True, default=new_secret)
    expires_at = models.DateTimeField(default=invitation_expiry)


class Share(models.Model):
    """One graph, shared with one person."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="shares")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    role = models.PositiveSmallIntegerField(choices=MemberRole.choices)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "user"], name="one_share")]


class LinkLimits(Budgeted):
    """What an owner allows the visitors of a public link."""

    per_minute = models.PositiveIntegerField(_("Messages a minute, for each visitor"), default=10)
    per_day = models.PositiveIntegerField(_("Messages a day, in all"), default=500)
    takes_files = models.BooleanField(_("Visitors may attach files"), default=False)

    class Meta:
        abstract = True

    def limits(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in LinkLimits._meta.fields}


class KeptLinkLimits(LinkLimits):
    """Those of a graph that has been unpublished, until it is published again."""

    graph = models.OneToOneField(Graph, models.CASCADE, related_name="+")

    @classmethod
    def take(cls, graph: Graph) -> dict[str, Any]:
        """Removes and returns them, as the fields of a publication. Empty if none were kept."""
        if not (kept := cls.objects.filter(graph=graph).first()):
            return {}
        kept.delete()
        return kept.limits()


class Publication(LinkLimits):
    """The version of a graph that its chat page and the API run."""

    graph = models.OneToOneField(Graph, models.CASCADE, related_name="publication")
    name = models.CharField(max_length=NAME_CHARS, default="")  # the graph's, when its draft was last published
    version = models.ForeignKey(Version, models.RESTRICT, related_name="+")
    called = ExactJson(default=dict)  # the id of a version for each graph that it calls, by name
    published_at = models.DateTimeField(default=timezone.now)
    link = models.CharField(max_length=40, blank=True, db_index=True)  # the public link's secret, if there is one
    linked_at = models.DateTimeField(null=True)  # when that link was made, if that was noted

    @classmethod
    @transaction.atomic
    def end(cls, graph_id: UUID) -> None:
        """Unpublishes the graph, and keeps the limits of its link."""
        if live := cls.objects.select_for_update().filter(graph=graph_id).first():
            KeptLinkLimits.objects.update_or_create(graph_id=graph_id, defaults=live.limits())
            live.delete()

    @classmethod
    def names_beside(cls, graph: Graph) -> set[str]:
        """The names under which the other graphs of its team are published."""
        others = cls.objects.filter(graph__team=graph.team_id, graph__deleted_at=None).exclude(graph=graph)
        return set(others.values_list("name", flat=True))

    def versions(self) -> models.QuerySet[Version]:
        """Of the graph, and of the graphs that it calls."""
        return Version.objects.filter(pk__in=[self.version_id, *self.called.values()]).defer("document")


class Release(models.Model):
    """What was published once, and so can be again."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="releases")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    called = ExactJson(default=dict)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class ApiToken(models.Model):
    class Scope(models.TextChoices):
        RUN = "run", _("Runs published graphs")
        MANAGE = "manage", _("Also reads and changes graphs")

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=4)
    made_at = models.DateTimeField(default=timezone.now)
    scope = models.CharField(max_length=10, choices=Scope.choices, default=Scope.RUN)
    expires_at = models.DateTimeField(null=True)

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @classmethod
    def issue(cls, user: User, name: str, scope: str = Scope.RUN, days: int | None = None) -> str:
        token = f"pv-{secrets.token_urlsafe(32)}"
        expiry = timezone.now() + timedelta(days=days) if days else None
        digest = cls.digest_of(token)
        cls.objects.create(user=user, name=name, digest=digest, hint=token[-4:], scope=scope, expires_at=expiry)
        return token

    @staticmethod
    def digest_of(token: str) -> str:
        """A token is random and long, so a fast hash is enough."""
        return hashlib.sha256(token.encode()).hexdigest()


class Identity(models.Model):
    """Who a user is to an OpenID Connect provider."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]


class Tally(models.Model):
    """Attempts within one window of a rate limit. In the database, so that all machines count together."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)
