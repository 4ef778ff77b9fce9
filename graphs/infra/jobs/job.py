"""What a kind of background job declares, and what a worker offers."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Protocol

from graphs.engine.fairness import current_client

RETRY_SECONDS = 1
STOP_SECONDS = 2


@dataclass(frozen=True, kw_only=True)
class Job:
    """A kind of background work. It is done at least once, so `work` must first check that it is still wanted."""

    # Both are stored with each job that waits in a cluster, so they never change.
    name: str
    queue: str
    work: Callable[..., Awaitable[None]]
    # Called on a database thread as a worker starts, to enqueue what is due but may be in no queue.
    recover: Callable[[], None]
    at_once: int | None = None  # in each process

    async def do(self, **arguments: Any) -> None:
        current_client.set(self.name)
        await self.work(**arguments)


class Worker(Protocol):
    """Does the jobs of some kinds, in this process."""

    def wind_down(self) -> None:
        """Cancels the jobs under way. They are done again at the next start, or by another worker."""

    async def stop(self) -> None:
        """Also takes no further jobs, and waits for the cancelled ones to end."""
