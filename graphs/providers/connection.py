"""A connection is a provider, a base URL and a key, and what else its requests must carry."""

import os
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote, urlsplit

from graphs.providers.addresses import ANYWHERE, Reach
from graphs.providers.masking import could_be_a_word
from graphs.providers.presets import COMPATIBLE, PROVIDERS, Accepts, accepted_by

DEFAULT = "default"
BUILTIN = "builtin"


@dataclass(frozen=True)
class Connection:
    """The means to call one provider."""

    name: str
    provider: str
    base_url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    model: str = ""
    reach: Reach = ANYWHERE
    idle_seconds: float = 120
    protocol: str = ""  # empty: the provider's usual one
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    body_fields: dict[str, Any] = field(default_factory=dict, compare=False)
    prices: str = ""  # see `prices.own_rates`
    calls_at_once: int | None = None  # with none, that is learnt from the provider's refusals

    @property
    def is_builtin(self) -> bool:
        return self.provider == BUILTIN

    @property
    def secrets(self) -> list[str]:
        """The longest first, so that one which holds another is masked whole."""
        password = urlsplit(self.base_url).password or ""
        parts = (part for _name, value in self.headers for part in (value, value.rpartition(" ")[2]))
        in_headers = [part for part in parts if not could_be_a_word(part)]  # most headers are no secret
        return sorted(filter(None, (self.key, password, unquote(password), *in_headers)), key=len, reverse=True)

    def accepts(self, model: str) -> Accepts:
        return accepted_by(self.provider, self.base_url, self.protocol, model)

    def url_of(self, path: str) -> str:
        """The address may have a query, as Azure's older ones do."""
        address, _mark, own_query = self.base_url.partition("?")
        path, _mark, query = path.partition("?")
        query = "&".join(filter(None, (own_query, query)))
        return address.rstrip("/") + path + (f"?{query}" if query else "")


def server_connection(name: str) -> Connection | None:
    """The two connections that every team has: the server's default, and the built-in models."""
    if name not in (DEFAULT, BUILTIN):
        return None
    base_url, key = _setting("OPENAI_BASE_URL"), _setting("OPENAI_API_KEY")
    if name == BUILTIN or not (base_url or key):
        return Connection(name, BUILTIN)
    base_url = base_url.rstrip("/") or PROVIDERS["openai"].base_url
    provider = "openai" if base_url == PROVIDERS["openai"].base_url else COMPATIBLE
    protocol, prices = _setting("PROVOD_PROTOCOL"), _setting("PROVOD_PRICES").replace(";", "\n")
    at_once = _setting("PROVOD_CALLS_AT_ONCE")
    connection = Connection(name, provider, base_url, key, _setting("PROVOD_MODEL"), protocol=protocol, prices=prices)
    return replace(connection, calls_at_once=int(at_once)) if at_once else connection


def _setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()
