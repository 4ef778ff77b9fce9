"""How much of a model's context something takes.

Sizes are in bytes of UTF-8. Unlike characters, those give about the same number of tokens in any script.
"""

from collections.abc import Iterable

from graphs.engine.values import as_text
from graphs.providers.messages import Message, ToolSpec

BYTES_PER_TOKEN = 3.5  # until a provider has counted. Prose has about 4.3, and JSON about 3
PICTURE_BYTES = 6_000  # the text that takes about as many tokens as a picture
FRAME_BYTES = 16  # what a chat template puts around a message


def size_of_text(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def size_of(messages: Iterable[Message]) -> int:
    """A file that has not been opened yet counts as a picture."""
    return sum(
        FRAME_BYTES
        + size_of_text(each["content"] or "")
        + size_of_text(as_text(each.get("tool_calls")))
        + size_of_text(as_text(each.get("opaque") if "tool_calls" in each else None))
        + PICTURE_BYTES * len(each.get("pictures") or each.get("files", ()))
        for each in messages
    )


def size_of_tools(tools: Iterable[ToolSpec]) -> int:
    return sum(size_of_text(f"{tool.name} {tool.description} {as_text(tool.parameters)}") for tool in tools)
