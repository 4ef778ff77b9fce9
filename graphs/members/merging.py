"""Makes one account of two that belong to the same person."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.deletion import get_candidate_relations_to_delete

from graphs.members import building, departure, membership
from graphs.models import Membership, Share, Team, own_team
from graphs.teams import access


@transaction.atomic
def merge(absorbed: User, kept: User) -> None:
    """Every row that names `absorbed`, in any table, names `kept` afterwards, and `absorbed` is gone."""
    departure.lock_teams(absorbed)
    if access.may_build(absorbed) or access.may_build(kept):
        building.allow(absorbed)
        building.allow(kept)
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


# Tables in which both accounts may have a row where only one may be. Each function removes that clash.
UNIQUE_PER_USER: dict[str, Callable[[User, User], None]] = {
    "graphs.Team": _give_up_own_team,
    "graphs.Membership": _keep_higher_role(Membership, "team_id"),
    "graphs.Share": _keep_higher_role(Share, "graph_id"),
    "auth.User_groups": lambda absorbed, _kept: absorbed.groups.clear(),  # Provod uses neither of these
    "auth.User_user_permissions": lambda absorbed, _kept: absorbed.user_permissions.clear(),
}
