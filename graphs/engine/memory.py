"""What steps want remembered. It is visible within the run at once, and stored only when the run ends."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from graphs.engine.exchanges import EXCHANGES, Exchange, appended_to
from graphs.engine.lineage import Exposure
from graphs.engine.values import Value

# In a turn's record, until it is stored: the `at` of the failed step whose unfinished turn it stands in for.
REPLACES = "replaces"
# The key of the facts about the run's person. A record has an `id` and a `text`, and with no text forgets that id.
FACTS = "#facts"


class Record(NamedTuple):
    key: str  # the memory node, after the nodes that called its graph
    value: Value
    is_digest: bool = False  # made from the earlier records under its key, as a summary is
    is_unfinished: bool = False  # of a step that failed or was stopped; it holds only text that was shown

    @property
    def is_turn(self) -> bool:
        return "messages" in self.value


class Added(NamedTuple):
    at: str  # of the step that made the record
    record: Record


class RunMemory:
    """The stored memory of a conversation, with what one run has added to it so far."""

    def __init__(self, load: Callable[[str], Awaitable[list[Value]]]) -> None:
        self._load = load
        self._added: list[Added] = []

    def add(self, at: str, records: list[Record]) -> None:
        self._added += [Added(at, record) for record in records]

    async def read(self, key: str, without: Added | None = None) -> list[Value]:
        stored = await self._load(key)
        added = (each for each in _standing(self._added) if each.record.key == key and each != without)
        return [*stored, *(each.record.value for each in added)]

    def turns(self, key: str) -> list[Added]:
        """Those that this run has added."""
        return [each for each in _standing(self._added) if each.record.key == key and each.record.is_turn]

    def exchanges(self, after: Added | None = None) -> list[Exchange]:
        """Those of this run's Ask steps: all, or those since a turn."""
        return _exchanges_after(after, _standing(self._added))

    def to_store(self, exposure: Exposure) -> list[tuple[str, Value]]:
        """Leaves out the answers that a gate kept back, and any digest that was made after one of them."""
        kept, with_gaps = [], set()
        for at, record in self._added:
            is_gated = at in exposure.kept_back and not record.is_unfinished
            if is_gated or (record.is_digest and record.key in with_gaps):
                with_gaps.add(record.key)
            else:
                kept.append(Added(at, record))
        kept = _standing(kept)
        # An agent's turn holds the exchanges before it. Those after a memory's last turn are added to that turn.
        last_turns = {each.record.key: each for each in kept if each.record.is_turn}
        stored = []
        for each in kept:
            key, value = each.record.key, each.record.value
            if each is last_turns.get(key) and (exchanges := _exchanges_after(each, kept)):
                value = value | {"messages": appended_to(value["messages"], exchanges)}
            stored.append((key, value))
        return stored


def _standing(added: list[Added]) -> list[Added]:
    """Without the unfinished turns that later ones replace, and without the marks that say so."""
    replaced = {(record.value[REPLACES], record.key) for _at, record in added if REPLACES in record.value}
    if not replaced:
        return added
    return [
        Added(at, record._replace(value={name: item for name, item in record.value.items() if name != REPLACES}))
        for at, record in added
        if (at, record.key) not in replaced
    ]


def _exchanges_after(turn: Added | None, added: list[Added]) -> list[Exchange]:
    later = added[added.index(turn) + 1 :] if turn else added
    return [record.value for _at, record in later if record.key == EXCHANGES]
