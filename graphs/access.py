"""The one place that decides who may do what. To an outsider a thing does not exist (404); too low a role is 403."""

from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import (
    DateTimeField,
    Exists,
    Expression,
    F,
    IntegerField,
    Model,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
    UUIDField,
    Value,
)
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.infra import pubsub
from graphs.infra.prepared import Prepared
from graphs.models import (
    ApiToken,
    Connection,
    Graph,
    Invitation,
    KnowledgeBase,
    MemberRole,
    Membership,
    Publication,
    Share,
    Team,
    own_team,
)
from graphs.models.budgets import this_month

Row = TypeVar("Row", bound=Model)


class Request(HttpRequest):
    """A request that has passed the sign-in middleware."""

    user: User


def graphs_of(user: User | Expression, need: MemberRole = MemberRole.VIEWER) -> QuerySet[Graph]:
    """The graphs in which the user has this role, deleted ones too, each with `team_role` and `share_role`."""
    user = Value(user.pk) if isinstance(user, User) else user
    memberships = Membership.objects.filter(user=user, role__gte=need)
    shares = Share.objects.filter(user=user, role__gte=need)
    rows = Graph.objects.annotate(
        reader=user,
        team_role=Subquery(memberships.filter(team=OuterRef("team")).values("role")),
        share_role=Subquery(shares.filter(graph=OuterRef("pk")).values("role")),
    )
    in_team = Q(team__in=memberships.values("team")) & (Q(shared=True) | Q(author=user))
    return rows.filter(in_team | Q(pk__in=shares.values("graph")))


def _budget_of(team: str) -> dict[str, F]:
    return {"team_month": F(f"{team}__budget_month"), "team_percent": F(f"{team}__budget_percent")}


_GRAPH = Prepared(
    lambda user, graph: graphs_of(user, MemberRole.CHAT).filter(pk=graph).annotate(**_budget_of("team")),
    IntegerField,
    UUIDField,
)
_PUBLICATION = Prepared(lambda graph: Publication.objects.filter(graph=graph), UUIDField)
_TOKEN_HOLDER = Prepared(
    lambda *token: User.objects.filter(pk__in=_valid_tokens(*token).values("user")), TextField, DateTimeField
)


def teams_of(user: User, need: MemberRole = MemberRole.VIEWER) -> QuerySet[Team]:
    return _with_role(Team.objects.order_by("name"), user, "pk", need)


def graph(user: User, graph_id: object, need: MemberRole = MemberRole.VIEWER, deleted: bool = False) -> Graph:
    row = _GRAPH.first(user.pk, graph_id)
    if row and role_in(row) < min(need, MemberRole.VIEWER) and not _PUBLICATION.first(graph_id):
        raise Http404  # who may only chat knows of no other graphs than those that are published
    return _checked(row if row and bool(row.deleted_at) == deleted else None, need)


def team(user: User, team_id: int, need: MemberRole = MemberRole.VIEWER) -> Team:
    return _load(teams_of(user, MemberRole.CHAT), team_id, need)


def may_build(user: User) -> bool:
    """See `graphs.accounts.building`."""
    return not Membership.objects.filter(user=user, team__home_of=user, role=MemberRole.CHAT).exists()


def builder(user: User) -> User:
    if not may_build(user):
        raise PermissionDenied(_("This account may only chat. The administrator can allow it to build."))
    return user


def team_to_build_in(user: User) -> Team:
    """The user's own, which is where things go when no team is named."""
    return own_team(builder(user))


def connection(user: User, connection_id: int, need: MemberRole) -> Connection:
    return _load(_with_role(Connection.objects.all(), user, "team"), connection_id, need)


def connection_to_sign_in(user: User, connection_id: int) -> Connection:
    """An editor signs in for the team. For themselves, so may any of its members, and whoever has been asked before."""
    if own := user.sign_ins.filter(connection__in=Connection.objects.filter(pk=connection_id, per_person=True)).first():
        return own.connection
    found = connection(user, connection_id, MemberRole.VIEWER)
    return found if found.per_person else _checked(found, MemberRole.EDITOR)


def connection_of_a_link(connection_id: int) -> Connection | None:
    """For a signed link, which a run has given its person. No link signs a team in."""
    return Connection.objects.filter(pk=connection_id, per_person=True).first()


def connections_without_own_sign_in(user: User) -> QuerySet[Connection]:
    rows = _with_role(Connection.objects.filter(per_person=True), user, "team")
    return rows.exclude(pk__in=user.sign_ins.values("connection")).select_related("team")


def knowledge(user: User, base_id: int, need: MemberRole = MemberRole.VIEWER) -> KnowledgeBase:
    return _load(_with_role(KnowledgeBase.objects.all(), user, "team"), base_id, need)


def may_read_knowledge(user: User | None, base: KnowledgeBase) -> bool:
    return user is not None and teams_of(user).filter(pk=base.team_id).exists()


def callable_graphs(team_id: int | None, user: User | None) -> QuerySet[Graph]:
    """The graphs that a graph of this team may call when this user runs it."""
    own = Q(pk__in=graphs_of(user).values("pk")) if user else Q(pk__in=[])
    return Graph.objects.filter(Q(shared=True) | own, team=team_id, deleted_at=None)


def publications_of(user: User) -> QuerySet[Publication]:
    return _publications().filter(graph__in=graphs_of(user, MemberRole.CHAT).values("pk"))


def reviewed_names(user: User) -> list[str]:
    """Of the published graphs that they can use, and that keep conversations for review."""
    return sorted(publications_of(user).filter(graph__keeps_for_review=True).values_list("name", flat=True))


def publication(user: User, graph_id: object) -> Publication:
    opened = graph(user, graph_id, MemberRole.CHAT)
    if not (published := _PUBLICATION.first(graph_id)):
        raise Http404
    published.graph = opened
    return published


def publication_by_link(link: str) -> Publication:
    rows = _with_an_open_link().annotate(**_budget_of("graph__team"))
    found: Any = get_object_or_404(rows, link=link)
    found.graph.team_month, found.graph.team_percent = found.team_month, found.team_percent
    return found


def links_resting_on(user: User) -> QuerySet[Publication]:
    """The open public links that only this user could revoke, and that close if the account is disabled."""
    return _with_an_open_link().exclude(pk__in=_with_an_open_link(without=user).values("pk"))


def has_the_link_of(linked_at: datetime | None, graph_id: UUID) -> bool:
    """Whether the graph's public link is open, and is the one that was made at that time."""
    return _with_an_open_link().filter(graph=graph_id, linked_at=linked_at).exists()


def team_is_over_budget(loaded: Graph) -> bool:
    """For a graph that this module loaded by itself or with its publication."""
    row: Any = loaded
    if row.team_month > this_month():  # it was stored while the clock was ahead
        return loaded.team.percent_used == 100
    return (row.team_month, row.team_percent) == (this_month(), 100)


def invitation(secret: str) -> Invitation | None:
    return Invitation.objects.filter(secret=secret, expires_at__gt=timezone.now(), invited_by__is_active=True).first()


def user_by_token(token: str) -> User | None:
    return _TOKEN_HOLDER.first(ApiToken.digest_of(token), timezone.now())


def api_token(token: str) -> ApiToken | None:
    """With its user."""
    return _valid_tokens(ApiToken.digest_of(token), timezone.now()).select_related("user").first()


def is_still_valid(token: ApiToken) -> bool:
    return _valid_tokens(token.digest, timezone.now()).exists()


def manager(token: ApiToken) -> User:
    """Its user, for anything but running what is published."""
    if token.scope != ApiToken.Scope.MANAGE:
        raise PermissionDenied("This token only runs published graphs. Make one with the scope “manage”.")
    return token.user


def _valid_tokens(digest: object, now: object) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(Q(expires_at=None) | Q(expires_at__gt=now), digest=digest, user__is_active=True)


def administrator(user: User) -> None:
    """Administers the server, which gives no access to anybody's graphs."""
    if not user.is_superuser:
        raise Http404


def role_in(loaded: Any) -> MemberRole:
    """The user's role in something that this module loaded."""
    if not isinstance(loaded, Graph):
        return MemberRole(loaded.role)
    row: Any = loaded
    is_author = row.author_id == row.reader
    in_team = (row.team_role or 0) if row.shared or is_author else 0
    # An author owns the graph for as long as they may edit in its team.
    return (
        MemberRole.OWNER
        if is_author and in_team >= MemberRole.EDITOR
        else MemberRole(max(in_team, row.share_role or 0))
    )


def role_of(user: User | None, graph_id: object) -> MemberRole | None:
    """Somebody's role in a graph, if they have one and can sign in."""
    row = _GRAPH.first(user.pk, graph_id) if user and user.is_active else None
    return role_in(row) if row and not row.deleted_at else None


def role_even_if_disabled(user: User, graph_id: object) -> MemberRole | None:
    """The role that somebody would have if their account were enabled and the graph not deleted."""
    row = _GRAPH.first(user.pk, graph_id)
    return role_in(row) if row else None


def edits_in_team(user: User, team_id: int) -> bool:
    return Membership.objects.filter(team=team_id, user=user, role__gte=MemberRole.EDITOR).exists()


def editors_of(graph: Graph) -> list[User]:
    members = Membership.objects.filter(team=graph.team_id, role__gte=MemberRole.EDITOR)
    shares = graph.shares.filter(role__gte=MemberRole.EDITOR)
    people = User.objects.filter(Q(pk__in=members.values("user")) | Q(pk__in=shares.values("user")))
    return [user for user in people if (role_of(user, graph.pk) or 0) >= MemberRole.EDITOR]


def owns_team_of(loaded: Graph) -> bool:
    return getattr(loaded, "team_role", None) == MemberRole.OWNER


def graph_changed(graph_id: object) -> None:
    """Has the graph's open sockets check their access again."""
    pubsub.publish_on_commit(pubsub.graph_topic(graph_id), {"type": "access"})


def _publications() -> QuerySet[Publication]:
    return Publication.objects.filter(graph__deleted_at=None).select_related("graph")


def _with_an_open_link(without: User | None = None) -> QuerySet[Publication]:
    """A link answers only while somebody who could revoke it can sign in."""
    members = Membership.objects.filter(team=OuterRef("graph__team"), user__is_active=True)
    if without:
        members = members.exclude(user=without)
    author_owns = Exists(members.filter(user=OuterRef("graph__author"), role__gte=MemberRole.EDITOR))
    team_owns = Q(graph__shared=True) & Exists(members.filter(role=MemberRole.OWNER))
    return _publications().exclude(link="").filter(author_owns | team_owns)


def _with_role(rows: QuerySet[Row], user: User, team_field: str, need: MemberRole = MemberRole.VIEWER) -> QuerySet[Row]:
    role = Membership.objects.filter(user=user, team=OuterRef(team_field)).values("role")
    mine = Membership.objects.filter(user=user, role__gte=need).values("team")
    return rows.filter(**{f"{team_field}__in": mine}).annotate(role=Subquery(role))


def _load(rows: QuerySet[Row], key: object, need: MemberRole) -> Row:
    return _checked(rows.filter(pk=key).first(), need)


def _checked(row: Row | None, need: MemberRole) -> Row:
    if row is None:
        raise Http404
    if role_in(row) < need:
        raise PermissionDenied
    return row
