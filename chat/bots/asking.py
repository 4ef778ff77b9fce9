"""A run's questions in a messenger. Several fields are asked for one after another."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from chat.journal.transcript import Item
from graphs.engine.phrases import _
from graphs.engine.values import as_text
from graphs.inputs.fields import Field
from graphs.messengers.interface import Button

MOST_BUTTONS = 24  # Slack takes 25, and one is for skipping
APPROVE, REJECT = "approve", "reject"

Answers = dict[str, dict[str, str]]  # by question, and by field


class Prompt(NamedTuple):
    """One thing to answer: an approval, or one field of a question."""

    question: Item
    field: Field | None = None

    @property
    def key(self) -> str:
        name = self.field["name"] if self.field else ""
        return "ask-" + hashlib.sha256(ascii((self.question.id, name)).encode()).hexdigest()[:12]

    @property
    def choices(self) -> list[tuple[str, str]]:
        """Each button's label, and what it answers."""
        if self.question.sign_in_link:  # the code that the link leads to is what approves it
            return [(str(_("Not now")), REJECT)]
        if not (field := self.field):
            return [(str(_("Approve")), APPROVE), (str(_("Reject")), REJECT)]
        options = [(as_text(each), as_text(each)) for each in field["options"]] if field["type"] == "choice" else []
        choices = [(str(_("Yes")), "true"), (str(_("No")), "false")] if field["type"] == "boolean" else options
        may_skip = not field["required"] and field["type"] != "boolean"
        return (choices if len(choices) <= MOST_BUTTONS else []) + [(str(_("Skip")), "")] * may_skip

    def buttons(self, run_id: UUID) -> tuple[Button, ...]:
        labels = (label.strip() or "—" for label, _value in self.choices)
        return tuple(Button(label, f"{run_id.hex} {self.key} {place}") for place, label in enumerate(labels))

    def label_of(self, value: str) -> str:
        return next((label for label, each in self.choices if each == value), value)

    def value_of(self, typed: str) -> str:
        """A person may type a button's label, in any case."""
        return next((value for label, value in self.choices if value and label.casefold() == typed.casefold()), typed)


def prompts_so_far(question: Item, answers: Answers) -> Iterator[Prompt]:
    """Those that have been answered, and then the next."""
    if not (question.form and question.is_ask):
        yield Prompt(question)
        return
    for field in question.form["fields"]:
        yield Prompt(question, field)
        if field["name"] not in answers.get(question.id, {}):
            return
