import socket
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.db import connections

from graphs.accounts.views.signing_in import setup_token
from provod import tuning
from provod.management import schema
from provod.management.support import claim_the_data

BACKLOG = 2048


class Command(BaseCommand):
    help = "Migrates the database and serves Provod."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="on several machines, leave all runs to workers")

    def handle(self, *args: Any, host: str, port: int, no_worker: bool, **options: Any) -> None:
        if no_worker and not settings.CLUSTERED:
            raise CommandError("--no-worker needs DATABASE_URL and REDIS_URL, or nothing would execute runs.")
        listener = listen(host, port)
        self._claim = None if settings.CLUSTERED else claim_the_data()
        address, port = listener.getsockname()[:2]
        local = ip_address(address).is_loopback
        settings.OPEN_SETUP = local and not settings.PUBLIC_HOSTS
        if not settings.PUBLIC_HOSTS:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, address] if local else ["*"]
        schema.migrate()
        shown = "localhost" if ip_address(address).is_unspecified else f"[{host}]" if ":" in host else host
        url = settings.PUBLIC_URL or f"http://{shown}:{port}"
        self.stdout.write(f"Provod is at {url}/ and keeps its data in {settings.DATA_DIR}")
        if not settings.OPEN_SETUP and not User.objects.exists():
            self.stdout.write(f"Create the owner's account at {url}/setup/?token={setup_token()}")
        self.stdout.flush()
        connections.close_all()
        tuning.use_uvloop()
        from provod.server import run_daphne  # importing Daphne makes its event loop

        run_daphne(listener, works=not no_worker)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from None
    # Connections inherit this. Without it, a token can wait 40 ms for the acknowledgement of the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener
