"""What a memory node gives an agent.

Its records are turns, {"messages": […]}, summaries of them, and an API caller's instructions, {"system": "…"}.
"""

from dataclasses import dataclass

from graphs.agents.prompts import opening_message
from graphs.asking.prompt import Prompt
from graphs.engine.declaration import ERROR
from graphs.engine.exchanges import leading_to
from graphs.engine.memory import REPLACES
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.unfinished import unfinished_answer
from graphs.engine.values import Value, as_text
from graphs.engine.wires import WireType
from graphs.providers.messages import Message

QUOTED_CHARS = 30  # a reply that contains this many of an error's last characters is quoting it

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
    turns: list[list[Message]]  # the turns that are recalled verbatim
    summary: str = ""

    @property
    def instructions(self) -> list[str]:
        """Additions to the system prompt: a caller's instructions and the summary. The turn limit never drops them."""
        given = [record["system"] for record in self.records if "system" in record]
        return given + ([f"Summary of the conversation so far:\n{self.summary}"] if self.summary else [])

    def begin_turn(self, prompt: Prompt) -> "Turn":
        """Puts the recalled turns and instructions into an agent's prompt."""
        prompt.earlier, prompt.additions = list(self.turns), self.instructions
        return Turn(self.step, prompt)


class Turn:
    """An agent's turn, from its prompt to its record.

    An agent that runs after another one with the same memory has failed takes that one's turn over, so that the memory
    ends with the question once, the tool calls of both, and the answer.
    """

    def __init__(self, step: Step, prompt: Prompt) -> None:
        self._step = step
        self._prompt = prompt
        self._failed = step.turn_taken_over()
        self._inherited: list[Message] = []  # what is remembered in place of the agent's own question
        question = prompt.current[0]
        if self._failed:
            messages = self._failed.record.value["messages"]
            if not question["content"].strip():  # it is wired by `event` alone
                question["content"] = next(each["content"] for each in reversed(messages) if each["role"] == "user")
            if step.run.lineage.errors_in(step.owner.at) or any(each["role"] == "tool" for each in messages):
                prompt.earlier.append(messages)
                self._inherited = messages[:-1]
                return
        self._prepend_exchanges(question)

    def finish(self) -> None:
        self._remember(self._prompt.turn_to_remember())

    def break_off(self, shown: str) -> None:
        ending = {"role": "assistant", "content": unfinished_answer([shown])}
        self._remember([*self._prompt.turn_to_remember(), ending], is_unfinished=True)

    def _prepend_exchanges(self, question: Message) -> None:
        """Puts before the question the exchanges of this run's Ask steps that the memory does not hold yet."""
        memory = self._step.run.memory
        last = next((each for each in reversed(memory.turns(self._step.memory_key)) if each != self._failed), None)
        if exchanges := memory.exchanges(after=last):
            previous = last.record.value["messages"][-1] if last else opening_message(self._step)
            self._prompt.current = leading_to(question, exchanges, previous)

    def _remember(self, messages: list[Message], is_unfinished: bool = False) -> None:
        step = self._step
        if self._inherited:
            messages = [*self._inherited, *messages[1:]]
            if not self._quotes_an_error(messages):
                step.run.lineage.clear_of_errors(step.owner.at)
        record = {"messages": messages} | ({REPLACES: self._failed.at} if self._failed else {})
        step.remember(record, is_unfinished=is_unfinished)

    def _quotes_an_error(self, messages: list[Message]) -> bool:
        """No error's text may enter memory, so a reply that quotes one is not remembered."""
        frame = self._step.frame
        ended = (outputs for each in (*frame.outer, frame) for outputs in each.ended.values())
        errors = [outputs[ERROR.name] for outputs in ended if ERROR.name in outputs]
        written = [f"{each['content']} {as_text(each.get('tool_calls'))}" for each in messages]
        return any(error[-QUOTED_CHARS:].rstrip(".") in text for error in errors for text in written)


def turns_in(records: list[Value]) -> list[list[Message]]:
    return [record["messages"] for record in records if "messages" in record]
