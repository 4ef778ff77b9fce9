import json
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from graphs.credentials.oauth import Token
from graphs.engine.phrases import Failure
from graphs.models.connections import Connection
from graphs.models.fields import ExactJson, seal, unseal


class SignIn(models.Model):
    """An OAuth token for a connection. It serves the whole team, one account, or one person who writes to a bot."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="sign_ins")
    terms = models.CharField(max_length=64)  # the connection's, when it was made
    is_shared = models.BooleanField(default=False)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sign_ins")  # who signed in
    bot = models.UUIDField(null=True)  # its trigger's id
    sender = models.TextField(blank=True)  # the messenger's address, and the person's id there
    code_digest = models.CharField(max_length=64, blank=True)  # it serves nobody until the sender gives the bot this
    sealed_token = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    # Until then nobody else renews it: somebody is doing so, or has just failed to.
    busy_until = models.DateTimeField(null=True)
    fault = models.TextField(blank=True)  # why that failed
    has_ended = models.BooleanField(default=False)  # when it was last needed, it was turned away and not renewed
    challenge = ExactJson(default=dict)  # an MCP server's demand for more scopes, which the next sign-in meets

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["connection"], condition=Q(is_shared=True), name="one_shared_sign_in"),
            models.UniqueConstraint(
                fields=["connection", "user"], condition=Q(is_shared=False), name="one_own_sign_in"
            ),
            models.UniqueConstraint(
                fields=["connection", "bot", "sender"], condition=Q(code_digest=""), name="one_senders_sign_in"
            ),
        ]

    @property
    def token(self) -> Token | None:
        """None too if it was sealed under another server key, which a new sign-in mends."""
        try:
            return Token(**json.loads(unseal(self.sealed_token, ""))) if self.sealed_token else None
        except Failure:
            return None

    @property
    def must_be_repeated(self) -> bool:
        token = self.token
        return self.has_ended or not token or (token.has_expired and not token.has_refresh_token)


def sealed(token: Token) -> str:
    return seal(json.dumps(asdict(token)))
