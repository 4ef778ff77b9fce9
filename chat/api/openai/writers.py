"""Writes an answer as Chat Completions does, or as Responses does. A stream begins with its first text."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Protocol

from chat.api.exchange import HttpExchange, event
from chat.api.openai.requests import Completion
from chat.api.protocol import ApiError

KEEP_ALIVE = ":\n\n"

Json = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    text: str
    reasoning: str = ""
    is_cut: bool = False  # by the model's limit
    input_tokens: int = 0
    output_tokens: int = 0
    more: Json = field(default_factory=dict)  # what the protocol has no fields for


class Writer(Protocol):
    async def add(self, delta: dict[str, str]) -> None:
        """To a stream. An empty one only keeps it alive."""

    async def finish(self, answer: Answer) -> None: ...

    async def fail(self, error: ApiError) -> None: ...


WriterFor = Callable[[HttpExchange, Completion], Writer]


class CompletionWriter:
    def __init__(self, exchange: HttpExchange, request: Completion) -> None:
        self._exchange, self._request = exchange, request
        self._head = {"id": f"chatcmpl-{request.message.id.hex}", "created": int(time.time()), "model": request.model}
        self._role = {"role": "assistant"}  # until it has been sent

    async def add(self, delta: dict[str, str]) -> None:
        choice = {"index": 0, "delta": self._role | delta, "finish_reason": None}
        await self._exchange.write(self._chunk([choice]) if delta else KEEP_ALIVE)
        self._role = {} if delta else self._role

    async def finish(self, answer: Answer) -> None:
        tokens = answer.input_tokens, answer.output_tokens
        usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}
        choice = {"index": 0, "finish_reason": "length" if answer.is_cut else "stop"}
        if self._request.stream:
            ending = self._chunk([choice | {"delta": self._role}], **answer.more)
            counted = self._chunk([], usage=usage) if self._request.include_usage else ""
            return await self._exchange.write(f"{ending}{counted}data: [DONE]\n\n", last=True)
        message = {"role": "assistant", "content": answer.text}
        message |= {"reasoning_content": answer.reasoning} if answer.reasoning else {}
        whole = {"object": "chat.completion", "choices": [choice | {"message": message}], "usage": usage}
        return await self._exchange.respond(self._head | whole | answer.more)

    async def fail(self, error: ApiError) -> None:
        await self._exchange.fail(error)

    def _chunk(self, choices: list[Json], **more: object) -> str:
        return event({**self._head, "object": "chat.completion.chunk", "choices": choices, **more})


class ResponseWriter:
    """Its output is one message with one text."""

    def __init__(self, exchange: HttpExchange, request: Completion) -> None:
        self._exchange, self._request, self._numbers = exchange, request, count()
        self._created_at, self._item_id = int(time.time()), f"msg_{request.message.id.hex}"
        self._place = {"item_id": self._item_id, "output_index": 0, "content_index": 0}

    async def add(self, delta: dict[str, str]) -> None:
        opening, text = self._opening(), delta.get("content")
        added = (
            self._event("response.output_text.delta", delta=text, logprobs=[], **self._place) if text else KEEP_ALIVE
        )
        await self._exchange.write(opening + added)

    async def finish(self, answer: Answer) -> None:
        status = "incomplete" if answer.is_cut else "completed"
        item = self._item(status, [_part(answer.text)])
        usage = {
            "input_tokens": answer.input_tokens,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": answer.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": answer.input_tokens + answer.output_tokens,
        }
        details = {"reason": "max_output_tokens"} if answer.is_cut else None
        whole = self._response(status, output=[item], usage=usage, incomplete_details=details, **answer.more)
        if not self._request.stream:
            return await self._exchange.respond(whole)
        events = [
            self._opening(),
            self._event("response.output_text.done", text=answer.text, logprobs=[], **self._place),
            self._event("response.content_part.done", part=_part(answer.text), **self._place),
            self._event("response.output_item.done", output_index=0, item=item),
            self._event(f"response.{status}", response=whole),
        ]
        return await self._exchange.write("".join(events), last=True)

    async def fail(self, error: ApiError) -> None:
        """Some clients look for the event's own fields, and some for `error`."""
        if not self._exchange.streaming:
            return await self._exchange.fail(error)
        fields = {name: error.body["error"][name] for name in ("code", "message", "param")}
        return await self._exchange.write(self._event("error", **fields, **error.body), last=True)

    def _opening(self) -> str:
        if self._exchange.streaming:
            return ""
        events = [
            *(
                self._event(f"response.{kind}", response=self._response("in_progress"))
                for kind in ("created", "in_progress")
            ),
            self._event("response.output_item.added", output_index=0, item=self._item("in_progress", [])),
            self._event("response.content_part.added", part=_part(""), **self._place),
        ]
        return "".join(events)

    def _response(self, status: str, **more: object) -> Json:
        return {
            "id": f"resp_{self._request.message.id.hex}",
            "object": "response",
            "created_at": self._created_at,
            "model": self._request.model,
            "status": status,
            "error": None,
            "output": [],
            "tools": [],
            "tool_choice": "none",
            "parallel_tool_calls": False,
            **more,
        }

    def _item(self, status: str, content: list[Json]) -> Json:
        return {"id": self._item_id, "type": "message", "role": "assistant", "status": status, "content": content}

    def _event(self, kind: str, **fields: object) -> str:
        return f"event: {kind}\n" + event({"type": kind, "sequence_number": next(self._numbers), **fields})


def _part(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": []}
