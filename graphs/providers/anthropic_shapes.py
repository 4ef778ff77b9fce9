"""The events of Anthropic's Messages API, as far as Provod reads them. One of an unknown type is passed over."""

from typing import Any

from msgspec import Struct, field


class Usage(Struct):
    input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    output_tokens: int | None = None

    @property
    def all_input_tokens(self) -> int:
        return sum(filter(None, (self.input_tokens, self.cache_read_input_tokens, self.cache_creation_input_tokens)))


class Started(Struct):
    usage: Usage = field(default_factory=Usage)


class Block(Struct):
    type: str
    id: str = ""
    name: str = ""
    thinking: str = ""
    signature: str = ""
    data: str = ""  # of redacted thinking
    arguments: str = ""  # gathered from the deltas


class Delta(Struct):
    text: str | None = None
    thinking: str | None = None
    signature: str | None = None
    partial_json: str | None = None
    stop_reason: str | None = None


class StreamEvent(Struct):
    type: str
    index: int = 0
    message: Started = field(default_factory=Started)
    content_block: Block | None = None
    delta: Delta = field(default_factory=Delta)
    usage: Usage = field(default_factory=Usage)
    error: dict[str, Any] = {}
