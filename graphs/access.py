"""The one place that decides who may do what. To an outsider a thing does not exist (404); too low a role is 403."""

from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Model, OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest

from graphs.models import Connection, Graph, KnowledgeBase, Membership, Role, Team

Row = TypeVar("Row", bound=Model)


class Request(HttpRequest):
    """A request that has passed the sign-in middleware."""

    user: User


def graphs_of(user: User) -> QuerySet[Graph]:
    """The graphs that the user may open, deleted ones too, each with `role`."""
    return _with_role(Graph.objects.all(), user, "team")


def teams_of(user: User) -> QuerySet[Team]:
    return _with_role(Team.objects.order_by("name"), user, "pk")


def graph(user: User, graph_id: object, need: Role = Role.VIEWER, deleted: bool = False) -> Graph:
    return _load(graphs_of(user).filter(deleted_at__isnull=not deleted), graph_id, need)


def team(user: User, team_id: int, need: Role = Role.VIEWER) -> Team:
    return _load(teams_of(user), team_id, need)


def connection(user: User, connection_id: int, need: Role) -> Connection:
    return _load(_with_role(Connection.objects.all(), user, "team"), connection_id, need)


def knowledge(user: User, base_id: int, need: Role = Role.VIEWER) -> KnowledgeBase:
    return _load(_with_role(KnowledgeBase.objects.all(), user, "team"), base_id, need)


def callable_graphs(team_id: int | None, user: User | None) -> QuerySet[Graph]:
    """The graphs that a graph of this team may call when this user runs it."""
    return Graph.objects.filter(team=team_id, deleted_at=None)


def administrator(user: User) -> None:
    """Administers the server, which gives no access to anybody's graphs."""
    if not user.is_superuser:
        raise Http404


def role_in(loaded: Any) -> Role:
    """The user's role in something that this module loaded."""
    return Role(loaded.role)


def _with_role(rows: QuerySet[Row], user: User, team_field: str) -> QuerySet[Row]:
    role = Membership.objects.filter(user=user, team=OuterRef(team_field)).values("role")
    mine = Membership.objects.filter(user=user).values("team")
    return rows.filter(**{f"{team_field}__in": mine}).annotate(role=Subquery(role))


def _load(rows: QuerySet[Row], key: object, need: Role) -> Row:
    row = rows.filter(pk=key).first()
    if row is None:
        raise Http404
    if role_in(row) < need:
        raise PermissionDenied
    return row
