"""A pool of threads that no one user can fill, so that slow templates or code hold up only their author."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from graphs.engine.run import current_user

Result = TypeVar("Result")


class SharedPool:
    def __init__(self, size: int, name: str) -> None:
        self._threads = ThreadPoolExecutor(size, thread_name_prefix=name)
        self._most_for_one = size // 2
        self._shares: WeakValueDictionary[tuple[object, str], asyncio.Semaphore] = WeakValueDictionary()

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        loop = asyncio.get_running_loop()
        share = self._shares.setdefault((loop, current_user.get()), asyncio.Semaphore(self._most_for_one))
        await share.acquire()
        result = loop.run_in_executor(self._threads, work, *arguments)
        # Given back when the thread is free again, which a cancelled run does not hasten.
        result.add_done_callback(lambda _result: share.release())
        return await asyncio.shield(result)
