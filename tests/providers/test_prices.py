import pytest

from graphs.costs.totals import as_money
from graphs.engine.phrases import Failure
from graphs.providers.connection import BUILTIN, Connection
from graphs.providers.messages import Reply
from graphs.providers.metering import MeteredRequest, Recorder, meter
from graphs.providers.prices import DOLLAR, cost_of, own_rates
from tests.support.hosted import responses
from tests.support.provider import sse
from tests.support.running import World, run

MILLION = 10**6
LOCAL = "http://127.0.0.1:1/v1"


def dollars(provider, model, base_url=LOCAL, prices="", ending="ok", **counts):
    reply = Reply(**{"input_tokens": MILLION, "output_tokens": MILLION} | counts)
    cost = cost_of(MeteredRequest("chat", Connection("c", provider, base_url, prices=prices), model, reply, ending))
    return cost and cost / DOLLAR


@pytest.mark.parametrize(
    ("provider", "model", "counts", "expected"),
    [
        ("openai", "gpt-4o-mini", {}, 0.15 + 0.6),
        ("openai", "gpt-4o-mini-2024-07-18", {"cached_tokens": MILLION}, 0.075 + 0.6),
        ("openai", "text-embedding-3-small", {"output_tokens": 0}, 0.02),
        ("anthropic", "claude-haiku-4-5", {"cache_write_tokens": MILLION}, 1.25 + 5),
        ("gemini", "models/gemini-2.5-flash", {"reasoning_tokens": 500}, 0.3 + 2.5),
    ],
)
def test_a_listed_model_has_its_providers_price(provider, model, counts, expected):
    assert dollars(provider, model, **counts) == pytest.approx(expected)


def test_a_compatible_server_is_known_by_its_address_and_not_by_a_models_name():
    assert dollars("compatible", "gpt-4o-mini", "https://api.openai.com/v1") == 0.75
    assert dollars("compatible", "gpt-4o-mini", "https://models.example/v1") is None
    assert dollars("compatible", "gpt-4o-mini") is None


def test_a_connections_own_price_comes_first():
    prices = "gpt-4o-mini $2 4,5 0.5\r\n\r\n* 1 1"
    assert dollars("openai", "gpt-4o-mini", prices=prices, cached_tokens=MILLION // 2) == 1 + 0.25 + 4.5
    assert dollars("openai", "another", prices=prices, cached_tokens=MILLION) == 2


@pytest.mark.parametrize(
    "doubt",
    [{"ending": "stopped"}, {"ending": "failed"}, {"input_tokens": 0}, {"output_tokens": -1}, {"cached_tokens": 10**7}],
    ids=str,
)
def test_what_is_not_known_is_not_zero(doubt):
    assert dollars("openai", "gpt-4o-mini", **doubt) is None


def test_what_is_free_is_zero():
    assert dollars(BUILTIN, "", ending="stopped") == dollars("ollama", "a", prices="* 0 0", ending="failed") == 0
    assert dollars("openai", "no-such-model", ending="refused") == 0


@pytest.mark.parametrize("line", ["a 1", "a 1 2 3 4", "a -1 2", "a one two", "a 1e9 1"])
def test_a_bad_price_names_its_line(line):
    with pytest.raises(Failure, match="Line 2"):
        own_rates(f"b 1 2\n{line}")


def test_money_is_never_rounded_to_nothing():
    amounts = [(0, 0), (20, 0), (25 * MILLION, 0), (12_345 * MILLION + 1, 0), (0, 1), (DOLLAR, 2)]
    written = ["$0.00", "$0.00000002", "$0.025", "$12.35", "unknown", "$1.00 + unknown"]
    assert [as_money(*amount) for amount in amounts] == written


async def metered_reply(provider, kind, model, *script, **more):
    provider.script(*script)
    meter.set(recorder := Recorder())
    await run(world=World(connections={"default": Connection("it", kind, provider.url, model=model, **more)}))
    [request] = recorder.requests
    return request.reply.model, cost_of(request) and cost_of(request) / DOLLAR


@pytest.mark.parametrize(
    ("kind", "asked", "usage", "expected"),
    [
        ("openrouter", "openrouter/auto", {"cost": 0.0123}, 0.0123),
        ("openrouter", "x:nitro", {"cost": 0.5, "cost_details": {"upstream_inference_cost": 0.5}}, 0.5),
        ("openrouter", "x", {"cost": 0.5, "is_byok": True, "cost_details": {"upstream_inference_cost": 10}}, 10.5),
        ("openrouter", "x", {"cost": 0}, 0),
        ("openrouter", "openrouter/auto", {"cost": "much"}, 0.75),
        ("compatible", "x", {"cost": 12}, None),  # in whatever unit
    ],
)
async def test_what_openrouter_has_billed_is_the_cost(provider, kind, asked, usage, expected):
    provider.usage = None
    usage = usage | {"prompt_tokens": MILLION, "completion_tokens": MILLION}
    last = sse({"model": "openai/gpt-4o-mini", "choices": [], "usage": usage})
    assert await metered_reply(provider, kind, asked, "Hi", last) == ("openai/gpt-4o-mini", expected)


async def test_an_azure_deployment_has_the_price_of_the_model_that_serves_it(provider):
    usage = {"prompt_tokens": MILLION, "completion_tokens": MILLION}
    provider.usage, served = None, "gpt-4o-mini-2024-07-18"
    last = sse({"model": served, "choices": [], "usage": usage})
    assert await metered_reply(provider, "azure", "gpt-4o", "Hi", last) == (served, 0.75)
    provider.headers = {"x-ms-served-model": served}
    last = responses.ending(model="ours", usage={"input_tokens": MILLION, "output_tokens": MILLION})
    reply = await metered_reply(provider, "azure", "ours", responses.words("Hi"), last, protocol="responses")
    assert reply == (served, 0.75)


def test_a_suffix_that_chooses_a_host_has_the_models_price():
    assert dollars("openrouter", "openai/gpt-4o-mini:nitro") == 0.75
