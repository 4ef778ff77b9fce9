import json

import pytest
from anthropic.types import MessageParam
from openai.types.chat import ChatCompletionMessageParam
from openai.types.responses import EasyInputMessageParam

from graphs.nodes.support.files import attach
from graphs.providers.messages import ChatRequest, Picture
from graphs.providers.presets import Accepts
from graphs.providers.protocols import PROTOCOLS
from tests.knowledge.files import pdf, picture
from tests.support.graphs import CHAT, node
from tests.support.provider import Refuse
from tests.support.running import Talk
from tests.support.sdk_types import faults

AGENT = "start.output>agent.input model.llm>agent.llm mind.memory>agent.memory agent.output>out.input"
NOTES = '<file name="notes.txt">\nBuy tea\n</file>'


async def say(talk, message, **files):
    attached = [await attach(talk.world.files, name.replace("_", "."), content) for name, content in files.items()]
    return await talk.say(message, files=attached)


@pytest.mark.parametrize(
    "talk",
    [lambda: Talk(f"{CHAT} past.data>reply.history"), lambda: Talk(AGENT, mind=node("buffer_memory"))],
    ids=["history", "memory"],
)
async def test_later_turns_keep_the_files_and_nothing_kept_holds_their_bytes(provider, talk):
    talk = talk()
    provider.respond = lambda body: ["Seen"]
    turns = [await say(talk, "Look", notes_txt=b"Buy tea", cat_png=picture()), await talk.say("And now?")]
    [image, text] = provider.requests[1]["messages"][0]["content"]
    assert text == {"type": "text", "text": f"{NOTES}\n\nLook"}
    assert image["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    assert "iVBOR" not in json.dumps([talk.records, talk.messages, *(turn.events for turn in turns)])


@pytest.mark.parametrize(
    ("settings", "asked"),
    [({"attachments": False}, "Look"), ({"prompt": "{{ files[0].name }}: {{ files[0].text }}"}, "notes.txt: Buy tea")],
)
async def test_a_step_may_leave_the_files_or_read_them_itself(provider, settings, asked):
    await say(Talk(reply=node("llm_response", **settings)), "Look", notes_txt=b"Buy tea")
    assert provider.requests[0]["messages"] == [{"role": "user", "content": asked}]


async def test_a_model_that_cannot_see_says_so_and_still_answers(provider):
    provider.script(Refuse(400, "image_url is only supported by certain models"))
    turn = await say(Talk(), "Look", cat_png=picture())
    assert (turn.status, "you cannot see it" in turn.answer) == ("ok", True)
    assert [note["text"] for note in turn.of("note", in_chat=True)] == [
        "This model cannot see pictures, so it answered without: cat.png."
    ]


async def test_another_refusal_is_not_taken_for_blindness(provider):
    provider.script(Refuse(400, "image exceeds 5 MB maximum"))
    assert "exceeds 5 MB" in (await say(Talk(), "Look", cat_png=picture())).error


async def test_pages_that_were_not_read_are_named_with_the_answer(provider):
    turn = await say(Talk(), "Look", scan_pdf=pdf("One", "", "Three"))
    assert "[Page 3]\nThree" in turn.answer and "yield no text: 2" in turn.of("note", in_chat=True)[0]["text"]


@pytest.mark.parametrize(
    ("protocol", "field", "kind"),
    [
        ("chat_completions", "messages", ChatCompletionMessageParam),
        ("responses", "input", EasyInputMessageParam),
        ("messages", "messages", MessageParam),
    ],
)
@pytest.mark.parametrize("text", ["Look", ""])
def test_each_protocol_gets_a_picture_as_its_own_client_declares(protocol, field, kind, text):
    message = {"role": "user", "content": text, "pictures": [Picture("cat.png", "image/png", "QUJD")]}
    [sent] = PROTOCOLS[protocol].body_for(ChatRequest("model", [message]), Accepts(protocol), "")[field]
    assert (faults(sent, kind), "QUJD" in str(sent), len(sent["content"])) == ([], True, 1 + bool(text))
