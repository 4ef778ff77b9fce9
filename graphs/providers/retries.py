"""Makes a call in its turn, and again after a fault that may pass."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from graphs.engine.phrases import Failure, _
from graphs.providers import queues
from graphs.providers.connection import Connection
from graphs.providers.messages import Progress
from graphs.providers.outbound import Unreachable
from graphs.providers.refusals import Refusal

PAUSES = (0.5, 2.0, 5.0)  # seconds before each retry
# A rate limit lasts longer, as when another process has the provider's slots. Its last pause is repeated so often.
MORE_FOR_A_RATE_LIMIT = 5
LONGEST_PAUSE = 60
JITTER = 0.3  # a pause is longer by up to this share, so that calls which failed together do not return together

Result = TypeVar("Result")


async def in_turn(
    connection: Connection,
    model: str,
    attempt: Callable[[], Awaitable[Result]],
    progress: Progress,
    may_retry: Callable[[], bool] = lambda: True,
    has_fallback: bool = False,
) -> Result:
    """A 429 while the provider serves our other calls is no fault: the call goes back into a shorter queue."""
    stated, learning = queues.stated_queue(connection), queues.learning_queue(connection, model)
    is_retry, faults = False, 0
    while True:
        async with learning.slot(connection, progress, is_retry):
            try:
                # Not held through a pause, since the connection's other models share these slots.
                async with stated.slot(connection, progress, is_retry):
                    served_before = learning.served
                    with learning.sending():
                        return await attempt()
            except (Refusal, Unreachable) as error:
                failure, is_retry = error, True
            asked = failure.retry_after if isinstance(failure, Refusal) else None
            if not (_may_pass(failure) and may_retry() and PAUSES) or (asked or 0) > LONGEST_PAUSE:
                raise failure
            if not (isinstance(failure, Refusal) and failure.status == 429):
                if (faults := faults + 1) > len(PAUSES):
                    raise failure
            elif learning.count_refused(served_before):
                is_patient = not has_fallback and (asked or 0) <= PAUSES[-1]
                if learning.lone_refusals > len(PAUSES) + MORE_FOR_A_RATE_LIMIT * is_patient:
                    learning.give_up()
                    raise failure
                with learning.paused():
                    await _pause(failure, asked, learning.lone_refusals, progress)
                continue
        await _pause(failure, asked, max(1, faults), progress)


def _may_pass(failure: Failure) -> bool:
    return not isinstance(failure, Refusal) or failure.status in (408, 409, 429) or failure.status >= 500


async def _pause(failure: Failure, asked: float | None, faults: int, progress: Progress) -> None:
    seconds = PAUSES[:faults][-1] if asked is None else asked
    progress(_("%(cause)s Retrying in %(seconds)s s…", cause=failure.sentence, seconds=f"{seconds:.2g}"))
    await asyncio.sleep(seconds * random.uniform(1, 1 + JITTER))
    progress("")
