"""What steps want remembered. It is visible within the run at once, and stored only when the run ends."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from graphs.engine.lineage import Exposure
from graphs.engine.values import Value


class Record(NamedTuple):
    key: str  # the memory node, after the nodes that called its graph
    value: Value
    is_digest: bool = False  # made from the earlier records under its key, as a summary is
    is_unfinished: bool = False  # of a step that failed or was stopped; it holds only text that was shown


class RunMemory:
    """The stored memory of a conversation, with what one run has added to it so far."""

    def __init__(self, load: Callable[[str], Awaitable[list[Value]]]) -> None:
        self._load = load
        self._added: list[tuple[str, Record]] = []  # each with the `at` of its step

    async def read(self, key: str) -> list[Value]:
        stored = await self._load(key)
        return [*stored, *(record.value for _at, record in self._added if record.key == key)]

    def add(self, at: str, records: list[Record]) -> None:
        self._added += [(at, record) for record in records]

    def to_store(self, exposure: Exposure) -> list[tuple[str, Value]]:
        """Leaves out the answers that a gate kept back, and any digest that was made after one of them."""
        kept, with_gaps = [], set()
        for at, record in self._added:
            is_gated = at in exposure.kept_back and not record.is_unfinished
            if is_gated or (record.is_digest and record.key in with_gaps):
                with_gaps.add(record.key)
            else:
                kept.append((record.key, record.value))
        return kept
