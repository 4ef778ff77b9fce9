"""Getting an answer from a model that would rather call another tool."""

import re
from dataclasses import replace

from graphs.providers.messages import ChatRequest, Message
from graphs.replies.reuse import ModelExchange
from graphs.replies.tags import OUTPUT

LAST_CALL = "[That was your last tool call. Answer now with what you have found, and say what is still missing.]"

# How open models write a call. A server that was told to allow none passes it on as text.
_WRITTEN_CALL = re.compile(
    r"""<tool_call>|\[TOOL_CALLS\]|<function=|<\|python_tag\|>|<.tool.calls?.(section.)?begin.>"""
    r"""|\{\s*"name":\s*"[\w-]+",\s*"(arguments|parameters)":"""
)


def with_the_order_to_answer(turn: list[Message]) -> list[Message]:
    """Not as a message of the user's, which would end the turn, and with it the model's signed reasoning."""
    if (last := turn[-1])["role"] != "tool":
        return turn
    return [*turn[:-1], last | {"content": f"{last['content']}\n\n{LAST_CALL}"}]


def calls_anyway(exchange: ModelExchange) -> bool:
    return bool(exchange.reply.tool_calls or _WRITTEN_CALL.search(exchange.written.get(OUTPUT, "")))


def is_only_a_call(exchange: ModelExchange) -> bool:
    """An answer may well quote one."""
    return bool(exchange.reply.tool_calls or _WRITTEN_CALL.match(exchange.written.get(OUTPUT, "").lstrip()))


def without_tools(request: ChatRequest) -> ChatRequest:
    """With no call left to imitate: each turn's results stand before its question, as attached files do."""
    messages: list[Message] = []
    found: list[str] = []
    for message in reversed(request.messages):
        if message["role"] == "tool":
            found.append(f"<result>\n{message['content'].removesuffix(LAST_CALL).strip()}\n</result>")
        elif "tool_calls" in message:
            found += filter(str.strip, [message["content"]])
        elif message["role"] == "user" and found:
            messages.append(message | {"content": "\n\n".join([*reversed(found), message["content"]])})
            found = []
        else:
            messages.append(message)
    return replace(request, messages=messages[::-1], tools=())
