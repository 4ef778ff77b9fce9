"""What a team has spent in a month, and its budget."""

from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.costs import budgets
from graphs.costs.totals import Total, total_of, totals_by
from graphs.models import MemberRole, Spending, Team
from graphs.models.budgets import days_of_this_month

BAD_BUDGET = _("A budget is a sum in dollars and cents, above zero.")


class BudgetForm(forms.ModelForm):
    budget = forms.DecimalField(
        label=_("Budget for a month, $"),
        required=False,
        min_value=Decimal("0.01"),
        max_digits=10,
        decimal_places=2,
        help_text=_(
            "You are warned at 80 percent of the budget, and new runs are refused at the limit. A model with no "
            "price counts at a high rate."
        ),
    )

    class Meta:
        model = Team
        fields = ["budget"]


def costs(request: Request, team_id: int) -> HttpResponse:
    team, month = access.team(request.user, team_id, MemberRole.EDITOR), _month_in(request)
    following = (month + timedelta(days=31)).replace(day=1)
    rows = Spending.objects.filter(team=team, day__gte=month, day__lt=following)
    graphs = {graph.pk: graph.name for graph in access.graphs_of(request.user).filter(team=team)}
    tables = {
        _("Graph"): _named(
            totals_by(rows, "graph"),
            graphs | {None: _("Knowledge, and tests of connections")},
            _("Private, moved or deleted graphs"),
        ),
        _("Connection"): _dearest_first(totals_by(rows, "connection")),
    }
    if access.role_in(team) is MemberRole.OWNER:
        by_person = totals_by(rows, "user")
        people = dict(User.objects.filter(pk__in=by_person).values_list("pk", "username"))
        tables[_("Person")] = _named(
            by_person, people | {None: _("Visitors, and reading files")}, _("Deleted accounts")
        )
    context = {
        "team": team,
        "month": month,
        "earlier": (month - timedelta(days=1)).replace(day=1),
        "later": following if month < days_of_this_month()[0] else None,
        "total": total_of(rows),
        "tables": tables,
        "form": BudgetForm(instance=team),
    }
    return render(request, "costs/team.html", context)


@require_POST
def budget(request: Request, team_id: int) -> HttpResponse:
    team, form = access.team(request.user, team_id, MemberRole.OWNER), BudgetForm(request.POST)
    if form.is_valid():
        Team.objects.filter(pk=team.pk).update(**form.cleaned_data)
        budgets.review_team(team.pk)
        messages.success(request, _("Saved."))
    else:
        messages.error(request, BAD_BUDGET)
    return redirect("costs", team.pk)


def _month_in(request: Request) -> date:
    current = days_of_this_month()[0]
    with suppress(ValueError):
        asked = datetime.strptime(request.GET.get("month", ""), "%Y-%m").date()
        return min(max(asked, date(2000, 1, 1)), current)
    return current


def _named(totals: dict[Any, Total], names: dict[Any, Any], otherwise: object) -> list[tuple[str, Total]]:
    by_name: defaultdict[str, Total] = defaultdict(Total)
    for key, total in totals.items():
        by_name[str(names.get(key, otherwise))] += total
    return _dearest_first(by_name)


def _dearest_first(totals: dict[str, Total]) -> list[tuple[str, Total]]:
    return sorted(totals.items(), key=lambda pair: (-pair[1].cost, -pair[1].calls))
