"""Carries the MCP SDK's requests through the one outbound client, so that its address rule and limits hold."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

import httpx2

from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.providers import outbound
from graphs.providers.addresses import Reach

SESSION_BYTES = 200_000_000  # over SSE, every result comes in one response


class Transport(httpx2.AsyncBaseTransport):
    """It notes what the SDK's own errors would not tell."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self.failure: Failure | None = None
        self.last_status = 0
        self.has_expired = False  # the server no longer knows the session

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        own = ("host", "content-length", "accept-encoding", "connection")
        headers = {name: value for name, value in request.headers.items() if name not in own}
        stack = AsyncExitStack()
        try:
            response = await stack.enter_async_context(
                outbound.request(
                    request.method,
                    str(request.url),
                    self._reach,
                    headers=headers,
                    body=await request.aread() or None,
                    idle_seconds=limits.RUN_SECONDS,  # each call has its own limit, and a stream idles between them
                )
            )
        except Failure as failure:
            self.failure = failure
            raise httpx2.ConnectError(str(failure)) from None
        # The SDK's own error would not tell a refused credential from any other. A later GET is optional.
        if request.method == "POST" or not self.last_status:
            self.last_status = response.status
            refused = _("The MCP server wants a credential, or refused it (%(status)s).", status=response.status)
            self.failure = Failure(refused) if response.status in (401, 403) else None
        self.has_expired |= request.method == "POST" and response.status == 404 and "mcp-session-id" in headers
        # The body is already decompressed.
        kept = [
            pair for pair in response.headers.items() if pair[0].lower() not in ("content-encoding", "content-length")
        ]
        limit = SESSION_BYTES if request.method == "GET" else outbound.RESPONSE_BYTES
        return httpx2.Response(response.status, headers=kept, stream=_Body(outbound.chunks(response, limit), stack))


class _Body(httpx2.AsyncByteStream):
    def __init__(self, chunks: AsyncIterator[bytes], stack: AsyncExitStack) -> None:
        self._chunks = chunks
        self._stack = stack

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._chunks

    async def aclose(self) -> None:
        await self._stack.aclose()
