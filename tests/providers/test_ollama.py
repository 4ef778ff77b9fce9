import pytest

from graphs.inputs.attaching import attach
from graphs.providers.connection import Connection
from tests.knowledge.files import picture
from tests.support.graphs import CHAT, node
from tests.support.hosted.ollama import Ollama, line
from tests.support.provider import Refuse
from tests.support.running import Talk, World, run


def served(provider, **more):
    return World(connections={"default": Connection("it", "ollama", provider.url, model="qwen3", **more)})


@pytest.mark.parametrize(
    ("words", "loaded", "parameters", "size"),
    [
        (1, 0, "", 8192),
        (5000, 0, "", 16384),
        (25000, 0, "", 40960),
        (1, 20000, "", 20000),
        (1, 4096, "", 8192),
        (1, 0, 'stop  "x"\nnum_ctx  12000', 12000),
    ],
)
async def test_the_context_is_what_the_request_needs_up_to_the_models_size(provider, words, loaded, parameters, size):
    Ollama(provider, parameters=parameters).loaded = [{"name": "qwen3:latest", "context_length": loaded}]
    assert (await run(CHAT, "word " * words, served(provider))).answer == "It is hello."
    [body] = provider.requests
    assert (body["options"], body["truncate"], body["shift"]) == ({"num_ctx": size}, False, False)


async def test_a_connection_may_fix_the_size_and_keeps_the_fields_that_it_had_for_v1(provider):
    ollama = Ollama(provider)
    fields = {"top_p": 0.5, "stop": "END", "reasoning_effort": "none", "options": {"num_ctx": 2000}, "keep_alive": 0}
    await run(world=served(provider, body_fields=fields))
    [body] = provider.requests
    assert (body["options"], body["think"]) == ({"top_p": 0.5, "stop": ["END"], "num_ctx": 2000}, False)
    assert (body["keep_alive"], ollama.refused) == (0, [])


async def test_an_agent_reasons_and_its_reasoning_goes_back_with_its_call(provider):
    Ollama(provider)
    wires = "start.output>agent.input model.llm>agent.llm calc.extension>agent.extensions agent.output>out.input"
    nodes = {"model": node("llm", reasoning="high"), "calc": node("tool_calculator"), "aside": node("extra_section")}
    turn = await run(f"{wires} agent.thinking>aside.input", world=served(provider), **nodes)
    assert turn.parts == [("section", "Let me see." * 2), ("answer", "It is 42.")]
    assert [body["think"] for body in provider.requests] == ["high", True, True]
    assert provider.requests[-1]["messages"][1]["thinking"] == "Let me see."


@pytest.mark.parametrize(("capabilities", "sees"), [(["vision"], True), (["completion"], False)])
async def test_a_picture_goes_only_to_a_model_that_can_see(provider, capabilities, sees):
    Ollama(provider, capabilities)
    talk = Talk(world=served(provider))
    turn = await talk.say("Look", files=[await attach(talk.world.files, "cat.png", picture())])
    [message] = provider.requests[0]["messages"]
    assert ("images" in message, "cannot see pictures" in str(turn.of("note", in_chat=True))) == (sees, not sees)


async def test_behind_a_proxy_that_serves_only_v1_it_still_answers(provider):
    provider.respond = lambda body: None if provider.seen[-1].path.startswith("/v1") else (Refuse(404, body="No"),)
    assert (await run(world=served(provider))).answer == "echo: hi"


@pytest.mark.parametrize(("needed", "sizes"), [(10_000, [8192, 16384]), (10**6, [8192, 16384, 32768])])
async def test_a_reply_that_fills_the_context_is_asked_for_again_with_a_larger_one(provider, needed, sizes):
    ollama = Ollama(provider)

    def reply(body, usual=ollama.reply):
        if "options" not in body or (size := body["options"]["num_ctx"]) > needed:
            return usual(body)
        ending = line(done=True, done_reason="length", prompt_eval_count=10, eval_count=size - 10)
        return [line(message={"content": "Once upon"}), ending]

    ollama.reply = reply
    turn = await run(world=served(provider))
    assert [body["options"]["num_ctx"] for body in provider.requests] == sizes
    assert turn.parts == [("answer", "It is hello." if len(sizes) == 2 else "Once upon")]
