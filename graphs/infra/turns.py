"""Queues in which people take turns, so that somebody with a thousand things waiting delays another by one."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Container, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar

from asgiref.sync import sync_to_async

from graphs.engine.sharing import whose

Item = TypeVar("Item")
Params = ParamSpec("Params")
Result = TypeVar("Result")


class Turns(Generic[Item]):
    """Each person's items leave in order, and the persons in rotation. Any thread may use it."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, deque[Item]] = {}
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._lines)

    def put(self, item: Item, person: Hashable = None) -> None:
        with self._lock:
            self._lines.setdefault(person or whose.get(), deque()).append(item)

    def take(self, passing_over: Container[Hashable] = ()) -> tuple[Hashable, Item] | None:
        with self._lock:
            for person, line in self._lines.items():
                if person not in passing_over:
                    del self._lines[person]
                    item = line.popleft()
                    if line:
                        self._lines[person] = line
                    return person, item
        return None


class FairThreads(ThreadPoolExecutor):
    """Threads that work by turns, of which one person holds only so many."""

    def __init__(self, name: str, size: int, most_for_one: int) -> None:
        super().__init__(size, thread_name_prefix=name)
        self._most_for_one = most_for_one
        self._waiting: Turns[tuple[Callable[[], Any], Future[Any]]] = Turns()
        self._held: Counter[Hashable] = Counter()
        self._lock = threading.Lock()

    def submit(self, work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        result: Future[Result] = Future()
        self._waiting.put((partial(work, *args, **kwargs), result))
        super().submit(self._work)
        return result

    def _work(self) -> None:
        while taken := self._take():
            person, (work, result) = taken
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(work())
                except BaseException as error:
                    result.set_exception(error)
            with self._lock:
                self._held -= Counter([person])

    def _take(self) -> tuple[Hashable, tuple[Callable[[], Any], Future[Any]]] | None:
        with self._lock:
            if taken := self._waiting.take([each for each, held in self._held.items() if held >= self._most_for_one]):
                self._held[taken[0]] += 1
            return taken


# Threads share one interpreter, so a second one would gain a person nothing, and cost the others.
_computing = FairThreads("computing", size=4, most_for_one=1)


async def off_the_loop(work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs) -> Result:
    """For computing that would pause everybody's streams."""
    on_thread = sync_to_async(work, thread_sensitive=False, executor=_computing)
    return await on_thread(*args, **kwargs)
