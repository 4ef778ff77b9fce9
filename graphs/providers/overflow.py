"""The words in which providers say that a request is longer than their model can read, and how much it can."""

import re

_WORDINGS = (
    r"context[ _](length|size|window|limit)",  # OpenAI, vLLM, llama.cpp, Ollama, Mistral, LM Studio and more
    r"(prompt|input) (is )?too long",  # Anthropic, Bedrock
    r"input token count",  # Gemini
    r"maximum prompt length",  # xAI
    r"exceeded model token limit",  # Kimi
    r"reduce the length of the messages",  # Groq
    r"prompt token count of",  # GitHub Copilot
    r"range of input length",  # DashScope
    r"prompt exceeds max length|more than max tokens allowed",  # Z.ai
    r"maximum allowed input length|token limit exceeded|too many tokens|maximum.*tokens.*input",
    r"request_too_large|request entity too large",  # in bytes
)
_TOO_LONG = re.compile("|".join(_WORDINGS), re.I)
# OpenAI and Groq refuse for good a request that is larger than a whole minute's allowance.
_OVER_THE_ALLOWANCE = re.compile(r"request too large for .* tokens per min", re.I)
_SIZE = r"(\d[\d,]{2,10})"
_SIZES = (
    rf"> {_SIZE}",
    rf"with {_SIZE} maximum",
    rf"input length should be \[1, {_SIZE}",
    rf"(?:(?:context|prompt|input) (?:length|size|window)|limit|allowed)(?: is| of)?(?: only)?:? \(?{_SIZE}",
)
SMALLEST_CONTEXT = 256


def is_told_by(said: str, status: int) -> bool:
    if status in (413, 429) and _OVER_THE_ALLOWANCE.search(said):
        return True
    return status in (400, 413, 422, 500) and bool(_TOO_LONG.search(said))


def context_size_in(said: str) -> int | None:
    """In tokens."""
    sizes = (int(found.replace(",", "")) for pattern in _SIZES for found in re.findall(pattern, said, re.I))
    return next((size for size in sizes if size >= SMALLEST_CONTEXT), None)
