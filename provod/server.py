"""Daphne, with Provod's start and stop around it. It leans on Daphne's internals, so `pyproject.toml` caps that."""

import asyncio
import gc
import importlib
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from daphne.server import Server, twisted_loop
from django.conf import settings
from twisted.internet import reactor

from provod import lifecycle
from provod.asgi import application
from provod.request_bodies import SpoolingFactory, with_spooled_bodies

SOCKET_MESSAGE_BYTES = 2_000_000
SLOW_READER_SECONDS = 0.05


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
