"""What an Ask step asked and what the person answered, as messages for history and memory.

Providers want the roles to alternate, so each function here keeps them alternating.
"""

from typing import TypedDict

from graphs.engine.unfinished import NO_ANSWER
from graphs.engine.values import Value

Message = dict[str, Value]

EXCHANGES = "#exchanges"  # their key among a run's memory records, which no node's id can be


class Exchange(TypedDict):
    question: str
    answer: str


def whole_turn(message: Message, exchanges: list[Exchange], answer: str) -> list[Message]:
    """One run as the history holds it."""
    return [message, *_messages(exchanges), {"role": "assistant", "content": answer}]


def leading_to(prompt: Message, exchanges: list[Exchange], previous: Message) -> list[Message]:
    """The exchanges, ending with a step's prompt. `previous` is the user's message, or a reply that came since.

    The user's message is included. A reply is not, because it is already part of a remembered turn.
    """
    messages = [previous, *_messages(exchanges)] if previous["role"] == "user" else _after_reply(previous, exchanges)
    answer, text = messages[-1]["content"], prompt["content"]
    if text.strip() not in ("", exchanges[-1]["answer"].strip()):
        answer = f"{answer}\n\n{text}"
    return [*messages[:-1], prompt | {"content": answer}]


def appended_to(turn: list[Message], exchanges: list[Exchange]) -> list[Message]:
    """A remembered turn, with the exchanges that came after its reply."""
    return [*turn, *_after_reply(turn[-1], exchanges), {"role": "assistant", "content": NO_ANSWER}]


def _messages(exchanges: list[Exchange]) -> list[Message]:
    return [
        message
        for each in exchanges
        for message in (
            {"role": "assistant", "content": each["question"] or NO_ANSWER},
            {"role": "user", "content": each["answer"]},
        )
    ]


def _after_reply(reply: Message, exchanges: list[Exchange]) -> list[Message]:
    """The first question is often that reply itself. Any other is quoted in its answer."""
    _question, answer, *rest = _messages(exchanges)
    if (question := exchanges[0]["question"].strip()) not in reply["content"]:
        answer["content"] = f"[You asked: {question}]\n{answer['content']}"
    return [answer, *rest]
