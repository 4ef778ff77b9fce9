import json
import re

from tests.support.hosted.base import ARGUMENTS, THOUGHT, Hosted, callable_in, decide, refuse_if, signature
from tests.support.provider import sse
from tests.support.sdk_types import faults

START = sse({"type": "message_start", "message": {"usage": {"input_tokens": 5, "cache_read_input_tokens": 2}}})


def ending(reason="end_turn", **more):
    delta = {"type": "message_delta", "delta": {"stop_reason": reason, **more}, "usage": {"output_tokens": 3}}
    return sse(delta) + sse({"type": "message_stop"})


def block(index, start, *deltas):
    events = [
        {"type": "content_block_start", "content_block": start},
        *({"type": "content_block_delta", "delta": delta} for delta in deltas),
        {"type": "content_block_stop"},
    ]
    return b"event: ping\n" + sse({"type": "ping"}) + b"".join(sse(event | {"index": index}) for event in events)


def words(*tokens, index=0):
    return block(index, {"type": "text", "text": ""}, *({"type": "text_delta", "text": token} for token in tokens))


def thinking(signed):
    pieces = [{"type": "thinking_delta", "thinking": piece} for piece in THOUGHT]
    return block(0, {"type": "thinking", "thinking": ""}, *pieces, {"type": "signature_delta", "signature": signed})


def tool_use(index, *pieces, name="calculator", number=""):
    start = {"type": "tool_use", "id": f"toolu_{number}{index}", "name": name, "input": {}}
    return block(index, start, *({"type": "input_json_delta", "partial_json": piece} for piece in pieces))


def blocks_of_this_turn(body):
    blocks = [each for message in body["messages"] for each in message["content"]]
    return blocks[max(place for place, each in enumerate(blocks) if each["type"] == "text") :]


class Claude(Hosted):
    """A recent model, which takes no temperature and ties its thinking to all that came before."""

    def check(self, body):
        from anthropic.types.beta.message_create_params import MessageCreateParamsStreaming as BetaParams
        from anthropic.types.message_create_params import MessageCreateParamsStreaming as Params

        refuse_if("anthropic-version" not in self.seen.headers, "anthropic-version: header is required")
        self.check_own_rules(body)
        # The SDK speaks a later version of the API, which has no temperature.
        known = {key: value for key, value in body.items() if key != "temperature"}
        found = faults(known, BetaParams if "anthropic-beta" in self.seen.headers else Params)
        refuse_if(found, "The body is not valid.", faults=found)
        for each in (each for message in body["messages"] for each in message["content"]):
            refuse_if(not re.fullmatch(r"[\w-]+", each.get("id", "id")), "tool_use.id: String should match pattern")
        for schema in (tool["input_schema"] for tool in body.get("tools", ())):
            refuse_if(
                schema.keys() & {"oneOf", "allOf", "anyOf"},
                "input_schema does not support oneOf, allOf, or anyOf at the top level",
            )
            refuse_if(
                not all(re.fullmatch("[a-zA-Z0-9_.-]{1,64}", name) for name in schema.get("properties", ())),
                "input_schema.properties: Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'",
            )
        if schema := body.get("output_config", {}).get("format", {}).get("schema"):
            refuse_if(schema.get("additionalProperties") is not False, "'additionalProperties' must be set to false")
            refuse_if("maxLength" in json.dumps(schema), "For 'string' type, 'maxLength' is not supported")

    def check_own_rules(self, body):
        refuse_if("temperature" in body, "`temperature` is deprecated for this model.")
        if body.get("thinking", {}).get("block_binding") == {"prefix_mismatch_behavior": "drop_block"}:
            has_beta = "thinking-binding-controls-2026-08-01" in self.seen.headers.get("anthropic-beta", "")
            refuse_if(not has_beta, "thinking.block_binding: Extra inputs are not permitted")
            return
        for place, message in enumerate(body["messages"]):
            refuse_if(
                message["content"][0].get("signature", self._sign(body, place)) != self._sign(body, place),
                f"messages.{place}.content.0: Invalid `signature` in `thinking` block. The block is bound to a "
                "different conversation. Remove the block, or set "
                '`thinking.block_binding.prefix_mismatch_behavior` to "drop_block".',
            )

    def _sign(self, body, place):
        return signature(body.get("system"), body.get("tools"), body["messages"][:place])

    def reply(self, body):
        turn = blocks_of_this_turn(body)
        called = [each["name"] for each in turn if each["type"] == "tool_use"]
        tools = [tool["name"] for tool in callable_in(body)]
        name, answer = decide(tools, called, turn[-1].get("content"), "format" in body.get("output_config", {}))
        thought = thinking(self._sign(body, len(body["messages"])))
        if answer:
            return [START, thought, words(answer, index=1), ending()]
        return [START, thought, tool_use(1, json.dumps(ARGUMENTS), name=name, number=self.new_id()), ending("tool_use")]


class OlderClaude(Claude):
    def check_own_rules(self, body):
        asked = body.get("thinking", {})
        refuse_if(asked.get("type") == "adaptive", "adaptive thinking is not supported on this model")
        refuse_if("effort" in body.get("output_config", {}), "This model does not support the effort parameter")
        if asked:
            refuse_if("temperature" in body, "`temperature` may only be set to 1 when thinking is enabled.")
            refuse_if(not 1024 <= asked["budget_tokens"] < body["max_tokens"], "budget_tokens is out of range")
