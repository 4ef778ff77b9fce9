"""Who is in a team. Every change tells the person's open sockets to check their access again."""

from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from graphs import access, removing
from graphs.engine.phrases import Failure, _
from graphs.infra import pubsub
from graphs.models import Graph, Invitation, MemberRole, Membership, Share, Team, own_team
from graphs.teams import inheritance
from graphs.teams.inheritance import GraphFate
from graphs.teams.triggers import RunningTrigger, running_triggers


class Losses(NamedTuple):
    """What a lower role, leaving a team or deleting it takes away."""

    graphs: list[GraphFate]
    stopped_triggers: list[RunningTrigger]


def losses_of(member: Membership, role: MemberRole | None) -> Losses:
    """Changes nothing. With no role, the member leaves, and loses their shares in the team's graphs too."""
    if role is not None and role >= MemberRole.EDITOR:
        return Losses([], [])
    # Their private graphs cannot stay theirs here: nobody could change them, or revoke their links.
    fates = [
        inheritance.fate_of(graph, member.user, account_stays=True, team_stays=True) for graph in private_graphs(member)
    ]
    closing = member.team.graphs.all()
    if role is not None:
        shares = Share.objects.filter(user=member.user, role=MemberRole.EDITOR)
        closing = closing.exclude(pk__in=shares.values("graph"))
    return Losses(fates, triggers_stopped(fates, member.user, closing))


def losses_by_deleting(team: Team) -> Losses:
    """Changes nothing. Private graphs outlive the team, and all others are deleted with it."""
    fates = [
        inheritance.fate_of(graph, member.user, account_stays=True, team_stays=False)
        for member in team.memberships.select_related("user").order_by("pk")
        for graph in private_graphs(member)
    ]
    others = team.graphs.exclude(pk__in=[fate.graph.pk for fate in fates]).order_by("name", "pk")
    fates += [GraphFate(graph, keeper=None, stays_in_team=False, copies=[]) for graph in others]
    return Losses(fates, running_triggers(team.graphs.all()))


def triggers_stopped(fates: list[GraphFate], user: User, closing: QuerySet[Graph]) -> list[RunningTrigger]:
    """Everybody's on the graphs that move, go or lose their past, and the user's on those that they cannot edit now."""
    going = [fate.graph.pk for fate in fates if not (fate.stays_in_team and fate.keeps_its_past)]
    return running_triggers(Graph.objects.filter(pk__in=going)) + running_triggers(closing.exclude(pk__in=going), user)


def private_graphs(member: Membership) -> QuerySet[Graph]:
    return Graph.objects.filter(team=member.team_id, author=member.user_id, shared=False).order_by("name", "pk")


def lock_team(team_id: int) -> None:
    """Until the transaction ends, nobody else changes its members or adds a graph to it."""
    Team.objects.select_for_update().filter(pk=team_id).first()


@transaction.atomic
def create_team(name: str, owner: User) -> Team:
    team = Team.objects.create(name=name)
    Membership.objects.create(team=team, user=owner, role=MemberRole.OWNER)
    return team


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """A member who has that role already, or a higher one, keeps it and leaves the link unspent."""
    lock_team(invitation.team_id)  # so that two clicks come one by one
    if Membership.objects.filter(team=invitation.team, user=user, role__gte=invitation.role).exists():
        return
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Failure(_("This invitation has just been used."))
    Membership.objects.update_or_create(team=invitation.team, user=user, defaults={"role": invitation.role})
    access_changed(user.pk)


@transaction.atomic
def set_role(member: Membership, role: MemberRole) -> None:
    if role is not MemberRole.OWNER:
        _step_down(member)
    inheritance.settle(losses_of(member, role).graphs)
    member.role = role
    member.save(update_fields=["role"])
    access_changed(member.user_id)


@transaction.atomic
def hand_over(owner: Membership, heir: Membership) -> None:
    set_role(heir, MemberRole.OWNER)
    set_role(owner, MemberRole.EDITOR)


@transaction.atomic
def remove(member: Membership) -> None:
    _step_down(member)
    inheritance.settle(losses_of(member, None).graphs)
    member.delete()
    Share.objects.filter(graph__team=member.team, user=member.user).delete()
    access_changed(member.user_id)


@transaction.atomic
def delete_team(team: Team) -> None:
    if team.home_of_id:
        raise Failure(_("Everybody keeps a team of their own, so this one cannot be deleted."))
    lock_team(team.pk)
    inheritance.settle([fate for fate in losses_by_deleting(team).graphs if fate.keeper])
    end_team(team)


def end_team(team: Team) -> None:
    """With all that it holds. Every way to that closes at once."""
    for graph_id in team.graphs.values_list("pk", flat=True):
        access.graph_changed(graph_id)
    inheritance.keep_called_versions(team.graphs.all())
    team.memberships.all().delete()
    team.invitations.all().delete()
    Share.objects.filter(graph__team=team).delete()
    team.graphs.update(deleted_at=timezone.now())
    removing.remove(team)


def other_owners(member: Membership) -> QuerySet[Membership]:
    """A disabled owner can look after nothing, and so does not count."""
    owners = Membership.objects.filter(team=member.team_id, role=MemberRole.OWNER, user__is_active=True)
    return owners.exclude(pk=member.pk)


def access_changed(user_id: object) -> None:
    pubsub.publish_on_commit(pubsub.user_topic(user_id), {"type": "access"})


@receiver(post_save, sender=User)
def account_changed(instance: User, update_fields: frozenset[str] | None, **signal: Any) -> None:
    """A new password is how one shuts out an intruder, in whichever way it was set."""
    if update_fields != {"last_login"}:
        access_changed(instance.pk)


def _step_down(member: Membership) -> None:
    team = Team.objects.select_for_update().get(pk=member.team_id)
    member.refresh_from_db(fields=["role"])
    if member.role == MemberRole.OWNER and not other_owners(member).exists():
        raise Failure(_("A team needs an owner. Hand it over first."))
    if team.home_of_id == member.user_id and member.role != MemberRole.OWNER:  # they would own the next one
        raise Failure(_("This account may only chat. The administrator can allow it to build."))
    team.invitations.filter(invited_by=member.user).delete()  # or they could let themselves back in
    if team.home_of_id == member.user_id:
        Team.objects.filter(pk=team.pk).update(home_of=None)
        own_team(member.user)
