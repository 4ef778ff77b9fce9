"""OpenAI's Responses protocol. Nothing is stored at the provider, so reasoning goes back with each request."""

from typing import Any

from msgspec import Struct, field

from graphs.engine.shapes import as_shape
from graphs.providers import api, refusals
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Listener, Message, ToolSpec, readable_arguments, tool_call
from graphs.providers.presets import Accepts
from graphs.providers.protocols.interface import Body, ChatProtocol, Reader

Item = dict[str, Any]

FEWEST_OUTPUT_TOKENS = 16
_OPAQUE = "responses"
_SENT_BACK = {
    "reasoning": ("type", "id", "summary", "content", "encrypted_content"),
    "message": ("type", "id", "role", "status", "content", "phase"),
    "function_call": ("type", "id", "call_id", "name", "arguments"),
}
_STATUS_OF_ERROR = {"rate_limit_exceeded": 429, "insufficient_quota": 429, "server_error": 500, None: 500}


def body_for(request: ChatRequest, accepts: Accepts, provider: str) -> Body:
    items = []
    for message, is_fresh in request.with_freshness():
        items += _items(message, with_reasoning=is_fresh and accepts.own_reasoning)
    summary = {"summary": "auto"} if accepts.reasoning_summary else {}
    # Strict mode would refuse most schemas that people write, and make optional parameters required.
    schema = {"type": "json_schema", "name": "answer", "schema": request.schema, "strict": False}
    return {
        "model": request.model,
        "instructions": request.system or None,
        "input": items,
        "stream": True,
        "store": False,
        "include": ["reasoning.encrypted_content"] if request.tools and accepts.encrypted_reasoning else None,
        "tools": [_tool(tool) for tool in request.tools] or None,
        "tool_choice": "none" if request.forbids_calls else None,
        "text": {"format": schema} if request.schema else None,
        "temperature": request.temperature,
        "max_output_tokens": request.max_tokens and max(request.max_tokens, FEWEST_OUTPUT_TOKENS),
        "reasoning": {"effort": request.reasoning, **summary} if request.reasoning else None,
    }


def _tool(tool: ToolSpec) -> Item:
    described = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", **described, "strict": False}


def _items(message: Message, with_reasoning: bool) -> list[Item]:
    if message["role"] == "tool":
        output = _pictures_and_text(message) if "pictures" in message else message["content"]
        return [{"type": "function_call_output", "call_id": str(message["tool_call_id"]), "output": output}]
    if "pictures" in message:
        return [{"type": "message", "role": "user", "content": _pictures_and_text(message)}]
    own = message.get("opaque", {}).get(_OPAQUE, {})
    if with_reasoning and "items" in own:
        return own["items"]
    # With no ids, for an item that has one is refused without the reasoning that came before it.
    items = []
    if message["content"] or message["role"] == "user":
        phase = {"phase": own["phase"]} if "phase" in own else {}
        items.append({"type": "message", "role": message["role"], "content": message["content"], **phase})
    for call in message.get("tool_calls", ()):
        function = {"name": call["function"]["name"], "arguments": readable_arguments(call)}
        items.append({"type": "function_call", "call_id": str(call["id"]), **function})
    return items


def _pictures_and_text(message: Message) -> list[Item]:
    parts = [{"type": "input_image", "image_url": each.url, "detail": "auto"} for each in message["pictures"]]
    return parts + ([{"type": "input_text", "text": message["content"]}] if message["content"] else [])


class _Incomplete(Struct):
    reason: str | None = None


class _Response(Struct):
    output: list[Item] | None = None
    usage: Any = None  # see `api.tokens_in`
    model: Any = None
    error: Any = None
    incomplete_details: _Incomplete | None = None


class _Event(Struct):
    type: str
    delta: Any = None  # text, in all events that are read
    summary_index: int = 0
    item: Item = {}
    response: _Response = field(default_factory=_Response)


class _FunctionCall(Struct):
    name: str
    call_id: str | None = None
    arguments: str = ""


class _Reader(Reader):
    def __init__(self, connection: Connection, listener: Listener, asked: Body) -> None:
        super().__init__(connection, listener, asked)
        self._items: list[Item] = []
        self._has_written = False

    def take(self, data: bytes) -> None:
        event: _Event = api.read(data, _Event)
        match event.type:
            case "response.output_text.delta" if event.delta:
                self._has_written = True
                self.listener.text(as_shape(event.delta, str))
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" if event.delta:
                self.listener.reasoning(as_shape(event.delta, str))
            case "response.reasoning_summary_part.added" if event.summary_index:
                self.listener.reasoning("\n\n")
            case "response.output_item.added" if self._has_written and event.item.get("type") == "message":
                self.listener.text("\n\n")
            case "response.refusal.delta" if event.delta:
                self.refusal += as_shape(event.delta, str)
            case "response.output_item.done":
                self._items.append(event.item)
            case "response.completed" | "response.incomplete":
                self._end(event.response, is_whole=event.type == "response.completed")
            case "response.failed":
                self._fail(event.response.error or "failed")
            case "error":
                whole = api.read(data, dict)
                self._fail(whole.get("error") or whole)

    def gather(self) -> None:
        items = [self._to_send_back(item) for item in self._items if str(item.get("type")) in _SENT_BACK]
        phases = [item["phase"] for item in items if "phase" in item]
        own: dict[str, Any] = {"phase": phases[-1]} if phases else {}
        reasoning = [item for item in items if item["type"] == "reasoning"]
        # One that holds only an id refers to something that was never stored.
        is_carried = all(item.get("encrypted_content") or item.get("content") for item in reasoning)
        if self.reply.tool_calls and reasoning and is_carried:
            own["items"] = items
        self.reply.opaque = {_OPAQUE: own} if own else {}

    def _to_send_back(self, item: Item) -> Item:
        kept = {key: item[key] for key in _SENT_BACK[item["type"]] if item.get(key) is not None}
        if item["type"] == "function_call":
            function: _FunctionCall = as_shape(item, _FunctionCall)
            call = tool_call(function.call_id, function.name, function.arguments)
            self.reply.tool_calls.append(call)
            kept |= {"call_id": call["id"], "arguments": readable_arguments(call)}
        return kept

    def _end(self, response: _Response, is_whole: bool) -> None:
        self.ended = True
        self._items = self._items or response.output or []
        self.reply.input_tokens = api.tokens_in(response.usage, "input_tokens")
        self.reply.output_tokens = api.tokens_in(response.usage, "output_tokens")
        self.reply.cached_tokens = api.tokens_in(response.usage, "input_tokens_details.cached_tokens")
        self.reply.cache_write_tokens = api.tokens_in(response.usage, "input_tokens_details.cache_write_tokens")
        self.reply.reasoning_tokens = api.tokens_in(response.usage, "output_tokens_details.reasoning_tokens")
        self.take_model_and_cost(response.model, response.usage)
        reason = response.incomplete_details.reason if response.incomplete_details else None
        if self.reply.output_tokens == self.asked.get("max_output_tokens"):  # llama.cpp calls even that completed
            reason = reason or "max_output_tokens"
        self.stop_reason = reason or ("" if is_whole else "incomplete")

    def _fail(self, error: Any) -> None:
        code = error.get("code") if isinstance(error, dict) else None
        status = _STATUS_OF_ERROR.get(code if isinstance(code, str) else None, 400)
        raise refusals.refusal(self.connection, error, status)


PROTOCOL = ChatProtocol("/responses", body_for, _Reader)
