from datetime import date, timedelta
from typing import Any

from django.apps import apps
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from graphs.providers.prices import DOLLAR

WARNING_PERCENT = 80
PUBLIC_ORIGIN = "public"


def this_month() -> int:
    today = timezone.now()
    return today.year * 100 + today.month


def days_of_this_month() -> tuple[date, date]:
    """Its first day, and the first of the next. Later days have rows only if the clock has been ahead."""
    first = timezone.now().date().replace(day=1)
    return first, (first + timedelta(days=31)).replace(day=1)


def spending_this_month(**whose: object) -> models.QuerySet[Any]:
    first, following = days_of_this_month()
    return apps.get_model("graphs", "Spending").objects.filter(day__gte=first, day__lt=following, **whose)


class Budgeted(models.Model):
    """Has a monthly budget. How much of it is used stands in the row, so that checking it costs a run no query."""

    budget = models.DecimalField(_("Budget for a month, $"), max_digits=10, decimal_places=2, null=True, blank=True)
    budget_month = models.PositiveIntegerField(default=0)  # of which `budget_percent` tells
    budget_percent = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def percent_used(self) -> int:
        if self.budget_month > this_month():  # it was stored while the clock was ahead
            return self.percent_spent()
        return self.budget_percent if self.budget_month == this_month() else 0

    def percent_spent(self) -> int:
        """Worked out afresh. The budget is a graph's public link's, or else a team's."""
        if not self.budget:
            return 0
        graph_id = getattr(self, "graph_id", None)
        rows = (
            spending_this_month(graph=graph_id, origin=PUBLIC_ORIGIN) if graph_id else spending_this_month(team=self.pk)
        )
        spent = rows.aggregate(spent=models.Sum(models.F("cost") + models.F("estimate"), default=0))["spent"]
        return min(100, int(spent * 100 / (self.budget * DOLLAR)))

    @property
    def is_running_out(self) -> bool:
        return self.percent_used >= WARNING_PERCENT
