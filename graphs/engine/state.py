"""Values that steps set and read by name. They may outlast the run, if it ends well."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from graphs.engine.values import Value

# How the key of a stored value begins, for each scope that is stored. No node's id holds a colon.
KEY_PREFIXES = {"conversation": "state:", "user": "user-state:"}


@dataclass
class GraphState:
    """The state of the graph that was run, or of the graph that one step calls."""

    owner: str  # the steps that called it
    scopes: dict[str, str] = field(default_factory=dict)
    values: dict[str, Value] = field(default_factory=dict)
    set_by: dict[str, str] = field(default_factory=dict)  # the `at` of the step that set each in this run
    is_open: bool = False
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # so that passes which run at once lose no change

    async def load(self, declared: list[dict[str, Value]], stored: Callable[[str], Awaitable[list[Value]]]) -> None:
        self.scopes = {row["name"]: row["scope"] for row in declared}
        for row in declared:
            if (name := row["name"]) not in self.values:
                records = await stored(self._key(name)) if row["scope"] in KEY_PREFIXES else []
                self.values[name] = records[-1]["value"] if records else row["default"]

    def to_store(self) -> list[tuple[str, Value]]:
        lasting = (name for name in self.set_by if self.scopes.get(name) in KEY_PREFIXES)
        return [(self._key(name), {"value": self.values[name]}) for name in lasting]

    def _key(self, name: str) -> str:
        return f"{KEY_PREFIXES[self.scopes[name]]}{self.owner}:{name}"
