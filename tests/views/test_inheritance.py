"""Whoever has worked on a graph keeps it when its author goes, and the question says so first."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from graphs import access
from graphs.editing.drafts import draft_of
from graphs.models import Graph, MemberRole, own_team
from graphs.teams import inheritance, membership
from tests.views.test_control import client_of, edit, make, post


@pytest.fixture
def root(db):
    return client_of(User.objects.create_superuser("root"))


@pytest.fixture
def cy(db):
    return User.objects.create_user("cy")


def joint_graph(setup, team, author, colleague):
    if setup == "own team":
        graph = make(own_team(author), author, "Joint")
    else:
        graph = make(team, author, "Joint", shared=False)
    if setup in ("viewer", "made private"):
        team.memberships.create(user=colleague, role=MemberRole.VIEWER if setup == "viewer" else MemberRole.EDITOR)
    if setup != "made private":
        graph.shares.create(user=colleague, role=MemberRole.EDITOR)
    edit(graph, colleague)
    return graph


def label_in(graph):
    return draft_of(graph).records.nodes["reply"]["label"]


def answer(client, question):
    """Presses the button on a question's page."""
    return client.post(question.request["PATH_INFO"], dict(question.context["fields"]), follow=True).text


@pytest.mark.parametrize("setup", ["own team", "viewer", "outsider", "made private"])
def test_a_colleague_keeps_the_graph_of_a_removed_account(root, team, bob, cy, setup):
    graph = joint_graph(setup, team, bob, cy)
    assert "Joint → cy" in root.get(reverse("account_remove", args=[bob.pk])).text
    post(root, "account_remove", bob.pk, name="bob")
    kept = access.graph(cy, graph.pk, MemberRole.OWNER)
    assert (label_in(kept), kept.shared) == ("cy", False)
    assert kept.team == (team if setup == "made private" else own_team(cy))


@pytest.mark.parametrize("setup", ["viewer", "outsider"])
@pytest.mark.parametrize("action", ["demote", "remove", "leave", "delete the team"])
def test_an_editor_keeps_the_graph_and_its_author_a_copy(signed_in, team, bob, cy, setup, action):
    graph = joint_graph(setup, team, bob, cy)
    if action == "leave":
        assert "Joint → cy" in post(bob.client, "team_leave", team.pk, ask="")
        post(bob.client, "team_leave", team.pk)
    elif action == "delete the team":
        make(team, bob, "Team's own")
        question = signed_in.post(reverse("team_delete", args=[team.pk]), {"name": "Lab", "ask": ""})
        assert "A private graph → cy" in question.text and "<li>Team&#x27;s own</li>" in question.text
        answer(signed_in, question)
    else:
        fields = {"role": MemberRole.VIEWER} if action == "demote" else {"remove": ""}
        question = signed_in.post(reverse("member", args=[team.pk, bob.pk]), fields | {"ask": ""})
        assert "A private graph → cy" in question.text
        answer(signed_in, question)
    assert access.role_of(cy, graph.pk) == MemberRole.OWNER
    assert label_in(own_team(bob).graphs.get(name="Joint")) == "cy"


def test_demoting_an_author_gives_a_locked_out_colleague_their_last_revision(team, bob, cy):
    edit(graph := joint_graph("made private", team, bob, cy), bob)
    membership.set_role(team.memberships.get(user=bob), MemberRole.VIEWER)
    assert (label_in(access.graphs_of(cy).get()), label_in(access.graph(bob, graph.pk))) == ("cy", "bob")


def test_every_editor_keeps_a_graph_whose_team_ends(root, ada, bob, cy):
    graph = joint_graph("own team", None, bob, cy)
    graph.shares.create(user=ada, role=MemberRole.EDITOR)
    edit(graph, ada)
    post(root, "account_remove", bob.pk, name="bob")
    assert own_team(ada).graphs.get() == graph
    assert label_in(own_team(cy).graphs.get()) == "ada"


def test_a_disabled_colleagues_work_waits_for_them(root, bob, cy):
    graph = joint_graph("own team", None, bob, cy)
    User.objects.filter(pk=cy.pk).update(is_active=False)
    post(root, "account_remove", bob.pk, name="bob")
    assert own_team(cy).graphs.get() == graph


def test_an_outsider_whose_share_was_taken_away_gets_nothing(root, bob, cy):
    joint_graph("own team", None, bob, cy).shares.all().delete()
    post(root, "account_remove", bob.pk, name="bob")
    assert not Graph.objects.exists()


def test_a_stale_page_removes_no_account_that_has_built_since(root, bob):
    shown = root.get(reverse("account_remove", args=[bob.pk])).context["question"].fingerprint
    make(own_team(bob), bob, "Built since")
    page = post(root, "account_remove", bob.pk, name="bob", shown=shown)
    assert "changed meanwhile" in page and "Built since" in page
    assert User.objects.filter(username="bob").exists()


def test_a_stale_confirmation_demotes_nobody_even_if_graph_names_match(signed_in, team, bob):
    first = make(team, bob, "First", shared=False)
    question = signed_in.post(reverse("member", args=[team.pk, bob.pk]), {"role": MemberRole.VIEWER, "ask": ""})
    Graph.objects.filter(pk=first.pk).update(shared=True)
    make(team, bob, "Second", shared=False)
    assert "changed meanwhile" in answer(signed_in, question)
    assert team.memberships.get(user=bob).role == MemberRole.EDITOR


def running(graph):
    triggers = graph.triggers.filter(paused=False)
    return {each.name for each in triggers if (access.role_of(each.maker, graph.pk) or 0) >= MemberRole.EDITOR}


@pytest.mark.parametrize(
    ("action", "stopped"),
    [
        ("demote", {"By role"}),
        ("demote a sharer", set()),
        ("remove", {"By role"}),
        ("remove a sharer", {"By share"}),
        ("leave", {"By role"}),
        ("unshare", {"By share"}),
        ("lower the share", {"By share"}),
        ("make private", {"By role"}),
        ("disable", {"By role"}),
        ("delete the graph", {"By role", "By share", "By owner"}),
    ],
)
def test_the_question_names_exactly_the_triggers_that_stop(signed_in, root, team, ada, bob, cy, action, stopped):
    graph = make(team, ada)
    team.memberships.create(user=cy, role=MemberRole.VIEWER)
    graph.shares.create(user=cy, role=MemberRole.EDITOR)
    for name, maker in (("By role", bob), ("By share", cy), ("By owner", ada), ("Paused one", bob)):
        graph.triggers.create(name=name, maker=maker, kind="webhook", paused=name == "Paused one")
    client, route, arguments, fields = {
        "demote": (signed_in, "member", [team.pk, bob.pk], {"role": MemberRole.VIEWER}),
        "demote a sharer": (signed_in, "member", [team.pk, cy.pk], {"role": MemberRole.CHAT}),
        "remove": (signed_in, "member", [team.pk, bob.pk], {"remove": ""}),
        "remove a sharer": (signed_in, "member", [team.pk, cy.pk], {"remove": ""}),
        "leave": (bob.client, "team_leave", [team.pk], {}),
        "unshare": (signed_in, "share", [graph.pk], {"username": "cy"}),
        "lower the share": (signed_in, "share", [graph.pk], {"username": "cy", "role": MemberRole.VIEWER}),
        "make private": (signed_in, "visibility", [graph.pk], {"shared": "private"}),
        "disable": (root, "administration_account", [bob.pk], {"turn_off": "is_active"}),
        "delete the graph": (signed_in, "graph_delete", [graph.pk], {}),
    }[action]
    before = running(graph)
    question = client.post(reverse(route, args=arguments), fields | {"ask": ""})
    assert {each.name for each in graph.triggers.all() if each.name in question.text} == stopped
    assert running(graph) == before
    answer(client, question)
    assert before - running(graph) == stopped


def test_removing_an_account_names_its_triggers_in_other_teams(root, ada, cy):
    graph = make(own_team(ada), ada, "Digest")
    graph.shares.create(user=cy, role=MemberRole.EDITOR)
    graph.triggers.create(maker=cy, kind="schedule")
    assert "Schedule · Digest · cy" in root.get(reverse("account_remove", args=[cy.pk])).text


def test_a_graph_moved_to_its_authors_team_keeps_its_tests(team, bob):
    graph = make(team, bob, "Own", shared=False)
    graph.cases.create(spec={}, team=team)
    inheritance.settle([inheritance.fate_of(graph, bob, account_stays=True, team_stays=False)])
    assert (graph.team, graph.cases.open_in(graph).count()) == (own_team(bob), 1)
