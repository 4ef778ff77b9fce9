"""Where requests that arrive together wait to be parsed. A thousand at one go would pause every stream."""

import asyncio
import re
from collections.abc import Callable
from contextvars import Context
from typing import Any

from graphs.infra.turns import Turns

LET_IN_TOGETHER = 4
HEAD_BYTES = 4_000
_CALLER = re.compile(rb"\n(?:authorization|cookie):([^\r]*)", re.IGNORECASE)

Transport = Any  # Twisted's
Parse = Callable[[bytes], None]


def _caller_in(data: bytes) -> bytes | None:
    """None for a piece of a body. It only orders the line, so nothing rests on its being true."""
    if credential := _CALLER.search(data):
        return credential[1]
    return b"anybody" if b" HTTP/1." in data else None


class Lobby:
    """Lets a few in at each turn of the event loop, their callers in rotation. One that comes alone does not wait."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._line: Turns[tuple[Transport, Parse]] = Turns()
        self._unread: dict[Transport, bytes] = {}
        self._is_busy = False

    def receive(self, transport: Transport, parse: Parse, data: bytes) -> None:
        if not self._is_busy:
            self._go_on_at_the_next_turn()
            return parse(data)
        transport.pauseProducing()
        if transport not in self._unread:
            self._line.put((transport, parse), _caller_in(data[:HEAD_BYTES]) or transport)
        self._unread[transport] = self._unread.get(transport, b"") + data
        return None

    def _go_on_at_the_next_turn(self) -> None:
        self._is_busy = True
        self._loop.call_soon(self._let_some_in, context=Context())

    def _let_some_in(self) -> None:
        self._is_busy = False
        if self._line:
            self._go_on_at_the_next_turn()
        for _place in range(LET_IN_TOGETHER):
            if taken := self._line.take():
                self._let_in(*taken[1])

    def _let_in(self, transport: Transport, parse: Parse) -> None:
        data = self._unread.pop(transport)
        if transport.connected and not transport.disconnecting:
            transport.resumeProducing()
            try:
                parse(data)
            except Exception:
                transport.abortConnection()  # as Twisted does when it calls `parse` itself
                raise
