"""Keeps the sums of each day, and so the budgets, in step with the rows of single calls."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from graphs.costs import budgets
from graphs.costs.totals import AMOUNTS
from graphs.infra import direct
from graphs.models import Call, Spending
from graphs.models.budgets import PUBLIC_ORIGIN
from graphs.providers import prices
from graphs.providers.metering import MeteredRequest

_WHOSE = ("team_id", "graph_id", "user_id", "origin", "connection")
_CHANGING = (*AMOUNTS, "model", "ending", "met_outage", "lacks_price", "guessed_input", "guessed_output")


class CallChange(NamedTuple):
    old: Call | None  # as it is stored and counted, if it is
    new: Call


def set_price(call: Call, request: MeteredRequest) -> None:
    """Fills in the call's cost, or else what budgets count in its place."""
    cost = prices.cost_of(request)
    call.cost, call.unpriced, call.estimate, call.lacks_price = cost or 0, int(cost is None), 0, False
    if cost is None:
        tokens = prices.likely_tokens(request)
        call.guessed_input, call.guessed_output = tokens.input_tokens, tokens.output_tokens
        call.estimate, call.lacks_price = prices.estimate_of(request, tokens)


def store(changes: list[CallChange]) -> None:
    """Rewrites the calls that were stored before, and brings sums and budgets up to date. Call it in a transaction."""
    for old, new in changes:
        if old:
            direct.update(Call, {"id": old.pk}, {name: getattr(new, name) for name in _CHANGING})
    add(changes)
    ended = (call for change in changes if change.new.ending != Call.OPEN for call in change)
    costly = [call for call in ended if call and (call.cost or call.estimate)]
    for team_id in sorted({call.team_id for call in costly}):
        budgets.review_team(team_id)
    for graph_id in sorted({call.graph_id for call in costly if call.graph_id and call.origin == PUBLIC_ORIGIN}):
        budgets.review_link(graph_id)


def add(changes: list[CallChange]) -> None:
    """To the sums of the days on which the calls were first stored."""
    differences: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for old, new in changes:
        if new.calls:
            key = (*(getattr(new, name) for name in _WHOSE), (old or new).at.date())
            differences[key].update({name: getattr(new, name) - getattr(old, name, 0) for name in AMOUNTS})
    for key in sorted(differences, key=str):  # two transactions that lock rows in one order cannot deadlock
        direct.add_to(Spending, dict(zip((*_WHOSE, "day"), key, strict=True)), differences[key])
