import re
from datetime import timedelta

import pytest
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from graphs import access
from graphs.editing import library
from graphs.editing.drafts import draft_of
from graphs.engine.phrases import Failure
from graphs.models import ApiToken, Graph, Invitation, MemberRole, Publication, Team, own_team
from graphs.publishing import launches
from graphs.teams import membership
from tests.support import graphs
from tests.support.graphs import CHAT, node
from tests.support.server import PASSWORD

ACCOUNT = {"username": "eve", "password1": PASSWORD, "password2": PASSWORD}


def roles(team):
    return dict(team.memberships.values_list("user__username", "role"))


def invite(client, team, role=MemberRole.VIEWER):
    page = client.post(f"/teams/{team.pk}/invitations/", {"role": role}, follow=True)
    return re.search(r"/join/[\w-]+/", page.text)[0]


def test_an_invitation_makes_one_account_in_its_role(signed_in, team):
    link = invite(signed_in, team)
    assert Client().post(link, ACCOUNT).url == f"/teams/{team.pk}/"
    assert roles(team) == {"ada": MemberRole.OWNER, "eve": MemberRole.VIEWER}
    assert own_team(User.objects.get(username="eve")) != team
    assert Client().post(link, ACCOUNT | {"username": "mallory"}).status_code == 404


def test_an_expired_or_revoked_invitation_lets_nobody_in(signed_in, team):
    expired = invite(signed_in, team)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    revoked = invite(signed_in, team)
    signed_in.post(f"/teams/{team.pk}/invitations/{Invitation.objects.latest('pk').pk}/revoke/")
    assert [Client().post(link, ACCOUNT).status_code for link in (expired, revoked)] == [404, 404]
    assert User.objects.count() == 1


def test_sign_up_is_by_invitation_unless_opened(ada, client, settings):
    assert client.post("/accounts/signup/", ACCOUNT).status_code == 404
    settings.OPEN_SIGNUP = True
    assert client.post("/accounts/signup/", ACCOUNT).url.startswith("/graphs/")
    assert not User.objects.get(username="eve").is_superuser


def test_the_last_owner_must_hand_over_before_leaving(signed_in, team, bob):
    assert "needs an owner" in signed_in.post(f"/teams/{team.pk}/leave/", follow=True).text
    signed_in.post(f"/teams/{team.pk}/members/{bob.pk}/", {"hand_over": ""})
    assert roles(team) == {"ada": MemberRole.EDITOR, "bob": MemberRole.OWNER}
    signed_in.post(f"/teams/{team.pk}/leave/")
    assert roles(team) == {"bob": MemberRole.OWNER}


def test_handing_over_ones_own_team_gives_a_new_one(signed_in, ada, bob):
    home = own_team(ada)
    home.memberships.create(user=bob, role=MemberRole.VIEWER)
    signed_in.post(f"/teams/{home.pk}/members/{bob.pk}/", {"hand_over": ""})
    assert own_team(ada) != home and roles(own_team(ada)) == {"ada": MemberRole.OWNER}


def test_a_private_graph_is_hidden_from_the_owner_and_outlives_the_team(signed_in, team, ada, bob):
    private = library.create_graph(team, bob, graphs.graph(name="Mine"))
    bob.client.post(f"/graphs/{private.pk}/sharing/team/", {"shared": "private"})
    assert signed_in.get(private.get_absolute_url()).status_code == 404
    assert "Mine" not in signed_in.get(f"/teams/{team.pk}/").text
    assert not access.callable_graphs(team.pk, ada).exists()
    launches.publish(library.create_graph(team, ada, graphs.graph()), ada)
    signed_in.post(f"/teams/{team.pk}/delete/", {"name": "wrong"})
    assert Team.objects.filter(pk=team.pk).exists()
    signed_in.post(f"/teams/{team.pk}/delete/", {"name": "Lab"})
    assert list(Graph.objects.values_list("name", "team")) == [("Mine", own_team(bob).pk)]


def test_a_graph_is_shared_with_one_person_in_a_role(signed_in, stored, bob):
    graph = stored(name="Plan")
    arrange = lambda: bob.client.post(f"/graphs/{graph.pk}/edit/", {"op": "arrange"}, "application/json").status_code  # noqa: E731
    for role, status in ((MemberRole.VIEWER, 403), (MemberRole.EDITOR, 200)):
        signed_in.post(f"/graphs/{graph.pk}/sharing/person/", {"username": "bob", "role": role})
        assert arrange() == status
    assert "Plan" in bob.client.get(f"/teams/{own_team(bob).pk}/").text
    assert bob.client.get(f"/teams/{graph.team_id}/").status_code == 404
    signed_in.post(f"/graphs/{graph.pk}/sharing/person/", {"username": "bob"})
    assert arrange() == 404


def test_moving_a_graph_says_what_it_lacks_there(signed_in, stored, team, ada):
    own_team(ada).connections.create(name="work", provider="openai")
    graph = stored(CHAT, model=node("llm", connection="work"), find=node("knowledge_search", knowledge="Manuals"))
    launches.publish(graph, ada)
    asked = signed_in.post(f"/graphs/{graph.pk}/sharing/move/", {"team": team.pk, "ask": ""}).text
    assert "will be unpublished" in asked and "stay hidden from the new team" in asked
    page = signed_in.post(f"/graphs/{graph.pk}/sharing/move/", {"team": team.pk}, follow=True).text
    assert "no connection named “work”" in page and "no knowledge base named “Manuals”" in page
    assert Graph.objects.get().team == team and not Publication.objects.exists()


def test_a_graph_cannot_call_another_teams(stored, team, ada):
    library.create_graph(team, ada, graphs.graph(name="Helper"))
    caller = stored("start.output>sub.input sub.output>out.input", sub=node("subgraph", graph="Helper"))
    with pytest.raises(Failure, match="no graph named “Helper”"):
        launches.publish(caller, ada)


def test_a_deleted_graph_is_restored_whole_under_a_free_name(signed_in, stored):
    graph = stored()
    before = draft_of(graph).records
    signed_in.post(f"/graphs/{graph.pk}/delete/")
    assert signed_in.get(graph.get_absolute_url()).status_code == 404
    stored()
    signed_in.post(f"/graphs/{graph.pk}/restore/")
    after = draft_of(Graph.objects.get(pk=graph.pk)).records
    assert (after.name, after.nodes, after.edges) == ("Test 2", before.nodes, before.edges)


def test_sign_in_attempts_are_limited_without_locking_the_owner_out(ada):
    def attempt(password, address="192.0.2.1"):
        return (
            Client(REMOTE_ADDR=address).post("/accounts/login/", {"username": "ada", "password": password}).status_code
        )

    assert [attempt(PASSWORD) for _ in range(12)] == [302] * 12
    assert [attempt("wrong") for _ in range(11)] == [200] * 10 + [429]
    assert (attempt(PASSWORD), attempt(PASSWORD, "192.0.2.2")) == (429, 302)


def test_other_spellings_of_a_name_share_its_attempts(ada, client):
    names = ["ada"] * 8 + ["ADA", "ａda", "aｄa"]
    answers = [client.post("/accounts/login/", {"username": name, "password": "wrong"}).status_code for name in names]
    assert answers == [200] * 10 + [429]


@pytest.mark.parametrize("way", ["invitation", "sign-up"])
def test_a_name_that_is_taken_at_the_last_moment_is_refused_in_the_form(signed_in, team, settings, monkeypatch, way):
    settings.OPEN_SIGNUP = True
    link = invite(signed_in, team) if way == "invitation" else "/accounts/signup/"
    validate = UserCreationForm.is_valid

    def validate_and_lose_the_race(form):
        return validate(form) and User.objects.create_user("eve")

    monkeypatch.setattr(UserCreationForm, "is_valid", validate_and_lose_the_race)
    assert "already exists" in Client().post(link, ACCOUNT).text
    assert roles(team) == {"ada": MemberRole.OWNER}


def test_a_teams_name_is_one_line(signed_in, team):
    signed_in.post(f"/teams/{team.pk}/rename/", {"name": "New\r\nlab"})
    assert Team.objects.get(pk=team.pk).name == "New lab"


def test_search_ignores_case_in_any_script_and_takes_signs_as_written(signed_in, stored):
    team = stored(name="Чат (new)").team_id
    stored(name="Other")
    for search, found in (("чАТ (N", ["Чат (new)"]), (".*", []), ("%", []), ("\\", [])):
        assert [graph.name for graph in signed_in.get(f"/teams/{team}/", {"q": search}).context["page"]] == found


def test_a_public_links_limits_fit_either_database(signed_in, stored, ada):
    launches.publish(graph := stored(), ada)
    for per_day in (7, 2**31):
        signed_in.post(f"/graphs/{graph.pk}/publication/link/", {"per_minute": 1, "per_day": per_day})
        assert Publication.objects.get().per_day == 7


def test_a_password_is_changed_and_other_sessions_end(signed_in, ada):
    elsewhere = Client()
    elsewhere.force_login(ada)
    new = {"new_password1": "another-horse-7", "new_password2": "another-horse-7"}
    signed_in.post("/accounts/me/", {"change": "password", "old_password": PASSWORD, **new})
    assert [each.get("/accounts/me/").status_code for each in (signed_in, elsewhere)] == [200, 302]
    assert Client().login(username="ada", password="another-horse-7")


def test_a_password_is_reset_by_a_mailed_link_to_the_public_address(ada, client, settings, mailoutbox):
    assert "administrator" in client.get("/accounts/reset/").text
    settings.MAIL_CONFIGURED, settings.CSRF_TRUSTED_ORIGINS = True, ["https://provod.example"]
    User.objects.update(email="ada@example.com")
    client.post("/accounts/reset/", {"email": "ada@example.com"})
    form = client.get(re.search(r"https://provod\.example(\S+)", mailoutbox[0].body)[1]).url
    client.post(form, {"new_password1": "another-horse-7", "new_password2": "another-horse-7"})
    assert client.login(username="ada", password="another-horse-7")


def test_a_token_is_shown_once_stored_hashed_and_revoked(signed_in, ada):
    token = re.search(r"pv-[\w-]{40,}", signed_in.post("/accounts/tokens/", {"name": "bot"}).text)[0]
    assert token not in signed_in.get("/accounts/tokens/").text + str(list(ApiToken.objects.values()))
    assert access.user_by_token(token) == ada
    signed_in.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert access.user_by_token(token) is None


def test_becoming_a_viewer_leaves_no_published_graph_that_nobody_can_close(team, bob):
    launches.publish(library.create_graph(team, bob, graphs.graph(), shared=False), bob)
    membership.set_role(team.memberships.get(user=bob), MemberRole.VIEWER)
    assert Graph.objects.get().team == own_team(bob) and not Publication.objects.exists()
