"""A mail server, as a connection describes it."""

from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from graphs.engine.phrases import Failure, _
from graphs.providers.addresses import Reach

_USUAL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


class SmtpAddress(NamedTuple):
    scheme: str
    host: str
    port: int
    user: str


@dataclass(frozen=True)
class MailServer:
    address: SmtpAddress
    password: str = field(repr=False)
    sender: str  # a mailbox, perhaps after a name
    reach: Reach


def parse_address(address: str) -> SmtpAddress:
    """Raises Failure."""
    sentence = _("Write it as smtp+tls://user@host:587, smtp+ssl://user@host:465, or smtp://host for no encryption.")
    try:
        parts = urlsplit(address)
        port = parts.port
    except ValueError:
        raise Failure(sentence) from None
    if parts.scheme not in _USUAL_PORTS or not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
        raise Failure(sentence)
    if parts.password:
        raise Failure(_("Leave passwords and parameters out of the address: it is shown to the team."))
    return SmtpAddress(parts.scheme, parts.hostname, port or _USUAL_PORTS[parts.scheme], unquote(parts.username or ""))
