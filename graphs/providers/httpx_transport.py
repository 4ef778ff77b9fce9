"""Carries the requests of a library that uses httpx through the outbound client, so that its address rule holds."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

import httpx2

from graphs.providers import outbound
from graphs.providers.addresses import Reach

_SET_BY_THE_CLIENT = ("host", "content-length", "accept-encoding", "connection")


async def forward(
    request: httpx2.Request,
    reach: Reach,
    *,
    address: str = "",
    more_headers: dict[str, str] | None = None,
    idle_seconds: float = 120,
    follows_redirects: bool = True,
    secret_pair: str = "",
    limit: int = outbound.RESPONSE_BYTES,
) -> httpx2.Response:
    """The response's body is read as it is wanted, up to `limit` bytes. Raises Failure."""
    headers = {name: value for name, value in request.headers.items() if name not in _SET_BY_THE_CLIENT}
    headers |= {name.lower(): value for name, value in (more_headers or {}).items()}
    stack = AsyncExitStack()
    response = await stack.enter_async_context(
        outbound.request(
            request.method,
            address or str(request.url),
            reach,
            headers=headers,
            body=await request.aread() or None,
            idle_seconds=idle_seconds,
            follows_redirects=follows_redirects,
            secret_pair=secret_pair,
        )
    )
    # The body is already decompressed.
    kept = [pair for pair in response.raw_headers if pair[0].lower() not in (b"content-encoding", b"content-length")]
    return httpx2.Response(response.status, headers=kept, stream=_Body(outbound.chunks(response, limit), stack))


class _Body(httpx2.AsyncByteStream):
    def __init__(self, chunks: AsyncIterator[bytes], stack: AsyncExitStack) -> None:
        self._chunks = chunks
        self._stack = stack

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._chunks

    async def aclose(self) -> None:
        await self._stack.aclose()
