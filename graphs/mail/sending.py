"""Talks to a mail server, within the rule on private networks."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiosmtplib

from graphs.engine.phrases import Failure, NotActed, _
from graphs.mail.recipients import mailbox_in
from graphs.mail.servers import MailServer
from graphs.providers.addresses import Reach

CONNECT_SECONDS = 15
SEND_SECONDS = 120
REPLY_CHARS = 200


async def check(server: MailServer) -> None:
    """Signs in, and sends nothing. Raises Failure."""
    async with _session(server) as smtp:
        await smtp.mail(mailbox_in(server.sender).address)


async def send(server: MailServer, to: list[str], mail: bytes) -> dict[str, str]:
    """Tries once. Returns why each recipient was refused, if the others were not. Raises Failure."""
    try:
        async with _session(server) as smtp:
            try:
                refused, _reply = await smtp.sendmail(mailbox_in(server.sender).address, to, mail, timeout=SEND_SECONDS)
                return {address: f"{reply.code} {reply.message[:REPLY_CHARS]}" for address, reply in refused.items()}
            except (aiosmtplib.SMTPException, OSError) as error:
                if _is_a_refusal(error):
                    raise
    except Failure as failure:
        raise NotActed(failure.sentence) from None
    raise Failure(
        _("The mail server gave no clear answer, so the mail may or may not have been sent. It was not repeated.")
    )


def _is_a_refusal(error: Exception) -> bool:
    """A reply that cannot be read has a code too, which is none of a server's."""
    if isinstance(error, aiosmtplib.SMTPResponseException):
        return 400 <= error.code < 600
    return isinstance(error, aiosmtplib.SMTPRecipientsRefused | aiosmtplib.SMTPNotSupported)


@asynccontextmanager
async def _session(server: MailServer) -> AsyncIterator[aiosmtplib.SMTP]:
    scheme, host, _port, user = server.address
    connected = await _connect(server)
    tls = {"use_tls": scheme == "smtp+ssl", "start_tls": scheme == "smtp+tls"}
    smtp = aiosmtplib.SMTP(sock=connected, hostname=host, timeout=CONNECT_SECONDS, **tls)  # type: ignore[arg-type]
    try:
        if server.password and scheme == "smtp" and Reach().allows(connected.getpeername()[0]):
            raise Failure(_("With smtp:// the password would cross the internet unencrypted. Use smtp+tls://."))
        await smtp.connect()
        if server.password:
            await smtp.login(user or mailbox_in(server.sender).address, server.password)
        yield smtp
    except (aiosmtplib.SMTPException, OSError, ValueError) as error:
        raise _as_failure(error, host) from None
    finally:
        smtp.close()
        if not smtp.loop:  # it never took the socket over
            connected.close()


async def _connect(server: MailServer) -> socket.socket:
    """To the very address that was checked."""
    loop, host = asyncio.get_running_loop(), server.address.host
    try:
        found = await loop.getaddrinfo(host, server.address.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        found = []
    allowed = [each for each in found if server.reach.allows(str(each[4][0]))]
    if found and not allowed:
        raise Failure(_("%(host)s is a private address. The server's administrator can allow its network.", host=host))
    for family, kind, protocol, _name, address in allowed:
        opened = socket.socket(family, kind, protocol)
        opened.setblocking(False)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await loop.sock_connect(opened, address)
        except OSError:
            opened.close()
        else:
            return opened
    raise Failure(_("%(host)s could not be reached.", host=host))


def _as_failure(error: Exception, host: str) -> Failure:
    if isinstance(error, aiosmtplib.SMTPRecipientsRefused):
        error = error.recipients[0]
    if isinstance(error, aiosmtplib.SMTPAuthenticationError):
        return Failure(_("%(host)s refused the user name or the password.", host=host))
    if isinstance(error, aiosmtplib.SMTPResponseException) and error.code > 0:
        return Failure(
            _("The server answered %(status)s: %(text)s", status=error.code, text=error.message[:REPLY_CHARS])
        )
    if isinstance(error.__cause__ or error, ssl.SSLCertVerificationError):
        return Failure(_("The certificate of %(host)s could not be verified.", host=host))
    sentence = _(
        "%(host)s did not answer as a mail server of that kind does. Port 465 is usually smtp+ssl://, and 587 is "
        "smtp+tls://.",
        host=host,
    )
    return Failure(sentence)
