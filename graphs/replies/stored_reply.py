"""The form in which the journal keeps a model's reply, for a run that resumes.

A run may wait across an upgrade. So a key here is never renamed, and a new key is left out where it has its default.
"""

from typing import Any, NamedTuple

from graphs.providers.messages import Reply


class KeptReply(NamedTuple):
    reply: Reply
    written: dict[str, str]  # by port
    turns: list[int]  # the earlier turns that fitted into the request, counted back from the last, which is -1


def write(kept: KeptReply) -> dict[str, Any]:
    reply = kept.reply
    return {
        "written": kept.written,
        "turns": len(kept.turns),
        **({} if kept.turns == _last(len(kept.turns)) else {"turn_indexes": kept.turns}),
        "reply": {
            "tool_calls": reply.tool_calls,
            "opaque": reply.opaque,
            "input_tokens": reply.input_tokens,
            "output_tokens": reply.output_tokens,
            "out_of_tokens": reply.out_of_tokens,
        },
    }


def read(stored: dict[str, Any]) -> KeptReply:
    fields = stored["reply"]
    reply = Reply(
        tool_calls=fields["tool_calls"],
        opaque=fields["opaque"],
        input_tokens=fields["input_tokens"],
        output_tokens=fields["output_tokens"],
        out_of_tokens=fields["out_of_tokens"],
    )
    return KeptReply(reply, stored["written"], stored.get("turn_indexes") or _last(stored["turns"]))


def _last(count: int) -> list[int]:
    return list(range(-count, 0))
