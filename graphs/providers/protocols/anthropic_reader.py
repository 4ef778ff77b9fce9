"""Replies in Anthropic's Messages protocol. An event of an unknown type is passed over."""

from typing import Any

from msgspec import Struct, field

from graphs.engine.shapes import Malformed, as_shape
from graphs.providers import api, refusals
from graphs.providers.connection import Connection
from graphs.providers.messages import Listener, arguments_of, tool_call
from graphs.providers.protocols.interface import Body, Reader

OPAQUE = "anthropic"

_READ = ("message_start", "content_block_start", "content_block_delta", "message_delta", "message_stop", "error")
_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_STATUS_OF_ERROR = {"overloaded_error": 529, "rate_limit_error": 429, "invalid_request_error": 400}


class _Started(Struct):
    usage: Any = None  # see `api.tokens_in`
    model: Any = None


class _Block(Struct):
    type: str
    id: str = ""
    name: str = ""
    signature: str | None = None
    data: str = ""  # of redacted thinking
    pieces: list[str] = []  # its text, thinking or arguments, gathered from the deltas


class _StopDetails(Struct):
    explanation: str | None = None


class _Delta(Struct):
    text: str | None = None
    thinking: str | None = None
    signature: str | None = None
    partial_json: str | None = None
    stop_reason: str | None = None
    stop_details: _StopDetails | None = None


class _Event(Struct):
    type: str
    index: int = 0
    message: _Started = field(default_factory=_Started)
    content_block: _Block | None = None
    delta: _Delta = field(default_factory=_Delta)
    usage: Any = None
    error: dict[str, Any] = {}


class AnthropicReader(Reader):
    def __init__(self, connection: Connection, listener: Listener, asked: Body) -> None:
        super().__init__(connection, listener, asked)
        self._blocks: dict[int, _Block] = {}

    def take(self, data: bytes) -> None:
        whole = api.read(data, dict)
        if as_shape(whole.get("type"), str) not in _READ:
            return
        event: _Event = as_shape(whole, _Event)
        match event.type:
            case "content_block_delta":
                if event.index not in self._blocks:
                    raise Malformed("a delta of a block that has not begun")
                self._take_delta(self._blocks[event.index], event.delta)
            case "content_block_start" if event.content_block:
                self._blocks[event.index] = event.content_block
            case "message_start":
                self._take_input(event.message.usage)
                self.take_model_and_cost(event.message.model, None)
            case "message_delta":
                self.reply.output_tokens = api.tokens_in(event.usage, "output_tokens")
                self.reply.reasoning_tokens = api.tokens_in(event.usage, "output_tokens_details.thinking_tokens")
                self._take_input(event.usage)
                self.take_model_and_cost(None, event.usage)
                self._take_ending(event.delta)
            case "message_stop":
                self.ended = True
            case "error":
                status = _STATUS_OF_ERROR.get(str(event.error.get("type")), 500)
                raise refusals.refusal(self.connection, event.error, status)

    def gather(self) -> None:
        """Thinking is signed in its place among the other blocks, so all are kept, in their order."""
        blocks = [block for block in map(self._to_send_back, self._blocks.values()) if block]
        if self.reply.tool_calls and any("thinking" in block["type"] for block in blocks):
            self.reply.opaque = {OPAQUE: {"blocks": blocks}}

    def _to_send_back(self, block: _Block) -> dict[str, Any] | None:
        text = "".join(block.pieces)
        match block.type:
            case "tool_use":
                call = tool_call(block.id, block.name, text)
                self.reply.tool_calls.append(call)
                return {"type": block.type, "id": call["id"], "name": block.name, "input": arguments_of(call)}
            case "thinking":
                return {"type": block.type, "thinking": text, "signature": block.signature or ""}
            case "redacted_thinking":
                return {"type": block.type, "data": block.data}
            case "text" if text.strip():
                return {"type": block.type, "text": text}
        return None

    def _take_delta(self, block: _Block, delta: _Delta) -> None:
        block.pieces.append(delta.text or delta.thinking or delta.partial_json or "")
        if delta.text:
            self.listener.text(delta.text)
        elif delta.thinking:
            self.listener.reasoning(delta.thinking)
        elif delta.signature:
            block.signature = delta.signature

    def _take_input(self, usage: Any) -> None:
        """Some gateways know these only at the end."""
        if (count := api.tokens_in(usage, *_INPUT_TOKENS)) > self.reply.input_tokens:
            self.reply.input_tokens = count
            self.reply.cached_tokens = api.tokens_in(usage, "cache_read_input_tokens")
            self.reply.cache_write_tokens = api.tokens_in(usage, "cache_creation_input_tokens")

    def _take_ending(self, delta: _Delta) -> None:
        self.stop_reason = delta.stop_reason or self.stop_reason
        if delta.stop_reason == "refusal" and delta.stop_details:
            self.refusal = delta.stop_details.explanation or ""
