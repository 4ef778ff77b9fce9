"""Which step each value of a run came from. A value is named by the `at` of the execution that gave it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field


@dataclass(slots=True)
class Derivation:
    """What one value was made of."""

    sources: list[str]
    quoted: list[str]  # those of them that can be read in it, whole and unchanged
    consulted: list[str] = field(default_factory=list)  # tools' results, of which a model passes on no error


class Lineage:
    """The derivations of all the values of one run, and which of them hold the text of an error."""

    def __init__(self, holding_errors: Iterable[str] = ()) -> None:
        self._derivations: dict[str, Derivation] = {}
        self._holding_errors = set(holding_errors)

    def begin(self, name: str, sources: list[str], unchanged: bool) -> Derivation:
        """It may be amended until it is settled."""
        self._derivations[name] = derivation = Derivation(sources[:], sources[:] if unchanged else [])
        return derivation

    def settle(self, name: str) -> None:
        if not self._holding_errors.isdisjoint(self._derivations[name].sources):
            self._holding_errors.add(name)

    def derive(self, name: str, sources: list[str], unchanged: bool) -> None:
        self.begin(name, sources, unchanged)
        self.settle(name)

    def fail(self, name: str) -> None:
        """The step's only value is now the sentence at its `error` output."""
        self._derivations[name].quoted.clear()
        self._holding_errors.add(name)

    def errors_in(self, name: str) -> list[str]:
        """Those of a value's sources that hold the text of an error."""
        return [source for source in self._derivations[name].sources if source in self._holding_errors]

    def clear_of_errors(self, name: str) -> None:
        """The value is a model's own words, and repeats none of the errors that the model read."""
        derivation, errors = self._derivations[name], self.errors_in(name)
        derivation.consulted += errors
        derivation.sources = [source for source in derivation.sources if source not in errors]

    def holds_error(self, name: str) -> bool:
        return name in self._holding_errors

    def made_into(self, names: Iterable[str]) -> set[str]:
        """These values, and every one that went into them."""
        return self._follow(names, lambda derivation: derivation.sources + derivation.consulted)

    def quoted_in(self, names: Iterable[str]) -> set[str]:
        """These values, and every one that can be read in them."""
        return self._follow(names, lambda derivation: derivation.quoted)

    def _follow(self, names: Iterable[str], earlier: Callable[[Derivation], list[str]]) -> set[str]:
        reached: set[str] = set()
        pending = list(names)
        while pending:
            name = pending.pop()
            if name not in reached and name in self._derivations:
                pending += earlier(self._derivations[name])
            reached.add(name)
        return reached


class Exposure:
    """Which steps' values a finished run showed, and which its gates kept back."""

    def __init__(self, lineage: Lineage, shown: list[str], held: list[str]) -> None:
        # A verdict on a held reply may be shown, but only the reply itself makes it seen.
        self.kept_back = lineage.made_into(held) - lineage.quoted_in(shown)
        self.reached_the_chat = lineage.made_into(shown) - self.kept_back
