"""Writes down the calls that some piece of work makes, off the path of its tokens."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from graphs.costs import budgets
from graphs.costs.totals import AMOUNTS, Total
from graphs.infra import direct
from graphs.infra.database import until_stored
from graphs.models import Call, Spending
from graphs.models.fields import one_line
from graphs.providers import prices
from graphs.providers.metering import Request, meter

WRITE_SECONDS = 1  # for so long a call waits for others

_writers: set[asyncio.Task[None]] = set()  # each outlasts work that is cancelled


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
        self._pending: list[Request] = []
        self._writer: asyncio.Task[None] | None = None
        self._closing = asyncio.Event()

    async def __aenter__(self) -> None:
        self._outer = meter.get()
        meter.set(self._take)

    async def __aexit__(self, *error: object) -> None:
        meter.set(self._outer)
        self._closing.set()
        if self._writer:
            await asyncio.shield(self._writer)

    def _take(self, request: Request) -> None:
        self._pending.append(request)
        if not self._writer or self._writer.done():
            self._writer = asyncio.create_task(self._write())
            _writers.add(self._writer)
            self._writer.add_done_callback(_writers.discard)

    async def _write(self) -> None:
        while self._pending:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), WRITE_SECONDS)
            requests, self._pending = self._pending, []
            calls = await asyncio.to_thread(list, (_as_row(self._payer, request) for request in requests))
            await until_stored(_store, self._payer, calls)


@transaction.atomic
def _store(payer: Payer, calls: list[Call]) -> None:
    direct.insert(calls)
    by_connection: defaultdict[str, Total] = defaultdict(Total)
    for call in calls:
        if call.calls:
            by_connection[call.connection] += Total(*(getattr(call, name) for name in AMOUNTS))
    for connection, total in sorted(by_connection.items()):
        _add_to_the_day(payer, connection, total)
    if any(call.cost or call.estimate for call in calls):
        budgets.review_team(payer.team_id)
        if payer.graph_id and payer.way == budgets.PUBLIC_WAY:
            budgets.review_link(payer.graph_id)


def _as_row(payer: Payer, request: Request) -> Call:
    cost = prices.cost_of(request)
    call = Call(
        **payer._asdict(),
        connection=request.connection.name,
        step=request.step,
        kind=request.kind,
        model=one_line(request.model, 200),
        ending=request.ending,
    )
    if request.ending == "reused":
        call.spared = cost or 0
        return call
    call.calls, call.cost, call.unpriced = 1, cost or 0, int(cost is None)
    call.estimate = prices.estimate_of(request) if cost is None else 0
    if prices.has_counts(reply := request.reply):
        call.input_tokens, call.cached_tokens = reply.input_tokens, reply.cached_tokens
        call.output_tokens, call.reasoning_tokens = reply.output_tokens, reply.reasoning_tokens
    return call


def _add_to_the_day(payer: Payer, connection: str, total: Total) -> None:
    whose = {"team_id": payer.team_id, "graph_id": payer.graph_id, "user_id": payer.user_id, "way": payer.way}
    direct.add_to(Spending, whose | {"connection": connection, "day": timezone.now().date()}, vars(total))
