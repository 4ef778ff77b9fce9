"""Ollama's own protocol. Unlike its `/v1`, it takes the size of the context, and can refuse what does not fit."""

import json
from typing import Any

from msgspec import Struct, field

from graphs.providers import api, refusals
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Listener, Message, arguments_of, tool_call
from graphs.providers.presets import Accepts
from graphs.providers.protocols.chat_completions import as_function
from graphs.providers.protocols.interface import Body, ChatProtocol, Reader

_OPAQUE = "ollama"
_OPTIONS = {
    **{name: name for name in ("temperature", "top_p", "seed", "stop", "frequency_penalty", "presence_penalty")},
    "max_tokens": "num_predict",
}


def body_for(request: ChatRequest, accepts: Accepts, provider: str) -> Body:
    system = [{"role": "system", "content": request.system}] if request.system else []
    options = {"temperature": request.temperature, "num_predict": request.max_tokens}
    names: dict[object, str] = {}
    messages = []
    for message, is_fresh in request.with_freshness():
        names |= {call["id"]: call["function"]["name"] for call in message.get("tool_calls", ())}
        messages.append(_message(message, names, with_thinking=is_fresh and accepts.own_reasoning))
    return {
        "model": request.model,
        "messages": system + messages,
        "stream": True,
        "tools": (request.may_call and [as_function(tool) for tool in request.tools]) or None,
        "format": request.schema,
        "think": (request.reasoning if accepts.effort_levels else True) if request.reasoning else None,
        "options": {name: value for name, value in options.items() if value is not None},
        # Otherwise it drops, in silence, the start of a long request and later that of a long reply.
        "truncate": False,
        "shift": False,
    }


def with_own_names(fields: Body) -> Body:
    """A connection's extra fields may have been written for `/v1`, and Ollama ignores those that it does not know."""
    own = {name: value for name, value in fields.items() if name not in (*_OPTIONS, "reasoning_effort")}
    options = {_OPTIONS[name]: value for name, value in fields.items() if name in _OPTIONS}
    if isinstance(options.get("stop"), str):
        options["stop"] = [options["stop"]]
    if effort := fields.get("reasoning_effort"):
        own.setdefault("think", effort != "none" and effort)
    return own | {"options": options | (own["options"] if isinstance(own.get("options"), dict) else {})}


def _message(message: Message, names: dict[object, str], with_thinking: bool) -> Message:
    sent = {"role": message["role"], "content": message["content"]}
    if "pictures" in message:
        sent["images"] = [picture.data for picture in message["pictures"]]
    if message["role"] == "tool":
        sent |= {"tool_name": names.get(message["tool_call_id"], ""), "tool_call_id": str(message["tool_call_id"])}
    if "tool_calls" in message:
        sent["tool_calls"] = [
            {"id": str(call["id"]), "function": {"name": call["function"]["name"], "arguments": arguments_of(call)}}
            for call in message["tool_calls"]
        ]
    if with_thinking and (thinking := message.get("opaque", {}).get(_OPAQUE, {}).get("thinking")):
        sent["thinking"] = thinking
    return sent


class _Function(Struct):
    name: str
    arguments: Any = None


class _Call(Struct):
    function: _Function
    id: str | None = None


class _Message(Struct):
    content: str = ""
    thinking: str = ""
    tool_calls: list[_Call] | None = None


class _Chunk(Struct):
    message: _Message = field(default_factory=_Message)
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0
    error: Any = None


class _Reader(Reader):
    def __init__(self, connection: Connection, listener: Listener, asked: Body) -> None:
        super().__init__(connection, listener, asked)
        self._thinking: list[str] = []

    def take(self, data: bytes) -> None:
        chunk: _Chunk = api.read(data, _Chunk)
        if chunk.error:
            raise refusals.refusal(self.connection, chunk.error, 500)
        if chunk.message.thinking:
            self._thinking.append(chunk.message.thinking)
            self.listener.reasoning(chunk.message.thinking)
        if chunk.message.content:
            self.listener.text(chunk.message.content)
        for call in chunk.message.tool_calls or ():
            arguments = json.dumps(call.function.arguments or {}, ensure_ascii=False)
            self.reply.tool_calls.append(tool_call(call.id, call.function.name, arguments))
        if chunk.done:
            self.ended, self.stop_reason = True, chunk.done_reason
            self.reply.input_tokens, self.reply.output_tokens = chunk.prompt_eval_count, chunk.eval_count

    def take_whole(self, content: bytes) -> None:
        """A proxy may have changed the stream's media type."""
        for line in content.splitlines():
            self.take_line(line)

    def gather(self) -> None:
        if self.reply.tool_calls and self._thinking:
            self.reply.opaque = {_OPAQUE: {"thinking": "".join(self._thinking)}}


PROTOCOL = ChatProtocol("/api/chat", body_for, _Reader)
