"""A session with an MCP server, through the official SDK. It is imported on first use: the SDK is slow to load."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from graphs.agents import mcp_content
from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.nodes.support.services import StdioServer
from graphs.providers import outbound
from graphs.providers.addresses import Reach
from graphs.providers.closing import on_close

CONNECT_SECONDS = 30
MAX_TOOL_PAGES = 20
SESSION_BYTES = 200_000_000  # over SSE, every result comes in one response

_client_tasks: set[asyncio.Task[None]] = set()


@on_close
async def wait_for_clients() -> None:
    """Lets the clients finish closing: the SDK hangs if it is cancelled while it stops a local server."""
    if tasks := [task for task in _client_tasks if task.get_loop() is asyncio.get_running_loop()]:
        await asyncio.wait(tasks, timeout=CONNECT_SECONDS)


class Session:
    """The SDK's client lives in a task of its own, because its failures cancel the task that opened it."""

    def __init__(self, call_seconds: float) -> None:
        self._call_seconds = call_seconds
        self._client: asyncio.Future[Client]
        self._closed = asyncio.Event()
        self._transport: _Transport | None = None

    async def open_stdio(self, server: StdioServer) -> None:
        command, *arguments = server.command
        await self._open(StdioServerParameters(command=command, args=arguments, env=server.environment))

    async def open_http(self, url: str, headers: dict[str, str], reach: Reach) -> None:
        def http_client(**options: Any) -> httpx2.AsyncClient:
            self._transport = _Transport(reach)
            return httpx2.AsyncClient(transport=self._transport, headers=headers, trust_env=False)

        try:
            await self._open(streamable_http_client(url, http_client=http_client()))
        except Failure as failure:
            # As the specification advises, a server that refuses the POST is tried with the older transport.
            if not self._transport or self._transport.last_status not in (400, 404, 405):
                raise
            try:
                factory: Any = http_client
                older = sse_client(url, httpx_client_factory=factory, max_sse_event_size=outbound.RESPONSE_BYTES)
                await self._open(older, mode="legacy")
            except Failure:
                raise self._transport.failure or failure from None

    @property
    def instructions(self) -> str:
        return self._client.result().instructions or ""

    @property
    def has_resources(self) -> bool:
        return self._client.result().server_capabilities.resources is not None

    def close(self) -> None:
        self._closed.set()

    async def tools(self) -> list[Any]:
        tools, cursor = [], None
        for _page in range(MAX_TOOL_PAGES):
            page = await self._await_response(self._client.result().list_tools(cursor=cursor))
            tools += page.tools
            if not (cursor := page.next_cursor):
                break
        return tools

    async def call(self, name: str, arguments: dict[str, Value]) -> str:
        result = await self._await_response(self._client.result().call_tool(name, arguments))
        text = mcp_content.of_result(result)
        if result.is_error:
            raise Failure(text)
        return text

    async def read(self, uri: str) -> str:
        result = await self._await_response(self._client.result().read_resource(uri))
        return "\n".join(map(mcp_content.of_resource, result.contents))

    async def _open(self, server: Any, mode: str = "auto") -> None:
        self._client = asyncio.get_running_loop().create_future()
        task = asyncio.create_task(self._run_client(Client(server, mode=mode), self._client))
        _client_tasks.add(task)
        task.add_done_callback(_client_tasks.discard)
        try:
            await self._await_response(self._client, CONNECT_SECONDS)
        except BaseException:
            task.cancel()
            raise

    async def _run_client(self, client: Client, opened: asyncio.Future[Client]) -> None:
        try:
            async with client:
                opened.set_result(client)
                await self._closed.wait()
        except Exception as error:
            if not opened.done():
                opened.set_exception(error)

    async def _await_response(self, request: Any, seconds: float = 0) -> Any:
        seconds = seconds or self._call_seconds
        try:
            return await asyncio.wait_for(request, seconds)
        except TimeoutError:
            raise Failure(_("The MCP server did not answer within %(seconds)s s.", seconds=f"{seconds:g}")) from None
        except Exception as error:
            if self._transport and self._transport.failure:
                raise self._transport.failure from None
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            raise Failure(_("The MCP server failed: %(cause)s.", cause=str(cause)[:200].rstrip("."))) from None


class _Transport(httpx2.AsyncBaseTransport):
    """Sends the SDK's requests through the one outbound client, so that its address rule and limits hold."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self.failure: Failure | None = None
        self.last_status = 0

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
