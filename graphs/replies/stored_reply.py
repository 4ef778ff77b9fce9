"""The form in which the journal keeps a model's reply, for a run that resumes.

A run may wait across an upgrade. So a key here is never renamed, and a new key is left out where it has its default.
"""

from typing import Any, NamedTuple

from graphs.providers.messages import Reply


class KeptReply(NamedTuple):
    reply: Reply
    written: dict[str, str]  # by port
    turns: list[int]  # the earlier turns that fitted into the request, counted back from the last, which is -1
    set_aside: dict[str, int]  # the fields of `SetAside`, if any result did not fit
    room: dict[str, float]  # see `Room.measured`
    model: int = 0  # which model of a chain of fallbacks gave it


def write(kept: KeptReply) -> dict[str, Any]:
    reply, rare = kept.reply, {"set_aside": kept.set_aside, "room": kept.room, "model": kept.model}
    return {
        "written": kept.written,
        "turns": len(kept.turns),
        **({} if kept.turns == _last(len(kept.turns)) else {"turn_indexes": kept.turns}),
        **{key: value for key, value in rare.items() if value},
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
    turns = stored.get("turn_indexes") or _last(stored["turns"])
    return KeptReply(
        reply, stored["written"], turns, stored.get("set_aside", {}), stored.get("room", {}), stored.get("model", 0)
    )


def _last(count: int) -> list[int]:
    return list(range(-count, 0))
