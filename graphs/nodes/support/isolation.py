"""Runs users' templates and schemas in helper processes.

Fuel bounds a template's steps but not its memory, and nothing can interrupt a regular expression, so only a process
with limits of its own keeps one graph from stalling or exhausting the server.
"""

import json
import signal
import subprocess
import sys
import threading

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.nodes.support.pool import SharedPool

SECONDS = 2
MEGABYTES = 512
HELPERS = 8

_threads = SharedPool(HELPERS, "isolation")
_idle: list[subprocess.Popen[bytes]] = []
_lock = threading.Lock()


class Rejected(Exception):
    """The job itself failed. The text is its library's."""


async def isolated(job: str, *arguments: Value) -> Value:
    """Calls a function of `isolated_jobs`."""
    return await _threads.run(isolated_now, job, *arguments)


def isolated_now(job: str, *arguments: Value) -> Value:
    """The same, for callers that are off the event loop."""
    helper = _take_helper()
    assert helper.stdin and helper.stdout
    helper.stdin.write(json.dumps([job, *arguments]).encode() + b"\n")
    helper.stdin.flush()
    if not (line := helper.stdout.readline()):
        helper.communicate()
        if helper.returncode == -signal.SIGALRM:
            raise Failure(_("It took longer than the limit of %(limit)s seconds.", limit=SECONDS))
        raise Failure(_("It needed more than the limit of %(limit)s MB of memory.", limit=MEGABYTES))
    with _lock:
        _idle.append(helper)
    succeeded, result = json.loads(line)
    if not succeeded:
        raise Rejected(result)
    return result


def _take_helper() -> subprocess.Popen[bytes]:
    with _lock:
        while _idle:
            if (helper := _idle.pop()).poll() is None:
                return helper
    command = [sys.executable, "-P", "-m", "graphs.nodes.support.isolated_jobs", str(SECONDS), str(MEGABYTES)]
    # It exits when its input closes, and needs none of the server's secrets.
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        env={},
    )
