import asyncio
import signal
import socket
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.db import connections

from graphs.views.accounts import setup_token
from provod.management.support import migrate

SOCKET_MESSAGE_BYTES = 2_000_000
BACKLOG = 2048


class Command(BaseCommand):
    help = "Migrates the database and serves Provod."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = listen(host, port)
        address, port = listener.getsockname()[:2]
        local = ip_address(address).is_loopback
        settings.OPEN_SETUP = local and not settings.PUBLIC_HOSTS
        if not settings.PUBLIC_HOSTS:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, address] if local else ["*"]
        migrate()
        shown = "localhost" if ip_address(address).is_unspecified else f"[{host}]" if ":" in host else host
        url = settings.PUBLIC_URL or f"http://{shown}:{port}"
        self.stdout.write(f"Provod is at {url}/ and keeps its data in {settings.DATA_DIR}")
        if not settings.OPEN_SETUP and not User.objects.exists():
            self.stdout.write(f"Create the owner's account at {url}/setup/?token={setup_token()}")
        self.stdout.flush()
        connections.close_all()
        run_daphne(listener)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=BACKLOG
        )
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from None
    # Connections inherit this. Without it, a token can wait 40 ms for the acknowledgement of the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener


def run_daphne(listener: socket.socket) -> None:
    from daphne.server import Server, twisted_loop
    from twisted.internet import reactor

    from chat import lifecycle
    from provod.asgi import application

    class ListeningServer(Server):
        """Serves a socket that is already bound, so that a taken port is reported before anything starts."""

        def run(self) -> None:
            self.endpoints: list[str] = []
            super().run()

    async def live() -> None:
        stopping = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            twisted_loop.add_signal_handler(number, stopping.set)
        try:
            async with lifecycle.serving():
                port = reactor.adoptStreamPort(listener.fileno(), listener.family, server.http_factory)
                listener.close()
                await stopping.wait()
                port.stopListening()
        finally:
            server.stop()

    server = ListeningServer(
        application,
        endpoints=["adopted"],
        signal_handlers=False,
        websocket_max_message_size=SOCKET_MESSAGE_BYTES,
        websocket_max_frame_size=SOCKET_MESSAGE_BYTES,
        websocket_handshake_timeout=60,
        websocket_connect_timeout=60,
        proxy_forwarded_address_header="X-Real-IP" if settings.PUBLIC_URL else None,
    )
    life = twisted_loop.create_task(live())
    server.run()
    life.result()
