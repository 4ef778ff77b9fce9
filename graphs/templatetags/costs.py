"""What pages say about budgets."""

from typing import Any

from django import template

from graphs.costs.repricing import models_without_price
from graphs.providers.prices import ASSUMED_RATES

register = template.Library()


@register.inclusion_tag("costs/no_price.html")
def ask_for_prices(team_id: int) -> dict[str, Any]:
    return {"models": models_without_price(team_id), "rates": ASSUMED_RATES}
