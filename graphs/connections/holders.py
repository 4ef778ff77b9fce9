"""Whose sign-in a run uses, where each person signs in for themselves."""

from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.db.models import Q, QuerySet
from django.urls import get_script_prefix, reverse

from graphs.engine.phrases import Phrase
from graphs.models import Connection, MemberRole, Membership, SignIn

_SALT = "provod.sign-in"


@dataclass(frozen=True)
class Holder:
    """An account, somebody who writes to a bot, or nobody."""

    user: User | None = None
    bot: UUID | None = None
    sender: str = ""  # see `SignIn.sender`
    why_nobody: Phrase | str = ""
    is_unattended: bool = False  # a trigger started the run, so nobody is there to sign in

    def sign_ins(self, connection: Connection) -> QuerySet[SignIn]:
        """The one that serves it there, if any does."""
        rows = SignIn.objects.filter(connection=connection.pk, terms=connection.terms, code_digest="")
        if not connection.per_person:
            # Whoever has left may no longer be able to take their account back.
            editors = Membership.objects.filter(
                team=connection.team_id, role__gte=MemberRole.EDITOR, user__is_active=True
            )
            return rows.filter(Q(user=None) | Q(user__in=editors.values("user")), is_shared=True)
        if self.bot:
            return rows.filter(bot=self.bot, sender=self.sender)
        return rows.filter(user=self.user, is_shared=False) if self.user else rows.none()

    def ticket_for(self, connection: Connection) -> str:
        """Always the same. It is no key: an account must be signed in to use it, and a sender must give a code."""
        named = [connection.pk, self.user and self.user.pk, self.bot and self.bot.hex, self.sender]
        return signing.Signer(salt=_SALT, sep=".").sign_object(named)

    def link_to(self, connection: Connection) -> str:
        """A path, if the server has no public address."""
        path = reverse("sign_in_link", args=[self.ticket_for(connection)])
        return f"{settings.PUBLIC_URL}/{path.removeprefix(get_script_prefix())}"

    @classmethod
    def named_by(cls, ticket: str) -> tuple["Holder", int] | None:
        """And the connection's id."""
        try:
            connection_id, user_id, bot, sender = signing.Signer(salt=_SALT, sep=".").unsign_object(ticket)
        except signing.BadSignature:
            return None
        return cls(User.objects.filter(pk=user_id).first(), bot and UUID(bot), sender), connection_id
