"""A connection is a provider, a base URL and a key."""

import os
from dataclasses import dataclass, field

from graphs.engine.phrases import Phrase, _
from graphs.providers.addresses import ANYWHERE, Reach

DEFAULT = "default"
BUILTIN = "builtin"


@dataclass(frozen=True)
class Provider:
    title: Phrase | str
    base_url: str = ""


PROVIDERS = {
    "openai": Provider("OpenAI", "https://api.openai.com/v1"),
    "anthropic": Provider("Anthropic", "https://api.anthropic.com/v1"),
    "gemini": Provider("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    "openrouter": Provider("OpenRouter", "https://openrouter.ai/api/v1"),
    "ollama": Provider("Ollama", "http://localhost:11434/v1"),
    "compatible": Provider(_("Any OpenAI-compatible server")),
}


@dataclass(frozen=True)
class Connection:
    name: str
    provider: str
    base_url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    model: str = ""
    reach: Reach = ANYWHERE
    idle_seconds: float = 120

    @property
    def is_builtin(self) -> bool:
        return self.provider == BUILTIN


def server_connection(name: str) -> Connection | None:
    """The two connections that every team has: the server's default, and the built-in models."""
    if name not in (DEFAULT, BUILTIN):
        return None
    base_url, key = (os.environ.get(variable, "").strip() for variable in ("OPENAI_BASE_URL", "OPENAI_API_KEY"))
    if name == BUILTIN or not (base_url or key):
        return Connection(name, BUILTIN)
    base_url = base_url.rstrip("/") or PROVIDERS["openai"].base_url
    provider = "openai" if base_url == PROVIDERS["openai"].base_url else "compatible"
    return Connection(name, provider, base_url, key, os.environ.get("PROVOD_MODEL", "").strip())
