"""What this process has found out about other servers. It is forgotten after a while, since they change."""

import time
from collections.abc import Hashable
from typing import Any, Generic, TypeVar

Fact = TypeVar("Fact")

HOUR = 3600

_all: list["Learnt[Any]"] = []


class Learnt(Generic[Fact]):
    """One kind of fact. A key that holds a connection no longer matches once that connection has been edited."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._facts: dict[Hashable, tuple[Fact, float]] = {}  # each with its end, the soonest first
        _all.append(self)

    def get(self, key: Hashable) -> Fact | None:
        fact, until = self._facts.get(key, (None, 0))
        return fact if time.monotonic() < until else None

    def set(self, key: Hashable, fact: Fact) -> None:
        now = time.monotonic()
        self.forget(key)
        while self._facts and self._facts[oldest := next(iter(self._facts))][1] <= now:
            self.forget(oldest)
        self._facts[key] = fact, now + self.seconds

    def forget(self, key: Hashable) -> None:
        self._facts.pop(key, None)


def forget_all() -> None:
    for each in _all:
        each._facts.clear()
