"""Removes an account, and settles what becomes of its teams and graphs."""

from typing import NamedTuple
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from graphs import removing
from graphs.editing import library
from graphs.members import membership
from graphs.models import Graph, Identity, MemberRole, Membership, Publication, Share, Team
from graphs.teams.moving import hand_to


class Fate(NamedTuple):
    """What removing an account does to one of its teams."""

    team: Team
    ends: bool  # nobody else is in it
    new_owner: Membership | None
    private_graphs: list[tuple[Graph, User | None]]  # each with its heir. One that has none is deleted

    @property
    def heirs(self) -> list[User]:
        return [heir for _graph, heir in self.private_graphs if heir]

    @property
    def graphs_lost(self) -> int:
        return len(self.private_graphs) - len(self.heirs)

    @property
    def graphs_that_others_lose(self) -> int:
        """Of those that are deleted, the ones that are shared with somebody or have a public link."""
        lost = self.team.graphs.filter(deleted_at=None)
        if not self.ends:
            lost = lost.filter(pk__in=[graph.pk for graph, heir in self.private_graphs if not heir])
        return lost.filter(Q(shares__isnull=False) | Q(publication__link__gt="")).distinct().count()


def fates(user: User) -> list[Fate]:
    return [_fate(member) for member in user.memberships.select_related("team").order_by("team__name")]


@transaction.atomic
def remove_account(user: User) -> None:
    list(Team.objects.select_for_update().filter(pk__in=user.memberships.values("team")).order_by("pk"))
    for fate in fates(user):
        if fate.ends:
            membership.end_team(fate.team)
            continue
        if fate.new_owner:
            membership.set_role(fate.new_owner, MemberRole.OWNER)
        for graph, heir in fate.private_graphs:
            if heir:
                hand_to(graph, heir)
            else:
                _delete(graph)
    membership.access_changed(user.pk)
    _shut_out(user)
    removing.remove(user)


def teams_without_an_owner() -> QuerySet[Team]:
    """Those in which somebody who can sign in is left, but no owner who can."""
    active = Membership.objects.filter(user__is_active=True)
    teams = Team.objects.filter(pk__in=active.values("team"))
    return teams.exclude(pk__in=active.filter(role=MemberRole.OWNER).values("team")).order_by("name")


def _shut_out(user: User) -> None:
    """Its conversations may take a while to go. Its name, its address and its company identity are free at once."""
    for kind in (Membership, Share, Identity):
        kind.objects.filter(user=user).delete()
    User.objects.filter(pk=user.pk).update(is_active=False, username=f"removed-{uuid4().hex}", email="", password="!")


def _delete(graph: Graph) -> None:
    """If another graph was published with a frozen copy of it, its rows stay for that, where nobody can open them."""
    versions = set(graph.versions.values_list("pk", flat=True))
    others = Publication.objects.filter(graph__team=graph.team_id).exclude(graph=graph)
    graph.shares.all().delete()
    library.delete(graph)
    if not any(versions & set(each.called.values()) for each in others):
        removing.remove_from_team(graph)


def _fate(member: Membership) -> Fate:
    others = member.team.memberships.exclude(pk=member.pk).select_related("user")
    # Who may only chat has never been trusted with the graphs. The administrator then names an owner.
    successor = others.exclude(role=MemberRole.CHAT).order_by("-user__is_active", "-role", "pk").first()
    needs_owner = member.role == MemberRole.OWNER and successor and successor.role != MemberRole.OWNER
    return Fate(member.team, not others.exists(), successor if needs_owner else None, membership.private_graphs(member))
