"""An HTTP service or an MCP server as a run uses it: its address, and the credential that goes nowhere else."""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol
from urllib.parse import quote, unquote_plus

from graphs.engine.phrases import Failure, LimitReached, NotActed, _
from graphs.engine.values import Value
from graphs.providers.addresses import Reach
from graphs.providers.masking import mask

if TYPE_CHECKING:
    from yarl import URL

HEADER, QUERY, BASIC = "header", "query", "basic"
CLIENT_CREDENTIALS, OAUTH = "client_credentials", "oauth"


class Rejection(NamedTuple):
    """A service has turned an access token away."""

    token: str
    challenge: dict[str, str]  # the parameters of its `WWW-Authenticate`, if it is an MCP server

    @property
    def wants_more_scope(self) -> bool:
        return self.challenge.get("error") == "insufficient_scope"


class Unauthorized(NotActed):
    """An MCP server has answered 401 or 403."""

    def __init__(self, status: int, challenge: dict[str, str]) -> None:
        super().__init__(_("The MCP server wants a credential, or refused it (%(status)s).", status=status))
        self.challenge = challenge


class TokenSource(Protocol):
    async def access_token(self, rejection: Rejection | None = None) -> str:
        """One that has not expired, and is not the rejected one. Raises Failure, or SignInNeeded."""


class Credential(NamedTuple):
    """What one request carries."""

    headers: dict[str, str]
    query: str = ""  # one pair, encoded
    token: str = ""  # from OAuth, so another can be had if it is rejected

    def added_to(self, address: str) -> str:
        """It replaces any pair of the same name. The others keep their spelling, which a signature may cover."""
        if not self.query:
            return address
        path, _mark, query = address.partition("#")[0].partition("?")
        name = self.query.partition("=")[0]
        pairs = [pair for pair in query.split("&") if pair and pair.partition("=")[0] != name]
        return f"{path}?{'&'.join([*pairs, self.query])}"


@dataclass(frozen=True)
class HttpService:
    base_url: str = field(repr=False)
    header: str
    secret: str = field(repr=False)
    reach: Reach
    auth: str = HEADER
    parameter: str = ""  # of the query, which carries the key
    user: str = ""  # for Basic
    tokens: TokenSource | None = None
    _tokens_sent: set[str] = field(default_factory=set, repr=False, compare=False)

    async def credential(self, rejection: Rejection | None = None) -> Credential:
        """Raises Failure, or SignInNeeded."""
        if self.tokens:
            self._tokens_sent.add(token := await self.tokens.access_token(rejection))
            return Credential({"Authorization": f"Bearer {token}"}, token=token)
        if self.auth == BASIC:
            return Credential({"Authorization": f"Basic {self._basic}"})
        if not self.secret:
            return Credential({})
        if self.auth == QUERY:
            return Credential({}, f"{quote(self.parameter, safe='[]')}={quote(self.secret, safe='')}")
        # A bare token in Authorization is a bearer token; one with a space already names its scheme.
        is_bare = self.header.lower() == "authorization" and " " not in self.secret
        return Credential({self.header.title(): f"Bearer {self.secret}" if is_bare else self.secret})

    def under(self, address: str) -> "URL":
        """Resolves an address against the service's. Raises Failure outside it, where the credential must not go."""
        from graphs.providers.outbound import parse_url
        from graphs.providers.urls import with_pairs

        base = parse_url(self.base_url)
        if not address:
            return base
        root = str(base.with_query(None)).rstrip("/")
        if not re.match(r"https?://", address, re.I):
            address = root + (address if address.startswith("?") else f"/{address.lstrip('/')}")
        url = parse_url(address)
        inside = f"{url.path_safe}/".startswith(f"{base.path_safe.rstrip('/')}/") and ".." not in url.path.split("/")
        if url.origin() != base.origin() or not inside:
            raise Failure(_("The URL lies outside the address of its service."))
        pairs = filter(None, url.raw_query_string.split("&"))
        own = [pair for pair in pairs if unquote_plus(pair.partition("=")[0]) not in base.query]
        return with_pairs(url, [*own, base.raw_query_string]) if base.query else url

    @property
    def secrets(self) -> list[str]:
        """Each spelling in which a server may quote a credential back, the longest first."""
        spellings = {*self._tokens_sent, *self.secret.split()[-1:]}
        if self.auth == QUERY:
            spellings |= {self.secret, quote(self.secret, safe="")}
        elif self.auth == BASIC:
            spellings |= {self._basic, self.secret if self.user else self.secret.partition(":")[2]}
        return sorted(filter(None, spellings), key=len, reverse=True)

    @property
    def _basic(self) -> str:
        """With no user, the key is `user:password`, or is itself the user, as Stripe's is."""
        pair = f"{self.user}:{self.secret}" if self.user else self.secret + ":" * (":" not in self.secret)
        return base64.b64encode(pair.encode()).decode()


@contextmanager
def masking_failures(service: HttpService | None) -> Iterator[None]:
    try:
        yield
    except (NotActed, LimitReached):  # these are Provod's own sentences, and their kind matters
        raise
    except Failure as failure:
        raise Failure(without_secret(service, str(failure), True)) from None


def without_secret(service: HttpService | None, value: Value, is_error: bool = False) -> Value:
    """Masks the service's secrets in a value. JSON must be parsed first, since escapes could hide one."""
    secrets = service.secrets if service else []

    def clean(value: Value) -> Value:
        if isinstance(value, dict):
            return {clean(key): clean(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(clean, value))
        for secret in secrets if isinstance(value, str) else ():
            value = mask(secret, value, is_error)
        return value

    return clean(value) if secrets else value
