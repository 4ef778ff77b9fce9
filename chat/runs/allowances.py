"""Whether one more message is allowed: by the budgets, the rates, and the number of runs under way."""

from django.contrib.auth.models import User
from django.db.models import Exists, IntegerField, OuterRef

from chat.access import Grant
from chat.models import Conversation, Run
from graphs import access
from graphs.engine.phrases import Failure, _
from graphs.infra.prepared import Prepared

RUNS_PER_USER = 1_000
ASSUMED_SERVERS = 20  # the estimate of running runs assumes that this many accept messages as fast as this one
TEAM_OVER_BUDGET = _("The team's budget for this month is used up. An owner can raise it, under Costs.")

_RUNNING = Prepared(lambda: Run.objects.filter(status=Run.RUNNING).order_by().values("status"))
_RUNNING_FOR = Prepared(
    lambda user: (
        Run.objects.filter(Exists(Conversation.objects.filter(pk=OuterRef("conversation"), user=user)))
        .filter(status=Run.RUNNING)
        .order_by()
        .values("status")
    ),
    IntegerField,
)

_estimated_runs = RUNS_PER_USER


class TooMany(Failure):
    """The same message may be accepted later."""


class OverBudget(TooMany):
    """Until the month ends, or the budget is raised."""


def check_allowances(grant: Grant, is_held: bool) -> None:
    """Counts the message, or raises TooMany."""
    if not is_held:  # an editor answers it, which costs nothing
        check_budgets(grant)
    if grant.user and _has_too_many_runs(grant.user):
        raise TooMany(_("You already have %(limit)s answers under way. Wait for one to end.", limit=RUNS_PER_USER))
    if grant.per_minute and not grant.per_minute.take():
        raise TooMany(_("That is too many messages at once. Wait a minute."))
    if grant.per_day and not grant.per_day.take():
        raise TooMany(_("This chat has reached its limit for today. Come back tomorrow."))


def check_budgets(grant: Grant) -> None:
    is_team_over = access.team_is_over_budget(grant.graph)
    if grant.is_a_visitors and grant.publication and (is_team_over or grant.publication.percent_used == 100):
        raise OverBudget(_("This chat has reached its limit for this month."))
    if is_team_over:
        raise OverBudget(TEAM_OVER_BUDGET)


def _has_too_many_runs(user: User) -> bool:
    """Everybody's runs are counted only as often as they could have come near one user's limit."""
    global _estimated_runs
    _estimated_runs += ASSUMED_SERVERS
    if _estimated_runs >= RUNS_PER_USER:
        _estimated_runs = _RUNNING.count()
    return _estimated_runs >= RUNS_PER_USER and _RUNNING_FOR.count(user.pk) >= RUNS_PER_USER
