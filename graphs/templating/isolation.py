"""Runs users' templates and schemas in helper processes.

Fuel bounds a template's steps but not its memory, and nothing can interrupt a regular expression, so only a process
with limits of its own keeps one graph from stalling or exhausting the server.
"""

import json
import signal
import threading
from contextlib import closing, suppress

from graphs.engine.phrases import _
from graphs.engine.values import Value
from graphs.helpers.launcher import Helper, HelperDied, OverLimit
from graphs.helpers.pool import SharedPool

SECONDS = 2
MEGABYTES = 512
HELPERS = 8

_threads = SharedPool(HELPERS, "isolation")
_idle: list[Helper] = []
_lock = threading.Lock()


class Rejected(Exception):
    """The job itself failed. The text is its library's."""


async def isolated(job: str, *arguments: Value) -> Value:
    """Calls a function of `isolated_jobs`."""
    return await _threads.run(isolated_now, job, *arguments)


def isolated_now(job: str, *arguments: Value) -> Value:
    """The same, for callers that are off the event loop. Jobs have no effects, so a helper's death gets one retry."""
    try:
        return _ask(job, arguments)
    except HelperDied as first:
        try:
            return _ask(job, arguments)
        except HelperDied as second:
            if first.code == second.code == -signal.SIGSEGV:
                raise OverLimit(_("It overflows the stack. Make it shorter, or less deeply nested.")) from None
            raise


def _ask(job: str, arguments: tuple[Value, ...]) -> Value:
    helper = _take_helper()
    assert helper.stdin and helper.stdout
    with suppress(BrokenPipeError):  # it has died, which its output is about to show
        helper.stdin.write(json.dumps([job, *arguments]).encode() + b"\n")
        helper.stdin.flush()
    line = helper.stdout.readline()
    if not line.endswith(b"\n"):
        with closing(helper):
            raise helper.cause_of_death(SECONDS, MEGABYTES)
    with _lock:
        _idle.append(helper)
    succeeded, result = json.loads(line)
    if not succeeded:
        raise Rejected(result)
    return result


def _take_helper() -> Helper:
    """A helper exits when its input closes, so none outlives the server."""
    with _lock:
        while _idle:
            helper = _idle.pop()
            if helper.poll() is None:
                return helper
            helper.close()
    return Helper("graphs.templating.isolated_jobs", SECONDS, MEGABYTES)
