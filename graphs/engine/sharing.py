"""For whom the current task works, so that what everybody shares can be shared fairly."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from weakref import WeakValueDictionary

# A user, a token or a visitor. The server's own work is nobody's.
whose: ContextVar[Hashable] = ContextVar("whose", default=None)


class Places:
    """Room for so many at once. One person gets fewer, so that however many of theirs wait, another finds a place."""

    def __init__(self, size: int, most_for_one: int) -> None:
        self._size = size
        self._most_for_one = most_for_one
        self._semaphores: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()  # a semaphore works on one only
        share = self._semaphores.setdefault((loop, whose.get()), asyncio.Semaphore(self._most_for_one))
        room = self._semaphores.setdefault(loop, asyncio.Semaphore(self._size))
        async with share, room:
            yield
