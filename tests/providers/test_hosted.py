"""Whole conversations with a strict stand-in for each hosted provider."""

from typing import NamedTuple

import pytest

from graphs.providers.connection import Connection
from graphs.providers.presets import MESSAGES
from tests.support import live
from tests.support.graphs import CHAT, node
from tests.support.hosted import chat_completions, messages, responses
from tests.support.provider import KEY, tool_call
from tests.support.running import Talk, World
from tests.support.sdk_types import faults

AGENT = (
    "start.output>agent.input model.llm>agent.llm window.memory>agent.memory skill.extension>agent.extensions "
    "calc.extension>skill.tools agent.output>out.input agent.thinking>aside.input"
)
EVERY_SETTING = node("llm", temperature=0.2, max_tokens=4000, reasoning="high")
SCHEMA = {"type": "object", "properties": {"answer": {"type": "string", "maxLength": 9}}, "required": ["answer"]}


class Case(NamedTuple):
    stand_in: type
    provider: str
    model: str
    path: str = ""
    protocol: str = ""


CASES = {
    "OpenAI": Case(responses.OpenAI, "openai", "gpt-6-luna", "/api.openai.com/v1"),
    "OpenAI, older": Case(chat_completions.ChatCompletions, "openai", "gpt-4.1", protocol="chat_completions"),
    "Azure": Case(responses.OpenAI, "azure", "gpt-6-luna", "/openai/v1"),
    "Azure, older": Case(chat_completions.AzureDeployment, "azure", "ours", "/deployments/d?api-version=2024-10-21"),
    "Claude": Case(messages.Claude, "anthropic", "claude-opus-5-5"),
    "Claude, older": Case(messages.OlderClaude, "anthropic", "claude-haiku-4-5-20251001"),
    "DeepSeek": Case(chat_completions.DeepSeek, "deepseek", "deepseek-flash"),
    "Gemini": Case(chat_completions.Gemini, "gemini", "gemini-3-flash"),
    "Groq": Case(chat_completions.Groq, "groq", "openai/gpt-oss-120b"),
    "Mistral": Case(chat_completions.Mistral, "mistral", "mistral-small-latest"),
    "OpenRouter": Case(chat_completions.OpenRouter, "openrouter", "anthropic/claude-opus-5.5"),
}
each_provider = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def world_of(case, provider):
    address = provider.origin + case.path
    return World(
        connections={"default": Connection("it", case.provider, address, KEY, case.model, protocol=case.protocol)}
    )


def agent(world):
    nodes = {
        "model": EVERY_SETTING,
        "window": node("window_memory", turns=1),
        "skill": node("skill", name="2 sums", instructions="Use the calculator."),
        "calc": node("tool_calculator"),
        "aside": node("extra_section"),
    }
    return Talk(AGENT, world, **nodes)


async def answers_of(talk, count):
    turns = [await talk.say(f"Question {number}") for number in range(count)]
    return [turn.error or turn.answer for turn in turns]


@each_provider
async def test_an_agent_opens_a_skill_and_outlives_its_window_with_no_refusal(provider, case):
    hosted = case.stand_in(provider)
    answers = await answers_of(agent(world_of(case, provider)), 3)
    assert (hosted.refused, answers) == ([], ["It is 42."] * 3)


@each_provider
async def test_so_it_does_behind_a_gateway_that_hides_who_answers(provider, case):
    case.stand_in(provider)
    protocol = MESSAGES if case.provider == "anthropic" else ""
    hidden = case._replace(provider="compatible", model="ours", protocol=protocol)
    assert await answers_of(agent(world_of(hidden, provider)), 3) == ["It is 42."] * 3


@each_provider
async def test_memory_that_another_provider_wrote_is_taken(provider, case):
    provider.script({"reasoning": "hm"}, tool_call("tool_2_sums", {}, "functions.sums:0"))
    talk = agent(World())
    await talk.say()
    hosted = case.stand_in(provider)
    if case.provider == "deepseek":  # it wants the field, and cannot know what should be in it
        hosted.check_own_rules = lambda body: [each["reasoning_content"] for each in body["messages"][1::2]]
    talk.world = world_of(case, provider)
    assert (await answers_of(talk, 1), hosted.refused) == (["It is 42."], [])


@each_provider
async def test_a_chat_with_history_and_structured_output_need_no_second_request(provider, case):
    hosted, world = case.stand_in(provider), world_of(case, provider)
    chat = Talk(f"{CHAT} past.data>reply.history", world, model=EVERY_SETTING, reply=node("llm_response", system="Hi"))
    structured = Talk(CHAT, world, reply=node("structured_output_llm", schema=SCHEMA))
    assert await answers_of(chat, 2) + await answers_of(structured, 1) == [*["It is hello."] * 2, '{"answer": "kiwi"}']
    assert (hosted.refused, len(provider.requests)) == ([], 3)


@pytest.mark.parametrize("name", ["OpenAI", "Claude", "DeepSeek", "Groq", "Mistral", "OpenRouter"])
async def test_reasoning_reaches_its_port(provider, name):
    CASES[name].stand_in(provider)
    turn = await agent(world_of(CASES[name], provider)).say()
    assert turn.parts == [("section", "Let me see." * 3), ("answer", "It is 42.")]


async def test_mistrals_thinking_goes_back_with_its_call(provider):
    chat_completions.Mistral(provider)
    await agent(world_of(CASES["Mistral"], provider)).say()
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Let me see."}]}
    assert provider.requests[1]["messages"][1]["content"] == [thinking]


@pytest.mark.parametrize(("name", "is_asked"), [("Claude", True), ("OpenRouter", True), ("Gemini", False)])
async def test_caching_is_asked_for_where_it_must_be_and_where_it_pays(provider, name, is_asked):
    CASES[name].stand_in(provider)
    await agent(world := world_of(CASES[name], provider)).say()
    await Talk(CHAT, world).say()
    assert ["cache_control" in body for body in provider.requests] == [is_asked] * 3 + [False]


@pytest.mark.parametrize(
    ("name", "header"), [("OpenAI", "Authorization"), ("Azure", "api-key"), ("Claude", "x-api-key")]
)
async def test_the_key_goes_in_its_providers_header_alone(provider, name, header):
    CASES[name].stand_in(provider)
    await Talk(CHAT, world_of(CASES[name], provider)).say()
    assert [each for each, value in provider.seen[0].headers.items() if KEY in value] == [header]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"top_q": 1}, "body.top_q is unknown"),
        ({"temperature": "1"}, "body.temperature is '1'"),
        ({"messages": [{"role": "tool", "content": "a"}]}, "body.messages.0."),
    ],
)
def test_the_check_against_an_sdk_can_fail(change, fault):
    kind = chat_completions.ChatCompletions.sdk_type(None)
    [found] = faults({"model": "m", "messages": [], "stream": True} | change, kind)
    assert found.startswith(fault)


@pytest.mark.parametrize(("last", "passes"), [("7007000 / 7", True), ("1", False)])
async def test_the_live_check_judges_by_the_tools_results(provider, last, passes):
    for expression in ("1234 * 5678", "7006652 + 348", last):
        provider.script(tool_call("sums", {}))
        provider.script(tool_call("calculator", {"expression": expression}))
        provider.script("Done.")
    assert await live.main({"GROQ_API_KEY": KEY, "GROQ_BASE_URL": provider.url, "GROQ_MODEL": "m"}) is passes


async def test_the_live_check_fails_if_it_checked_nothing():
    assert await live.main({}) is False
