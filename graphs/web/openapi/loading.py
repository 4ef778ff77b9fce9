"""Brings a document into a graph, from a file or an address. Runs never fetch one."""

import asyncio
import re
from contextlib import suppress

from graphs.credentials.service import Credential, HttpService, without_secret
from graphs.engine.fairness import Limiter
from graphs.engine.phrases import Failure, _
from graphs.helpers.launcher import OverLimit
from graphs.helpers.tasks import Task
from graphs.providers.addresses import Reach

DOCUMENT_BYTES = 25_000_000
FETCH_SECONDS = 60

_REDUCE = Task("graphs.web.openapi.reducing:reduce", Limiter("openapi", 2, per_client=1), seconds=60, megabytes=2_000)


class _Unauthorized(Failure):
    pass


async def from_file(content: bytes, source: str = "") -> str:
    """The text to store. Raises Failure."""
    try:
        return str(await _REDUCE(content, source))
    except OverLimit:
        raise Failure(_("The document is too large to read. Upload a part of it.")) from None


async def from_address(address: str, reach: Reach, service: HttpService | None) -> str:
    """The text to store. A document under the service's address may need its credential. Raises Failure."""
    from graphs.providers.outbound import parse_url

    url = parse_url(address if re.match(r"\w+://", address := address.strip()) else f"https://{address}")
    owner = None
    with suppress(Failure):
        owner = service if service and service.under(str(url)) else None
    try:
        content, reached = await _download(str(url), owner.reach if owner else reach, Credential({}))
    except _Unauthorized:
        if not owner:
            raise
        content, reached = await _download(str(url), owner.reach, await owner.credential())
    if reached.startswith(f"https://{url.raw_host}/") and url.is_default_port():
        url = url.with_scheme("https").with_port(None)  # or a relative server would be redirected, and a POST lost
    return str(without_secret(owner, await from_file(content, str(url.with_user(None)))))


async def _download(address: str, reach: Reach, credential: Credential) -> tuple[bytes, str]:
    """With the address at which redirects ended."""
    from graphs.providers import outbound

    headers = {"Accept": "application/json, application/yaml, */*;q=0.8"} | credential.headers
    try:
        async with (
            asyncio.timeout(FETCH_SECONDS),
            outbound.request(
                "GET", credential.added_to(address), reach, headers=headers, secret_pair=credential.query
            ) as reply,
        ):
            if reply.status >= 400:
                kind = _Unauthorized if reply.status in (401, 403) else Failure
                raise kind(
                    _("The server answered %(status)s. Check the address, or upload the file.", status=reply.status)
                )
            return b"".join([chunk async for chunk in outbound.chunks(reply, DOCUMENT_BYTES)]), str(reply.url)
    except TimeoutError:
        raise Failure(_("There was no whole response within %(seconds)s seconds.", seconds=FETCH_SECONDS)) from None
