"""What the checker reports."""

from dataclasses import dataclass
from typing import Literal

from graphs.engine.graph import End
from graphs.engine.phrases import Phrase


@dataclass(frozen=True, slots=True)
class Problem:
    level: Literal["error", "warning"]  # an error stops a run, never a save
    code: str
    message: Phrase | str
    node: str | None = None
    wire: str | None = None
    field: str | None = None  # the setting or port concerned
    missing_order: tuple[End, End] | None = None  # the wire that would mend a late value
