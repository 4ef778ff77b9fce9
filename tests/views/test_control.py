"""Nobody's work, or their say over it, is taken away unasked."""

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from graphs.editing import edits, library
from graphs.models import ApiToken, Graph, MemberRole, Publication, Team, Version, own_team
from graphs.publishing import launches
from tests.support import graphs
from tests.support.server import PASSWORD


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def post(client, route, *arguments, **fields):
    return client.post(reverse(route, args=arguments), fields, follow=True).text


def make(team, author, name="Test", shared=True):
    return library.create_graph(team, author, graphs.graph(name=name), shared)


def edit(graph, user):
    edits.apply(graph, user, {"op": "set", "node": "reply", "field": "label", "value": user.username})


def open_to_anyone(graph, user):
    launches.publish(graph, user)
    Publication.objects.update(link="open")


def link_answers():
    return Client().get(reverse("public_chat", args=["open"])).status_code == 200


@pytest.fixture
def root(db):
    return client_of(User.objects.create_superuser("root"))


def test_removing_an_account_does_what_its_page_says(root, team, ada, bob):
    make(team, ada, "Shared")
    make(team, ada, "Alone", shared=False)
    joint = make(team, ada, "Joint", shared=False)
    joint.shares.create(user=bob, role=MemberRole.EDITOR)
    edit(joint, bob)
    open_to_anyone(make(own_team(ada), ada, "At home"), ada)
    page = root.get(reverse("account_remove", args=[ada.pk])).text
    for words in ("“ada” has nobody else in it", "bob becomes its owner", "Joint → bob", "<li>Alone</li>"):
        assert words in page
    assert "At home (used by: visitors of its public link)" in page
    assert "type its name" in post(root, "account_remove", ada.pk, name="bob")
    assert "has been removed" in post(root, "account_remove", ada.pk, name="ada")
    assert dict(Graph.objects.values_list("name", "author")) == {"Shared": None, "Joint": bob.pk}
    assert list(team.memberships.values_list("user", "role")) == [(bob.pk, MemberRole.OWNER)]
    assert not Team.objects.filter(name="ada").exists()


def test_a_link_that_nobody_could_revoke_is_silent_until_the_team_has_an_owner(root, team, ada, bob):
    open_to_anyone(make(team, ada), ada)
    post(root, "owner_appoint", team.pk, username="bob")
    assert team.memberships.get(user=bob).role == MemberRole.EDITOR  # it still has an owner
    assert "<li>Test</li>" in post(root, "administration_account", ada.pk, turn_off="is_active", ask="")
    for _tab in range(2):
        page = post(root, "administration_account", ada.pk, turn_off="is_active")
    assert ("no owner who can sign in" in page, link_answers()) == (True, False)
    post(root, "owner_appoint", team.pk, username="root")
    assert not link_answers()
    post(root, "owner_appoint", team.pk, username="bob")
    assert link_answers()


@pytest.mark.parametrize("work", [edit, launches.publish])
def test_an_author_cannot_take_away_what_others_have_worked_on_but_may_copy_it(team, ada, bob, work):
    graph = make(team, bob)
    work(graph, ada)
    assert "only an owner of the team" in post(bob.client, "visibility", graph.pk, shared="private")
    post(bob.client, "graph_move", graph.pk, team=own_team(bob).pk)
    post(bob.client, "graph_copy", graph.pk, team=team.pk, private="")
    assert list(team.graphs.order_by("name").values_list("name", "shared")) == [("Test", True), ("Test 2", False)]


def test_a_new_role_is_confirmed_with_what_it_will_move_and_joint_work_stays(signed_in, team, ada, bob):
    alone, joint = make(team, bob, "Secret plan", shared=False), make(team, bob, "Joint", shared=False)
    joint.shares.create(user=ada, role=MemberRole.EDITOR)
    edit(joint, ada)
    page = post(signed_in, "member", team.pk, bob.pk, role=MemberRole.VIEWER, ask="")
    assert ("A private graph → bob" in page, "Joint" in page, alone.name in page) == (True, True, False)
    assert team.memberships.get(user=bob).role == MemberRole.EDITOR
    post(signed_in, "member", team.pk, bob.pk, role=MemberRole.VIEWER)
    assert list(team.graphs.values_list("pk", "author")) == [(joint.pk, ada.pk)]
    assert {graph.name for graph in own_team(bob).graphs.all()} == {"Secret plan", "Joint"}


def test_saving_limits_on_an_older_page_does_not_open_a_revoked_link(signed_in, team, ada):
    open_to_anyone(graph := make(team, ada), ada)
    post(signed_in, "public_link", graph.pk, revoke="")
    assert "revoked meanwhile" in post(signed_in, "public_link", graph.pk, limits="", per_minute=3, per_day=9)
    assert Publication.objects.values_list("link", "per_day").get() == ("", 9)


def test_revoking_on_an_older_page_leaves_a_newer_link_open(signed_in, team, ada):
    open_to_anyone(graph := make(team, ada), ada)
    assert "This is a newer one" in post(signed_in, "public_link", graph.pk, revoke="older")
    assert "stop answering" in post(signed_in, "graph_delete", graph.pk, ask="")
    assert link_answers()


def test_leaving_first_names_the_graphs_whose_links_will_end(team, bob):
    make(team, bob, "Secret plan", shared=False)
    assert "Secret plan" in post(bob.client, "team_leave", team.pk, ask="")
    assert team.memberships.filter(user=bob).exists()


def test_an_owner_is_warned_that_visitors_cannot_permit_a_tool(signed_in, stored, ada):
    wires = "start.output>agent.input model.llm>agent.llm sum.extension>agent.extensions agent.output>out.input"
    launches.publish(graph := stored(wires, sum=graphs.node("tool_calculator", needs_approval=True)), ada)
    assert "Visitors cannot permit" in signed_in.get(reverse("publication", args=[graph.pk])).text


def test_an_editor_is_told_of_the_public_link_before_unpublishing(team, ada, bob):
    open_to_anyone(graph := make(team, ada), ada)
    page = bob.client.get(reverse("publication", args=[graph.pk])).text
    assert ("It has a public link" in page, "/chat/open/" in page) == (True, False)
    assert "stops working permanently" in post(bob.client, "unpublish", graph.pk, ask="")
    assert link_answers()


def test_a_revision_keeps_both_of_its_names(signed_in, team, ada, bob):
    graph = make(team, ada)
    for client, name in ((signed_in, "Hers"), (bob.client, "His"), (bob.client, "His")):
        post(client, "version_name", graph.pk, name=name)
    assert "together are too long" in post(signed_in, "version_name", graph.pk, name="x" * 120)
    assert graph.versions.get().name == "Hers · His"


def test_a_new_password_lets_in_somebody_locked_out_and_can_revoke_tokens(root, bob, client):
    ApiToken.issue(bob, "script")
    for _attempt in range(11):
        refused = client.post(reverse("login"), {"username": "bob", "password": "guess"})
    assert refused.status_code == 429
    assert "revoke their API tokens (1)" in root.get(reverse("administration_account", args=[bob.pk])).text
    post(root, "administration_account", bob.pk, new_password1=PASSWORD, new_password2=PASSWORD, revoke_tokens="on")
    assert client.post(reverse("login"), {"username": "bob", "password": PASSWORD}).status_code == 302
    assert not ApiToken.objects.exists()


def test_only_the_right_password_learns_that_an_account_is_disabled(db, client):
    User.objects.create_user("eve", password=PASSWORD, is_active=False)
    assert "has been disabled" in post(client, "login", username="eve", password=PASSWORD)
    assert "has been disabled" not in post(client, "login", username="eve", password="guess")


def test_joining_twice_signs_in_but_not_with_another_password(team, ada):
    secret = team.invitations.create(invited_by=ada, role=MemberRole.VIEWER).secret
    link, account = reverse("join", args=[secret]), {"username": "eve", "password1": PASSWORD, "password2": PASSWORD}
    assert [Client().post(link, account).url for _click in range(2)] == [reverse("graphs", args=[team.pk])] * 2
    assert Client().post(link, account | {"password1": "guess"}).status_code == 404


def test_reloading_the_page_of_a_new_token_makes_no_second_one(signed_in):
    stamp = signed_in.get(reverse("tokens")).context["stamp"]
    pages = [post(signed_in, "tokens", name="script", stamp=stamp) for _ in range(2)]
    assert (["Copy it now" in page for page in pages], ApiToken.objects.count()) == ([True, False], 1)


def test_pages_say_the_role_that_really_holds(signed_in, team, ada, bob):
    graph = make(team, ada)
    assert "Through their team role" in post(signed_in, "share", graph.pk, username="bob", role=MemberRole.VIEWER)
    lower, higher = (
        team.invitations.create(invited_by=ada, role=role) for role in (MemberRole.VIEWER, MemberRole.OWNER)
    )
    assert "Your role stays: Editor" in bob.client.get(reverse("join", args=[lower.secret])).text
    post(bob.client, "join", higher.secret)
    assert team.memberships.get(user=bob).role == MemberRole.OWNER


def test_an_outside_editor_can_restore_what_they_deleted(ada, bob):
    graph = make(own_team(ada), ada)
    graph.shares.create(user=bob, role=MemberRole.EDITOR)
    post(bob.client, "graph_delete", graph.pk)
    assert bob.client.get(reverse("changes", args=[graph.pk])).json() == {"deleted": True}
    deleted = bob.client.get(reverse("graphs", args=[own_team(bob).pk]) + "?deleted")
    assert reverse("graph_restore", args=[graph.pk]) in deleted.text


def test_a_form_for_something_that_has_gone_leads_back_to_its_page(signed_in, team, ada):
    library.delete(graph := make(team, ada))
    browser = {"Accept": "text/html", "Referer": f"http://testserver{reverse('graphs', args=[team.pk])}"}
    page = signed_in.post(reverse("graph_duplicate", args=[graph.pk]), headers=browser, follow=True)
    assert (page.status_code, "no longer there" in page.text, page["Cache-Control"]) == (200, True, "no-store")


def test_an_edit_made_before_a_share_ended_gives_no_claim(signed_in, team, ada, bob):
    edit(graph := make(team, bob, shared=False), ada)
    post(signed_in, "member", team.pk, bob.pk, remove="")
    assert own_team(bob).graphs.get() == graph


def test_unpublishing_does_not_undo_that_others_published_it_but_an_owner_can_agree(signed_in, team, ada, bob):
    launches.publish(graph := make(team, bob), ada)
    post(bob.client, "version_name", graph.pk, name="Mine")
    post(bob.client, "unpublish", graph.pk)
    assert "only an owner of the team" in post(bob.client, "visibility", graph.pk, shared="private")
    assert "its author alone decides" in post(signed_in, "visibility", graph.pk, shared="private", ask="")
    post(signed_in, "visibility", graph.pk, shared="private")
    assert not team.graphs.get().shared


def test_a_publication_outlives_the_account_whose_private_graph_it_calls(root, team, bob):
    make(team, bob, "Helper", shared=False)
    calling = graphs.graph("start.output>it.input it.output>out.input", it=graphs.node("subgraph", graph="Helper"))
    launches.publish(library.create_graph(team, bob, calling), bob)
    post(root, "account_remove", bob.pk, name="bob")
    assert Version.objects.get(pk=Publication.objects.get().called["Helper"]).graph.deleted_at


def test_making_a_graph_private_names_the_colleagues_who_lose_it(signed_in, team, ada, bob):
    edit(graph := make(team, ada), bob)
    page = post(signed_in, "visibility", graph.pk, shared="private", ask="")
    assert ("<li>bob</li>" in page, team.graphs.get().shared) == (True, True)
