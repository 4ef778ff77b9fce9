"""Requests in Anthropic's Messages protocol."""

import re
from typing import Any

from graphs.providers import schemas
from graphs.providers.messages import ChatRequest, Message, ToolSpec, arguments_of
from graphs.providers.presets import Accepts
from graphs.providers.protocols.anthropic_reader import OPAQUE, AnthropicReader
from graphs.providers.protocols.interface import Body, ChatProtocol

Block = dict[str, Any]

DEFAULT_MAX_TOKENS = 8192  # the API has no default
THINKING_BUDGETS = {"low": 1024, "medium": 4096, "high": 16_000}  # the first is the least that it takes
BINDING_BETA = "thinking-binding-controls-2026-08-01"


def body_for(request: ChatRequest, accepts: Accepts, provider: str) -> Body:
    turns = _turns(request, accepts)
    thinking = _adaptive(request, accepts, turns) if accepts.adaptive_thinking else _budgeted(request, accepts)
    output: dict[str, Any] = {}
    if request.schema and (schema := schemas.closed(request.schema)):
        output["format"] = {"type": "json_schema", "schema": schema}
    if request.reasoning and accepts.adaptive_thinking:
        output["effort"] = request.reasoning
    return {
        "model": request.model,
        "system": request.system or None,
        "messages": turns,
        "stream": True,
        "max_tokens": request.max_tokens or DEFAULT_MAX_TOKENS + thinking.get("budget_tokens", 0),
        "temperature": request.temperature,
        "thinking": thinking or None,
        "output_config": output or None,
        "tools": [_tool(tool) for tool in request.tools] or None,
        "tool_choice": {"type": "none"} if request.forbids_calls else None,
        "cache_control": {"type": "ephemeral"} if accepts.cache_control and request.will_be_continued else None,
    }


def headers_for(body: Body) -> dict[str, str]:
    thinking = body.get("thinking")
    return {"anthropic-beta": BINDING_BETA} if isinstance(thinking, dict) and "block_binding" in thinking else {}


def _adaptive(request: ChatRequest, accepts: Accepts, turns: list[Message]) -> dict[str, Any]:
    thinking: dict[str, Any] = {"type": "adaptive", "display": "summarized"} if request.reasoning else {}
    if accepts.block_binding and any("thinking" in block["type"] for turn in turns for block in turn["content"]):
        # A skill that opens changes the tools in the middle of a turn.
        thinking |= {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
    return thinking


def _budgeted(request: ChatRequest, accepts: Accepts) -> dict[str, Any]:
    """These models go on thinking in a turn only if they get their thinking back."""
    budget = THINKING_BUDGETS.get(request.reasoning, 0)
    if request.max_tokens:
        budget = min(budget, request.max_tokens // 2)
    may_think = budget >= THINKING_BUDGETS["low"] and accepts.own_reasoning
    return {"type": "enabled", "budget_tokens": budget} if may_think else {}


def _tool(tool: ToolSpec) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}


def _turns(request: ChatRequest, accepts: Accepts) -> list[Message]:
    turns: list[Message] = []
    for message, is_fresh in request.with_freshness():
        role = "assistant" if message["role"] == "assistant" else "user"
        if not (blocks := _blocks(message, with_thinking=is_fresh and accepts.own_reasoning)):
            continue
        if turns and turns[-1]["role"] == role:  # the results of parallel calls belong in one turn
            turns[-1]["content"] += blocks
        else:
            turns.append({"role": role, "content": blocks})
    return turns


def _blocks(message: Message, with_thinking: bool) -> list[Block]:
    if message["role"] == "tool":
        result = _pictures_and_text(message) if "pictures" in message else message["content"]
        content = {"content": result} if result else {}
        return [{"type": "tool_result", "tool_use_id": _call_id(message["tool_call_id"]), **content}]
    own = message.get("opaque", {}).get(OPAQUE, {}) if with_thinking else {}
    if "blocks" in own:
        return list(own["blocks"])
    blocks = _pictures_and_text(message)
    for call in message.get("tool_calls", ()):
        name = call["function"]["name"]
        blocks.append({"type": "tool_use", "id": _call_id(call["id"]), "name": name, "input": arguments_of(call)})
    return blocks


def _pictures_and_text(message: Message) -> list[Block]:
    blocks: list[Block] = []
    for picture in message.get("pictures", ()):
        blocks.append({"type": "image", "source": {"type": "base64", "media_type": picture.type, "data": picture.data}})
    if message["content"].strip():
        blocks.append({"type": "text", "text": message["content"]})
    return blocks


def _call_id(given: object) -> str:
    """Memory may hold calls that another provider numbered."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", str(given))


PROTOCOL = ChatProtocol("/messages", body_for, AnthropicReader, headers_for)
