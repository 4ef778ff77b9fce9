"""The limits that a helper process sets on itself, and how it tells its launcher that it met one."""

import os
import resource
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

OUT_OF_MEMORY = 71  # an exit code
OUT_OF_TIME = -signal.SIGPROF


@contextmanager
def memory_limit(megabytes: int) -> Iterator[None]:
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))
    try:
        yield
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Of processor time, so that a busy machine fails no job that a quiet one would finish."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
