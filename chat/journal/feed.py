"""A run's events, numbered by their place in one list. Each watcher keeps only a position in it.

So no token can be dropped, a slow watcher holds up nobody, and falling behind costs no memory.
"""

import asyncio

from graphs.engine.events import Event


class Feed:
    """The events of one run so far, in memory, and a way to wait for more."""

    def __init__(self, events: list[Event] | None = None) -> None:
        self.events: list[Event] = events or []
        self.superseded = False  # no more will come here: the run has gone on elsewhere, or is gone
        self._waiters: list[asyncio.Future[None]] = []

    @property
    def at_end(self) -> bool:
        return self.superseded or (bool(self.events) and self.events[-1]["event"] in ("run_finished", "run_waiting"))

    def append(self, event: Event) -> None:
        self.events.append(event)
        self._wake_all()

    def supersede(self) -> None:
        self.superseded = True
        self._wake_all()

    def _wake_all(self) -> None:
        if self._waiters:
            waiters, self._waiters = self._waiters, []
            for waiter in waiters:
                _wake(waiter)

    async def after(self, position: int, max_wait: float | None = None) -> list[Event]:
        """All events from `position` on. It waits for one, for at most `max_wait` seconds."""
        if position >= len(self.events) and not self.superseded:
            loop = asyncio.get_running_loop()
            self._waiters.append(waiter := loop.create_future())
            timer = None if max_wait is None else loop.call_later(max_wait, _wake, waiter)
            await waiter
            if timer:
                timer.cancel()
        return self.events[position:]


def _wake(waiter: asyncio.Future[None]) -> None:
    if not waiter.done():
        waiter.set_result(None)
