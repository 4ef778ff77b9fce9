"""What servers that speak OpenAI's protocol send. They differ, so nearly everything may be missing or null."""

from typing import Any

from msgspec import Struct


class Nothing(Struct, forbid_unknown_fields=True):
    """An empty object, where an empty list is meant."""


class Function(Struct):
    name: str | None = None
    arguments: Any = None  # a fragment of JSON text, or from some servers the whole object


class CallFragment(Struct):
    index: int | None = None
    id: str | int | None = None
    function: Function | None = None
    extra_content: Any = None  # Gemini's thought signature


class ContentPart(Struct):
    text: str | None = None
    thinking: "str | list[ContentPart] | None" = None
    signature: str | None = None


class Delta(Struct):
    content: str | list[ContentPart] | None = None
    refusal: str | None = None
    reasoning_content: Any = None
    reasoning: Any = None
    reasoning_details: list[Any] | None = None
    tool_calls: list[CallFragment] | Nothing | None = None


class CompletionChoice(Struct):
    delta: Delta | None = None
    message: Delta | None = None  # from a server that does not stream
    finish_reason: str | None = None


class Chunk(Struct):
    choices: list[CompletionChoice] | None = None
    usage: Any = None  # see `api.tokens_in`
    error: Any = None
    model: Any = None
    x_groq: dict[str, Any] | None = None  # Groq's own place for usage and errors
    system_fingerprint: Any = None
