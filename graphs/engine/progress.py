"""Tells the chat how far a long piece of work has come."""

import asyncio
from typing import TYPE_CHECKING, Self

from graphs.engine.events import Waiting
from graphs.engine.phrases import Phrase, _

if TYPE_CHECKING:
    from graphs.engine.step import Step

REPORT_SECONDS = 1


class Progress:
    """Within `with`, it reports once a second if the count has changed. Work that is quicker reports nothing."""

    def __init__(self, step: "Step", title: Phrase | str, total: int) -> None:
        self._step = step
        self._title = title
        self._total = total
        self._done = 0
        self._reported: int | None = None

    def __enter__(self) -> Self:
        self._timer = asyncio.get_running_loop().call_later(REPORT_SECONDS, self._report)
        return self

    def __exit__(self, *error: object) -> None:
        self._timer.cancel()
        if self._reported is not None:
            self._step.waiting("")

    def advance(self) -> None:
        self._done += 1

    def _report(self) -> None:
        if self._reported != self._done and self._total > 1:
            self._reported = done = self._done
            text = _("%(title)s: %(done)s of %(total)s", title=self._title, done=done, total=self._total)
            event: Waiting = {
                "event": "waiting",
                **self._step.stamp(),
                "text": str(text),
                "progress": done / self._total,
            }
            event["count"] = [done, self._total]
            self._step.emit(event)
        self._timer = asyncio.get_running_loop().call_later(REPORT_SECONDS, self._report)
