"""What Provod keeps as the OAuth authorization server of /mcp."""

from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from graphs.models import ApiToken


class OAuthClient(models.Model):
    """An MCP client that has registered itself. Anybody may, so nothing that it says of itself is trusted."""

    id = models.CharField(max_length=36, primary_key=True)
    name = models.CharField(max_length=80)
    redirect_uris = models.JSONField()
    auth_method = models.CharField(max_length=30)
    sealed_secret = models.TextField()  # empty for a public client
    made_at = models.DateTimeField(default=timezone.now)
    approved_at = models.DateTimeField(null=True)  # when somebody last allowed it


class OAuthGrant(models.Model):
    """One person's consent to one client.

    Its user and expiry are those of an API token that nobody holds, so whatever revokes an account's tokens, or moves
    them to another account, does the same to its grants.
    """

    token = models.OneToOneField(ApiToken, models.CASCADE, related_name="oauth_grant")
    client = models.ForeignKey(OAuthClient, models.CASCADE, related_name="grants")
    redirect_uri = models.TextField()
    names_redirect_uri = models.BooleanField()  # the request did, so the exchange of the code must too
    code_challenge = models.CharField(max_length=43)
    is_pending = models.BooleanField(default=True)  # its code has not been exchanged
    renewed_at = models.DateTimeField(default=timezone.now)

    @property
    def holder(self) -> str:
        """The site that was given the code, or the scheme of a native app."""
        parts = urlsplit(self.redirect_uri)
        return parts.netloc if parts.scheme in ("http", "https") else f"{parts.scheme}:"


class OAuthSecret(models.Model):
    """The digest of a grant's code, or of one of its tokens."""

    class Kind(models.TextChoices):
        CODE = "code"
        ACCESS = "access"
        REFRESH = "refresh"

    digest = models.CharField(max_length=64, primary_key=True)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    grant = models.ForeignKey(OAuthGrant, models.CASCADE, related_name="secrets")
    expires_at = models.DateTimeField()
    spent_at = models.DateTimeField(null=True)  # when a code or a refresh token was first exchanged
