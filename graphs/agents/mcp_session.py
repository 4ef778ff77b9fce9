"""A session with an MCP server, through the official SDK. It is imported on first use: the SDK is slow to load."""

import asyncio
from typing import Any

import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED

from graphs.agents.mcp_transport import NoCredential, Transport
from graphs.credentials.service import HttpService
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.nodes.support.services import StdioServer
from graphs.providers import outbound
from graphs.providers.addresses import Reach
from graphs.providers.closing import on_close

CONNECT_SECONDS = 30
MOST_TOOLS = 5_000

_client_tasks: set[asyncio.Task[None]] = set()


@on_close
async def wait_for_clients() -> None:
    """Lets the clients finish closing: the SDK hangs if it is cancelled while it stops a local server."""
    if tasks := [task for task in _client_tasks if task.get_loop() is asyncio.get_running_loop()]:
        await asyncio.wait(tasks, timeout=CONNECT_SECONDS)


class Expired(Failure):
    """The server no longer knows the session, and so has not acted on the request."""


class Session:
    """The SDK's client lives in a task of its own, because its failures cancel the task that opened it."""

    def __init__(self, call_seconds: float) -> None:
        self._call_seconds = call_seconds
        self._client: asyncio.Future[Client]
        self._closed = asyncio.Event()
        self._transport: Transport | None = None
        self.tools: dict[str, Any] = {}
        self.is_lost = False  # no further request can succeed

    async def open_stdio(self, server: StdioServer) -> None:
        command, *arguments = server.command
        await self._open(StdioServerParameters(command=command, args=arguments, env=server.environment))

    async def open_http(self, url: str, reach: Reach, service: HttpService | None) -> None:
        def http_client(**options: Any) -> httpx2.AsyncClient:
            self._transport = Transport(reach, service)
            return httpx2.AsyncClient(transport=self._transport, trust_env=False)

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

    async def list_tools(self) -> None:
        """Before any call. Otherwise the SDK lists them after it, and a failure of that would pass for the call's."""
        tools: list[Any] = []
        cursor, seen = None, set[str | None]()
        while cursor not in seen:
            seen.add(cursor)
            page = await self._await_response(self._client.result().list_tools(cursor=cursor))
            tools += page.tools
            if max(len(tools), len(seen)) > MOST_TOOLS:
                raise Failure(_("The MCP server lists more than %(limit)s tools.", limit=MOST_TOOLS))
            cursor = page.next_cursor or None
        self.tools = {tool.name: tool for tool in tools}

    async def call(self, name: str, arguments: dict[str, Value]) -> Any:
        return await self._await_response(self._client.result().call_tool(name, arguments))

    async def read(self, uri: str) -> Any:
        return await self._await_response(self._client.result().read_resource(uri))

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
            else:
                self.is_lost = True

    async def _await_response(self, request: Any, seconds: float = 0) -> Any:
        seconds = seconds or self._call_seconds
        try:
            async with asyncio.timeout(seconds):
                return await request
        except TimeoutError:
            raise Failure(_("The MCP server did not answer within %(seconds)s s.", seconds=f"{seconds:g}")) from None
        except Exception as error:
            raise self._explained(error) from None

    def _explained(self, error: BaseException) -> Failure:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, NoCredential):
            return error.failure
        transport = self._transport
        is_closed = isinstance(error, MCPError) and error.code == CONNECTION_CLOSED
        sentence = _("The MCP server failed: %(cause)s.", cause=str(error)[:200].rstrip("."))
        self.is_lost |= is_closed or bool(transport and (transport.has_expired or transport.failure))
        if transport and transport.failure:
            return transport.failure
        # A request whose connection broke may have been carried out, whatever became of another.
        return Expired(sentence) if transport and transport.has_expired and not is_closed else Failure(sentence)
