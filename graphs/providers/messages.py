"""What goes to a chat model and what comes back, whichever protocol carries it."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from graphs.engine.phrases import Phrase
from graphs.engine.values import parse_json

# A message has OpenAI's shape. Under "opaque" an assistant's may hold, by provider, what must go back unchanged.
Message = dict[str, Any]


def arguments_of(call: dict[str, Any]) -> dict[str, Any]:
    """Empty where they are broken, of which the call's result tells the model."""
    try:
        arguments = parse_json(call["function"]["arguments"])
    except ValueError:
        return {}
    return arguments if isinstance(arguments, dict) else {}


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ChatRequest:
    model: str
    messages: list[Message]
    tools: tuple[ToolSpec, ...] = ()
    schema: dict[str, Any] | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    reasoning: str = ""  # the effort, where the model takes one


@dataclass
class Reply:
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    opaque: dict[str, Any] = field(default_factory=dict)
    input_tokens: int = 0
    output_tokens: int = 0
    out_of_tokens: bool = False


class Progress(Protocol):
    def __call__(self, text: Phrase | str, progress: float | None = None) -> None: ...


class Listener(Protocol):
    heard: bool

    def text(self, text: str) -> None: ...

    def reasoning(self, text: str) -> None: ...
