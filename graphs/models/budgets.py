from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

WARNING_PERCENT = 80


def this_month() -> int:
    today = timezone.now()
    return today.year * 100 + today.month


class Budgeted(models.Model):
    """Has a monthly budget. How much of it is used stands in the row, so that checking it costs a run no query."""

    budget = models.DecimalField(_("Budget for a month, $"), max_digits=10, decimal_places=2, null=True, blank=True)
    budget_month = models.PositiveIntegerField(default=0)  # of which `budget_percent` tells
    budget_percent = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def percent_used(self) -> int:
        return self.budget_percent if self.budget_month == this_month() else 0

    @property
    def is_running_out(self) -> bool:
        return self.percent_used >= WARNING_PERCENT
