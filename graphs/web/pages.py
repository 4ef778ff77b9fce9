"""Fetches a page or a document for the reader."""

import asyncio
import mimetypes
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from graphs.documents.decoding import decode_as
from graphs.documents.reading import suffix_of
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.providers.addresses import Reach

if TYPE_CHECKING:
    from aiohttp import ClientResponse
    from yarl import URL

    from graphs.providers.redirects import Chain

SECONDS = 60
PAGE_BYTES = 20_000_000
ADDRESS_CHARS = 8_000

_ACCEPT = {"Accept": "text/html, text/markdown, application/pdf, */*;q=0.8"}
_GENERIC_TYPES = ("application/octet-stream", "text/plain")
_SUFFIXES = {"application/xhtml+xml": ".html", "text/markdown": ".md"}  # which not every Python knows


class FetchedPage(NamedTuple):
    asked_as: str  # the requested address, normalized, without credentials or fragment
    address: str  # after redirects
    suffix: str
    content: bytes


async def fetch(address: str, reach: Reach) -> FetchedPage:
    """Downloads the address, following redirects, and a meta refresh as one more. Raises Failure."""
    chain = chain_from(url := url_of(address), reach)
    async with _time_limit():
        while True:
            async with opened(chain) as reply:
                page = await page_in(reply, url)
            if not (target := await refresh_target(page)):
                return page
            chain.follow(target, reply)


def url_of(address: str) -> "URL":
    """Parses an address as people type it, adding `https://` if it has no scheme. Raises Failure."""
    from graphs.providers import outbound

    address = address.strip()
    is_bare = re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)", address)
    url = outbound.parse_url(f"https://{address}" if is_bare else address)
    if len(str(url)) > ADDRESS_CHARS:
        raise Failure(_("The address or a header of the request is not valid."))
    return url


def chain_from(url: "URL", reach: Reach) -> "Chain":
    from graphs.providers import outbound, redirects

    return redirects.Chain(url, reach, outbound.REDIRECTS, headers=_ACCEPT)


@asynccontextmanager
async def opened(chain: "Chain", follows_redirects: bool = True) -> AsyncIterator["ClientResponse"]:
    """Sends the request and yields the response. The time limit covers reading its body too. Raises Failure."""
    from graphs.providers import outbound

    async with _time_limit(), outbound.send(chain, follows_redirects=follows_redirects) as reply:
        yield reply


@asynccontextmanager
async def _time_limit() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(SECONDS):
            yield
    except TimeoutError:
        raise Failure(_("There was no whole response within %(seconds)s seconds.", seconds=SECONDS)) from None


async def refresh_target(page: FetchedPage) -> "URL | None":
    """The address to which the page sends its readers by a meta refresh, if it does."""
    from graphs.providers import outbound
    from graphs.web.refresh import target_in

    return (
        await in_thread(target_in, page.content, outbound.parse_url(page.address)) if page.suffix == ".html" else None
    )


async def page_in(reply: "ClientResponse", asked: "URL", limit: int | None = None) -> FetchedPage:
    """Reads the response's body, up to `limit` bytes or else PAGE_BYTES. Raises Failure."""
    from graphs.providers import outbound, urls

    if reply.status >= 400:
        raise Failure(_("The server answered %(status)s: %(text)s", status=reply.status, text=reply.reason))
    content = b"".join([chunk async for chunk in outbound.chunks(reply, limit or PAGE_BYTES)])
    if reply.charset and reply.content_type.startswith("text/"):
        with suppress(LookupError, ValueError):  # a byte order mark overrides the page's own <meta charset>
            content = decode_as(content, reply.charset).encode("utf-8-sig")
    asked_as = str(urls.normalized(asked).with_user(None).with_fragment(None))
    return FetchedPage(asked_as, str(reply.url.with_user(None)), suffix_in(reply), content)


def suffix_in(reply: "ClientResponse") -> str:
    return ".html" if reply.content_type in ("text/html", "application/xhtml+xml") else suffix_of(name_of(reply))


def name_of(reply: "ClientResponse") -> str:
    """A name for the response as a file, whose suffix says what it is."""
    name = (reply.content_disposition and reply.content_disposition.filename) or reply.url.name or "download"
    suffix = _SUFFIXES.get(reply.content_type) or mimetypes.guess_extension(reply.content_type) or ""
    has_better_suffix = reply.content_type in _GENERIC_TYPES and suffix_of(name)
    if has_better_suffix or mimetypes.guess_type(name)[0] == reply.content_type:
        return name
    return name + suffix
