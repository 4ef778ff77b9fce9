"""What the checker reports."""

from dataclasses import dataclass
from typing import Literal

from graphs.engine.graph import End
from graphs.engine.phrases import Phrase
from graphs.engine.values import Value


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong with a graph, and where."""

    level: Literal["error", "warning"]  # an error stops a run, never a save
    code: str
    message: Phrase | str
    node: str | None = None
    wire: str | None = None
    field: str | None = None  # the setting or port concerned
    missing_order: tuple[End, End] | None = None  # the wire that would mend a late value
    mended_settings: dict[str, Value] | None = None  # the settings that would mend it
    mended_node: str | None = None  # whose settings those are, if not its own node's

    @property
    def key(self) -> str:
        """The same for as long as it is the same problem."""
        return f"{self.code} {self.node} {self.wire} {self.field}"
