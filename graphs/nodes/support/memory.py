"""What a memory node gives an agent.

Its records are turns, {"messages": […]}, summaries of them, and an API caller's instructions, {"system": "…"}.
"""

from dataclasses import dataclass

from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.unfinished import unfinished_answer
from graphs.engine.values import Value
from graphs.engine.wires import WireType
from graphs.providers.messages import Message

MEMORY_PORT = Port("memory", link=WireType.LINK_MEMORY)
TURNS = Number(
    "turns",
    _("Turns"),
    10,
    maximum=10_000,
    whole=True,
    help=_("A turn is a message, the tool calls that it led to, and the reply."),
)


@dataclass(frozen=True)
class Memory:
    step: Step
    records: list[Value]
    turns: list[list[Message]]  # those that it recalls whole
    summary: str = ""

    @property
    def instructions(self) -> list[str]:
        """What joins the system prompt. No window slides past it."""
        given = [record["system"] for record in self.records if "system" in record]
        return given + ([f"Summary of the conversation so far:\n{self.summary}"] if self.summary else [])

    def add(self, turn: list[Message]) -> None:
        self.step.remember({"messages": turn})

    def add_unfinished(self, turn: list[Message], shown: str) -> None:
        ending = {"role": "assistant", "content": unfinished_answer([shown])}
        self.step.remember({"messages": [*turn, ending]}, is_unfinished=True)


def turns_in(records: list[Value]) -> list[list[Message]]:
    return [record["messages"] for record in records if "messages" in record]
