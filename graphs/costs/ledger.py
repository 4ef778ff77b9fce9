"""Records the model calls that some piece of work makes.

A call that may cost money gets an open row as it begins, with an unknown cost, so that a crash cannot hide it. The row
is completed when the call has ended. No token waits for either write.

A run's first call gets no row until the run first writes its journal, so that a plain chat needs no commit between its
message and its answer. If the process dies before that, the run resumes with nothing stored, and then
records its first call twice: once more, with an unknown cost, as the call that may have been lost.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any, NamedTuple, Self, TypeVar
from uuid import UUID

from graphs.costs import spending
from graphs.infra import direct
from graphs.infra.database import REJECTED, in_transaction, retrying
from graphs.models import Call
from graphs.models.fields import one_line
from graphs.providers import prices
from graphs.providers.messages import Reply
from graphs.providers.metering import MeteredRequest, meter

logger = logging.getLogger(__name__)

WRITE_SECONDS = 1  # how long an ended call waits for another write to share a commit with

Result = TypeVar("Result")

_writes: set[asyncio.Task[Any]] = set()  # each outlasts work that is cancelled


class Payer(NamedTuple):
    team_id: int
    user_id: int | None = None
    graph_id: UUID | None = None
    origin: str = ""
    run: UUID | None = None


class Ledger:
    """Within `async with`, every call is the payer's. On leaving it, all are stored."""

    def __init__(self, payer: Payer, defers_first_call: bool = False, may_have_lost_a_call: bool = False) -> None:
        self._payer = payer
        self._defers_next_call = defers_first_call
        self._may_have_lost_a_call = may_have_lost_a_call
        self._unstored: dict[
            MeteredRequest, bool
        ] = {}  # each with whether it has ended, in the order in which they began
        self._open_rows: dict[MeteredRequest, Call] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._lock = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._outer = meter.get()
        meter.set(self)
        return self

    async def __aexit__(self, *error: object) -> None:
        meter.set(self._outer)
        if self._unstored or self._lock.locked():
            await self.store_with(lambda: None)

    def begin(self, request: MeteredRequest) -> None:
        if prices.is_free(request):
            return
        if self._may_have_lost_a_call:
            self._unstored[replace(request)] = False  # a copy, which never ends
            self._may_have_lost_a_call = False
        self._unstored[request] = False
        if not self._defers_next_call:
            self._store_in_background()
        self._defers_next_call = False

    def end(self, request: MeteredRequest) -> None:
        self._unstored[request] = True
        self._timer = self._timer or asyncio.get_running_loop().call_later(WRITE_SECONDS, self._store_in_background)

    async def store_with(self, write: Callable[[], Result]) -> Result:
        """Makes a write of the caller's, and stores the calls that are due in the same commit.

        Cancelling the caller does not cancel it, since nobody would then know whether those calls were stored.
        """
        return await asyncio.shield(_in_background(self._store(write)))

    def _store_in_background(self) -> None:
        async def store() -> None:
            try:
                await self._store(lambda: None)
            except REJECTED as error:  # they go with the next write
                logger.error("The database rejected the row of a call: %s", error)

        _in_background(store())

    async def _store(self, write: Callable[[], Result]) -> Result:
        async with self._lock:
            if self._timer:
                self._timer.cancel()
            due, self._unstored, self._timer = self._unstored, {}, None
            self._defers_next_call = self._may_have_lost_a_call = False  # both hold only before a run's first write
            try:
                await prices.load_list_for(due)
                rows = {
                    each: (_as_ended if has_ended else _as_open)(self._payer, each) for each, has_ended in due.items()
                }
                changes = [spending.CallChange(self._open_rows.get(request), row) for request, row in rows.items()]
                result = await retrying(in_transaction, _store_calls, changes, write)
            except Exception:
                self._unstored = due | self._unstored
                raise
            open_rows = (self._open_rows | rows).items()
            self._open_rows = {request: row for request, row in open_rows if row.ending == Call.OPEN}
            return result


def _in_background(work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
    _writes.add(task := asyncio.create_task(work))
    task.add_done_callback(_writes.discard)
    return task


def _store_calls(changes: list[spending.CallChange], write: Callable[[], Result]) -> Result:
    for old, new in changes:
        if new.ending == Call.OPEN:
            new.pk = None  # an earlier try may have been rolled back
            new.save()  # which reads the key by which the row is completed
        elif not old:
            direct.insert([new])
    spending.store(changes)
    return write()


def _as_open(payer: Payer, request: MeteredRequest) -> Call:
    """Priced as a call that broke off before its first token, which is how it stands if the process dies."""
    call = _as_ended(payer, replace(request, ending="failed", reply=Reply(), events_received=0))
    call.ending, call.lacks_price = Call.OPEN, False  # it is not repriced while this ledger may still complete it
    return call


def _as_row(payer: Payer, request: MeteredRequest) -> Call:
    return Call(
        **payer._asdict(),
        connection=request.connection.name,
        step=request.step,
        kind=request.kind,
        model=one_line(request.model, 200),
        ending=request.ending,
        met_outage=request.met_outage,
    )


def _as_ended(payer: Payer, request: MeteredRequest) -> Call:
    call = _as_row(payer, request)
    if request.ending == "reused":
        call.spared = prices.cost_of(request) or 0
        return call
    call.calls = 1
    if prices.has_counts(reply := request.reply):
        call.input_tokens, call.cached_tokens = reply.input_tokens, reply.cached_tokens
        call.output_tokens, call.reasoning_tokens = reply.output_tokens, reply.reasoning_tokens
    spending.set_price(call, request)
    if reply.model and not call.lacks_price:  # a price is entered, and later looked up, by the name that was asked for
        call.model = one_line(reply.model, 200)
    return call
