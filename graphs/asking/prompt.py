"""All that a step has to tell a model. What of it fits into a request is decided in `fitting`."""

from dataclasses import dataclass, field

from graphs.asking.results import Results
from graphs.asking.set_aside import SetAside
from graphs.providers.messages import Message

FAILED_CALL = "Error: the call failed."


@dataclass
class Prompt:
    system: str
    current: list[Message]
    earlier: list[list[Message]] = field(default_factory=list)  # whole turns, which may be dropped
    holding_errors: list[Message] = field(default_factory=list)  # those of `current` that hold a step's error
    additions: list[str] = field(default_factory=list)  # to the system prompt: a caller's, a summary, a server's
    examples: list[Message] = field(default_factory=list)
    set_aside: SetAside = field(default_factory=SetAside)
    results: Results = field(default_factory=Results, compare=False)
    instructing_tools: set[str] = field(default_factory=set)  # their results are instructions, and are never set aside
    shortens_sheets: bool = False  # a request with whole sheets has been too long

    def turn_to_remember(self) -> list[Message]:
        """A call needs its result, but no step's error enters memory."""
        return [each | {"content": FAILED_CALL} if each in self.holding_errors else each for each in self.current]

    def messages(self) -> list[Message]:
        """With one system message, since many models take no more, and only at the start."""
        text = "\n\n".join(filter(None, dict.fromkeys((self.system, *self.additions))))
        system = [{"role": "system", "content": text}] if text else []
        return [*system, *self.examples, *(message for turn in self.earlier for message in turn), *self.current]

    def forget_reasoning(self) -> None:
        """Before another model goes on. What one model has signed or encrypted, another refuses."""
        for message in self.current:
            message.pop("opaque", None)
