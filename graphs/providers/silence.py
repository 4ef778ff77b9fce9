import asyncio

from graphs.engine.phrases import _
from graphs.providers.connection import Connection
from graphs.providers.messages import Listener, Progress

SILENCE_SECONDS = 5


class SilenceNotice:
    """Says that a model has written nothing yet, from a few seconds on until it does."""

    def __init__(self, connection: Connection, listener: Listener, progress: Progress) -> None:
        self._connection = connection
        self._listener = listener
        self._progress = progress
        self._shown = False

    def __enter__(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(SILENCE_SECONDS, self._look)

    def __exit__(self, *error: object) -> None:
        self._timer.cancel()
        self._show(False)

    def _look(self) -> None:
        self._show(not self._listener.has_output)
        if self._shown:
            self._timer = asyncio.get_running_loop().call_later(0.2, self._look)

    def _show(self, wanted: bool) -> None:
        if wanted != self._shown:
            self._shown = wanted
            text = _(
                "Waiting for the connection “%(name)s”, which has written nothing yet. It gets %(seconds)s s.",
                name=self._connection.name,
                seconds=f"{self._connection.idle_seconds:g}",
            )
            self._progress(text if wanted else "")
