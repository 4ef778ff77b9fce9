"""Requests in OpenAI's Chat Completions protocol, which nearly every provider speaks in a way of its own."""

import hashlib
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from graphs.providers.messages import ChatRequest, Message, ToolSpec, readable_arguments
from graphs.providers.presets import Accepts
from graphs.providers.protocols.chat_completions_reader import ChatCompletionsReader
from graphs.providers.protocols.interface import Body, ChatProtocol

_ONLY_WITHIN_ITS_TURN = ("reasoning", "reasoning_details")
_NOT_SIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}  # Gemini's own placeholder
CALL_ID_CHARS = 40  # OpenAI refuses more


def body_for(request: ChatRequest, accepts: Accepts, provider: str) -> Body:
    system = [{"role": "system", "content": request.system}] if request.system else []
    conversation = []
    messages = request.with_freshness()
    for message, is_fresh in messages if accepts.pictures_in_results else _with_pictures_after_results(messages):
        # What one provider signed means nothing to another.
        own = message.get("opaque", {}).get(provider, {}) if request.tools else {}
        conversation.append(_message(message, own, is_fresh, accepts, bool(request.tools)))
    return {
        "model": request.model,
        "messages": system + conversation,
        "stream": True,
        "stream_options": {"include_usage": True} if accepts.stream_options else None,
        "tools": [as_function(tool) for tool in request.tools] or None,
        "tool_choice": "none" if request.forbids_calls else None,
        "response_format": _response_format(request.schema, accepts) if request.schema else None,
        "temperature": request.temperature,
        accepts.limit_field: request.max_tokens,
        "reasoning_effort": request.reasoning or None,
        "cache_control": {"type": "ephemeral"} if accepts.cache_control and request.will_be_continued else None,
    }


def _with_pictures_after_results(messages: list[tuple[Message, bool]]) -> Iterator[tuple[Message, bool]]:
    """In this protocol a result is text, and nothing may come between the results of one reply."""
    for are_results, group in groupby(messages, lambda each: each[0]["role"] == "tool"):
        if not are_results:
            yield from group
            continue
        pictures = []
        for message, is_fresh in group:
            pictures += message.get("pictures", ())
            yield {key: value for key, value in message.items() if key != "pictures"}, is_fresh
        if pictures:
            text = f"[The tools gave these pictures: {', '.join(picture.name for picture in pictures)}.]"
            yield {"role": "user", "content": text, "pictures": pictures}, is_fresh


def as_function(tool: ToolSpec) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _response_format(schema: dict[str, Any], accepts: Accepts) -> dict[str, Any] | None:
    if accepts.json_schema:
        return {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
    return {"type": "json_object"} if schema.get("type") == "object" else None


def _message(message: Message, own: dict[str, Any], is_fresh: bool, accepts: Accepts, has_tools: bool) -> Message:
    sent = {"role": message["role"], "content": message["content"]}
    if "pictures" in message:
        sent["content"] = [{"type": "image_url", "image_url": {"url": each.url}} for each in message["pictures"]]
        sent["content"] += [{"type": "text", "text": message["content"]}] if message["content"] else []
    if message["role"] == "tool":
        sent["tool_call_id"] = _call_id(message["tool_call_id"], accepts)
    if "tool_calls" in message:
        sent["tool_calls"] = [_call(call, accepts) for call in own.get("tool_calls") or message["tool_calls"]]
        if is_fresh and accepts.signed_calls and "tool_calls" not in own:
            sent["tool_calls"][0]["extra_content"] = _NOT_SIGNED
    if message["role"] == "assistant" and has_tools and accepts.reasoning_in_every_turn:
        sent["reasoning_content"] = own.get("reasoning_content", "")
    elif own and accepts.own_reasoning:
        sent |= _reasoning(message, own, is_fresh)
    return sent


def _reasoning(message: Message, own: dict[str, Any], is_fresh: bool) -> dict[str, Any]:
    names = ("reasoning_content", *(_ONLY_WITHIN_ITS_TURN if is_fresh else ()))
    fields = {name: own[name] for name in names if name in own}
    if is_fresh and "thinking_part" in own:
        text = [{"type": "text", "text": message["content"]}] if message["content"] else []
        fields["content"] = [own["thinking_part"], *text]
    return fields


def _call(call: dict[str, Any], accepts: Accepts) -> dict[str, Any]:
    function = call["function"] | {"arguments": readable_arguments(call)}
    return call | {"id": _call_id(call["id"], accepts), "function": function}


def _call_id(given: object, accepts: Accepts) -> object:
    """Memory may hold calls that another provider numbered."""
    if re.fullmatch("[A-Za-z0-9]{9}", str(given)) if accepts.short_call_ids else len(str(given)) <= CALL_ID_CHARS:
        return given
    return hashlib.sha256(ascii(given).encode()).hexdigest()[:9]


PROTOCOL = ChatProtocol("/chat/completions", body_for, ChatCompletionsReader)
