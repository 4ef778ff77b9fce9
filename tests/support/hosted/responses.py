import json
import re

from tests.support.hosted.base import ARGUMENTS, THOUGHT, Hosted, callable_in, decide, refuse_if, signature
from tests.support.provider import sse
from tests.support.sdk_types import faults


def ending(kind="completed", **response):
    usage = {"input_tokens": 11, "output_tokens": 7}
    return sse({"type": f"response.{kind}", "response": {"status": kind, "usage": usage, **response}})


def item(done, *deltas):
    opened = {key: done[key] for key in ("type", "id")}
    events = [{"type": "response.output_item.added", "item": opened}, *deltas]
    return b"".join(map(sse, [*events, {"type": "response.output_item.done", "item": done}]))


def words(text, item_id="msg_1"):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    done = {"type": "message", "id": item_id, "role": "assistant", "status": "completed", "content": content}
    return item(done | {"phase": "final_answer"}, {"type": "response.output_text.delta", "delta": text})


def this_turn(body):
    asked = max(place for place, each in enumerate(body["input"]) if each.get("role") == "user")
    return body["input"][asked:]


class OpenAI(Hosted):
    """With a model that always reasons."""

    def check(self, body):
        from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

        refuse_if(
            self.seen.path.endswith("/chat/completions"),
            "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
            param="reasoning_effort",
        )
        found = faults(body, ResponseCreateParamsStreaming)
        refuse_if(found, "The body is not valid.", faults=found)
        refuse_if(body["store"] is not False, "This organisation stores nothing.")
        refuse_if(
            "temperature" in body,
            "Unsupported parameter: 'temperature' is not supported with this model.",
            param="temperature",
        )
        self._check_items(body)

    def _check_items(self, body):
        for before, each in zip([{}, *body["input"]], body["input"], strict=False):
            if each["type"] == "reasoning":
                refuse_if(each.get("encrypted_content") != signature(each["id"]), "Item not found.", status=404)
            elif "id" in each:
                refuse_if(before.get("type") != "reasoning", "Item was provided without its required 'reasoning' item.")
        kinds = [each["type"] for each in this_turn(body)]
        own_calls = [
            each for each in this_turn(body) if re.fullmatch(r"call_\d{9}", each.get("call_id", "")) and "name" in each
        ]
        refuse_if(kinds.count("reasoning") != len(own_calls), "The model has lost its train of thought.")

    def reply(self, body):
        turn, number = this_turn(body), self.new_id()
        called = [each["name"] for each in turn if each["type"] == "function_call"]
        tools = [tool["name"] for tool in callable_in(body)]
        name, answer = decide(tools, called, turn[-1].get("output"), "text" in body)
        summary = [{"type": "summary_text", "text": "".join(THOUGHT)}]
        reasoning = {"type": "reasoning", "id": f"rs_{number}", "summary": summary, "status": None}
        thought = item(
            reasoning | {"encrypted_content": signature(reasoning["id"])},
            *({"type": "response.reasoning_summary_text.delta", "delta": piece} for piece in THOUGHT),
        )
        if answer:
            return [thought, words(answer, f"msg_{number}"), ending()]
        call = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}", "name": name}
        return [thought, item(call | {"arguments": json.dumps(ARGUMENTS), "status": "completed"}), ending()]
