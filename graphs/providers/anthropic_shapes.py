"""The events of Anthropic's Messages API, as far as Provod reads them. One of an unknown type is passed over."""

from typing import Any

from msgspec import Struct, field

READ = ("message_start", "content_block_start", "content_block_delta", "message_delta", "message_stop", "error")


class Typed(Struct):
    type: str


class Started(Struct):
    usage: Any = None  # see `api.tokens_in`


class Block(Struct):
    type: str
    id: str = ""
    name: str = ""
    thinking: str | None = None
    signature: str | None = None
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
    usage: Any = None
    error: dict[str, Any] = {}
