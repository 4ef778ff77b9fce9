"""However a reply ends, in whichever protocol, the person is told."""

import pytest

from graphs.providers import retries
from graphs.providers.connection import Connection
from tests.support.graphs import CHAT, node
from tests.support.hosted import messages, responses
from tests.support.provider import KEY, Refuse, finish, sse, tool_call
from tests.support.running import World, constant, run

AGENT = "start.output>agent.input model.llm>agent.llm clock.extension>agent.extensions agent.output>out.input"
HALF = {
    "chat_completions": ["half"],
    "responses": [responses.words("half")],
    "messages": [messages.START, messages.words("half")],
}


def incomplete(reason):
    return responses.ending("incomplete", incomplete_details={"reason": reason})


def speaking(protocol, provider, kind="compatible"):
    return World(connections={"default": Connection("it", kind, provider.url, KEY, "m", protocol=protocol)})


def cautions(turn):
    return [note["text"] for note in turn.of("note", in_chat=True)]


@pytest.mark.parametrize(
    ("protocol", "ending", "sentence"),
    [
        ("chat_completions", finish("content_filter"), "content filter stopped the reply (content_filter)."),
        ("chat_completions", finish("content_filter: RECITATION"), "filter stopped the reply (content_filter: RECIT"),
        ("chat_completions", finish("function_call_filter: MALFORMED_FUNCTION_CALL"), "broke the reply off"),
        ("chat_completions", finish("insufficient_system_resource"), "broke the reply off"),
        ("chat_completions", finish("error"), "broke the reply off"),
        ("chat_completions", finish("stop", refusal=f"Not with {KEY}."), "refused to answer: Not with …."),
        ("chat_completions", sse({"choices": [], "x_groq": {"error": "over_capacity"}}), "over_capacity"),
        ("responses", incomplete("content_filter"), "content filter stopped the reply"),
        ("responses", sse({"type": "response.refusal.delta", "delta": "No"}) + responses.ending(), "to answer: No."),
        ("responses", responses.ending("failed", error={"code": "server_error", "message": "Oops"}), "(500): Oops."),
        ("responses", sse({"type": "error", "code": "rate_limit_exceeded", "message": "Slow"}), "or quota: Slow."),
        ("responses", b"", "dropped before the answer ended"),
        ("messages", messages.ending("refusal"), "The model refused to answer."),
        ("messages", messages.ending("refusal", stop_details={"explanation": "Too risky."}), "answer: Too risky."),
        ("messages", messages.ending("schema_enforcement_failed"), "broke the reply off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_refusal_a_filter_or_a_break_fails_the_step(provider, protocol, ending, sentence):
    provider.script(*HALF[protocol], ending)
    turn = await run(world=speaking(protocol, provider))
    assert sentence in turn.error
    assert (turn.answer, [part["cut"] for part in turn.of("part")], len(provider.requests)) == ("", [True], 1)


@pytest.mark.parametrize(
    ("protocol", "ending", "sentence"),
    [
        ("chat_completions", finish("length"), "at its limit of tokens"),
        ("chat_completions", finish("model_length"), "context filled up"),
        ("chat_completions", finish("tired"), "for the reason “tired”"),
        ("responses", incomplete("max_output_tokens"), "at its limit of tokens"),
        ("responses", responses.ending("incomplete"), "may be incomplete"),
        ("messages", messages.ending("max_tokens"), "at its limit of tokens"),
        ("messages", messages.ending("model_context_window_exceeded"), "context filled up"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_reply_that_was_cut_is_kept_and_marked(provider, protocol, ending, sentence):
    provider.script(*HALF[protocol], ending)
    turn = await run(world=speaking(protocol, provider))
    assert (turn.answer, [sentence in each for each in cautions(turn)]) == ("half", [True])


async def test_a_filtered_prompt_is_not_sent_again_without_its_schema(provider):
    provider.script(Refuse(400, body={"error": {"message": "It was filtered.", "code": "content_filter"}}))
    turn = await run(reply=node("structured_output_llm"))
    assert ("content filter refused the request" in turn.error, len(provider.requests)) == (True, 1)


async def test_a_tool_call_that_was_cut_is_not_made(provider):
    provider.script(tool_call("datetime", {}), finish("length"))
    turn = await run(AGENT, clock=node("tool_datetime"))
    assert ("in the middle of a tool call" in turn.error, turn.of("tool_called")) == (True, [])


async def test_json_that_was_cut_is_not_repaired_in_vain(provider):
    provider.script('{"answer": "ki', finish("length"))
    turn = await run(reply=node("structured_output_llm"))
    assert ("before its JSON was whole" in turn.error, len(provider.requests)) == (True, 1)


@pytest.mark.parametrize(
    ("kind", "message", "is_told"),
    [
        ("ollama", "word " * 12, True),
        ("ollama", "слово " * 12, True),
        ("ollama", "word " * 11, False),
        ("ollama", "word" + " -" * 500, False),
        ("compatible", "word " * 12, False),
    ],
    ids=["cut", "cut, in Russian", "whole", "few tokens for its length", "another server"],
)
async def test_what_ollama_drops_in_silence_is_told(provider, kind, message, is_told):
    turn = await run(CHAT, message, speaking("chat_completions", provider, kind))  # the provider reports 11 tokens read
    assert ["read only 11 tokens" in each for each in cautions(turn)] == [True] * is_told


async def test_ollama_is_known_by_its_replies_too(provider):
    provider.script("Hi", sse({"choices": [], "usage": {"prompt_tokens": 11}, "system_fingerprint": "fp_ollama"}))
    assert "OLLAMA_CONTEXT_LENGTH" in cautions(await run(CHAT, "word " * 50))[0]


async def test_turns_that_overflow_are_dropped_and_a_system_message_among_them_is_not(provider, monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", ())
    raw = '{"error": {"message": "prompt is too long"}}'
    provider.script(Refuse(400, body={"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}))
    history = [{"role": role, "content": role} for role in ("system", "user", "assistant")]
    turn = await run(f"{CHAT} k.data>reply.history", k=constant(history), reply=node("llm_response", system="Ours"))
    assert [each["content"] for each in provider.requests[1]["messages"]] == ["Ours\n\nsystem", "hi"]
    assert "oldest turns were left out" in cautions(turn)[0]


@pytest.mark.parametrize(
    ("protocol", "ending"),
    [("responses", responses.ending()), ("messages", messages.ending())],
    ids=["responses", "messages"],
)
async def test_a_gateways_own_last_line_does_no_harm(provider, protocol, ending):
    provider.script(*HALF[protocol], ending, b"data: [DONE]\n\n")
    assert (await run(world=speaking(protocol, provider))).answer == "half"
