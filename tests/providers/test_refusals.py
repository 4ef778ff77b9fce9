"""Errors in each provider's form, and what is done about them."""

import pytest

from graphs.providers import client, model_list, retries
from graphs.providers.connection import Connection
from graphs.providers.model_list import ListedModel
from graphs.providers.presets import accepted_by
from graphs.providers.refusals import error_in, refusal
from tests.support.graphs import CHAT, node
from tests.support.provider import KEY, Refuse, tool_call
from tests.support.running import World, run

AGENT = "start.output>agent.input model.llm>agent.llm calc.extension>agent.extensions agent.output>out.input"
WARM = node("llm", temperature=0.2, reasoning="low", max_tokens=50)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", (0.001,))


def connected(provider, **more):
    return World(connections={"default": Connection("it", "compatible", provider.url, KEY, "m", **more)})


def gemini_quota(quota):
    details = [{"violations": [{"quotaId": quota}]}, {"@type": "google.rpc.RetryInfo", "retryDelay": "8s"}]
    return {"code": 429, "message": "Quota exceeded", "details": details}


@pytest.mark.parametrize(
    ("parameter", "error"),
    [
        ("temperature", {"error": {"message": "Only the default (1) value is supported.", "param": "temperature"}}),
        ("reasoning_effort", {"message": "reasoning_effort='low' is not supported for this model."}),
        ("stream_options", {"detail": [{"loc": ["body", "stream_options"], "msg": "No", "input": {"temperature": 1}}]}),
        ("stream_options", "Unrecognized request argument supplied: stream_options"),
    ],
)
async def test_a_parameter_that_is_refused_by_name_is_left_out_for_the_whole_step(provider, parameter, error):
    provider.script(Refuse(400, body=error))
    provider.script(tool_call("calculator", {"expression": "1"}))
    turn = await run(AGENT, model=WARM, calc=node("tool_calculator"))
    refused, *later = provider.requests
    assert [refused.keys() - body.keys() for body in later] == [{parameter}, {parameter}]
    assert [note["text"].endswith("so it was left out.") for note in turn.of("note")] == [True]
    assert turn.of("model_call")[0]["request"] == later[0]


async def test_it_is_tried_once_more_and_no_more(provider):
    provider.respond = lambda body: (Refuse(400, "temperature is wrong"),)
    turn = await run(model=WARM)
    assert (turn.error.endswith("(400): temperature is wrong."), len(provider.requests)) == (True, 2)


async def test_a_limit_of_tokens_is_never_left_out(provider):
    provider.script(Refuse(400, "max_tokens is too large"))
    assert ((await run(model=WARM)).status, len(provider.requests)) == ("failed", 1)


async def test_a_protocol_that_was_chosen_is_kept(provider):
    provider.script(Refuse(400, "Please use /v1/responses instead."))
    turn = await run(world=connected(provider, protocol="chat_completions"))
    assert ("/v1/responses" in turn.error, len(provider.seen)) == (True, 1)


async def test_a_setting_that_the_model_is_known_not_to_take_is_told_of(provider):
    world = World(connections={"default": Connection("it", "openai", provider.url, KEY, "gpt-6-luna")})
    turn = await run(CHAT, world=world, model=WARM)
    assert [note["text"] for note in turn.of("note")] == ["This model takes no temperature, so it was left out."]


async def test_a_connections_headers_and_fields_are_added_and_its_headers_never_shown(provider):
    provider.script(Refuse(400, "Who is marker-header-7?"))
    headers = (("X-Gateway", "Bearer marker-header-7"), ("authorization", "Token t-12345678"))
    fields = {"top_p": 0.5, "stream_options": {"more": 1}, "temperature": None}
    turn = await run(world=connected(provider, headers=headers, body_fields=fields), model=WARM)
    [seen] = provider.seen
    assert (seen.headers["X-Gateway"], seen.headers["Authorization"]) == (headers[0][1], headers[1][1])
    assert (seen.body["top_p"], seen.body["stream_options"]) == (0.5, {"include_usage": True, "more": 1})
    assert ("temperature" in seen.body, "marker" in str(turn.events), turn.error[-10:]) == (False, False, "Who is …?.")


@pytest.mark.parametrize(
    ("content", "said"),
    [(b"Model is loading\n", "Model is loading"), (b"<html>Oops</html>", "Bad Gateway"), (b"", "Bad Gateway")],
)
def test_an_error_in_plain_text_is_told_and_a_page_is_not(content, said):
    assert error_in(content, "text/plain", "Bad Gateway") == said


@pytest.mark.parametrize(
    ("error", "headers", "seconds"),
    [
        (gemini_quota("GenerateRequestsPerMinute"), {}, 9),
        (gemini_quota("GenerateRequestsPerDayPerProject"), {}, float("inf")),
        ({"code": "insufficient_quota"}, {}, float("inf")),
        ({}, {"retry-after-ms": "250", "Retry-After": "1"}, 0.25),
    ],
)
def test_the_pause_that_a_provider_asks_for(error, headers, seconds):
    assert refusal(Connection("it", "gemini"), error, 429, headers).retry_after == seconds


@pytest.mark.parametrize(
    ("listed", "chosen"),
    [
        ([("gpt-4o-mini", 9, "2027-01-14"), ("gpt-5.4-mini", 2), ("gpt-6-luna", 3), ("gpt-6-sol", 4)], "gpt-6-luna"),
        ([("gpt-5.4-mini", 2), ("gpt-5.1-codex-mini", 3), ("gpt-realtime-mini", 4)], "gpt-5.4-mini"),
        ([("models/gemini-2.5-flash",), ("models/gemini-3-flash",), ("models/gemini-3-pro",)], "gemini-3-flash"),
        ([("claude-opus-5-5",), ("claude-haiku-4-5-20251001",), ("claude-haiku-5-5",)], "claude-haiku-5-5"),
        ([("nomic-embed-text", 3), ("qwen3:8b", 1), ("llama3.2", 2)], "qwen3:8b"),
    ],
)
def test_with_no_model_named_the_newest_cheap_one_that_stays_is_chosen(listed, chosen):
    assert model_list.for_chat([ListedModel(*each) for each in listed]) == chosen


@pytest.mark.parametrize(
    ("provider_key", "address", "protocol"),
    [
        ("openai", "https://api.openai.com/v1", "responses"),
        ("openai", "https://gateway.example.com/v1", "chat_completions"),
        ("azure", "https://x.openai.azure.com/openai/v1", "responses"),
        ("azure", "https://x.openai.azure.com/openai/deployments/d?api-version=1", "chat_completions"),
        ("compatible", "https://api.anthropic.com/v1", "chat_completions"),
    ],
)
def test_the_automatic_protocol(provider_key, address, protocol):
    assert accepted_by(provider_key, address, "", "").protocol == protocol


def test_a_known_provider_is_known_when_it_was_entered_as_any_server():
    assert not accepted_by("compatible", "https://api.mistral.ai/v1", "", "m").stream_options


def voyage(path, body):
    if "top_n" in body:
        return Refuse(400, body={"detail": "Argument 'top_n' is not supported by our API"})
    return Refuse(200, body={"data": [{"index": 1, "relevance_score": 0.9}, {"index": 0, "relevance_score": 0}]})


def text_embeddings_inference(path, body):
    if path != "/rerank":
        return Refuse(404, body="")
    if "texts" not in body:
        return Refuse(422, body="Failed to deserialize the JSON body into the target type: missing field `texts`")
    return Refuse(200, body=[{"index": 1, "score": 0.9}, {"index": 0, "score": 0}])


@pytest.mark.parametrize(
    ("server", "path"), [(voyage, "/v1"), (text_embeddings_inference, ""), (text_embeddings_inference, "/v1")]
)
async def test_each_form_of_reranking(provider, server, path):
    provider.respond = lambda body: (server(provider.seen[-1].path, body),)
    connection = Connection("it", "compatible", provider.origin + path)
    assert await client.rerank(connection, "m", "q", ["a", "b"], print) == [0, 0.9]


async def test_a_model_that_responses_does_not_serve_is_asked_in_chat_completions(provider):
    provider.script(Refuse(400, "The requested model is not supported with the Responses API."))
    connection = Connection("it", "openai", f"{provider.origin}/api.openai.com/v1", KEY, "gpt-4o-search-preview")
    assert (await run(world=World(connections={"default": connection}))).answer == "echo: hi"


async def test_a_word_in_a_models_name_blames_no_parameter(provider):
    provider.script(Refuse(404, "The model `qwen3-235b-thinking` does not exist"))
    assert ((await run(model=WARM)).of("note"), len(provider.requests)) == ([], 1)


async def test_a_refused_field_of_the_connection_is_kept_and_pointed_to(provider):
    provider.script(Refuse(400, "We do not support 'store'"))
    turn = await run(world=connected(provider, body_fields={"store": False}, headers=(("X-Team", "support"),)))
    assert turn.error.endswith("do not support 'store'. The connection adds “store” under More settings.")


@pytest.mark.parametrize("protocol", ["responses", "messages"])
async def test_a_reply_in_another_protocol_says_so(provider, protocol):
    provider.script("hi")
    assert (await run(world=connected(provider, protocol=protocol))).error.endswith("its address and protocol.")


@pytest.mark.parametrize(
    ("said", "batches"),
    [
        (
            "<400> InternalError.Algo.InvalidParameter: Value error, batch size is invalid, "
            "it should not be larger than 10.: input.contents",
            [25, 10, 10, 5, 10, 2],
        ),
        ("Too many inputs for text-embedding-3.", [25, 12, 6, 6, 6, 6, 1, 6, 6]),
    ],
)
async def test_a_provider_that_embeds_fewer_texts_at_once_gets_fewer_from_then_on(provider, said, batches):
    connection, texts = Connection("it", "compatible", provider.url), [f"word{number}" for number in range(25)]
    expected = await client.embed(connection, "m", texts, print)
    provider.reset()
    provider.respond = lambda body: (Refuse(400, said),) if len(body["input"]) > 10 else None
    assert await client.embed(connection, "m", texts, print) == expected
    await client.embed(connection, "m", texts[:12], print)
    assert [len(seen.body["input"]) for seen in provider.seen] == batches
