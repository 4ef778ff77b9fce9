"""Keeps a large request body on disk and off the event loop, from the socket to Django.

Left alone, Twisted parses a form's whole body on the event loop, and Daphne then reads all of it into memory.
"""

import asyncio
import io
from collections.abc import Awaitable, Callable
from typing import IO, Any

from daphne.http_protocol import HTTPFactory, WebRequest

from graphs.infra.outages import outage_of

BODY_BYTES = 200_000_000
PIECE_BYTES = 256_000

Application = Callable[..., Awaitable[None]]


class SpooledRequest(WebRequest):
    """Refuses a body past the limit before it has come, and holds a large one back for `with_spooled_bodies`."""

    received = 0
    is_refused = False
    spooled: IO[bytes] | None = None
    content: IO[bytes]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, parsePOSTFormSubmission=False, **options)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._refuse_past_limit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        self._refuse_past_limit(self.received)
        try:
            super().handleContentChunk(data)
        except OSError as error:
            if not (sentence := outage_of(error)):
                raise
            self._refuse(b"503 Service Unavailable", sentence.template.encode())

    def process(self) -> Any:
        if self.is_refused:  # its last bytes came with those that were lost
            return None
        if self.received > PIECE_BYTES:
            self.spooled, self.content = self.content, io.BytesIO()
        return super().process()

    def _refuse_past_limit(self, size: int) -> None:
        if size > BODY_BYTES:
            text = b"The request is larger than the limit of %d MB." % (BODY_BYTES // 10**6)
            self._refuse(b"413 Content Too Large", text)

    def _refuse(self, status: bytes, text: bytes) -> None:
        if not self.is_refused:
            self.is_refused = True
            head = b"HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n" % (status, len(text))
            self.channel.transport.write(head + text)
            self.channel.transport.loseConnection()


class SpoolingFactory(HTTPFactory):
    def buildProtocol(self, address: Any) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = SpooledRequest
        return protocol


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
