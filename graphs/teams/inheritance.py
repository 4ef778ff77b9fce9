"""What becomes of a graph that cannot stay as it is, because its author or its team is going.

Whoever has worked on it keeps it: one person gets the graph itself, and the others keep their share or get a copy.
Somebody who is no longer in its team and no longer has a share was shut out on purpose, and gets nothing.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from graphs import access, removing
from graphs.editing import edits, library, versions
from graphs.models import Graph, MemberRole, Publication, Share, Team, Version, own_team
from graphs.teams.moving import close_past, contributors, move_graph


@dataclass(frozen=True)
class Copy:
    user: User
    revision: int | None = None  # for somebody who cannot open the graph now: the last one that they worked on
    stays_in_team: bool = False  # otherwise it goes to the user's own team


@dataclass(frozen=True)
class GraphFate:
    graph: Graph
    keeper: User | None  # its author from now on. With none, it is deleted
    stays_in_team: bool  # otherwise it moves to the keeper's own team, which ends its shares and its publication
    copies: list[Copy]
    keeps_its_past: bool = True  # its keeper could read its triggered runs and tests already


def fate_of(graph: Graph, leaver: User, *, account_stays: bool, team_stays: bool) -> GraphFate:
    """Changes nothing. `settle` carries it out."""
    members = graph.team.memberships.filter(role__gte=MemberRole.VIEWER).values_list("user", flat=True)
    shares = graph.shares.filter(role__gte=MemberRole.VIEWER).values_list("user", flat=True)
    trusted = {*members, *shares} - {leaver.pk}
    last_revisions = {user: revision for user, revision in contributors(graph).items() if user.pk in trusted}
    roles = {user: access.role_even_if_disabled(user, graph.pk) or 0 for user in last_revisions}
    editors = [user for user, role in roles.items() if role >= MemberRole.EDITOR]
    in_team = {user for user in roles if team_stays and access.edits_in_team(user, graph.team_id)}

    # While its author has an account, the graph goes to nobody who cannot edit it already.
    heirs = [user for user in editors if user.is_active] if account_stays else list(roles)
    heirs.sort(key=lambda user: (not user.is_active, user not in editors, user not in in_team))
    keeper = heirs[0] if heirs else leaver if account_stays else None
    stays = keeper in in_team

    copies = [
        Copy(user, revision if roles[user] < MemberRole.VIEWER else None, user in in_team)
        for user, revision in last_revisions.items()
        if user != keeper and not (stays and user in editors)
    ]
    if account_stays and keeper != leaver:
        copies.append(Copy(leaver))
    keeps_its_past = keeper == leaver or keeper in editors
    return GraphFate(graph, keeper, stays, [] if graph.deleted_at else copies, keeps_its_past)


def settle(fates: list[GraphFate]) -> None:
    """Of graphs of one team. Those that one person gets go on calling one another, though their names may change."""
    received: defaultdict[User, list[_Received]] = defaultdict(list)
    for fate in fates:
        for each in _settle_one(fate):
            received[each.user].append(each)
    for graphs in received.values():
        for each in graphs:
            _follow_new_names(each, graphs)


class _Received(NamedTuple):
    """A graph that somebody keeps, or a copy."""

    user: User
    graph: Graph
    old_name: str


def _settle_one(fate: GraphFate) -> list[_Received]:
    graph, old_team, old_name = fate.graph, fate.graph.team, fate.graph.name
    if fate.keeper is None:
        _delete(graph)
        return []
    received = [_Received(fate.keeper, graph, old_name)]
    if fate.stays_in_team:
        graph.revise(author=fate.keeper)
        if not fate.keeps_its_past:
            close_past(graph)
        access.graph_changed(graph.pk)
    else:
        was_theirs = graph.author_id == fate.keeper.pk
        graph.revise(shared=False)  # the keeper's own team may have members who never saw it
        move_graph(graph, own_team(fate.keeper), fate.keeper, with_its_past=fate.keeps_its_past)
        _keep_within_reach(graph, fate.keeper, MemberRole.VIEWER if was_theirs else MemberRole.EDITOR)
    for copy in fate.copies:
        content = replace(versions.records_at(graph, copy.revision or graph.revision).to_graph(), name=old_name)
        team = old_team if copy.stays_in_team else own_team(copy.user)
        received.append(_Received(copy.user, library.create_graph(team, copy.user, content, shared=False), old_name))
        _keep_within_reach(received[-1].graph, copy.user, MemberRole.VIEWER)
    return received


def _follow_new_names(caller: _Received, others: list[_Received]) -> None:
    """Under its old name, it would call whichever graph of the new team had that name already."""
    beside_it = (each for each in others if each.graph.team_id == caller.graph.team_id and not each.graph.deleted_at)
    new_names = {each.old_name: each.graph.name for each in beside_it if each.old_name != each.graph.name}
    if new_names:
        edits.follow_renames(caller.graph, caller.user, "graph", new_names)


def _keep_within_reach(graph: Graph, user: User, role: MemberRole) -> None:
    """An account that may not build cannot open its own team's graphs, except through a share."""
    if not access.edits_in_team(user, graph.team_id):
        Share.objects.create(graph=graph, user=user, role=role)


def _delete(graph: Graph) -> None:
    graph.shares.all().delete()
    library.delete(graph)
    keep_called_versions(Graph.objects.filter(pk=graph.pk))
    removing.remove_from_team(graph)


def keep_called_versions(going: QuerySet[Graph]) -> None:
    """If a graph that stays was published with a version of one of these, all of that one's versions are kept.

    They pass to an empty, deleted graph in the caller's team, which nobody can open. All else goes with their own.
    """
    graph_by_version = dict(Version.objects.filter(graph__in=going).values_list("pk", "graph"))
    staying = Publication.objects.exclude(graph__in=going).exclude(graph__team__in=removing.keys_being_removed(Team))
    teams = {
        graph_by_version[version]: team_id
        for team_id, called in staying.values_list("graph__team", "called")
        for version in called.values()
        if version in graph_by_version
    }
    for graph in Graph.objects.filter(pk__in=teams):
        holder = Graph.objects.create(team_id=teams[graph.pk], name=graph.name, shared=False, deleted_at=timezone.now())
        graph.versions.update(graph=holder)
