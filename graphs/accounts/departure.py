"""Removes an account, and settles what becomes of its teams and graphs."""

from typing import NamedTuple
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet

from graphs import removing
from graphs.models import Graph, Identity, MemberRole, Membership, Share, Team
from graphs.teams import inheritance, membership
from graphs.teams.inheritance import GraphFate
from graphs.teams.triggers import RunningTrigger


class TeamFate(NamedTuple):
    team: Team
    ends: bool  # nobody else is in it
    new_owner: Membership | None
    graphs: list[GraphFate]  # all of them if the team ends, and otherwise the account's private ones


class Departure(NamedTuple):
    """What removing an account does."""

    teams: list[TeamFate]
    stopped_triggers: list[RunningTrigger]


def departure_of(user: User) -> Departure:
    """Changes nothing. In a transaction that has called `lock_teams`, it is exactly what `remove_account` will do."""
    members = user.memberships.select_related("team", "user").order_by("team__name", "pk")
    teams = [_fate_of_team(member) for member in members]
    graphs = [fate for team in teams for fate in team.graphs]
    return Departure(teams, membership.triggers_stopped(graphs, user, Graph.objects.all()))


def lock_teams(user: User) -> None:
    list(Team.objects.select_for_update().filter(pk__in=user.memberships.values("team")).order_by("pk"))


@transaction.atomic
def remove_account(user: User) -> None:
    lock_teams(user)
    for fate in departure_of(user).teams:
        if fate.new_owner:
            membership.set_role(fate.new_owner, MemberRole.OWNER)
        # Those that nobody keeps go with their team, if it ends.
        inheritance.settle([graph for graph in fate.graphs if graph.keeper or not fate.ends])
        if fate.ends:
            membership.end_team(fate.team)
    erase_account(user)


def erase_account(user: User) -> None:
    """Its conversations may take a while to go. Its name, its address and its company identity are free at once."""
    membership.access_changed(user.pk)
    for kind in (Membership, Share, Identity):
        kind.objects.filter(user=user).delete()
    User.objects.filter(pk=user.pk).update(is_active=False, username=f"removed-{uuid4().hex}", email="", password="!")
    removing.remove(user)


def teams_without_an_owner() -> QuerySet[Team]:
    """Those in which somebody who can sign in is left, but no owner who can.

    The own team of an account that may not build has no owner on purpose, and is not listed.
    """
    active = Membership.objects.filter(user__is_active=True)
    teams = Team.objects.filter(pk__in=active.values("team"))
    teams = teams.exclude(pk__in=active.filter(team__home_of=F("user")).values("team"))
    return teams.exclude(pk__in=active.filter(role=MemberRole.OWNER).values("team")).order_by("name")


def _fate_of_team(member: Membership) -> TeamFate:
    others = member.team.memberships.exclude(pk=member.pk).select_related("user")
    ends = not others.exists()
    # Who may only chat has never been trusted with the graphs. The administrator then names an owner.
    successor = others.exclude(role=MemberRole.CHAT).order_by("-user__is_active", "-role", "pk").first()
    needs_owner = member.role == MemberRole.OWNER and successor and successor.role != MemberRole.OWNER
    graphs = member.team.graphs.order_by("name", "pk") if ends else membership.private_graphs(member)
    fates = [inheritance.fate_of(graph, member.user, account_stays=False, team_stays=not ends) for graph in graphs]
    return TeamFate(member.team, ends, successor if needs_owner else None, fates)
