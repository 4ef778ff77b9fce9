"""An account that was made only to chat builds nothing, by any way in, until the administrator allows it."""

from importlib import import_module

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from graphs import access
from graphs.accounts import building, departure
from graphs.models import Graph, MemberRole, Team, own_team
from graphs.publishing import launches
from tests.support.graphs import document
from tests.support.programs import Program
from tests.support.server import PASSWORD
from tests.views.test_control import edit, make, post

SENTENCE = "may only chat"


def invited(team, role, name="eve"):
    invitation = team.invitations.create(invited_by=team.memberships.first().user, role=role)
    client = Client()
    post(client, "join", invitation.secret, username=name, password1=PASSWORD, password2=PASSWORD)
    user = User.objects.get(username=name)
    user.client = client
    return user


@pytest.fixture
def eve(team):
    return invited(team, MemberRole.CHAT)


def test_no_page_lets_it_build_until_the_administrator_allows_it(eve, admin_client):
    home, teams = own_team(eve), Team.objects.count()
    attempts = [
        reverse("graph_new", args=[home.pk]),
        reverse("graph_import", args=[home.pk]),
        reverse("knowledge_bases", args=[home.pk]),
        reverse("connection_new", args=[home.pk, "openai"]),
        reverse("invite", args=[home.pk]),
        reverse("team_new"),
    ]
    assert {eve.client.post(url, {"name": "Mine", "role": 3}).status_code for url in attempts} == {403}
    assert SENTENCE in post(eve.client, "team_leave", home.pk)
    assert SENTENCE in eve.client.get(reverse("graphs", args=[home.pk])).text
    assert (Graph.objects.count(), Team.objects.count(), own_team(eve)) == (0, teams, home)
    assert not departure.teams_without_an_owner()

    post(admin_client, "administration_account", eve.pk, turn_on="building")
    post(eve.client, "graph_new", home.pk, example="chat")
    assert "lose access to its work" in post(admin_client, "administration_account", eve.pk, turn_off="building")
    assert access.role_of(eve, home.graphs.get().pk) == MemberRole.OWNER


async def test_no_token_lets_it_build(transactional_db, eve):
    program = await Program.of(eve)
    refusals = [
        await program.post("/graphs", json=document()),
        await program.request("put", "/knowledge/a/files/a.txt"),
    ]
    assert [(each.status_code, SENTENCE in each.text) for each in refusals] == [(403, True)] * 2


def test_no_command_lets_it_build(eve):
    with pytest.raises(CommandError, match=SENTENCE):
        call_command("import", settings.ASSETS_DIR / "examples" / "chat.json", owner="eve")


def test_it_finds_and_edits_what_is_shared_with_it_but_takes_no_copy(eve, stored):
    graph = stored(name="Shared plan")
    graph.shares.create(user=eve, role=MemberRole.EDITOR)
    assert "Shared plan" in eve.client.get("/", follow=True).text
    assert SENTENCE in post(eve.client, "graph_duplicate", graph.pk)


def test_it_keeps_a_graph_that_it_edited_but_opens_no_link_to_it(eve, bob):
    graph = make(own_team(bob), bob)
    graph.shares.create(user=eve, role=MemberRole.EDITOR)
    edit(graph, eve)
    departure.remove_account(bob)
    assert access.role_of(eve, graph.pk) == MemberRole.EDITOR


@pytest.mark.parametrize("role", [MemberRole.VIEWER, MemberRole.EDITOR])
def test_an_invited_member_may_build_and_signs_in_to_the_team_that_invited_them(team, role):
    user, client = invited(team, role), Client()
    assert access.may_build(user)
    client.force_login(user)
    assert client.get("/").url == reverse("graphs", args=[team.pk])
    make(own_team(user), user)
    assert client.get("/").url == reverse("graphs", args=[own_team(user).pk])


def test_a_chat_only_invitation_takes_nothing_from_an_existing_account(signed_in, ada, bob):
    post(signed_in, "join", own_team(bob).invitations.create(invited_by=bob, role=MemberRole.CHAT).secret)
    assert access.may_build(ada)


def test_the_page_that_makes_tokens_says_which_graphs_are_reviewed(eve, team, ada):
    for name in ("Helpdesk", "Diary"):
        launches.publish(make(team, ada, name), ada)
    team.graphs.filter(name="Diary").update(keeps_for_review=False)
    page = eve.client.get(reverse("tokens")).text
    assert ("may be read by" in page, "Helpdesk" in page, "Diary" in page) == (True, True, False)


def test_upgrading_closes_only_the_unused_teams_of_chat_only_accounts_from_the_provider(team):
    users = {name: User.objects.create_user(name) for name in ("chats", "built", "views", "by password", "local")}
    for name, user in users.items():
        team.memberships.create(user=user, role=MemberRole.VIEWER if name == "views" else MemberRole.CHAT)
        if name != "local":
            user.identities.create(issuer="company", subject=name)
    User.objects.filter(username="by password").update(password="hash")
    make(own_team(users["built"]), users["built"])
    migration = import_module("graphs.migrations.0014_rights_of_existing_teams")
    migration.close_unused_teams_of_chat_only_accounts(apps, None)
    assert [name for name, user in users.items() if not access.may_build(user)] == ["chats"]


def test_making_it_an_administrator_lets_it_build(admin_client, bob):
    building.forbid(bob)
    post(admin_client, "administration_account", bob.pk, turn_on="is_superuser")
    assert access.may_build(bob)
