import json

from tests.support.hosted.base import ARGUMENTS, THOUGHT, Hosted, decide, refuse_if
from tests.support.provider import Refuse

FIELDS = {"model", "messages", "stream", "format", "keep_alive", "tools", "options", "think", "truncate", "shift"}
OF_A_MESSAGE = {"role", "content", "thinking", "images", "tool_calls", "tool_name", "tool_call_id"}


def line(**chunk):
    return json.dumps(chunk).encode() + b"\n"


class Ollama(Hosted):
    """For what the real server's small model cannot show: reasoning, pictures and a large context.

    The real one ignores a field that it does not know, and this one refuses it.
    """

    def __init__(self, provider, capabilities=("completion", "tools", "thinking"), parameters=""):
        super().__init__(provider)
        provider.headers = {"Content-Type": "application/x-ndjson"}
        self.loaded = []
        size = {"general.architecture": "qwen3", "qwen3.context_length": 40960}
        self._shown = {"model_info": size, "capabilities": capabilities, "parameters": parameters}

    def check(self, body):
        refuse_if(self.seen.path not in ("/api/chat", "/api/show", "/api/ps"), "404 page not found", status=404)
        refuse_if(body.keys() - FIELDS, "unknown field")
        for message in body.get("messages", ()):
            refuse_if(message.keys() - OF_A_MESSAGE or not isinstance(message["content"], str), "cannot unmarshal")
            for call in message.get("tool_calls", ()):
                refuse_if(not isinstance(call["function"]["arguments"], dict), "cannot unmarshal string")
        refuse_if(isinstance(body.get("think"), str), 'think value "high" is not supported for this model')

    def reply(self, body):
        if self.seen.path != "/api/chat":
            return [Refuse(200, body=self._shown if body else {"models": self.loaded})]
        asked = max(place for place, each in enumerate(body["messages"]) if each["role"] == "user")
        turn = body["messages"][asked:]
        called = [each["tool_name"] for each in turn if each["role"] == "tool"]
        tools = [tool["function"]["name"] for tool in body.get("tools", ())]
        name, answer = decide(tools, called, called and turn[-1]["content"], "format" in body)
        said = {"content": answer} if answer else {"tool_calls": [{"function": {"name": name, "arguments": ARGUMENTS}}]}
        ending = line(done=True, done_reason="stop", prompt_eval_count=10**5, eval_count=7)
        return [*(line(message={"thinking": piece}) for piece in THOUGHT), line(message=said), ending]
