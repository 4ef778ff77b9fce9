"""Calls a function in a helper process of its own, which ends with the call."""

import asyncio
import json
import os
import pickle
import tempfile
from dataclasses import dataclass
from typing import Any

from graphs.engine.fairness import Limiter, in_thread
from graphs.engine.phrases import Failure, PassingFailure, Phrase, _
from graphs.helpers.launcher import Helper, OverLimit

POLL_SECONDS = 0.005
START_SECONDS = 10  # on a busy machine


@dataclass(frozen=True)
class Task:
    """A function that takes any arguments, and returns a JSON value or raises Failure."""

    function: str  # as "module:name", so that only the helper imports it
    limiter: Limiter
    seconds: float  # of processor time
    megabytes: int
    waits: bool = False  # for another machine, so that `seconds` counts by the clock

    async def __call__(self, *arguments: Any) -> Any:
        async with self.limiter.slot():
            with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
                with tempfile.TemporaryFile() as call:
                    await in_thread(pickle.dump, arguments, call)
                    call.seek(0)
                    command = ("graphs.helpers.task_process", self.function, self.seconds, self.megabytes)
                    helper = Helper(*command, environment=_environment(scratch), stdin=call, stdout=output)
                try:
                    await self._wait_for(helper)
                finally:
                    helper.close()
                output.seek(0)
                outcome = await in_thread(json.load, output)
        if "failure" in outcome:
            raise Failure(with_phrases(outcome["failure"]))
        return outcome["result"]

    async def _wait_for(self, helper: Helper) -> None:
        try:
            async with asyncio.timeout(START_SECONDS + self.seconds * (1 if self.waits else 4)):
                while helper.poll() is None:
                    await asyncio.sleep(POLL_SECONDS)
        except TimeoutError:
            kind = OverLimit if self.waits else PassingFailure  # it has not used its time, so the machine is busy
            raise kind(_("It took longer than the limit of %(limit)s seconds.", limit=self.seconds)) from None
        if helper.returncode:
            raise helper.cause_of_death(self.seconds, self.megabytes)


def with_phrases(written: Any) -> Any:
    """What a helper has written, with each sentence in it as a Phrase again. It is never given users' values."""
    if isinstance(written, list):
        return list(map(with_phrases, written))
    if not isinstance(written, dict):
        return written
    fields = {name: with_phrases(each) for name, each in written.get("fields", written).items()}
    return Phrase(written["phrase"], **fields) if "phrase" in written else fields


def _environment(scratch: str) -> dict[str, str]:
    """Each thread would reserve memory of its own, which counts towards the limit."""
    passed_on = {name: os.environ[name] for name in ("XDG_CACHE_HOME", "SSL_CERT_FILE") if name in os.environ}
    return passed_on | {"TMPDIR": scratch, "TZ": "UTC", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
