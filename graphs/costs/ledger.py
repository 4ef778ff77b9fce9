"""Writes down the calls that some piece of work makes.

A call that may cost money gets its row as it begins, with an unknown cost, so that a crash does not hide it. The row
is completed when the call has ended. No token waits for either write.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, Self, TypeVar
from uuid import UUID

from django.db import transaction

from graphs.costs import spending
from graphs.infra import direct
from graphs.infra.database import REJECTED, in_transaction, retrying
from graphs.models import Call
from graphs.models.fields import one_line
from graphs.providers import prices
from graphs.providers.messages import Reply
from graphs.providers.metering import Request, meter

logger = logging.getLogger(__name__)

WRITE_SECONDS = 1  # for so long an ended call waits for others, to be stored with them

Result = TypeVar("Result")

_writes: set[asyncio.Task[Any]] = set()  # each outlasts work that is cancelled
# No answer ends before its calls are priced, so pricing shares its thread with no work that could be slow.
_price_thread = ThreadPoolExecutor(1, thread_name_prefix="prices")


class Payer(NamedTuple):
    team_id: int
    user_id: int | None = None
    graph_id: UUID | None = None
    way: str = ""
    run: UUID | None = None


class Ledger:
    """Within `async with`, every call is the payer's. On leaving it, all are stored."""

    def __init__(self, payer: Payer) -> None:
        self._payer = payer
        self._begun: dict[Request, asyncio.Task[Call | None]] = {}
        self._ended: list[Request] = []
        self._writer: asyncio.Task[None] | None = None
        self._beginning = asyncio.Lock()
        self._storing = asyncio.Lock()
        self._closing = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._outer = meter.get()
        meter.set(self)
        return self

    async def __aexit__(self, *error: object) -> None:
        meter.set(self._outer)
        self._closing.set()
        if self._writer:
            await asyncio.shield(self._writer)

    def begin(self, request: Request) -> None:
        if not prices.is_free(request):
            self._begun[request] = _in_background(self._note_in_turn(request))

    def end(self, request: Request) -> None:
        self._ended.append(request)
        if not self._writer or self._writer.done():
            self._writer = _in_background(self._write())

    async def store_with(self, write: Callable[[], Result]) -> Result:
        """Makes a write of the caller's, and stores the calls that have ended in the same commit."""
        async with self._storing:
            if not (requests := self._ended):
                return await retrying(in_transaction, write)
            self._ended = []
            begun = [await self._begun[request] if request in self._begun else None for request in requests]
            rows = (_as_ended(self._payer, request) for request in requests)
            ended = await asyncio.wrap_future(_price_thread.submit(list, rows))
            try:
                result = await retrying(in_transaction, _store_ended, list(map(spending.Change, begun, ended)), write)
            except Exception:
                for request in requests:  # they were rolled back with the caller's write
                    self.end(request)
                raise
            for request in requests:
                self._begun.pop(request, None)
            return result

    async def _note_in_turn(self, request: Request) -> Call | None:
        """Traces and tests read calls in the order of their keys, so a retry must not overtake its first try."""
        async with self._beginning:
            return await _note_begun(self._payer, request)

    async def _write(self) -> None:
        while self._ended:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), WRITE_SECONDS)
            if self._ended:
                await self.store_with(lambda: None)


def _in_background(work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
    _writes.add(task := asyncio.create_task(work))
    task.add_done_callback(_writes.discard)
    return task


async def _note_begun(payer: Payer, request: Request) -> Call | None:
    """As a call that broke off before its first token, which is how it stands if the process dies.

    None if the database rejects the row. The call is then stored when it has ended, as a free one is.
    """
    broken_off = replace(request, ending="failed", reply=Reply(), events_heard=0)
    call = await asyncio.wrap_future(_price_thread.submit(_as_ended, payer, broken_off))
    call.ending, call.lacks_price = Call.OPEN, False  # it is not repriced while this ledger may still complete it
    try:
        return await retrying(in_transaction, _store_begun, call)
    except REJECTED as error:
        logger.error("The database rejected the row of a call that has begun: %s", error)
        return None


@transaction.atomic
def _store_begun(call: Call) -> Call:
    call.pk = None  # an earlier try may have been rolled back
    call.save()
    spending.add([spending.Change(None, call)])
    return call


@transaction.atomic
def _store_ended(changes: list[spending.Change], write: Callable[[], Result]) -> Result:
    direct.insert([ended for begun, ended in changes if not begun])
    spending.store(changes)
    return write()


def _as_row(payer: Payer, request: Request) -> Call:
    return Call(
        **payer._asdict(),
        connection=request.connection.name,
        step=request.step,
        kind=request.kind,
        model=one_line(request.model, 200),
        ending=request.ending,
        met_outage=request.met_outage,
    )


def _as_ended(payer: Payer, request: Request) -> Call:
    call = _as_row(payer, request)
    if request.ending == "reused":
        call.spared = prices.cost_of(request) or 0
        return call
    call.calls = 1
    if prices.has_counts(reply := request.reply):
        call.input_tokens, call.cached_tokens = reply.input_tokens, reply.cached_tokens
        call.output_tokens, call.reasoning_tokens = reply.output_tokens, reply.reasoning_tokens
    spending.set_price(call, request)
    return call
