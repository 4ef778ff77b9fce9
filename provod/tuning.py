"""What a process that serves many people at once sets for itself. `docs/speed.md` says what each setting gains."""

import asyncio
import gc
import resource
import sys
from collections.abc import Callable
from contextlib import suppress

import uvloop

# A thread gives the interpreter up for each query and each write to a socket, and then waits this long behind one that
# computes. Python's own 5 ms would add up to most of a second on the way to a first token.
SWITCH_SECONDS = 0.0005
# The collector pauses every thread. So it goes through the young objects in small lots, and through all of them seldom.
COLLECTOR_THRESHOLDS = (10_000, 3, 200)
LULL_SECONDS = 5
DESCRIPTORS = 65_536


def use_uvloop() -> None:
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())


def for_serving() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    _allow_more_descriptors()


async def collect_in_lulls(is_busy: Callable[[], bool]) -> None:
    """Goes through all the objects while nobody would feel the pause, if some have grown old since the last time."""
    while True:
        await asyncio.sleep(LULL_SECONDS)
        if gc.get_count()[2] and not is_busy():
            gc.collect()


def _allow_more_descriptors() -> None:
    """A chat holds two, and many systems begin with 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, DESCRIPTORS)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
