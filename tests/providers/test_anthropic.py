import pytest

from graphs.providers import retries
from graphs.providers.connection import Connection
from tests.support.graphs import CHAT, node
from tests.support.hosted.messages import START, block, ending, tool_use, words
from tests.support.provider import KEY, Refuse, sse
from tests.support.running import World, run

END = ending()


@pytest.fixture
def world(provider, monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", (0.001,))
    return World(connections={"default": Connection("Claude", "anthropic", provider.url, KEY, "claude")})


async def test_a_reply_streams(provider, world):
    provider.script(START, words("Hel", "lo"), END)
    turn = await run(world=world, reply=node("llm_response", system="Be kind."))
    [seen], [call] = provider.seen, turn.of("model_call")
    assert (turn.tokens(), call["input_tokens"], call["output_tokens"]) == (["Hel", "lo"], 7, 3)
    assert (seen.path, seen.headers["x-api-key"], "Authorization" in seen.headers) == ("/v1/messages", KEY, False)
    assert seen.body == {
        "model": "claude",
        "system": "Be kind.",
        "messages": [{"role": "user", "content": [{"type": "text", "text": "hi"}]}],
        "stream": True,
        "max_tokens": 8192,
    }


async def test_signed_thinking_goes_back_and_results_share_a_turn(provider, world):
    thinking = block(
        0,
        {"type": "thinking", "thinking": ""},
        {"type": "thinking_delta", "thinking": "hm"},
        {"type": "signature_delta", "signature": "c2ln"},
    )
    hidden = {"type": "redacted_thinking", "data": "b3BhcXVl"}
    provider.script(START, thinking, block(1, hidden), tool_use(2, '{"expres', 'sion": "1+1"}'), tool_use(3, ""), END)
    provider.script(START, words("2"), END)
    wires = "start.output>agent.input model.llm>agent.llm calc.extension>agent.extensions agent.thinking>aside.input"
    turn = await run(wires, world=world, calc=node("tool_calculator"), aside=node("extra_section"))
    _question, asked, results = provider.requests[1]["messages"]
    assert (turn.output("agent"), turn.parts) == ("2", [("section", "hm")])
    assert asked["content"] == [
        {"type": "thinking", "thinking": "hm", "signature": "c2ln"},
        hidden,
        {"type": "tool_use", "id": "toolu_2", "name": "calculator", "input": {"expression": "1+1"}},
        {"type": "tool_use", "id": "toolu_3", "name": "calculator", "input": {}},
    ]
    assert [each["tool_use_id"] for each in results["content"]] == ["toolu_2", "toolu_3"]
    assert provider.requests[0]["tools"][0]["input_schema"]["required"] == ["expression"]


async def test_structured_output_uses_the_native_mode(provider, world):
    provider.script(START, words("5"), END)
    turn = await run(CHAT, world=world, reply=node("structured_output_llm", schema={"type": "integer"}))
    assert (turn.output("reply"), provider.requests[0]["output_config"]["format"]["schema"]) == (5, {"type": "integer"})


async def test_an_overload_before_any_token_is_retried(provider, world):
    provider.script(START, sse({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}))
    provider.script(START, words("ok"), END)
    assert (await run(world=world)).answer == "ok"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ((START, words("half")), "dropped before the answer ended"),
        ((Refuse(400, "prompt is too long"),), "longer than"),
    ],
    ids=["cut off", "too long"],
)
async def test_a_failure_is_a_sentence(provider, world, script, cause):
    provider.script(*script)
    assert cause in (await run(world=world)).error
