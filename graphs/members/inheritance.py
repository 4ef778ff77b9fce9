"""What becomes of a graph that cannot stay as it is, because its author or its team is going.

Whoever has worked on it keeps it: one person gets the graph itself, and the others keep their share or get a copy.
Somebody who is no longer in its team and no longer has a share was shut out on purpose, and gets nothing.
"""

from dataclasses import dataclass, replace

from django.contrib.auth.models import User

from graphs import removing
from graphs.editing import library, versions
from graphs.models import Graph, MemberRole, Publication, Share, own_team
from graphs.teams import access
from graphs.teams.moving import contributors, move_graph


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
    return GraphFate(graph, keeper, stays, [] if graph.deleted_at else copies)


def settle(fate: GraphFate) -> None:
    graph, old_team, old_name = fate.graph, fate.graph.team, fate.graph.name
    if fate.keeper is None:
        _delete(graph)
        return
    if fate.stays_in_team:
        graph.revise(author=fate.keeper)
        access.graph_changed(graph.pk)
    else:
        was_theirs = graph.author_id == fate.keeper.pk
        read_its_past = was_theirs or (access.role_even_if_disabled(fate.keeper, graph.pk) or 0) >= MemberRole.EDITOR
        graph.revise(shared=False)  # the keeper's own team may have members who never saw it
        move_graph(graph, own_team(fate.keeper), fate.keeper, with_its_past=read_its_past)
        _keep_within_reach(graph, fate.keeper, MemberRole.VIEWER if was_theirs else MemberRole.EDITOR)
    for copy in fate.copies:
        content = replace(versions.records_at(graph, copy.revision or graph.revision).to_graph(), name=old_name)
        team = old_team if copy.stays_in_team else own_team(copy.user)
        _keep_within_reach(library.create_graph(team, copy.user, content, shared=False), copy.user, MemberRole.VIEWER)


def _keep_within_reach(graph: Graph, user: User, role: MemberRole) -> None:
    """An account that may not build cannot open its own team's graphs, except through a share."""
    if not access.edits_in_team(user, graph.team_id):
        Share.objects.create(graph=graph, user=user, role=role)


def _delete(graph: Graph) -> None:
    """If another graph was published with a frozen copy of it, its rows stay for that, where nobody can open them."""
    frozen = set(graph.versions.values_list("pk", flat=True))
    others = Publication.objects.filter(graph__team=graph.team_id).exclude(graph=graph)
    graph.shares.all().delete()
    library.delete(graph)
    if not any(frozen & set(each.called.values()) for each in others):
        removing.remove_from_team(graph)
