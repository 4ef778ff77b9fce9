"""Where a company's database is, and on what terms it may be used."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from graphs.engine.phrases import Failure, _
from graphs.providers.addresses import Reach

ServerDialect = Literal["postgresql", "mysql"]

CONNECT_SECONDS = 10
SSL_MODES = ("prefer", "disable", "require", "verify-full")

_SCHEMES: dict[str, ServerDialect] = {
    "postgresql": "postgresql",
    "postgres": "postgresql",
    "mysql": "mysql",
    "mariadb": "mysql",
}
_PORTS = {"postgresql": 5432, "mysql": 3306}
_FORM = _("Write the address as postgresql://user@host/name or mysql://user@host/name.")


class Address(NamedTuple):
    dialect: ServerDialect
    user: str
    host: str
    port: int
    name: str
    ssl_mode: str


@dataclass(frozen=True)
class Database:
    address: Address
    password: str = field(repr=False)
    is_writable: bool
    reach: Reach


def parse_address(text: str) -> Address:
    """Any option but `sslmode` could name another host, or a file of the server. Raises Failure."""
    try:
        url = urlsplit(text)
        port, options = url.port, dict(parse_qsl(url.query, keep_blank_values=True))
        host = (url.hostname or "").encode("idna").decode()
    except ValueError:
        raise Failure(_FORM) from None
    dialect, name = _SCHEMES.get(url.scheme.partition("+")[0]), unquote(url.path.strip("/"))  # as in mysql+pymysql
    if url.password is not None:
        raise Failure(_("Leave the password out of the address, which is shown to the team. It has its own field."))
    if not (dialect and url.username and name and host) or url.fragment or set(host) & set(",% "):
        raise Failure(_FORM)
    if options.keys() - {"sslmode"} or options.get("sslmode", "prefer") not in SSL_MODES:
        raise Failure(_("The only option of the address is sslmode: %(modes)s.", modes=", ".join(SSL_MODES)))
    return Address(
        dialect, unquote(url.username), host, port or _PORTS[dialect], name, options.get("sslmode", "prefer")
    )
