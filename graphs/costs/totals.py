"""Sums of calls."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet, Sum
from django.utils.translation import gettext as _

from graphs.models import Call, Spending
from graphs.providers.prices import DOLLAR

Rows = QuerySet[Call] | QuerySet[Spending]


@dataclass(frozen=True)
class Total:
    calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    cost: int = 0
    unpriced: int = 0
    estimate: int = 0

    def __add__(self, other: "Total") -> "Total":
        return Total(*(one + another for one, another in zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        return as_money(self.cost, self.unpriced)

    @property
    def dollars(self) -> float | None:
        return None if self.unpriced else self.cost / DOLLAR


AMOUNTS = [field.name for field in fields(Total)]
UNKNOWN = Total(unpriced=1)


def as_money(cost: int, unpriced: int = 0) -> str:
    if unpriced:
        return _("%(cost)s + unknown") % {"cost": as_money(cost)} if cost else _("unknown")
    decimals = 2 if cost >= DOLLAR else 6 if cost >= DOLLAR // 10**4 else 9
    whole, _point, fraction = f"{Decimal(cost) / DOLLAR:.{decimals}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def total_of(rows: Rows) -> Total:
    return Total(*(int(amount or 0) for amount in rows.aggregate(*map(Sum, AMOUNTS)).values()))


def totals_by(rows: Rows, column: str) -> dict[Any, Total]:
    grouped: Iterable[Any] = rows.order_by().values_list(column).annotate(*map(Sum, AMOUNTS))
    return {key: Total(*map(int, amounts)) for key, *amounts in grouped}
