"""Calls wait their turn at a provider that takes only so many at once. Each process keeps its own queues."""

import asyncio
import math
from collections import deque
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from graphs.engine.fairness import current_client
from graphs.engine.phrases import InAQueue, _
from graphs.providers.connection import Connection
from graphs.providers.learnt import Learnt
from graphs.providers.messages import Progress

# While calls wait and none is refused, a learnt limit grows. It does so less often each time that this is refused.
GROWTH = 1.5
SHORTEST_CALM, LONGEST_CALM = 1.0, 8.0  # seconds

_queues: WeakValueDictionary[Hashable, "CallQueue"] = WeakValueDictionary()  # each lasts while a call holds it
_limits = Learnt[float](60)


class CallQueue:
    """Lets `limit` calls go on at once. The people who wait take turns, a call each."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.open = 0
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}  # by person, the next first

    @asynccontextmanager
    async def slot(self, connection: Connection, progress: Progress, is_retry: bool) -> AsyncIterator[None]:
        """A retry goes before its person's other calls."""
        if self.open < self.limit:
            self.open += 1
        else:
            reason = _("Waiting for a turn at the connection “%(name)s”, which is busy.", name=connection.name)
            progress(InAQueue(reason))
            await self._wait(is_retry)
            progress("")
        try:
            yield
        finally:
            self._leave()

    async def _wait(self, is_retry: bool) -> None:
        turn = asyncio.get_running_loop().create_future()
        own = self._waiting.setdefault(current_client.get(), deque())
        (own.appendleft if is_retry else own.append)(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # it was let in just before
                self._leave()
            raise

    def _leave(self) -> None:
        self.open -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiting and self.open < self.limit:
            own = self._waiting.pop(person := next(iter(self._waiting)))
            turn = own.popleft()
            if own:
                self._waiting[person] = own
            if not turn.cancelled():
                self.open += 1
                turn.set_result(None)


class LearningQueue(CallQueue):
    """Has no limit until a call is refused with 429. Its limit is then the number that were being served."""

    def __init__(self, key: Hashable) -> None:
        super().__init__(_limits.get(key) or math.inf)
        self.served = 0
        self.lone_refusals = 0  # in a row, of calls that had the provider to themselves
        self._key = key
        self._under_way = 0  # of the open calls, those that the provider has
        self._calm = SHORTEST_CALM
        self._has_just_grown = False
        self._is_paused = False
        self._timer: asyncio.TimerHandle | None = None

    @contextmanager
    def sending(self) -> Iterator[None]:
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1
        self.served += 1
        self.lone_refusals = 0

    def count_refused(self, served_before: int) -> bool:
        """Returns whether the call was alone. Those that ended while it was on its way were in its way too."""
        others = self._under_way + self.served - served_before
        self._set_limit(max(1, min(self.limit, others)))
        self.lone_refusals += not others
        if self._has_just_grown:
            self._calm, self._has_just_grown = min(self._calm * 2, LONGEST_CALM), False
        self._grow_later()
        return not others

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a call that keeps the only slot while it pauses, so that the others pause with it."""
        self._is_paused = True
        try:
            yield
        finally:
            self._is_paused = False
            self._grow_later()

    def give_up(self) -> None:
        """The calls that wait each get one more try. Any that come later begin afresh."""
        if not self._waiting:
            self.lone_refusals = 0

    async def _wait(self, is_retry: bool) -> None:
        if not self._timer:
            self._grow_later()
        await super()._wait(is_retry)

    def _grow_later(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(self._calm, self._grow)

    def _grow(self) -> None:
        self._timer = None
        if self._is_paused or not self._waiting:
            return
        if self._has_just_grown:
            self._calm = SHORTEST_CALM
        self._has_just_grown = True
        self._set_limit(math.ceil(self.limit * GROWTH))
        self._admit()
        self._grow_later()

    def _set_limit(self, limit: float) -> None:
        self.limit = limit
        _limits.set(self._key, limit)


def stated_queue(connection: Connection) -> CallQueue:
    """For the limit that the connection states, which all its models share. Ollama chats outside its `/v1`."""
    limit, server = connection.calls_at_once or math.inf, connection.base_url.removesuffix("/v1")
    return _queues.setdefault(
        (asyncio.get_running_loop(), connection.name, server, connection.key, limit), CallQueue(limit)
    )


def learning_queue(connection: Connection, model: str) -> LearningQueue:
    """For one model, since providers limit each by itself."""
    queue = _queues.setdefault((asyncio.get_running_loop(), connection, model), LearningQueue((connection, model)))
    assert isinstance(queue, LearningQueue)
    return queue
