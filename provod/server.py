"""Daphne, with Provod's start and stop around it.

This is the only module that relies on Daphne's and Twisted's internals, so `pyproject.toml` caps Daphne's version.
"""

import asyncio
import gc
import importlib
import io
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server, twisted_loop
from django.conf import settings
from twisted.internet import reactor

from graphs.infra.outages import outage_of
from provod import lifecycle
from provod.asgi import application
from provod.request_bodies import PIECE_BYTES, with_spooled_bodies

BODY_BYTES = 200_000_000
SOCKET_MESSAGE_BYTES = 2_000_000
SLOW_READER_SECONDS = 0.05


class SpooledRequest(WebRequest):
    """Refuses a body past the limit before it has come, and holds a large one back for `with_spooled_bodies`.

    Left alone, Twisted parses a form's whole body on the event loop, and Daphne then reads all of it into memory.
    """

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


class ProvodServer(Server):
    def run(self) -> None:
        self.endpoints: list[str] = []  # it adopts a socket that is already bound
        super().run()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        return super().create_application(protocol, scope | {"spooled": getattr(protocol, "spooled", None)})

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Waits for a slow reader. Daphne by itself would buffer for it without bound."""
        # Autobahn applies its limit on messages to those sent too, and a long answer must not close the socket.
        protocol.maxMessagePayloadSize = 0
        try:
            await super().handle_reply(protocol, message)
        finally:
            protocol.maxMessagePayloadSize = SOCKET_MESSAGE_BYTES
        transport = protocol.transport
        while transport and transport.connected and transport._isSendBufferFull():
            await asyncio.sleep(SLOW_READER_SECONDS)


def _warm_up() -> None:
    """Loads what the first chat would otherwise wait for, and spares the collector from going through it all again."""
    importlib.import_module("graphs.providers.client")
    gc.collect()
    gc.freeze()


def run_daphne(listener: socket.socket, works: bool) -> None:
    server = ProvodServer(
        with_spooled_bodies(application),
        endpoints=["adopted"],
        signal_handlers=False,
        root_path=settings.FORCE_SCRIPT_NAME or "",
        websocket_max_message_size=SOCKET_MESSAGE_BYTES,
        websocket_max_frame_size=SOCKET_MESSAGE_BYTES,
        websocket_handshake_timeout=60,
        websocket_connect_timeout=60,
        proxy_forwarded_address_header="X-Real-IP" if settings.PUBLIC_URL else None,
    )

    @contextmanager
    def listen() -> Iterator[None]:
        threading.Thread(target=_warm_up, daemon=True).start()
        with listener:
            port = reactor.adoptStreamPort(listener.fileno(), listener.family, SpoolingFactory(server))
        yield
        port.stopListening()

    life = twisted_loop.create_task(lifecycle.run_until_stopped(works, listen))
    life.add_done_callback(lambda task: server.stop())
    server.run()
    life.result()
