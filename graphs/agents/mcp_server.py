"""An MCP server as one step uses it. Its session is opened when it is first needed, and again after it is lost."""

import asyncio
import importlib
import time
from collections.abc import Awaitable, Callable, Hashable
from typing import TYPE_CHECKING, Any

from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.providers.learnt import Learnt

if TYPE_CHECKING:
    from graphs.agents.mcp_session import Session

SLOW_SECONDS = 5

# One that was slow to fail is not tried for so long, so that each turn does not wait for it again.
_recent_silences = Learnt[bool](seconds=60)


class Server:
    def __init__(self, step: Step, key: Hashable, connect: Callable[["Session"], Awaitable[None]]) -> None:
        self._step = step
        self._key = key  # its address, with all that decides whether it can be reached
        self._connect = connect
        self._session: Session | None = None
        self._opening = asyncio.Lock()

    @property
    def is_reachable(self) -> bool:
        """As far as the last request has shown."""
        return self._session is not None and not self._session.is_lost

    async def request(self, send: Callable[["Session"], Awaitable[Any]]) -> Any:
        """A request that a forgotten session has turned away is sent once more, in a new one. Raises Failure."""
        session = await self.session()
        from graphs.agents.mcp_session import Expired

        try:
            return await send(session)
        except Expired:
            self._step.note(_("The MCP server had ended its session, so a new one was begun."))
        return await send(await self.session())

    async def session(self) -> "Session":
        async with self._opening:
            if self._session and self.is_reachable:
                return self._session
            if _recent_silences.get(self._key):
                raise Failure(_("The MCP server did not answer a moment ago, so it was not asked again."))
            # The first import takes a second, which must not hold up other people's streams.
            await in_thread(importlib.import_module, "graphs.agents.mcp_session")
            from graphs.agents.mcp_session import Session

            session, began = Session(self._step.settings["timeout"]), time.monotonic()
            self._step.on_end(session.close)
            try:
                await self._connect(session)
                await session.list_tools()
            except Failure:
                if time.monotonic() - began > SLOW_SECONDS:
                    _recent_silences.set(self._key, True)
                raise
            self._session = session
            return session
