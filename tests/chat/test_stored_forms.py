"""These forms are in people's databases. A change that breaks this file would break their answers."""

from chat.journal import stored_transcript
from chat.journal.transcript import Item, Transcript
from graphs.providers.messages import Reply
from graphs.replies import stored_reply

FIRST_TRANSCRIPT = {
    "items": [
        {
            "id": "agent#2",
            "kind": "tool",
            "title": "calculator",
            "order": [1, 2, 0, 2],
            "pieces": ["4", "2"],
            "done": True,
            "cut": True,
            "wire": "",
            "arguments": "6*7",
            "approved": True,
            "started": 3.5,
            "ms": 1.5,
        }
    ],
    "nodes": {},
    "waiting": {},
    "input_tokens": 11,
    "output_tokens": 7,
    "starter": True,
    "status": "failed",
    "error": "It failed.",
    "reached_exit": True,
    "ms": 20.5,
    "discreet": False,
}
FIRST_REPLY = {
    "written": {"output": "Hi"},
    "turns": 2,
    "reply": {
        "tool_calls": [{"id": "a"}],
        "opaque": {"x": 1},
        "input_tokens": 3,
        "output_tokens": 4,
        "out_of_tokens": True,
    },
}


def test_a_transcript_of_the_first_release_is_read_whole_and_survives_being_stored_again():
    call = Item(
        "agent#2", "tool", "calculator", [1, 2, 0, 2], ["42"], True, True, arguments="6*7", approved=True, ms=1.5
    )
    expected = Transcript(
        items={call.id: call},
        input_tokens=11,
        output_tokens=7,
        starter=True,
        status="failed",
        error="It failed.",
        reached_exit=True,
        ms=20.5,
    )
    assert stored_transcript.read(stored_transcript.write(stored_transcript.read(FIRST_TRANSCRIPT))) == expected


def test_a_reply_of_the_first_release_is_read_whole_and_survives_being_stored_again():
    expected = (Reply([{"id": "a"}], {"x": 1}, 3, 4, True), {"output": "Hi"}, [-2, -1], {}, {}, 0)
    assert stored_reply.read(stored_reply.write(stored_reply.read(FIRST_REPLY))) == expected
