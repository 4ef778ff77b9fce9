"""Replies in the Chat Completions protocol."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import astuple

from graphs.engine.shapes import Malformed
from graphs.providers import api, refusals
from graphs.providers.connection import Connection
from graphs.providers.messages import Listener, tool_call
from graphs.providers.protocols.chat_completions_shapes import CallFragment, Chunk, ContentPart, Delta, Function
from graphs.providers.protocols.interface import Body, Reader

_NO_DELTA = Delta()
_TEXT_OF_DETAIL = {"reasoning.text": "text", "reasoning.summary": "summary"}


@dataclass
class _Call:
    id: str | int | None
    name: str = ""
    arguments: str = ""
    extra_content: Any = None


class ChatCompletionsReader(Reader):
    def __init__(self, connection: Connection, listener: Listener, asked: Body) -> None:
        super().__init__(connection, listener, asked)
        self._reasoning: dict[str, list[str]] = {}  # by the field that it came in
        self._details: list[dict[str, Any]] = []
        self._thinking: list[str] = []
        self._signature: dict[str, str] = {}
        self._calls: list[_Call] = []
        self._by_index: dict[int | None, _Call] = {}

    def take(self, data: bytes) -> None:
        self._take_chunk(api.read(data, Chunk))

    def take_done(self) -> None:
        self.ended = True

    def take_whole(self, content: bytes) -> None:
        whole: Chunk = api.read(content, Chunk)
        self._take_chunk(whole)
        if whole.choices is None:
            raise Malformed("it has no choices")
        self.ended = bool(whole.choices)

    def gather(self) -> None:
        reply = self.reply
        reply.tool_calls = [tool_call(call.id, call.name, call.arguments) for call in self._calls]
        kept: dict[str, Any] = {name: "".join(pieces) for name, pieces in self._reasoning.items()}
        if not self._calls:  # of a final answer, only DeepSeek's field is ever wanted back
            kept.pop("reasoning", None)
        else:
            kept |= self._kept_with_calls()
        reply.opaque = {self.connection.provider: kept} if kept else {}

    def _kept_with_calls(self) -> dict[str, Any]:
        kept: dict[str, Any] = {"reasoning_details": self._details} if self._details else {}
        if self._thinking:
            thinking = [{"type": "text", "text": "".join(self._thinking)}]
            kept["thinking_part"] = {"type": "thinking", "thinking": thinking, **self._signature}
        if any(call.extra_content for call in self._calls):
            kept["tool_calls"] = [
                plain | ({"extra_content": call.extra_content} if call.extra_content else {})
                for plain, call in zip(self.reply.tool_calls, self._calls, strict=True)
            ]
        return kept

    def _take_chunk(self, chunk: Chunk) -> None:
        if chunk.error or chunk.usage or chunk.x_groq:
            self._take_report(chunk)
        if not chunk.choices:
            self.was_empty = True
            return
        choice = chunk.choices[0]
        delta = choice.message if choice.delta in (None, _NO_DELTA) else choice.delta
        self.was_empty = not (choice.finish_reason or (delta and any(astuple(delta))))
        if delta:
            self._take_extras(delta)
            if isinstance(delta.content, list):
                self._take_parts(delta.content)
            elif delta.content:
                self.listener.text(delta.content)
        if choice.finish_reason:
            self.ended = True
            if self.stop_reason in ("", "stop", "tool_calls"):  # a gateway may add a "stop" of its own
                self.stop_reason = choice.finish_reason

    def _take_report(self, chunk: Chunk) -> None:
        groq = chunk.x_groq or {}
        if error := chunk.error or groq.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise refusals.refusal(self.connection, error, code if isinstance(code, int) else 500)
        if usage := chunk.usage or groq.get("usage"):
            self._take_usage(usage)
            self.take_model_and_cost(chunk.model, usage)
            self.cuts_silently |= chunk.system_fingerprint == "fp_ollama"

    def _take_usage(self, usage: Any) -> None:
        reply, count = self.reply, partial(api.tokens_in, usage)
        reply.input_tokens, reply.output_tokens = count("prompt_tokens"), count("completion_tokens")
        reply.cached_tokens = count("prompt_tokens_details.cached_tokens") or count("prompt_cache_hit_tokens")
        reply.cache_write_tokens = count("prompt_tokens_details.cache_write_tokens")
        reply.reasoning_tokens = count("completion_tokens_details.reasoning_tokens")
        # Gemini and xAI charge for reasoning, and count it only in the total.
        if reply.input_tokens and (hidden := count("total_tokens") - reply.input_tokens - reply.output_tokens) > 0:
            reply.output_tokens += hidden
            reply.reasoning_tokens = reply.reasoning_tokens or hidden

    def _take_parts(self, parts: list[ContentPart]) -> None:
        """Mistral sends its reasoning as parts of the content."""
        for part in parts:
            if part.text:
                self.listener.text(part.text)
            if part.signature:
                self._signature = {"signature": part.signature}
            inner = part.thinking or ""
            if thought := inner if isinstance(inner, str) else "".join(each.text or "" for each in inner):
                self._thinking.append(thought)
                self.listener.reasoning(thought)

    def _take_extras(self, delta: Delta) -> None:
        for name, thought in (("reasoning_content", delta.reasoning_content), ("reasoning", delta.reasoning)):
            if thought and isinstance(thought, str):
                self._reasoning.setdefault(name, []).append(thought)
                self.listener.reasoning(thought)
                break  # some servers send both, with the same text
        if delta.refusal:
            self.refusal += delta.refusal
        for detail in delta.reasoning_details or ():
            self._take_detail(detail)
        for fragment in delta.tool_calls if isinstance(delta.tool_calls, list) else ():
            self._take_call(fragment)

    def _take_detail(self, fragment: Any) -> None:
        """OpenRouter streams a block of reasoning in fragments, and its signature is valid only for the whole.

        All blocks may have the index 0, so only neighbours are joined, and a signature ends its block.
        """
        if not isinstance(fragment, dict):
            return
        field = _TEXT_OF_DETAIL.get(str(fragment.get("type")))
        last = self._details[-1] if self._details else {}
        is_same_block = all(last.get(key) == fragment.get(key) for key in ("type", "index"))
        if not (field and is_same_block) or (last.get("signature") and fragment.get(field)):
            self._details.append(fragment)
            return
        text = f"{last.get(field) or ''}{fragment.get(field) or ''}"
        last |= {key: value for key, value in fragment.items() if value} | {field: text}

    def _take_call(self, fragment: CallFragment) -> None:
        """Fragments may lack an index, or share one, so an id or a second name also starts a call."""
        index, call_id, function = fragment.index, fragment.id, fragment.function or Function()
        call = self._by_index.get(index)
        if call_id and not (call and call.id == call_id):
            goes_on = index is None or not function.name
            call = next((each for each in self._calls if each.id == call_id and goes_on), None)
        elif call and not call_id and function.name and call.arguments.endswith("}"):
            call = None
        if call is None:
            call = _Call(call_id)
            self._calls.append(call)
        self._by_index[index] = call
        arguments = function.arguments or ""
        call.name = function.name or call.name
        call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
        call.extra_content = fragment.extra_content or call.extra_content
