"""What the two OAuth clients share: that of HTTP services, by Authlib, and that of MCP servers, by their SDK."""

import time
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple, Protocol

from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.providers.addresses import Reach

EARLY_SECONDS = 30  # a token is renewed so long before it expires, or after half its life if that is later


@dataclass(frozen=True, kw_only=True)
class OAuthSettings:
    name: str  # the connection's
    address: str
    is_discovered: bool  # an MCP server names its authorization server. Otherwise the two URLs below do
    by_browser: bool  # otherwise by client credentials
    authorization_url: str
    token_url: str
    client_id: str
    client_secret: str = field(repr=False)
    scope: str
    issuer: str  # the discovered server that the client belongs to, once that is known
    reach: Reach  # for the addresses that were typed
    common_reach: Reach  # for any other


@dataclass(frozen=True)
class Token:
    """It is stored as JSON, sealed, so a field keeps its name."""

    access: str = field(repr=False)
    issued_at: float
    expires_at: float | None
    has_refresh_token: bool
    details: dict[str, Value] = field(repr=False)  # all that its client needs to renew it
    issuer: str = ""

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and time.time() >= self.expires_at

    @property
    def expires_soon(self) -> bool:
        if self.expires_at is None:
            return False
        return time.time() >= self.expires_at - min(EARLY_SECONDS, (self.expires_at - self.issued_at) / 2)


class Site(NamedTuple):
    """This server, as an authorization server is to know it."""

    return_address: str  # with `{mark}`, which tells one authorization server, or one team's, from another
    mark: str  # the team's
    client_document: str  # its address, or empty if this server has no public one


class Authorization(NamedTuple):
    """A sign-in that has begun."""

    url: str  # where the person goes
    state: str
    details: dict[str, Value]  # secret: it holds the PKCE verifier


class GrantEnded(Failure):
    """The authorization server no longer renews this token."""


class NoRegistration(Failure):
    """The authorization server lets no client register itself."""

    def __init__(self, return_address: str) -> None:
        super().__init__(
            _(
                "This server wants a credential, and lets no app register itself. Enter its key. Or register an app "
                "there with the redirect address %(address)s and enter its client ID, under “OAuth, by browser”.",
                address=return_address,
            )
        )
        self.return_address = return_address


class OAuthClient(Protocol):
    """Each call raises Failure."""

    async def begin(self, site: Site, challenge: dict[str, str] | None, earlier: Token | None) -> Authorization:
        """`challenge` is an MCP server's, and may ask for more scopes than `earlier` has."""

    async def finish(self, begun: Authorization, callback_url: str) -> Token: ...

    async def renew(self, token: Token | None) -> Token:
        """By its refresh token, or by client credentials, which need no earlier token."""


async def client_for(settings: OAuthSettings) -> OAuthClient:
    """Both libraries are slow to load."""
    module = await in_thread(import_module, f"graphs.credentials.oauth_{'mcp' if settings.is_discovered else 'http'}")
    return module.Client(settings)


def failure_for(settings: OAuthSettings, code: str | None, cause: str) -> Failure:
    """`code` is an OAuth error's."""
    name = settings.name
    if code == "access_denied":
        return Failure(_("Access to “%(name)s” was not granted. Sign in again, and allow it.", name=name))
    if code in ("invalid_client", "unauthorized_client"):
        return Failure(_("“%(name)s” refused the client ID or its secret. Check them in the connection.", name=name))
    if code == "invalid_scope":
        return Failure(_("“%(name)s” refused the scope. Check it in the connection.", name=name))
    if code in ("server_error", "temporarily_unavailable"):
        return Failure(_("The sign-in server of “%(name)s” is not available just now. Try again later.", name=name))
    sentence = _(
        "Signing in to “%(name)s” failed: %(cause)s. Try again, or check the connection.",
        name=name,
        cause=cause[:200].rstrip("."),
    )
    return Failure(sentence)
