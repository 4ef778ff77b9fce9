"""What goes to a chat model and what comes back, whichever protocol carries it."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from graphs.engine.phrases import Phrase
from graphs.engine.values import parse_json

# A message has OpenAI's shape. Under "opaque" an assistant's may hold, by provider, what must go back unchanged.
# A user's and a tool's may hold "pictures".
Message = dict[str, Any]


class Picture(NamedTuple):
    name: str
    type: str
    data: str  # in Base64

    @property
    def url(self) -> str:
        return f"data:{self.type};base64,{self.data}"


def user_message(text: str, files: Sequence[Any]) -> Message:
    """As history holds it, with its files by reference."""
    return {"role": "user", "content": text} | ({"files": list(files)} if files else {})


def tool_call(call_id: object, name: str, arguments: str) -> dict[str, Any]:
    """Some servers give a call no id, and some want no id twice in a conversation."""
    function = {"name": name, "arguments": arguments or "{}"}
    return {"id": call_id or f"call_{secrets.token_hex(6)}", "type": "function", "function": function}


def arguments_of(call: dict[str, Any]) -> dict[str, Any]:
    """Empty where they are broken, of which the call's result tells the model."""
    try:
        arguments = parse_json(call["function"]["arguments"])
    except ValueError:
        return {}
    return arguments if isinstance(arguments, dict) else {}


def readable_arguments(call: dict[str, Any]) -> str:
    """Servers refuse a conversation that holds broken arguments, and memory would bring them back in every turn."""
    return call["function"]["arguments"] if arguments_of(call) else "{}"


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]
    samples: tuple[str, ...] = ()  # messages that call for it, from which a very small model learns
    worked: tuple[tuple[str, dict[str, Any]], ...] = ()  # for that model too: messages, each with its right arguments
    cue: str = ""  # a pattern. That model calls it, on the result of another tool, when a message has these words


@dataclass(frozen=True)
class ChatRequest:
    model: str
    messages: list[Message]  # if there is a system message, it is the first and the only one
    tools: tuple[ToolSpec, ...] = ()
    schema: dict[str, Any] | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    reasoning: str = ""  # the effort, where the model takes one
    may_call: bool = True  # if not, the tools are there only because earlier messages call them

    @property
    def system(self) -> str:
        return self.messages[0]["content"] if self.messages[0]["role"] == "system" else ""

    @property
    def conversation(self) -> list[Message]:
        return self.messages[1:] if self.system else self.messages

    @property
    def forbids_calls(self) -> bool:
        return bool(self.tools) and not self.may_call

    @property
    def will_be_continued(self) -> bool:
        """Whether a later request is likely to begin as this one does. Writing to a cache costs extra."""
        return bool(self.tools) or len(self.conversation) > 1

    def with_freshness(self) -> list[tuple[Message, bool]]:
        """Each message of the conversation, with whether it belongs to the turn under way.

        Signed reasoning goes back only within its turn. By the next one a window may have slid or a summary changed,
        and a model that ties its reasoning to all that came before would refuse it.
        """
        messages = self.conversation
        asked = max((place for place, each in enumerate(messages) if each["role"] == "user"), default=0)
        return [(message, place >= asked) for place, message in enumerate(messages)]


@dataclass
class Reply:
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    opaque: dict[str, Any] = field(default_factory=dict)
    input_tokens: int = 0
    output_tokens: int = 0
    out_of_tokens: bool = False
    cached_tokens: int = 0  # of the input, read from the provider's cache
    cache_write_tokens: int = 0  # of the input, written to it
    reasoning_tokens: int = 0  # of the output
    model: str = ""  # the one that answered, as the provider names it. A router or a deployment has another name
    billed: float | None = None  # in dollars, from a provider that tells what it has charged
    failure: Phrase | None = None  # it was refused, filtered or broken off
    cautions: list[Phrase] = field(default_factory=list)  # what a reader must know to judge it


class Progress(Protocol):
    def __call__(self, text: Phrase | str, progress: float | None = None) -> None: ...


class Listener(Protocol):
    has_output: bool

    def text(self, text: str) -> None: ...

    def reasoning(self, text: str) -> None: ...

    def start_over(self) -> None:
        """What it has been given is void, and the reply begins again."""


class Watcher(NamedTuple):
    """Who is told how a call goes."""

    progress: Progress
    sending: Callable[[dict[str, Any]], None]  # each body
    note: Callable[[Phrase], None]  # for the trace


def _ignore(*told: Any, **more: Any) -> None:
    pass


UNWATCHED = Watcher(_ignore, _ignore, _ignore)
