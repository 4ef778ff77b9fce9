"""Makes one account of two that belong to the same person."""

from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, Q, QuerySet, Value, When
from django.db.models.deletion import get_candidate_relations_to_delete
from django.db.models.functions import MD5, Concat, Length
from django.db.models.lookups import LessThanOrEqual

from graphs import access
from graphs.accounts import building, departure
from graphs.models import Graph, Membership, Share, Team, own_team
from graphs.teams import membership


@transaction.atomic
def merge(absorbed: User, kept: User) -> None:
    """Every row that names `absorbed`, in any table, names `kept` afterwards, and `absorbed` is gone."""
    departure.lock_teams(absorbed)
    if access.may_build(absorbed) or access.may_build(kept):
        building.allow(absorbed)
        building.allow(kept)
    _keep_customers_apart(absorbed, kept)
    for relation in relations_to_users():
        if prepare := UNIQUE_PER_USER.get(relation.related_model._meta.label):
            prepare(absorbed, kept)
        rows = relation.related_model._base_manager.filter(**{relation.field.name: absorbed})
        rows.update(**{relation.field.name: kept})
    kept.email = kept.email or absorbed.email
    kept.is_superuser |= absorbed.is_superuser
    kept.save(update_fields=["email", "is_superuser"])
    departure.erase_account(absorbed)


def relations_to_users() -> list[Any]:
    """Those with no reverse accessor too. Teams come first, while the memberships still tell whose they are."""
    return sorted(get_candidate_relations_to_delete(User._meta), key=lambda relation: relation.related_model != Team)


def graphs_with_customers_of_both(absorbed: User, kept: User) -> QuerySet[Graph]:
    """Those to which the programs of each account have named people. One key may stand for two."""
    graphs = Graph.objects.order_by("name", "pk")
    for account in (absorbed, kept):
        state, conversations = (rows.values("graph") for rows in _rows_of_customers(account))
        graphs = graphs.filter(Q(pk__in=state) | Q(pk__in=conversations))
    return graphs


def _keep_customers_apart(absorbed: User, kept: User) -> None:
    """Its programs would go on to name the other account's customers, so their tokens end."""
    if graphs := list(graphs_with_customers_of_both(absorbed, kept)):
        absorbed.api_tokens.all().delete()
        prefix = f"{absorbed.username}:"
        for rows in _rows_of_customers(absorbed):
            # A key that would become too long gives way to its digest. Cutting it might make two keys the same.
            room = rows.model._meta.get_field("person").max_length - len(prefix)
            key = Case(When(LessThanOrEqual(Length("person"), room), then="person"), default=MD5("person"))
            rows.filter(graph__in=graphs).update(person=Concat(Value(prefix), key))


def _rows_of_customers(account: User) -> list[QuerySet[Any]]:
    """State, and conversations. Both belong to the `chat` app, which this one cannot import. See `chat.people`."""
    state, conversations = (apps.get_model("chat", table)._base_manager for table in ("UserState", "Conversation"))
    rows = (state.all(), conversations.exclude(origin="schedule"))
    return [each.filter(user=account).exclude(person__in=("", "@me")) for each in rows]


def _give_up_own_team(absorbed: User, _kept: User) -> None:
    """It stays as an ordinary team, so that its connections, links and triggers go on working."""
    team = own_team(absorbed)
    Team.objects.filter(pk=team.pk).update(home_of=None)
    if building.is_unused(team):
        membership.end_team(team)


def _keep_higher_role(model: type[Membership | Share], place: str) -> Callable[[User, User], None]:
    def prepare(absorbed: User, kept: User) -> None:
        for row in model.objects.filter(user=absorbed):
            twin = model.objects.filter(user=kept, **{place: getattr(row, place)})
            if twin.exists():
                twin.filter(role__lt=row.role).update(role=row.role)
                row.delete()

    return prepare


def _keep_own_sign_ins(absorbed: User, kept: User) -> None:
    absorbed.sign_ins.filter(is_shared=False, connection__in=kept.sign_ins.values("connection")).delete()


# Tables in which both accounts may have a row where only one may be. Each function removes that clash.
UNIQUE_PER_USER: dict[str, Callable[[User, User], None]] = {
    "graphs.Team": _give_up_own_team,
    "graphs.Membership": _keep_higher_role(Membership, "team_id"),
    "graphs.Share": _keep_higher_role(Share, "graph_id"),
    "graphs.SignIn": _keep_own_sign_ins,
    "auth.User_groups": lambda absorbed, _kept: absorbed.groups.clear(),  # Provod uses neither of these
    "auth.User_user_permissions": lambda absorbed, _kept: absorbed.user_permissions.clear(),
}
