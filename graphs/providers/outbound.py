"""The one HTTP client for requests that graphs and connections make. It checks each address as it connects."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]
from weakref import WeakKeyDictionary

import aiohttp
from yarl import URL

from graphs.engine.phrases import Failure, _
from graphs.providers.addresses import ANYWHERE, Reach
from graphs.providers.closing import on_close
from graphs.providers.redirects import Chain
from graphs.providers.urls import resolved

CONNECT_SECONDS = 15
RESPONSE_BYTES = 10_000_000
REDIRECTS = 5
HEADER_BYTES = 100_000  # of one header. A content security policy can be longer than aiohttp's 8,190
NETWORK_ERRORS = (TimeoutError, UnicodeError, aiohttp.ClientError, aiohttp.http.HttpProcessingError)

OUT_OF_DESCRIPTORS = _(
    "The Provod server has too many connections open. Its administrator can raise the limit on open files."
)
_REFUSED = "address not allowed"
# What the versions of OpenSSL make of a reply in plain text.
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG", "UNKNOWN_PROTOCOL")
_sessions: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[Reach, aiohttp.ClientSession]] = WeakKeyDictionary()


class Unreachable(Failure):
    """The network failed, so another try may succeed."""


class NotSent(Failure):
    """The request never left this machine, so nobody can have acted on it or charged for it."""


class NotConnected(Unreachable, NotSent):
    """No connection was made, and another try may make one."""


@asynccontextmanager
async def request(
    method: str,
    address: str,
    reach: Reach,
    *,
    headers: Mapping[str, str] | None = None,
    body: bytes | None = None,
    idle_seconds: float = 120,
    follows_redirects: bool = True,
    secret_pair: str = "",
) -> AsyncIterator[aiohttp.ClientResponse]:
    """`secret_pair` is a credential in the address's query, which no redirect may take to another origin."""
    chain = Chain(parse_url(address), reach, REDIRECTS, method, headers or {}, body, secret_pair)
    async with send(chain, idle_seconds, follows_redirects) as response:
        yield response


@asynccontextmanager
async def send(
    chain: Chain, idle_seconds: float = 120, follows_redirects: bool = True
) -> AsyncIterator[aiohttp.ClientResponse]:
    """Faults become sentences that name the host alone, since the rest of an address may be secret."""
    timeout = aiohttp.ClientTimeout(total=None, connect=CONNECT_SECONDS, sock_read=idle_seconds)
    try:
        while True:
            session, proxy = await route(chain.url, chain.reach)
            headers = chain.headers_with_cookies()
            url = chain.url.with_user(None) if any(name.lower() == "authorization" for name in headers) else chain.url
            async with session.request(
                chain.method, url, headers=headers, data=chain.body, proxy=proxy, timeout=timeout, allow_redirects=False
            ) as response:
                if not (follows_redirects and is_redirect(response)):
                    yield response
                    return
            chain.follow(parse_url(response.headers["Location"], base=url), response)
    except NETWORK_ERRORS as error:
        raise as_failure(error, chain.url) from None


def as_failure(error: Exception, url: URL) -> Failure:
    """For one of `NETWORK_ERRORS`."""
    match error:
        case aiohttp.ConnectionTimeoutError():
            return NotSent(_("%(host)s did not answer in time.", host=url.host))
        case TimeoutError():  # not Unreachable: another try would have people wait as long again
            return Failure(_("%(host)s did not answer in time.", host=url.host))
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return NotConnected(_("The server's proxy did not connect to %(host)s.", host=url.host))
        case aiohttp.ClientConnectorCertificateError():
            return NotSent(_("The certificate of %(host)s could not be verified.", host=url.host))
        case aiohttp.ClientConnectorSSLError():
            return _handshake_failed(url, error.os_error)
        case aiohttp.ClientConnectorError() if _REFUSED in str(error.os_error):
            return _not_allowed(url)
        case aiohttp.ClientConnectorError() if error.errno in (errno.EMFILE, errno.ENFILE):
            return NotConnected(OUT_OF_DESCRIPTORS)
        case aiohttp.ClientConnectorError():
            return NotConnected(_("%(host)s could not be reached.", host=url.host))
        case aiohttp.ClientResponseError() if f"more than {HEADER_BYTES} bytes" in error.message:
            return Failure(_("%(host)s sent a header that is too long to read.", host=url.host))
        case aiohttp.InvalidURL() | UnicodeError():
            return NotSent(_("The address or a header of the request is not valid."))
    return Unreachable(_("The connection to %(host)s was lost.", host=url.host))


def is_redirect(response: aiohttp.ClientResponse) -> bool:
    return response.status in (301, 302, 303, 307, 308) and "Location" in response.headers


async def chunks(response: aiohttp.ClientResponse, limit: int = RESPONSE_BYTES) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.content.iter_any():
        size += len(chunk)
        if size > limit:
            raise Failure(_("The response is larger than the limit of %(limit)s MB.", limit=limit // 10**6))
        yield chunk


async def read(response: aiohttp.ClientResponse) -> bytes:
    return b"".join([chunk async for chunk in chunks(response)])


def parse_url(address: str, base: URL | None = None) -> URL:
    """What is validly encoded stays as it is written. Raises NotSent."""
    try:
        url = resolved(address, base)
        if url.scheme in ("http", "https") and url.host:
            return url
    except ValueError:
        pass
    raise NotSent(_("The address must be a URL that starts with http:// or https://."))


@on_close
async def close() -> None:
    for session in _sessions.pop(asyncio.get_running_loop(), {}).values():
        await session.close()


@cache
def proxies() -> dict[str, str]:
    # Not aiohttp's trust_env, which would also send the server's .netrc passwords to hosts that users name.
    return getproxies_environment()


async def route(url: URL, reach: Reach) -> tuple[aiohttp.ClientSession, str | None]:
    """The session and the proxy for this address, for a library that makes the request itself."""
    proxy = proxies().get(url.scheme) or proxies().get("all")
    is_local = url.host in ("localhost", "127.0.0.1", "::1")
    if not proxy or is_local or proxy_bypass_environment(url.host_port_subcomponent, proxies()):
        return _session(reach), None
    if not reach.anywhere:
        # The proxy makes the connection, so the best check is to resolve the name here first.
        try:
            found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port)
        except OSError:
            found = []
        if not all(reach.allows(str(info[4][0])) for info in found):
            raise _not_allowed(url)
    return _session(ANYWHERE), proxy if "://" in proxy else f"http://{proxy}"


def _session(reach: Reach) -> aiohttp.ClientSession:
    """A pool for each reach, so that no request inherits a connection that it could not have opened."""
    sessions = _sessions.setdefault(asyncio.get_running_loop(), {})
    if reach not in sessions:
        connector = aiohttp.TCPConnector(limit=0, socket_factory=partial(_checked_socket, reach))
        sessions[reach] = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "Provod"},
            max_line_size=HEADER_BYTES,
            max_field_size=HEADER_BYTES,
        )
    return sessions[reach]


def _checked_socket(reach: Reach, info: Any) -> socket.socket:
    family, kind, protocol, _name, address = info
    if not reach.allows(address[0]):
        raise OSError(errno.EACCES, _REFUSED)
    return socket.socket(family, kind, protocol)


def _handshake_failed(url: URL, error: OSError) -> Failure:
    if getattr(error, "reason", "") in _NOT_TLS:
        return NotSent(_("%(host)s does not speak HTTPS on that port. Check the port, or use http://.", host=url.host))
    return NotSent(_("A secure connection to %(host)s could not be agreed on.", host=url.host))


def _not_allowed(url: URL) -> Failure:
    return NotSent(_("%(host)s is a private address. The server's administrator can allow its network.", host=url.host))
