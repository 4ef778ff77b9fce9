"""A model as one step uses it, with what that step has learnt of it."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING

from graphs.asking.room import Room
from graphs.providers import builtin
from graphs.providers.connection import Connection

if TYPE_CHECKING:
    from graphs.providers.remedies import Remedy


@dataclass(eq=False)
class Model:
    """What an LLM node gives."""

    connection: Connection
    name: str
    temperature: float | None
    max_tokens: int | None
    reasoning: str
    room: Room = field(default_factory=Room)
    fallback: "Model | None" = None
    learnt: list["Remedy"] = field(default_factory=list)  # from what the provider has refused in this step
    refuses_schemas: bool = False
    has_failed: bool = False
    in_charge: int | None = None  # the place in `chain` of the model that gave the step's last reply

    @property
    def chain(self) -> list["Model"]:
        """Itself, and then each fallback in turn."""
        return [self, *(self.fallback.chain if self.fallback else ())]

    @property
    def title(self) -> str:
        if self.connection.is_builtin:
            return PurePath(builtin.chat_model(self.connection.model)).name
        return self.name or self.connection.model or self.connection.name
