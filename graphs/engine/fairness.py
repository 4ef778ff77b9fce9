"""Shares threads and helper processes between clients, so that no single client can take them all."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

from asgiref.sync import sync_to_async

Params = ParamSpec("Params")
Result = TypeVar("Result")

# Whom the current task works for: an account's id, an API token, a visitor's address, or a kind of background work.
current_client: ContextVar[Hashable] = ContextVar("current_client", default=None)


class Limiter:
    """Lets `total` pieces of work go on at once, first come first served. Each client queues at most `per_client`."""

    def __init__(self, name: str, total: int, per_client: int) -> None:
        self.threads = ThreadPoolExecutor(total, thread_name_prefix=name)  # each is started when first needed
        self._total = total
        self._per_client = per_client
        self._semaphores: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        """For work that is awaited."""
        async with self.client_share(), self._semaphore("total", self._total):
            yield

    async def run(self, work: Callable[[], Result]) -> Result:
        """For work that blocks. It runs on one of the limiter's threads, in the caller's language."""
        async with self.client_share():
            return await sync_to_async(work, thread_sensitive=False, executor=self.threads)()

    def client_share(self) -> asyncio.Semaphore:
        return self._semaphore(("client", current_client.get()), self._per_client)

    def _semaphore(self, key: Hashable, size: int) -> asyncio.Semaphore:
        # A semaphore works on one event loop only.
        return self._semaphores.setdefault((asyncio.get_running_loop(), key), asyncio.Semaphore(size))


# Threads share one interpreter, so a second one would gain a client nothing, and slow the others.
_blocking_work = Limiter("work", total=8, per_client=1)


async def in_thread(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    """For computing, or for blocking input and output, that would pause everybody's streams. It makes no query."""
    return await _blocking_work.run(lambda: work(*args, **kwargs))
