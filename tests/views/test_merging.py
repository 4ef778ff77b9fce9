"""Two accounts of one person become one, and no table is forgotten."""

from django.contrib.auth.models import User

from graphs import access
from graphs.accounts import building, merging
from graphs.models import ApiToken, MemberRole, Team, own_team
from tests.views.test_control import edit, link_answers, make, open_to_anyone


def rows_naming(user_id):
    counts = {
        f"{relation.related_model._meta.label}.{relation.field.name}": relation.related_model._base_manager.filter(
            **{relation.field.name: user_id}
        ).count()
        for relation in merging.relations_to_users()
    }
    return {name: count for name, count in counts.items() if count}


def is_unique_by(field):
    meta = field.model._meta
    sets = [*meta.unique_together, *(getattr(constraint, "fields", ()) for constraint in meta.constraints)]
    return field.unique or any(field.name in names for names in sets)


def test_every_table_that_is_unique_by_user_has_a_rule_for_merging():
    unique = {each.related_model._meta.label for each in merging.relations_to_users() if is_unique_by(each.field)}
    assert unique == set(merging.UNIQUE_PER_USER)


def test_every_row_that_named_one_account_names_the_other(world):
    absorbed, kept = world.people["owner"], User.objects.create_user("kept")
    edit(world.graph, absorbed)
    ApiToken.issue(absorbed, "script")
    before = rows_naming(absorbed.pk)
    merging.merge(absorbed, kept)
    assert (rows_naming(absorbed.pk), rows_naming(kept.pk)) == ({}, before)
    assert not User.objects.filter(pk=absorbed.pk).exists()


def test_the_higher_of_two_roles_holds(team, ada, bob):
    other = User.objects.create_user("other")
    graph = make(own_team(other), other)
    graph.shares.create(user=ada, role=MemberRole.VIEWER)
    graph.shares.create(user=bob, role=MemberRole.EDITOR)
    merging.merge(ada, bob)
    assert (team.memberships.get().role, graph.shares.get().role) == (MemberRole.OWNER, MemberRole.EDITOR)


def test_an_own_team_that_is_in_use_stays_whole_with_its_link(ada, bob):
    open_to_anyone(graph := make(own_team(bob), bob, shared=False), bob)
    home = own_team(ada)
    merging.merge(bob, ada)
    assert (access.role_of(ada, graph.pk), link_answers(), own_team(ada)) == (MemberRole.OWNER, True, home)


def test_an_account_that_may_not_build_leaves_no_team_and_takes_no_right_away(ada):
    building.forbid(chatter := User.objects.create_user("chatter"))
    merging.merge(chatter, ada)
    assert (access.may_build(ada), Team.objects.count()) == (True, 1)
