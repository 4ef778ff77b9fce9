"""Questions that wait for a person, and the moment when a run has nothing else left to do."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

# Between two steps no task is at work for an instant, which must not count as rest.
SETTLE_SECONDS = 0.05


class Answer(NamedTuple):
    approved: bool
    typed: dict[str, str]  # into the question's fields, by their names


class Approvals:
    def __init__(self, at_rest: Callable[[], None]) -> None:
        self._at_rest = at_rest
        self._decisions: dict[str, Answer] = {}
        self._open: dict[str, asyncio.Future[Answer]] = {}
        self._working: set[object] = set()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def open(self) -> list[str]:
        return list(self._open)

    def decide(self, ask: str, answer: Answer) -> None:
        self._decisions.setdefault(ask, answer)
        if (waiter := self._open.get(ask)) and not waiter.done():
            waiter.set_result(answer)

    async def wait(self, ask: str) -> Answer:
        if ask in self._decisions:
            return self._decisions[ask]
        waiter = self._open[ask] = asyncio.get_running_loop().create_future()
        try:
            with self.working(False):
                return await waiter
        finally:
            del self._open[ask]

    @contextmanager
    def working(self, at_work: bool = True) -> Iterator[None]:
        """Marks the current task as at work, or as only waiting for other tasks or for a person."""
        task = asyncio.current_task()
        before = task in self._working
        self._mark(task, at_work)
        try:
            yield
        finally:
            self._mark(task, before)

    def _mark(self, task: object, at_work: bool) -> None:
        (self._working.add if at_work else self._working.discard)(task)
        if self._timer:
            self._timer.cancel()
        idle = self._open and not self._working
        self._timer = asyncio.get_running_loop().call_later(SETTLE_SECONDS, self._rest) if idle else None

    def _rest(self) -> None:
        if self._open and not any(waiter.done() for waiter in self._open.values()):
            self._at_rest()
