"""The providers that Provod knows, and what each of them and their models accepts.

This table only spares a request that would be refused. Where it is wrong or silent, `remedies` learns from the refusal.
"""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from graphs.engine.phrases import Phrase, _

CHAT_COMPLETIONS = "chat_completions"
RESPONSES = "responses"
MESSAGES = "messages"
OLLAMA = "ollama"
PROTOCOL_TITLES = {
    CHAT_COMPLETIONS: "Chat Completions",
    RESPONSES: "OpenAI Responses",
    MESSAGES: "Anthropic Messages",
    OLLAMA: "Ollama",
}

COMPATIBLE = "compatible"


@dataclass(frozen=True)
class Accepts:
    """How a request must be written for one model of one provider."""

    protocol: str = CHAT_COMPLETIONS
    temperature: bool = True
    effort: bool = True
    own_reasoning: bool = True  # it takes back the reasoning that came with its tool calls
    sees: bool = True
    most_pictures: int | None = None  # in one request
    tool_choice: bool = True  # it can be shown tools and told to call none
    cache_control: bool = False  # it caches a prompt only when asked to
    cuts_silently: bool = False  # it shortens a prompt that is too long, and reports no error
    tells_cost: bool = False  # its usage holds what it has charged, in dollars
    # Chat Completions
    limit_field: str = "max_tokens"
    stream_options: bool = True
    json_schema: bool = True  # if not, it can still be held to JSON
    reasoning_in_every_turn: bool = False
    short_call_ids: bool = False
    signed_calls: bool = False  # it wants a signature on each call of the turn, another model's too
    pictures_in_results: bool = False  # otherwise a tool's pictures follow the results, as the user's
    # Ollama
    effort_levels: bool = True  # if not, its reasoning can only be switched on
    # Responses
    reasoning_summary: bool = True
    encrypted_reasoning: bool = True
    # Messages
    adaptive_thinking: bool = True  # if not, it wants a budget of tokens
    block_binding: bool = False  # it ties its thinking to all that came before, and can be told to drop what is stale


@dataclass(frozen=True)
class Provider:
    title: Phrase | str
    base_url: str = ""
    example_url: str = "https://api.example.com/v1"
    protocols: dict[str, str] = field(default_factory=dict)  # by a pattern of the address; else Chat Completions
    key_header: str = "Authorization"
    known_by: str = "$^"  # a pattern of its address, for when it is entered as any compatible server
    accepts: dict[str, dict[str, Any]] = field(default_factory=dict)  # by a pattern of the model's name


_ANY = ""
_OPENAI: dict[str, dict[str, Any]] = {
    _ANY: {"limit_field": "max_completion_tokens"},
    r"^(gpt-[34]|chatgpt)": {"effort": False, "encrypted_reasoning": False},
    r"^(o\d|gpt-5($|-(?!chat)|\.[5-9])|gpt-[6-9])": {"temperature": False},
}
_CLAUDE: dict[str, dict[str, Any]] = {
    _ANY: {"cache_control": True},
    r"claude-(3|[a-z]+-4(-[0-5])?(-\d{8}|-latest)?$)": {"adaptive_thinking": False},
    r"claude-[a-z]+-(4-[7-9]|[5-9])\b": {"temperature": False},
    r"claude-[a-z]+-(5-[1-9]|[6-9])\b": {"block_binding": True},
}

PROVIDERS = {
    "openai": Provider(
        "OpenAI",
        "https://api.openai.com/v1",
        protocols={r"api\.openai\.com/": RESPONSES},
        known_by=r"api\.openai\.com/",
        accepts=_OPENAI,
    ),
    "anthropic": Provider(
        "Anthropic", "https://api.anthropic.com/v1", protocols={_ANY: MESSAGES}, key_header="x-api-key"
    ),
    "gemini": Provider(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        known_by=r"//generativelanguage\.googleapis\.com/",
        accepts={"gemini-[3-9]": {"signed_calls": True}},
    ),
    "azure": Provider(
        "Azure OpenAI",
        example_url="https://NAME.openai.azure.com/openai/v1",
        protocols={"/openai/v1": RESPONSES},
        key_header="api-key",
        known_by=r"\.azure\.com/openai/",
        accepts=_OPENAI,
    ),
    "deepseek": Provider(
        "DeepSeek",
        "https://api.deepseek.com",
        known_by=r"//api\.deepseek\.com/",
        accepts={_ANY: {"reasoning_in_every_turn": True, "json_schema": False}},
    ),
    "mistral": Provider(
        "Mistral",
        "https://api.mistral.ai/v1",
        known_by=r"\.mistral\.ai/",
        accepts={
            _ANY: {"stream_options": False, "short_call_ids": True, "most_pictures": 8, "pictures_in_results": True}
        },
    ),
    "groq": Provider(
        "Groq",
        "https://api.groq.com/openai/v1",
        accepts={_ANY: {"limit_field": "max_completion_tokens", "most_pictures": 5}},
    ),
    "openrouter": Provider(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        known_by=r"//openrouter\.ai/",
        accepts={_ANY: {"tells_cost": True}, "anthropic/": {"cache_control": True}},
    ),
    "ollama": Provider(
        "Ollama",
        "http://localhost:11434/v1",
        protocols={_ANY: OLLAMA},
        known_by=r":11434/",
        accepts={_ANY: {"cuts_silently": True}},
    ),
    COMPATIBLE: Provider(_("Any OpenAI-compatible server")),
}


@lru_cache(maxsize=256)
def accepted_by(provider: str, base_url: str, protocol: str, model: str) -> Accepts:
    """An empty `protocol` is the provider's usual one."""
    preset = PROVIDERS.get(provider, PROVIDERS[COMPATIBLE])
    usual = [name for pattern, name in preset.protocols.items() if re.search(pattern, f"{base_url}/")]
    otherwise = CHAT_COMPLETIONS
    if provider == COMPATIBLE:
        preset = next((each for each in PROVIDERS.values() if re.search(each.known_by, f"{base_url}/")), preset)
        otherwise = OLLAMA if preset is PROVIDERS["ollama"] else otherwise
    accepts = Accepts(protocol or next(iter(usual), otherwise))
    for pattern, changes in (*preset.accepts.items(), *(_CLAUDE.items() if accepts.protocol == MESSAGES else ())):
        if re.search(pattern, model):
            accepts = replace(accepts, **changes)
    return accepts
