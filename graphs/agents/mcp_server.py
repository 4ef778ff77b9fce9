"""An MCP server as one step uses it. Its session is opened when it is first needed, and again after it is lost."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from graphs.agents.mcp_target import Target, new_session, target_of
from graphs.credentials.service import masking_failures, without_secret
from graphs.engine.phrases import Failure, NotActed, _
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.support.services import service_of, services_of
from graphs.providers.learnt import Learnt

if TYPE_CHECKING:
    from graphs.agents.mcp_session import Session

SLOW_SECONDS = 5

# One that was slow to fail is not tried for so long, so that each turn does not wait for it again.
_recent_silences = Learnt[bool](seconds=60)


class Server:
    def __init__(self, step: Step, target: Target) -> None:
        self._step = step
        self._target = target
        self._session: Session | None = None
        self._opening = asyncio.Lock()

    @classmethod
    async def of(cls, step: Step) -> "Server":
        """A fault in the node's own settings fails here. A server that is away does not."""
        return cls(step, await target_of(step.settings, await service_of(step), services_of(step)))

    def mask(self, value: Value, is_error: bool = False) -> Value:
        """Takes the server's credential out of what it has said."""
        return without_secret(self._target.service, value, is_error)

    def masking_failures(self) -> AbstractContextManager[None]:
        return masking_failures(self._target.service)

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
            if _recent_silences.get(self._target.key):
                raise Failure(_("The MCP server did not answer a moment ago, so it was not asked again."))
            session = await new_session(self._step.settings["timeout"])
            began = time.monotonic()
            self._step.on_end(session.close)
            try:
                await self._target.connect(session)
                await session.list_tools()
            except Failure as failure:
                if time.monotonic() - began > SLOW_SECONDS and not isinstance(failure, NotActed):
                    _recent_silences.set(self._target.key, True)
                raise
            self._session = session
            return session
