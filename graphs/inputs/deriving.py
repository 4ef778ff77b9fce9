"""Works out once what a stored file stands for, such as a sheet's tables, however many steps ask at the same time."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from graphs.engine.values import Value
from graphs.inputs.files import File, FileStore

_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


def lock_for(file: File) -> asyncio.Lock:
    return _locks.setdefault(file["id"], asyncio.Lock())


async def derived_once(
    store: FileStore, file: File, derive: Callable[[bytes], Awaitable[dict[str, Value]]]
) -> dict[str, Value] | None:
    """None if the file has been deleted. `derive` takes its bytes, and stores what it returns."""
    async with lock_for(file):
        if known := await store.derived(file):
            return dict(known)
        return None if (content := await store.content(file)) is None else await derive(content)
