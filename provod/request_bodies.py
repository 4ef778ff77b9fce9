"""Passes a large request body from its file on disk to Django, without pausing the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from graphs.infra.outages import outage_of

PIECE_BYTES = 256_000

Application = Callable[..., Awaitable[None]]


def with_spooled_bodies(application: Application) -> Application:
    """Hands the application the file in the scope's `spooled`, a piece at a time, ahead of Daphne's own messages."""

    async def spooling(scope: dict[str, Any], receive: Callable[[], Awaitable[Any]], send: Any) -> None:
        file = scope.pop("spooled", None)
        if file is None:
            return await application(scope, receive, send)

        async def receive_piece() -> Any:
            piece = b"" if file.closed else file.read(PIECE_BYTES)
            if not piece:
                file.close()
                return await receive()
            await asyncio.sleep(0)  # other people's tokens go between two pieces
            return {"type": "http.request", "body": piece, "more_body": True}

        with file:
            file.seek(0)
            try:
                return await application(scope, receive_piece, send)
            except OSError as error:  # Django copies the body to a file of its own, before any view
                if not (sentence := outage_of(error)):
                    raise
        await send({"type": "http.response.start", "status": 503, "headers": [(b"content-type", b"text/plain")]})
        return await send({"type": "http.response.body", "body": sentence.template.encode()})

    return spooling
