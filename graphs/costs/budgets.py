"""Monthly budgets, of a team and of a public link. Months are those of UTC."""

import logging
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import IntegerField, QuerySet
from django.utils.translation import gettext as _

from graphs.costs.totals import Total, total_of
from graphs.engine.fairness import in_thread
from graphs.infra import jobs
from graphs.infra.prepared import Prepared
from graphs.models import MemberRole, Publication, Team
from graphs.models.budgets import PUBLIC_ORIGIN, WARNING_PERCENT, spending_this_month, this_month

logger = logging.getLogger(__name__)

_TEAM = Prepared(lambda key: _locked(Team.objects.filter(pk=key)), IntegerField)


def spent_by_link(graph_id: UUID) -> Total:
    return total_of(spending_this_month(graph=graph_id, origin=PUBLIC_ORIGIN))


@transaction.atomic(savepoint=False)
def review_team(team_id: int) -> None:
    """After money was spent, or the budget was changed."""
    if (team := _TEAM.first(team_id)) and (percent := _store_percent(Team.objects.filter(pk=team_id), team)):
        sentence = _("The team “%(name)s” has used %(percent)s%% of its budget for this month.")
        _warn(team_id, sentence % {"name": team.name, "percent": percent}, f"/teams/{team_id}/costs/")


@transaction.atomic
def review_link(graph_id: UUID) -> None:
    row = Publication.objects.filter(graph=graph_id)
    if (link := _locked(row).first()) and (percent := _store_percent(row, link)):
        graph = link.graph
        sentence = _("The public link of “%(name)s” has used %(percent)s%% of its budget for this month.")
        words = {"name": graph.name, "percent": percent}
        _warn(
            graph.team_id if graph.shared else None, sentence % words, f"/graphs/{graph_id}/publication/", graph.author
        )


def _locked(row: QuerySet[Any]) -> QuerySet[Any]:
    return row.exclude(budget=None, budget_percent=0).select_for_update()


def _store_percent(row: QuerySet[Any], holder: Team | Publication) -> int:
    """Returns it, if it has just reached the warning or the limit."""
    percent = holder.percent_spent()
    if (this_month(), percent) != (holder.budget_month, holder.budget_percent):
        row.update(budget_month=this_month(), budget_percent=percent)
    return percent if any(holder.percent_used < mark <= percent for mark in (WARNING_PERCENT, 100)) else 0


def _warn(team_id: int | None, sentence: str, path: str, author: User | None = None) -> None:
    if not settings.MAIL_CONFIGURED:
        return
    owners = User.objects.filter(memberships__team=team_id, memberships__role=MemberRole.OWNER) if team_id else [author]
    text = "\n\n".join((sentence, _("At the limit, new runs are refused."), settings.PUBLIC_URL + path))
    for owner in owners:
        if owner and owner.is_active and owner.email:
            jobs.enqueue(WARN_OF_BUDGET, {"subject": " ".join(sentence.split()), "text": text, "to": owner.email})


async def _send(subject: str, text: str, to: str) -> None:
    try:
        await in_thread(EmailMessage(subject, text, to=[to]).send)
    except (OSError, ValueError) as error:
        logger.warning("A mail about a budget was not sent: %r", error)  # the pages warn too


WARN_OF_BUDGET = jobs.Job(name="warn_of_budget", queue="budgets", work=_send, recover=lambda: None, at_once=1)
