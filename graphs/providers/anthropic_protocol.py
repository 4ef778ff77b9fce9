"""Chat over Anthropic's Messages API."""

from typing import Any

from graphs.engine.shapes import Malformed, as_shape
from graphs.providers import api
from graphs.providers.anthropic_shapes import READ, Block, Delta, StreamEvent, Typed
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Listener, Message, Reply, arguments_of

DEFAULT_MAX_TOKENS = 8192  # the API has no default
_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_STATUS_OF_ERROR = {"overloaded_error": 529, "rate_limit_error": 429, "invalid_request_error": 400}


def body_for(connection: Connection, request: ChatRequest) -> dict[str, Any]:
    turns: list[Message] = []
    for message in request.messages:
        role = "assistant" if message["role"] == "assistant" else "user"
        if message["role"] == "system" or not (blocks := _blocks(message)):
            continue
        if turns and turns[-1]["role"] == role:  # the results of parallel calls belong in one turn
            turns[-1]["content"] += blocks
        else:
            turns.append({"role": role, "content": blocks})
    output: dict[str, Any] = {"format": {"type": "json_schema", "schema": request.schema}} if request.schema else {}
    output |= {"effort": request.reasoning} if request.reasoning else {}
    body = {
        "model": request.model,
        "system": "\n\n".join(each["content"] for each in request.messages if each["role"] == "system") or None,
        "messages": turns,
        "stream": True,
        "max_tokens": request.max_tokens or DEFAULT_MAX_TOKENS,
        "temperature": request.temperature,
        "thinking": {"type": "adaptive", "display": "summarized"} if request.reasoning else None,
        "output_config": output or None,
        "tools": [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in request.tools
        ]
        or None,
    }
    return {key: value for key, value in body.items() if value is not None}


async def chat(connection: Connection, body: dict[str, Any], listener: Listener) -> Reply:
    reader = _Reader(connection, listener)
    async with api.call(connection, "/messages", body) as response:
        async for lines in api.events(response, listener):
            for line in filter(None, lines):
                event = api.read(line, dict)
                if as_shape(event, Typed).type in READ:
                    reader.take(as_shape(event, StreamEvent))
        if not reader.ended:
            raise api.cut_off(connection)
        return reader.finish()


def _blocks(message: Message) -> list[dict[str, Any]]:
    if message["role"] == "tool":
        return [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": message["content"]}]
    blocks = list(message.get("opaque", {}).get("anthropic", {}).get("thinking", ()))
    if (message.get("content") or "").strip():
        blocks.append({"type": "text", "text": message["content"]})
    for call in message.get("tool_calls", ()):
        name = call["function"]["name"]
        blocks.append({"type": "tool_use", "id": call["id"], "name": name, "input": arguments_of(call)})
    return blocks


class _Reader:
    def __init__(self, connection: Connection, listener: Listener) -> None:
        self.connection = connection
        self.listener = listener
        self.reply = Reply()
        self.ended = False
        self.blocks: dict[int, Block] = {}

    def take(self, event: StreamEvent) -> None:
        match event.type:
            case "content_block_delta":
                if event.index not in self.blocks:
                    raise Malformed("a delta of a block that has not begun")
                self._take_delta(self.blocks[event.index], event.delta)
            case "content_block_start" if event.content_block:
                self.blocks[event.index] = event.content_block
            case "message_start":
                self.reply.input_tokens = api.tokens_in(event.message.usage, *_INPUT_TOKENS)
            case "message_delta":
                self.reply.output_tokens = api.tokens_in(event.usage, "output_tokens")
                self.reply.out_of_tokens = event.delta.stop_reason == "max_tokens"
            case "message_stop":
                self.ended = True
            case "error":
                status = _STATUS_OF_ERROR.get(str(event.error.get("type")), 500)
                raise api.refusal(self.connection, event.error, status)

    def finish(self) -> Reply:
        thinking = []
        for block in self.blocks.values():
            if block.type == "tool_use":
                function = {"name": block.name, "arguments": block.arguments or "{}"}
                self.reply.tool_calls.append({"id": block.id, "type": "function", "function": function})
            elif block.type == "thinking":
                thinking.append(
                    {"type": block.type, "thinking": block.thinking or "", "signature": block.signature or ""}
                )
            elif block.type == "redacted_thinking":
                thinking.append({"type": block.type, "data": block.data})
        if thinking and self.reply.tool_calls:
            self.reply.opaque = {"anthropic": {"thinking": thinking}}
        return self.reply

    def _take_delta(self, block: Block, delta: Delta) -> None:
        if delta.text:
            self.listener.text(delta.text)
        elif delta.thinking:
            block.thinking = (block.thinking or "") + delta.thinking
            self.listener.reasoning(delta.thinking)
        elif delta.signature:
            block.signature = delta.signature
        elif delta.partial_json:
            block.arguments += delta.partial_json
