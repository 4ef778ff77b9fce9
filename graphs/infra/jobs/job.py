"""What a kind of background job declares, and what a worker offers."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

RETRY_SECONDS = 1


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
    drains: bool = False  # a worker that is told to stop gives it time to end


class Interrupted(Exception):
    """The work lost its hold on what it was doing. A cluster queues it again; one process has taken it up already."""


class Worker(Protocol):
    """Does the jobs of some kinds, in this process."""

    @property
    def busy(self) -> bool:
        """Whether anything is left that a stop should wait for."""

    def wind_down(self) -> None:
        """Leaves new jobs to other workers, where there can be any."""

    async def stop(self) -> None:
        """Cancels what is under way. It is taken up again at the next start, or by another worker."""
