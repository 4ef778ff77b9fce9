import json
import re
from itertools import pairwise

from tests.support.hosted.base import ARGUMENTS, THOUGHT, Hosted, callable_in, decide, refuse_if, signature
from tests.support.provider import finish, tool_call
from tests.support.sdk_types import faults


def this_turn(body):
    asked = max(place for place, message in enumerate(body["messages"]) if message["role"] == "user")
    return body["messages"][asked:]


def calls_in(messages):
    return [call for message in messages for call in message.get("tool_calls", ())]


def without(value, names):
    if isinstance(value, dict):
        return {key: without(each, names) for key, each in value.items() if key not in names}
    return [without(each, names) for each in value] if isinstance(value, list) else value


class ChatCompletions(Hosted):
    additions = ()  # the fields that this provider has added to OpenAI's

    def sdk_type(self):
        from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

        return CompletionCreateParamsStreaming

    def check(self, body):
        refuse_if(not self.seen.path.endswith("/chat/completions"), "Not found", status=404)
        self.check_own_rules(body)
        messages = body["messages"]
        refuse_if(any(each["role"] == "system" for each in messages[1:]), "System message must be at the beginning.")
        answered = [each["tool_call_id"] for each in messages if each["role"] == "tool"]
        refuse_if(answered != [call["id"] for call in calls_in(messages)], "Each tool call needs its response.")
        found = faults(without(body, self.additions), self.sdk_type())
        refuse_if(found, "The body is not valid.", faults=found)

    def check_own_rules(self, body):
        pass

    def thinking(self):
        return []

    def call(self, name):
        return tool_call(name, ARGUMENTS, f"call_{self.new_id()}")

    def reply(self, body):
        turn = this_turn(body)
        tools = [tool["function"]["name"] for tool in callable_in(body)]
        called = [call["function"]["name"] for call in calls_in(turn)]
        name, answer = decide(tools, called, called and turn[-1]["content"], "response_format" in body)
        return [*self.thinking(), answer or self.call(name), finish("stop" if answer else "tool_calls")]


class AzureDeployment(ChatCompletions):
    """An address of the older kind, with a model that reasons."""

    def check_own_rules(self, body):
        refuse_if(self.seen.query != "api-version=2024-10-21", "Resource not found", status=404)
        refuse_if(
            "max_tokens" in body,
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead.",
            param="max_tokens",
        )


class DeepSeek(ChatCompletions):
    additions = ("reasoning_content",)

    def check_own_rules(self, body):
        kind = body.get("response_format", {}).get("type")
        refuse_if(kind == "json_schema", "This response_format type is unavailable now")
        replies = [each for each in body["messages"] if each["role"] == "assistant" and "tools" in body]
        refuse_if(
            any(each.get("reasoning_content") != "".join(THOUGHT) for each in replies),
            "The `reasoning_content` in the thinking mode must be passed back to the API.",
        )

    def thinking(self):
        return [{"content": None, "reasoning_content": piece} for piece in THOUGHT]


class OpenRouter(ChatCompletions):
    """With Claude behind it."""

    additions = ("reasoning", "reasoning_details", "cache_control")
    block = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}

    def check_own_rules(self, body):
        whole = self.block | {"text": "".join(THOUGHT), "signature": signature(THOUGHT)}
        raw = {"type": "error", "error": {"message": "messages.1.content.0: Invalid `signature` in `thinking` block"}}
        refuse_if(
            any(each.get("reasoning_details") != [whole] for each in this_turn(body) if "tool_calls" in each),
            "Provider returned error",
            metadata={"raw": json.dumps(raw), "provider_name": "Anthropic"},
        )

    def thinking(self):
        pieces = [{"reasoning": piece, "reasoning_details": [self.block | {"text": piece}]} for piece in THOUGHT]
        return [*pieces, {"reasoning_details": [self.block | {"signature": signature(THOUGHT)}]}]


class Mistral(ChatCompletions):
    def sdk_type(self):
        from mistralai.client.models import ChatCompletionStreamRequestTypedDict

        return ChatCompletionStreamRequestTypedDict

    def check(self, body):
        if schema := body.get("response_format", {}).get("json_schema"):  # the SDK has its own name for this field
            renamed = {"name": schema["name"], "schema_definition": schema["schema"]}
            body = body | {"response_format": {"type": "json_schema", "json_schema": renamed}}
        super().check(body)

    def check_own_rules(self, body):
        fault = {"type": "extra_forbidden", "loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted"}
        refuse_if("stream_options" in body, "", status=422, body={"object": "error", "message": {"detail": [fault]}})
        roles = [message["role"] for message in body["messages"]]
        refuse_if(("tool", "user") in pairwise(roles), "Unexpected role 'user' after role 'tool'")
        for call in calls_in(body["messages"]):
            is_valid = re.fullmatch("[A-Za-z0-9]{9}", call["id"])
            refuse_if(not is_valid, f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9.")

    def thinking(self):
        return [{"content": [{"type": "thinking", "thinking": [{"type": "text", "text": each}]}]} for each in THOUGHT]

    def call(self, name):
        return tool_call(name, ARGUMENTS, self.new_id())


class Groq(ChatCompletions):
    def sdk_type(self):
        from groq.types.chat.completion_create_params import CompletionCreateParams

        return CompletionCreateParams

    additions = ("stream_options",)  # documented, but not in its SDK

    def thinking(self):
        return [{"reasoning": piece} for piece in THOUGHT]


class Gemini(ChatCompletions):
    additions = ("extra_content",)
    signed = {"google": {"thought_signature": "c2ln"}}
    excused = {"google": {"thought_signature": "skip_thought_signature_validator"}}

    def check_own_rules(self, body):
        for tool in body.get("tools", ()):
            is_valid = re.match("[A-Za-z_]", tool["function"]["name"])
            refuse_if(not is_valid, "", body=[{"error": {"code": 400, "message": "Invalid function name."}}])
        for call in calls_in(this_turn(body)):
            refuse_if(
                call.get("extra_content") not in (self.signed, self.excused),
                "Function call is missing a thought_signature.",
            )

    def call(self, name):
        [call] = super().call(name)["tool_calls"]
        return {"tool_calls": [call | {"extra_content": self.signed}]}
