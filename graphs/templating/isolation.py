"""Runs users' templates and schemas in helper processes.

Fuel bounds a template's steps but not its memory, and nothing can interrupt a regular expression, so only a process
with limits of its own keeps one graph from stalling or exhausting the server.
"""

import asyncio
import json
import signal
import socket
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from graphs.engine.fairness import Limiter
from graphs.engine.phrases import _
from graphs.engine.values import Value
from graphs.helpers.launcher import Helper, HelperDied, OverLimit

SECONDS = 2
MEGABYTES = 512
HELPERS = 8
READ_BYTES = 262_144

_limiter = Limiter("templates", HELPERS, per_client=HELPERS // 2)
_idle: deque[tuple[Helper, socket.socket]] = deque()


class Rejected(Exception):
    """The job itself failed. The text is its library's."""


async def isolated(job: str, *arguments: Value) -> Value:
    """Calls a function of `isolated_jobs`."""
    loop, deaths = asyncio.get_running_loop(), list[HelperDied]()
    async with _limiter.slot():
        while True:
            with _helper(deaths) as channel:
                channel.setblocking(False)
                await loop.sock_sendall(channel, json.dumps([job, *arguments]).encode() + b"\n")
                line = bytearray()
                while not line.endswith(b"\n"):
                    line += _unless_closed(await loop.sock_recv(channel, READ_BYTES))
                break
    return _result_in(line)


def isolated_now(job: str, *arguments: Value) -> Value:
    """The same, for the checker, which is not async."""
    deaths: list[HelperDied] = []
    while True:
        with _helper(deaths) as channel:
            channel.setblocking(True)
            channel.sendall(json.dumps([job, *arguments]).encode() + b"\n")
            line = bytearray()
            while not line.endswith(b"\n"):
                line += _unless_closed(channel.recv(READ_BYTES))
            break
    return _result_in(line)


def _unless_closed(received: bytes) -> bytes:
    if not received:
        raise ConnectionResetError
    return received


def _result_in(line: bytearray) -> Value:
    succeeded, result = json.loads(line)
    if not succeeded:
        raise Rejected(result)
    return result


@contextmanager
def _helper(deaths: list[HelperDied]) -> Iterator[socket.socket]:
    """Lends a helper's socket. Jobs have no effects, so a first death is only added to `deaths`, for one more try."""
    helper, channel = _idle_or_new_helper()
    try:
        yield channel
    except BaseException as error:
        with closing(helper), channel:
            if not isinstance(error, ConnectionError):
                raise
            cause = helper.cause_of_death(SECONDS, MEGABYTES)
        if not isinstance(cause, HelperDied):
            raise cause from None
        if deaths and deaths[0].code == cause.code == -signal.SIGSEGV:
            raise OverLimit(_("It overflows the stack. Make it shorter, or less deeply nested.")) from None
        if deaths:
            raise cause from None
        deaths.append(cause)
    else:
        _idle.append((helper, channel))


def _idle_or_new_helper() -> tuple[Helper, socket.socket]:
    """A helper exits when its socket closes, so none outlives the server."""
    with suppress(IndexError):
        while True:
            helper, channel = _idle.pop()
            if helper.poll() is None:
                return helper, channel
            helper.close()
            channel.close()
    channel, theirs = socket.socketpair()
    with theirs:
        ends = theirs.fileno()
        return Helper("graphs.templating.isolated_jobs", SECONDS, MEGABYTES, stdin=ends, stdout=ends), channel
