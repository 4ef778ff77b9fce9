import json

import pytest
from anthropic.types import MessageParam
from openai.types.chat import ChatCompletionMessageParam
from openai.types.responses import EasyInputMessageParam

from graphs.inputs.attaching import attach
from graphs.providers.messages import ChatRequest, Picture
from graphs.providers.presets import Accepts
from graphs.providers.protocols import PROTOCOLS
from tests.knowledge.files import picture
from tests.support.graphs import CHAT, node
from tests.support.provider import Refuse
from tests.support.running import Talk, World, plan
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


LOOP = "start.output>each.input each.item>reply.input model.llm>reply.llm reply.output>each.next each.output>out.input"


def files_sent(provider):
    """For each request, how often it holds each of the two documents, and a picture."""
    return [tuple(str(each).count(mark) for mark in ("Buy tea", "Pay rent", "base64,")) for each in provider.requests]


async def send_three_files(provider, talk):
    provider.respond = lambda body: ["Seen"]
    await say(talk, "Look", a_txt=b"Buy tea", b_txt=b"Pay rent", cat_png=picture())
    return files_sent(provider)


@pytest.mark.parametrize(
    "prompt",
    [
        "{{ input }}",
        "{{ input.text }}",
        "Sum up {{ input.name }}",
        "{{ steps.each.item.text }}",
        "Sum it up",
        "{{ input.name }} {{ {'text': 'Be brief'}.text }}",
    ],
)
async def test_each_pass_over_the_files_sends_its_own_file_once(provider, prompt):
    talk = Talk(LOOP, each=node("for_each", items="files"), reply=node("llm_response", prompt=prompt))
    assert await send_three_files(provider, talk) == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]


@pytest.mark.parametrize(
    ("items", "sent"),
    [
        ("files[:2] | map(attribute='text') | list", [(1, 0, 0), (0, 1, 0)]),
        ("files | map(attribute='name') | list", [(1, 0, 0), (0, 1, 0), (0, 0, 1)]),
        ("files | batch(2) | list", [(1, 1, 0), (0, 0, 1)]),
        ("['Who?', 'When?']", [(1, 1, 1), (1, 1, 1)]),
    ],
)
async def test_a_pass_sends_the_files_that_its_item_holds_or_else_all(provider, items, sent):
    assert await send_three_files(provider, Talk(LOOP, each=node("for_each", items=items))) == sent


@pytest.mark.parametrize("prompt", ["{{ files[input].name }}", "{{ files[input].name }} {{ files[input].text }}"])
async def test_a_loop_over_the_files_numbers_sends_the_file_that_the_prompt_names(provider, prompt):
    talk = Talk(LOOP, each=node("for_each", items="range(3) | list"), reply=node("llm_response", prompt=prompt))
    assert await send_three_files(provider, talk) == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]


async def test_a_called_graph_gets_the_file_of_the_pass_and_a_loop_in_it_narrows_its_input(provider):
    world = World({"chat": plan(), "loop": plan(LOOP, each=node("for_each"))})
    wires = "start.output>each.input each.item>sub.input sub.output>each.next each.output>out.input"
    for graph, items in (("chat", "files"), ("loop", "[files]")):
        provider.reset()
        talk = Talk(wires, world, each=node("for_each", items=items), sub=node("subgraph", graph=graph))
        assert await send_three_files(provider, talk) == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]


@pytest.mark.parametrize(
    ("prompt", "sent"),
    [
        ("{% for file in files %}{{ file.text }}{% endfor %}", (1, 1, 1)),
        ("{{ files | tojson }}", (1, 1, 1)),
        ("{% if files %}Sum up {{ files[0].name }}{% endif %}", (1, 1, 1)),
        ("Sum up {{ files[0].name }} as 'text'.", (1, 1, 1)),
        ("{{ files[0].text[:3] }}", (0, 0, 1)),
    ],
)
async def test_a_prompt_that_reads_the_files_gets_the_pictures_and_any_text_it_does_not_read(provider, prompt, sent):
    assert await send_three_files(provider, Talk(reply=node("llm_response", prompt=prompt))) == [sent]


@pytest.mark.parametrize("wires", [f"{CHAT} past.data>reply.history", AGENT], ids=["history", "memory"])
async def test_turns_that_are_too_long_for_the_model_are_left_out_and_earlier_ones_stay(provider, wires):
    too_long = Refuse(400, "This model's maximum context length is 500 tokens")
    provider.respond = lambda body: [too_long if len(str(body)) > 2000 else "Noted"]
    talk = Talk(wires, mind=node("buffer_memory"))
    await talk.say("I am Ann")
    for size in (900, 1000, 800):
        assert (await say(talk, "Read this", big_txt=b"word " * size)).status == "failed"
    await talk.say("I like tea")
    turn = await talk.say("What is my name?")
    sent = [message["content"] for message in provider.requests[-1]["messages"]]
    assert sent == ["I am Ann", "Noted", "I like tea", "Noted", "What is my name?"]
    assert ["too long for the model" in note["text"] for note in turn.of("note", in_chat=True)] == [True]


async def test_a_long_file_that_fits_stays_when_older_turns_must_go(provider):
    too_long = Refuse(400, "This model's maximum context length is 500 tokens")
    provider.respond = lambda body: [too_long if len(str(body)) > 2000 else "Noted"]
    talk = Talk(f"{CHAT} past.data>reply.history")
    await talk.say("old " * 100)
    await say(talk, "Read this", big_txt=b"word " * 300)
    await talk.say("And so?")
    assert ["word" in message["content"] for message in provider.requests[-1]["messages"]] == [True, False, False]


async def test_an_earlier_file_that_has_expired_is_named_with_the_answer(provider):
    talk = Talk(f"{CHAT} past.data>reply.history")
    await say(talk, "Look", notes_txt=b"Buy tea")
    talk.world = World()
    assert "“notes.txt” has been deleted" in (await talk.say("And now?")).of("note", in_chat=True)[0]["text"]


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
