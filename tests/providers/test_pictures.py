"""A conversation outlasts its pictures, however few the model takes."""

import re

import pytest

from graphs.inputs.attaching import attach
from graphs.providers.connection import Connection
from tests.knowledge.files import picture
from tests.support.graphs import CHAT
from tests.support.provider import Refuse
from tests.support.running import Talk, World

TOO_MANY = {
    "Mistral": ("mistral", 8, "Total number of images exceeds the maximum allowed of 8.", 0),
    "Groq": ("groq", 5, "Too many images provided. This model supports up to 5 images", 0),
    "Mistral behind a gateway": ("compatible", 8, "Total number of images exceeds the maximum allowed of 8.", 2),
    "vLLM": ("compatible", 1, "At most 1 image(s) may be provided in one request.", 9),
    "with no number": ("compatible", 9, "Too many images in the request for llava-1.5.", 1),
}
LEFT_OUT = "The model could not take all the pictures, so it answered without the oldest."


def pictures_in(body):
    return str(body).count("base64,")


async def show(talk, name):
    return await talk.say("Look", files=[await attach(talk.world.files, name, picture())])


@pytest.mark.parametrize(("kind", "limit", "said", "refusals"), TOO_MANY.values(), ids=TOO_MANY)
async def test_the_oldest_give_way(provider, kind, limit, said, refusals):
    provider.respond = lambda body: [Refuse(400, said) if pictures_in(body) > limit else "Seen"]
    world = World(connections={"default": Connection("it", kind, provider.url, model="m")})
    talk = Talk(f"{CHAT} past.data>reply.history", world)
    turns = [await show(talk, f"{number}.png") for number in range(10)]
    sent = pictures_in(last := provider.requests[-1])
    assert ([turn.answer for turn in turns], len(provider.requests) - 10) == (["Seen"] * 10, refusals)
    assert sent == (limit if str(limit) in said else 5)
    assert re.findall(r"picture (\d).png is attached, but you cannot", str(last)) == list(map(str, range(10 - sent)))
    assert [note["text"] for note in turns[-1].of("note", in_chat=True)] == [LEFT_OUT]


async def test_a_picture_that_is_refused_fails_only_its_own_turn(provider):
    provider.respond = lambda body: [Refuse(400, "Could not process image") if pictures_in(body) else "Hello"]
    talk = Talk(f"{CHAT} past.data>reply.history")
    assert "Could not process image" in (await show(talk, "odd.png")).error
    turn = await talk.say("Hi")
    assert (turn.answer, [note["text"] for note in turn.of("note", in_chat=True)]) == ("Hello", [LEFT_OUT])
