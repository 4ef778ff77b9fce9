"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import socket
import ssl
import threading
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from graphs.mail.servers import MailServer, parse_address
from tests.support.running import LOOPBACK

USER, PASSWORD, SENDER = "bot@example.com", "mail-marker-77", "Digest <bot@example.com>"


class Postbox:
    """It refuses anybody called nobody. With `drops`, it takes a mail and hangs up without a word."""

    def __init__(self, scheme="smtp", needs_password=False):
        self.mails, self.envelopes, self.drops = [], [], False
        self.answer, self.may_answer = "250 OK", threading.Event()
        self.may_answer.set()
        self.authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.authority.issue_cert("127.0.0.1").configure_cert(context)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        options = {"smtp+tls": {"tls_context": context}, "smtp+ssl": {"ssl_context": context}}.get(scheme, {})
        if needs_password:
            options |= {"authenticator": self._authenticate, "auth_require_tls": False}
        self.address, self.password = f"{scheme}://127.0.0.1:{self.port}", PASSWORD * needs_password
        self._controller = Controller(self, "127.0.0.1", self.port, ready_timeout=30, **options)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *error):
        self.may_answer.set()
        self._controller.stop()

    def server(self, **changed):
        usual = {"address": parse_address(self.address), "password": self.password, "sender": SENDER, "reach": LOOPBACK}
        return MailServer(**usual | changed)

    def _authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login.decode(), given.password.decode()) == (USER, PASSWORD), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope.rcpt_tos)
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        if self.drops:
            server.transport.abort()
        await asyncio.to_thread(self.may_answer.wait)
        return self.answer
