"""Which step each value of a run came from. A value is named by the `at` of the execution that gave it."""

from collections.abc import Iterable
from dataclasses import dataclass

from graphs.engine.declaration import Handling


@dataclass(slots=True)
class Derivation:
    """What one value was made of, and how."""

    sources: list[str]
    handling: Handling


class Lineage:
    """The derivations of all the values of one run, and which of them hold the text of an error."""

    def __init__(self, holding_errors: Iterable[str] = ()) -> None:
        self._derivations: dict[str, Derivation] = {}
        self._holding_errors = set(holding_errors)

    def begin(self, name: str, sources: Iterable[str], handling: Handling) -> Derivation:
        """Its sources may change until it is settled."""
        self._derivations[name] = derivation = Derivation(list(sources), handling)
        return derivation

    def settle(self, name: str) -> None:
        if not self._holding_errors.isdisjoint(self._derivations[name].sources):
            self._holding_errors.add(name)

    def derive(self, name: str, sources: Iterable[str], handling: Handling) -> None:
        self.begin(name, sources, handling)
        self.settle(name)

    def fail(self, name: str) -> None:
        """The step's only value is now the sentence at its `error` output."""
        self._derivations[name].handling = Handling.REWORKS
        self._holding_errors.add(name)

    def holds_error(self, name: str) -> bool:
        return name in self._holding_errors

    def reaching(self, names: Iterable[str]) -> dict[str, Handling]:
        """Every value that went into these, with the least that was done to it on any way there."""
        reached: dict[str, Handling] = {}
        pending = [(name, Handling.PASSES) for name in names]
        while pending:
            name, handling = pending.pop()
            if name in reached and reached[name] <= handling:
                continue
            reached[name] = handling
            if derivation := self._derivations.get(name):
                further = max(handling, derivation.handling)
                pending += [(source, further) for source in derivation.sources]
        return reached


class Exposure:
    """Which steps' values a finished run showed, and which its gates kept back."""

    def __init__(self, lineage: Lineage, shown: Iterable[str], held: Iterable[str]) -> None:
        self._shown = lineage.reaching(shown)
        self._held = lineage.reaching(held)

    def kept_back(self, name: str) -> bool:
        """A value may lead both to something held and to something shown, such as a reply and the verdict on it.

        Then the way that changed it less decides. If both reworked it, nobody has seen it.
        """
        held, shown = self._held.get(name), self._shown.get(name, Handling.REWORKS)
        return held is not None and (shown > held or shown is Handling.REWORKS)

    def reached_the_chat(self, name: str) -> bool:
        return name in self._shown and not self.kept_back(name)
