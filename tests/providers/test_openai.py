import asyncio
import json
from datetime import UTC, datetime
from email.utils import format_datetime

import pytest

from graphs.engine.unfinished import UNFINISHED
from graphs.providers import client, retries
from graphs.providers.connection import Connection, server_connection
from tests.support.graphs import CHAT, node
from tests.support.provider import DROP, KEY, Pause, Refuse, sse, tool_call
from tests.support.running import Talk, World, run

AGENT = "start.output>agent.input model.llm>agent.llm calc.extension>agent.extensions agent.output>out.input"
CALCULATOR = node("tool_calculator")


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", (0.001, 0.001, 0.001))


def fragment(arguments, name=None, **keys):
    return {"tool_calls": [{**keys, "function": {"name": name, "arguments": arguments}}]}


@pytest.mark.parametrize(
    ("header", "pause"), [("0.02", "0.02"), (format_datetime(datetime.now(UTC), True), "0")], ids=["seconds", "date"]
)
async def test_a_rate_limit_is_retried_as_the_provider_asks(provider, header, pause):
    provider.script(Refuse(429, "slow down", {"Retry-After": header}))
    turn = await run()
    retrying, done = (event["text"] for event in turn.of("waiting"))
    assert (turn.answer, retrying.endswith(f"slow down. Retrying in {pause} s…"), done) == ("echo: hi", True, "")


@pytest.mark.parametrize(
    ("refusal", "requests"), [(Refuse(503), 4), (Refuse(400), 1), (Refuse(429, headers={"Retry-After": "3600"}), 1)]
)
async def test_retries_are_bounded(provider, refusal, requests):
    provider.respond = lambda body: (refusal,)
    assert ((await run()).status, len(provider.requests)) == ("failed", requests)


async def test_a_dropped_answer_is_not_retried_and_the_next_request_holds_no_error(provider):
    provider.script("half", pause := Pause(), DROP)
    talk = Talk(CHAT + " past.data>reply.history")
    turn = talk.say("a")
    await turn.until("token")
    pause.set()
    assert (await turn).error == "“LLM response” failed: The connection to 127.0.0.1 was lost."
    await talk.say("b")
    assert [[each["content"] for each in sent["messages"] if each["content"]] for sent in provider.requests] == [
        ["a"],
        ["a", f"half\n\n{UNFINISHED}", "b"],
    ]


async def test_an_error_may_follow_a_200(provider):
    provider.script("half", sse({"error": {"message": "Overloaded", "code": 502}}))
    assert ((await run()).error.endswith("(502): Overloaded."), len(provider.requests)) == (True, 1)


async def test_a_silent_provider_times_out(provider):
    provider.respond = lambda body: (Pause(),)
    world = World(
        connections={"default": Connection("default", "compatible", provider.url, model="m", idle_seconds=0.02)}
    )
    assert (await run(world=world)).error.endswith("did not answer in time.")


async def test_a_key_or_password_that_the_provider_quotes_is_shown_nowhere(provider, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url.replace("//", "//me:marker-pw@"))
    provider.script(Refuse(401, f"Wrong key {KEY} for marker-pw"))
    turn = await run()
    assert turn.error.endswith("refused its key (401): Wrong key … for ….")
    assert provider.seen[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "marker" not in f"{turn.events}{caplog.text}{server_connection('default')}"


@pytest.mark.parametrize("thought", [{"reasoning_content": "hm"}, {"reasoning": "hm"}, "<think>hm</think>"])
async def test_reasoning_in_any_form_is_thinking(provider, thought):
    provider.script(thought, "Yes")
    turn = await run(CHAT + " reply.thinking>aside.input", aside=node("extra_section"))
    assert turn.parts == [("section", "hm"), ("answer", "Yes")]


async def test_an_event_may_be_cut_anywhere(provider):
    line = 'data:{"choices": [{"delta": {"content": "да"}}]}\r\n\r\n'.encode()
    provider.script(b": comment\r\n\r\n" + line[:42], pause := Pause(), line[42:])
    asyncio.get_running_loop().call_later(0.03, pause.set)
    turn = await run()
    assert (turn.answer, [(each["input_tokens"], each["output_tokens"]) for each in turn.of("model_call")]) == (
        "да",
        [(11, 7)],
    )


async def test_reasoning_and_signatures_go_back_with_their_tool_call(provider):
    call = tool_call("calculator", {"expression": "1"})
    call["tool_calls"][0]["extra_content"] = signature = {"google": {"thought_signature": "c2ln"}}
    details = [{"type": "reasoning.encrypted", "data": "b3BhcXVl"}]
    provider.script({"reasoning_content": "so "}, {"reasoning_content": "then", "reasoning_details": details}, call)
    await run(AGENT, calc=CALCULATOR)
    sent = provider.requests[1]["messages"][1]
    assert (sent["reasoning_content"], sent["reasoning_details"]) == ("so then", details)
    assert (sent["tool_calls"][0]["extra_content"], "opaque" in sent) == (signature, False)


OPEN, ONE, TWO = '{"expression": ', '"1"}', '"2"}'


@pytest.mark.parametrize(
    "fragments",
    [
        [(OPEN, "a", 0), (OPEN, "b", 1), (ONE, None, 0), (TWO, None, 1)],
        [(OPEN, "a", None), (OPEN, "b", None), (ONE, "a", None), (TWO, "b", None)],
        [(OPEN, "a", 0), (OPEN, "b", 0), (ONE, "a", 0), (TWO, "b", 0)],
        [(OPEN, "a", 0), (ONE, None, 0), (OPEN, "b", 0), (TWO, None, 0)],
        [(OPEN, None, None), (ONE, None, None), (OPEN, None, None), (TWO, None, None)],
    ],
    ids=["by index", "by id", "by id under one index", "in turn under one index", "with neither"],
)
async def test_fragments_make_two_valid_calls(provider, fragments):
    provider.script(
        *(fragment(text, "calculator" if text == OPEN else None, id=key, index=index) for text, key, index in fragments)
    )
    await run(AGENT, calc=CALCULATOR)
    _question, asked, *results = provider.requests[1]["messages"]
    assert [json.loads(call["function"]["arguments"])["expression"] for call in asked["tool_calls"]] == ["1", "2"]
    assert {each["tool_call_id"]: each["content"] for each in results} == {
        call["id"]: result for call, result in zip(asked["tool_calls"], "12", strict=True)
    }


async def test_broken_arguments_are_not_sent_back(provider):
    provider.script(fragment(OPEN, "calculator", id="a", index=0))
    assert "must be a JSON object" in (await run(AGENT, calc=CALCULATOR)).answer
    assert provider.requests[1]["messages"][1]["tool_calls"][0]["function"]["arguments"] == "{}"


async def test_a_model_that_only_thought_until_its_limit_says_so(provider):
    provider.script(sse({"choices": [{"delta": {"reasoning": "hm"}, "finish_reason": "length"}]}) + b"data: [DONE]\n\n")
    assert "used up its tokens" in (await run()).error


async def test_with_no_model_named_one_that_chats_is_chosen(provider, monkeypatch):
    monkeypatch.delenv("PROVOD_MODEL")
    assert await client.list_models(server_connection("default")) == ["scripted", "scripted-embedding"]
    await run()
    assert provider.requests[0]["model"] == "scripted"


@pytest.mark.parametrize("chunk", [b"<html>", b"[]", b'{"choices": [5]}', b'{"choices": [{"delta": {"content": 5}}]}'])
async def test_a_chunk_of_the_wrong_shape_is_the_providers_fault(provider, caplog, chunk):
    provider.script(b"data: " + chunk + b"\n\n")
    assert "in a form that is not understood" in (await run()).error
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_a_bug_while_reading_a_reply_is_logged_and_not_blamed_on_the_provider(provider, monkeypatch, caplog):
    monkeypatch.setattr("graphs.replies.tags.TagSplitter.feed", lambda splitter, text: text + 1)
    assert "inside Provod" in (await run()).error
    assert "TypeError" in caplog.text


@pytest.mark.parametrize("usage", [[], {}, {"prompt_tokens": "5"}, {"prompt_tokens": "many"}])
async def test_empty_or_odd_extras_cost_no_answer(provider, usage):
    provider.script(sse({"choices": [{"delta": {}, "message": {"content": "hi", "tool_calls": {}}}], "usage": usage}))
    assert (await run()).answer == "hi"


async def test_reasoning_whose_opening_tag_was_in_the_prompt_is_taken_back_from_the_answer(provider):
    provider.script("Two and ", "two.\n</th", "ink>\n\n", "Four.")
    turn = await run(CHAT + " reply.thinking>aside.input", aside=node("extra_section"))
    assert (turn.parts, len(turn.of("part_reset"))) == ([("section", "Two and two.\n"), ("answer", "Four.")], 1)


async def test_blocks_of_reasoning_that_share_an_index_stay_apart(provider):
    def detail(**fields):
        return {"reasoning_details": [{"type": "reasoning.text", "index": 0, **fields}]}

    pieces = [detail(text="a"), detail(text="b"), detail(signature="1"), detail(text="c", signature="2")]
    provider.script(*pieces, tool_call("calculator", {"expression": "1"}))
    await run(AGENT, calc=CALCULATOR)
    sent = provider.requests[1]["messages"][1]["reasoning_details"]
    assert [(each["text"], each["signature"]) for each in sent] == [("ab", "1"), ("c", "2")]


async def test_a_closing_tag_in_a_block_of_code_is_part_of_the_answer(provider):
    provider.script(text := "Strip this:\n```\n</think>\n```")
    assert (await run()).answer == text
