"""Each provider's words for a request that is too long, as its users have reported them."""

import pytest

from graphs.providers.connection import Connection
from graphs.providers.refusals import ContextOverflow, refusal
from tests.support.graphs import CHAT
from tests.support.provider import Refuse
from tests.support.running import Talk

TOO_LONG = {
    "OpenAI": (400, "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.", 8192),
    "OpenAI Responses": (400, "Your input exceeds the context window of this model.", None),
    "OpenAI's allowance": (
        429,
        "Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 30000, Requested 45000.",
        30000,
    ),
    "Anthropic": (400, "prompt is too long: 213462 tokens > 200000 maximum", 200000),
    "Anthropic's output": (400, "input length and `max_tokens` exceed context limit: 198000 + 8192 > 200000", 200000),
    "Bedrock": (400, "Input is too long for requested model.", None),
    "Gemini": (400, "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).", 1048575),
    "xAI": (400, "This model's maximum prompt length is 131072 but the request contains 537812 tokens.", 131072),
    "Kimi": (400, "Invalid request: Your request exceeded model token limit: 262144 (requested: 265424)", 262144),
    "Groq": (400, "Please reduce the length of the messages or completion.", None),
    "Mistral": (400, "Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32768),
    "Together": (400, "The input (9000 tokens) is longer than the model's context length (8,192 tokens).", 8192),
    "Copilot": (400, "prompt token count of 70000 exceeds the limit of 64000", 64000),
    "DashScope": (400, "Range of input length should be [1, 30720]", 30720),
    "llama.cpp": (
        400,
        "request (9030 tokens) exceeds the available context size (8192 tokens)",
        8192,
    ),
    "Ollama": (400, "the input length exceeds the context length", None),
    "nginx": (413, "Request Entity Too Large", None),
}


@pytest.mark.parametrize(("status", "said", "size"), TOO_LONG.values(), ids=TOO_LONG)
def test_it_is_known_with_the_size_that_it_names(status, said, size):
    failure = refusal(Connection("it", "compatible"), {"message": said}, status)
    assert (type(failure), failure.context_size) == (ContextOverflow, size)


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (429, "Too many tokens, please wait before trying again."),
        (429, "Rate limit reached for gpt-4o on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000."),
        (400, "max_tokens exceeds the limit of 8192"),
    ],
)
def test_a_limit_of_another_kind_is_not(status, said):
    assert not isinstance(refusal(Connection("it", "compatible"), {"message": said}, status), ContextOverflow)


@pytest.mark.parametrize("name", ["xAI", "Bedrock", "Kimi"])
async def test_the_conversation_goes_on_without_its_oldest_turn(provider, name):
    provider.respond = lambda body: (Refuse(*TOO_LONG[name][:2]),) if len(body["messages"]) > 1 else None
    talk = Talk(f"{CHAT} past.data>reply.history")
    assert [(await talk.say(text)).answer for text in "ab"] == ["echo: a", "echo: b"]
