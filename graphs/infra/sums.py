from collections.abc import Mapping
from typing import Any

from django.db.models import F


def add_to(table: Any, key: Mapping[str, object], amounts: Mapping[str, float]) -> None:
    """To one row with this key, or to a new one. Two processes may each begin one, so a reader sums them."""
    row = table.objects.filter(pk=table.objects.filter(**key).values("pk")[:1])
    if not row.update(**{name: F(name) + amount for name, amount in amounts.items() if amount}):
        table.objects.create(**key, **amounts)
