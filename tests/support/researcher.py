"""A scripted model with a context of a fixed size, which reads page after page and then answers."""

import json
import re

from tests.support.provider import Refuse, finish, sse, tool_call

CHARS_PER_TOKEN = 4
QUESTION = "What is the secret word of each page?"
FILLER = "Nothing much happens in this line of the report, which goes on as before. "


def page(number, chars=10_000):
    half = FILLER * (chars // 2 // len(FILLER))
    return f"Page {number}.\n{half}The secret word is walnut{number}. {half}"


def page_tool(chars=10_000):
    """The settings of a Code tool that gives the same pages."""
    code = f"half = {FILLER!r} * {chars // 2 // len(FILLER)}\n"
    code += "f'Page {n}.\\n{half}The secret word is walnut{n}. {half}'"
    return {"name": "page", "parameters": [{"name": "n", "type": "integer"}], "code": code}


def tokens_in(body):
    return len(json.dumps([body["messages"], body.get("tools")], ensure_ascii=False)) // CHARS_PER_TOKEN


class Researcher:
    """It keeps nothing between requests: like a real model, it knows only what it is sent."""

    def __init__(self, pages, context, tells_its_size=True):
        self.pages, self.context, self.tells_its_size = pages, context, tells_its_size
        self.refused = self.input_tokens = 0

    def __call__(self, body):
        if (tokens := tokens_in(body)) > self.context:
            self.refused += 1
            size = f"is {self.context} tokens" if self.tells_its_size else "is exceeded"
            return (Refuse(400, f"This model's maximum context length {size}."),)
        calls = [call["id"] for message in body["messages"] for call in message.get("tool_calls", ())]
        if calls != [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]:
            return (Refuse(400, "Each tool call needs its response."),)
        self.input_tokens += tokens
        usage = sse({"choices": [], "usage": {"prompt_tokens": tokens, "completion_tokens": 7}})
        return (self.reply(body), finish("stop"), usage)

    def reply(self, body):
        text = json.dumps(body["messages"])
        read = max(map(int, re.findall(r"Page (\d+)\.", text)), default=0)
        if read < self.pages and body.get("tool_choice") != "none":
            return tool_call("page", {"n": read + 1}, f"call_{read + 1}")
        return f"Read {read}, and knows {len(set(re.findall(r'walnut[0-9]+', text)))}."
