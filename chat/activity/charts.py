"""A published graph's figures for each of the last days."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from chat.models import Day
from chat.origins import EDITOR, TEST
from graphs.costs.totals import Total, totals_by
from graphs.models import Graph, Spending
from graphs.templatetags.provod import duration

DAYS = 30
HEIGHT = 40


class Bar(NamedTuple):
    day: date
    height: int
    figure: str


class Chart(NamedTuple):
    key: str
    title: str
    figure: str  # over all the days
    bars: list[Bar]


class _Figures(NamedTuple):
    runs: int = 0
    failures: int = 0
    first_tokens: int = 0
    first_token_ms: float = 0

    @property
    def mean_ms(self) -> float:
        return self.first_token_ms / self.first_tokens if self.first_tokens else 0


def charts_of(graph: Graph) -> list[Chart]:
    days = [timezone.now().date() - timedelta(days=back) for back in reversed(range(DAYS))]
    rows = Day.objects.filter(graph=graph, day__gte=days[0]).values_list("day").annotate(*map(Sum, _Figures._fields))
    figures = dict.fromkeys(days, _Figures()) | {day: _Figures(*sums) for day, *sums in rows}
    overall = _Figures(*map(sum, zip(*figures.values(), strict=True)))
    spending = Spending.objects.filter(graph=graph, team=graph.team_id, day__gte=days[0])
    costs = dict.fromkeys(days, Total()) | totals_by(spending.exclude(origin__in=(EDITOR.key, TEST.key)), "day")

    def counted(key: str, title: str, measure: Callable[[_Figures], float], say: Callable[[float], str]) -> Chart:
        values = {day: (measure(figures[day]), say(measure(figures[day]))) for day in days}
        return Chart(key, title, say(measure(overall)), _bars(values))

    cost_bars = _bars({day: (costs[day].cost, str(costs[day])) for day in days})
    return [
        counted("runs", _("Runs"), lambda each: each.runs, str),
        counted("failures", _("Failures"), lambda each: each.failures, str),
        counted(
            "speed",
            _("Mean time to the first token"),
            lambda each: each.mean_ms,
            lambda ms: duration(ms) if ms else "–",
        ),
        Chart("cost", _("Cost"), str(sum(costs.values(), Total())), cost_bars),
    ]


def ratings_of(graph: Graph) -> dict[str, int]:
    days = Day.objects.filter(graph=graph, day__gt=timezone.now().date() - timedelta(days=DAYS))
    return days.aggregate(up=Sum("rated_up", default=0), down=Sum("rated_down", default=0))


def _bars(values: dict[date, tuple[float, str]]) -> list[Bar]:
    """Whatever is above nothing is tall enough to see."""
    highest = max(value for value, _figure in values.values())
    return [
        Bar(day, max(2, round(value / highest * HEIGHT)) if value else 0, figure)
        for day, (value, figure) in values.items()
    ]
