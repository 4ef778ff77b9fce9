import hashlib
import json

from tests.support.provider import Refuse

THOUGHT = ("Let me ", "see.")
ARGUMENTS = {"expression": "6*7"}


class Refused(Exception):
    def __init__(self, message, status=400, body=None, **fields):
        self.refusal = Refuse(status, body=body or {"error": {"message": message, **fields}})


class Hosted:
    """A subclass gives `check`, which raises Refused, and `reply`, which returns a script."""

    def __init__(self, provider):
        self.provider = provider
        self.refused = []
        provider.respond, provider.models = self._respond, []

    def _respond(self, body):
        self.seen = self.provider.seen[-1]
        try:
            self.check(body)
        except Refused as refused:
            self.refused.append(refused.refusal.body)
            return (refused.refusal,)
        return self.reply(body)

    def new_id(self):
        return f"{len(self.provider.seen):09d}"


def callable_in(body):
    """The tools that the model may call."""
    return () if body.get("tool_choice") in ("none", {"type": "none"}) else body.get("tools", ())


def decide(tools, called, last_result, wants_json):
    """The tool to call next, or else the answer."""
    if left := [name for name in tools if name not in called]:
        return left[0], None
    return None, '{"answer": "kiwi"}' if wants_json else f"It is {last_result or 'hello'}."


def signature(*signed):
    return hashlib.sha256(json.dumps(signed, sort_keys=True).encode()).hexdigest()


def refuse_if(condition, message, **details):
    if condition:
        raise Refused(message, **details)
