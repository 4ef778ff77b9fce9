"""Chat over OpenAI's protocol, as OpenAI, Gemini, OpenRouter, Ollama, vLLM and llama.cpp each speak it."""

import json
from typing import Any

from graphs.engine.shapes import Malformed
from graphs.providers import api, outbound
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Listener, Message, Reply, ToolSpec, arguments_of
from graphs.providers.openai_shapes import CallFragment, Chunk, ContentPart, Delta, Function

_NO_DELTA = Delta()


def body_for(connection: Connection, request: ChatRequest) -> dict[str, Any]:
    tools = [_tool(tool) for tool in request.tools]
    schema = {"type": "json_schema", "json_schema": {"name": "answer", "schema": request.schema}}
    body = {
        "model": request.model,
        "messages": [_message(message, connection) for message in request.messages],
        "stream": True,
        "stream_options": {"include_usage": True},
        "tools": tools or None,
        "response_format": schema if request.schema else None,
        "temperature": request.temperature,
        "max_completion_tokens" if connection.provider == "openai" else "max_tokens": request.max_tokens,
        "reasoning_effort": request.reasoning or None,
    }
    return {key: value for key, value in body.items() if value is not None}


async def chat(connection: Connection, body: dict[str, Any], listener: Listener) -> Reply:
    reader = _Reader(connection, listener)
    async with api.call(connection, "/chat/completions", body) as response:
        if response.content_type != "text/event-stream":  # a server that does not stream
            whole: Chunk = api.read(await outbound.read(response), Chunk)
            reader.take(whole)
            if whole.choices is None:
                raise Malformed("it has no choices")
            if not whole.choices:
                raise api.cut_off(connection)
            return reader.finish()
        async for lines in api.events(response, listener):
            for line in lines:
                if line == b"[DONE]":
                    reader.ended = True
                elif line:
                    reader.take(api.read(line, Chunk))
        if not reader.ended:
            raise api.cut_off(connection)
        return reader.finish()


def _tool(tool: ToolSpec) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _message(message: Message, connection: Connection) -> Message:
    sent = {key: value for key, value in message.items() if key != "opaque"}
    sent |= message.get("opaque", {}).get(connection.provider, {})  # what one provider signed means nothing to another
    return sent | {"tool_calls": list(map(_readable, sent["tool_calls"]))} if "tool_calls" in sent else sent


def _readable(call: dict[str, Any]) -> dict[str, Any]:
    """Servers refuse a conversation that holds broken arguments, and memory would bring them back in every turn."""
    function = call["function"]
    return call if arguments_of(call) else call | {"function": function | {"arguments": "{}"}}


class _Reader:
    def __init__(self, connection: Connection, listener: Listener) -> None:
        self.connection = connection
        self.listener = listener
        self.reply = Reply()
        self.ended = False
        self.reasoning: dict[str, list[str]] = {}
        self.details: list[Any] = []
        self.calls: list[dict[str, Any]] = []
        self.by_index: dict[int | None, dict[str, Any]] = {}

    def take(self, chunk: Chunk) -> None:
        if chunk.error:
            code = chunk.error.get("code") if isinstance(chunk.error, dict) else None
            raise api.refusal(self.connection, chunk.error, code if isinstance(code, int) else 500)
        if chunk.usage:
            self.reply.input_tokens = api.tokens_in(chunk.usage, "prompt_tokens")
            self.reply.output_tokens = api.tokens_in(chunk.usage, "completion_tokens")
        if not chunk.choices:
            return
        choice = chunk.choices[0]
        delta = choice.message if choice.delta in (None, _NO_DELTA) else choice.delta
        if delta:
            self._take_extras(delta)
            self._take_content(delta.content or delta.refusal or "")
        if choice.finish_reason:
            self.ended = True
            self.reply.out_of_tokens |= choice.finish_reason == "length"

    def finish(self) -> Reply:
        for number, call in enumerate(self.calls):
            call["id"] = call["id"] or f"call_{number}"
            call["function"]["arguments"] = call["function"]["arguments"] or "{}"
        if self.calls:
            self.reply.tool_calls = [{key: call[key] for key in ("id", "type", "function")} for call in self.calls]
            kept: dict[str, Any] = {name: "".join(pieces) for name, pieces in self.reasoning.items()}
            kept |= {"reasoning_details": self.details} if self.details else {}
            kept |= {"tool_calls": self.calls} if self.calls != self.reply.tool_calls else {}
            self.reply.opaque = {self.connection.provider: kept} if kept else {}
        return self.reply

    def _take_content(self, content: str | list[ContentPart]) -> None:
        text = content if isinstance(content, str) else "".join(part.text or "" for part in content)
        if text:
            self.listener.text(text)

    def _take_extras(self, delta: Delta) -> None:
        for name, thought in (("reasoning_content", delta.reasoning_content), ("reasoning", delta.reasoning)):
            if thought and isinstance(thought, str):
                self.reasoning.setdefault(name, []).append(thought)
                self.listener.reasoning(thought)
                break  # some servers send both, with the same text
        self.details += delta.reasoning_details or ()
        for fragment in delta.tool_calls if isinstance(delta.tool_calls, list) else ():
            self._take_call(fragment)

    def _take_call(self, fragment: CallFragment) -> None:
        """Fragments may lack an index, or share one, so an id or a second name also starts a call."""
        index, call_id, function = fragment.index, fragment.id, fragment.function or Function()
        call = self.by_index.get(index)
        if call_id and not (call and call["id"] == call_id):
            goes_on = index is None or not function.name
            call = next((each for each in self.calls if each["id"] == call_id and goes_on), None)
        elif call and not call_id and function.name and call["function"]["arguments"].endswith("}"):
            call = None
        if call is None:
            call = {"id": call_id, "type": "function", "function": {"name": "", "arguments": ""}}
            self.calls.append(call)
        self.by_index[index] = call
        arguments = function.arguments or ""
        call["function"]["name"] = function.name or call["function"]["name"]
        call["function"]["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
        if fragment.extra_content:
            call["extra_content"] = fragment.extra_content
