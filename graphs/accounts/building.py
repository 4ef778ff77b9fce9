"""Whether an account may build: keep graphs in its own team, and make other teams.

The answer is stored as the account's role in its own team, which is "chat only" instead of "owner" for one that may
not. So every check of access applies it. Roles that the owners of other teams give are not affected.
"""

from django.contrib.auth.models import User

from graphs.models import MemberRole, Team, own_team
from graphs.teams import membership


def allow(user: User) -> None:
    _set_own_role(user, MemberRole.OWNER)


def forbid(user: User) -> None:
    """Does nothing once its own team is in use, since the account would be shut out of its work."""
    if is_unused(own_team(user)):
        _set_own_role(user, MemberRole.CHAT)


def is_unused(team: Team) -> bool:
    contents = (team.graphs, team.connections, team.knowledge_bases, team.invitations, team.local_servers)
    return team.memberships.count() <= 1 and not any(rows.exists() for rows in contents)


def _set_own_role(user: User, role: MemberRole) -> None:
    own_team(user).memberships.filter(user=user).update(role=role)
    membership.access_changed(user.pk)
