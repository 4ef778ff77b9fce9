"""What a graph answers, and who reads its past, after an account or a team that it rested on has gone."""

from contextlib import suppress

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from chat.models import Conversation
from graphs import access
from graphs.accounts import departure
from graphs.editing import edits, library
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole, Removal, own_team
from graphs.publishing import launches
from graphs.teams import membership
from graphs.teams.moving import move_graph
from graphs.teams.views.losses import before_removing
from tests.support import graphs
from tests.support.graphs import node
from tests.support.programs import Program
from tests.support.running import text
from tests.views.test_control import client_of


@pytest.fixture
def lab(ada):
    return membership.create_team("Lab", ada)


@pytest.fixture
def bob(lab):
    return lab.memberships.create(user=User.objects.create_user("bob"), role=MemberRole.EDITOR).user


def helper(team, author, says, shared=False):
    content = graphs.graph("start.output>say.input say.output>out.input", name="Helper", say=text(says))
    return library.create_graph(team, author, content, shared)


def front(team, author, shared=True):
    content = graphs.graph(
        "start.output>it.input it.output>out.input", name="Front", it=node("subgraph", graph="Helper")
    )
    return library.create_graph(team, author, content, shared)


def work_on(graph, user, role=MemberRole.EDITOR):
    graph.shares.create(user=user, role=role)
    edits.apply(graph, user, {"op": "set", "node": "out", "field": "label", "value": user.username})


async def answer_of(program, graph):
    run = await program.do(f"/graphs/{graph.pk}/runs", message="hi", wait=True)
    return run["error"] or run["answer"]


@pytest.mark.parametrize("what_goes", ["the account that had left", "the team that it had moved to"])
async def test_a_live_graph_outlasts_the_home_of_a_graph_that_it_calls(program, lab, ada, bob, what_goes):
    def publish_and_remove():
        called = helper(lab, bob, "From the helper", shared=what_goes == "the team that it had moved to")
        called.conversations.create(team=lab, user=ada, title="A customer's words")
        launches.publish(caller := front(lab, bob), bob)
        if what_goes == "the account that had left":
            membership.remove(lab.memberships.get(user=bob))
            departure.remove_account(bob)
        else:
            move_graph(called, other := membership.create_team("Other", bob), bob)
            membership.delete_team(other)
        assert not Removal.objects.exists()
        assert not Conversation.objects.exists()
        assert list(access.graphs_of(ada)) == [caller]
        return caller

    assert await answer_of(program, await in_database(publish_and_remove)) == "From the helper"


@pytest.mark.parametrize("role", [MemberRole.EDITOR, MemberRole.VIEWER], ids=["the graphs", "copies"])
async def test_graphs_that_one_person_gets_go_on_calling_one_another(program, lab, ada, bob, role):
    def inherit():
        cy = lab.memberships.create(user=User.objects.create_user("cy"), role=MemberRole.VIEWER).user
        helper(own_team(cy), cy, "Unrelated")
        for graph in (helper(lab, bob, "Bob's"), front(lab, bob, shared=False)):
            work_on(graph, cy, role)
        membership.remove(lab.memberships.get(user=bob))
        hers = own_team(cy).graphs.get(name="Front")
        with suppress(Failure):  # a copy has nothing to undo
            edits.apply(hers, cy, {"op": "undo"})
        launches.publish(hers, cy)
        return cy, hers

    cy, hers = await in_database(inherit)
    assert await answer_of(await Program.of(cy), hers) == "Bob's"


async def test_a_graph_that_stays_calls_its_keepers_copy_of_one_that_another_keeps(program, lab, ada, bob):
    def inherit():
        cy = lab.memberships.create(user=User.objects.create_user("cy"), role=MemberRole.EDITOR).user
        called, caller = helper(lab, bob, "Bob's"), front(lab, bob, shared=False)
        for graph, user in ((called, ada), (called, cy), (caller, ada)):
            work_on(graph, user)
        called.shares.filter(user=ada).delete()
        membership.remove(lab.memberships.get(user=bob))
        launches.publish(hers := lab.graphs.get(name="Front"), ada)
        return hers

    assert await answer_of(program, await in_database(inherit)) == "Bob's"


def test_the_question_names_a_graph_that_calls_one_which_is_deleted(lab, bob):
    helper(lab, bob, "Bob's")
    front(lab, bob)
    consequences = dict(before_removing(bob, departure.departure_of(bob)).consequences)
    assert consequences["The drafts of these graphs call one of them, and will fail without it:"] == ["Front"]


@pytest.mark.parametrize(("could_edit", "status"), [(True, 200), (False, 404)])
async def test_an_heir_reads_a_graphs_past_only_if_they_could_before(program, lab, ada, bob, could_edit, status):
    def publish():
        work_on(graph := helper(lab, bob, "Hello"), ada)
        graph.shares.update(role=MemberRole.EDITOR if could_edit else MemberRole.CHAT)
        Graph.objects.update(keeps_for_review=True)
        launches.publish(graph, bob)
        return graph, graph.shares.create(user=User.objects.create_user("cy"), role=MemberRole.CHAT).user

    graph, cy = await in_database(publish)
    chat = await (await Program.of(cy)).do(f"/graphs/{graph.pk}/runs", message="Cy's words", wait=True)
    hook = await (await Program.of(bob)).do(f"/graphs/{graph.pk}/triggers", kind="webhook")
    triggered = (await Program().post(f"{hook['url']}?wait=1", content="A sender's words")).json()

    def inherit_and_read():
        departure.remove_account(bob)
        assert access.graph(ada, graph.pk, MemberRole.OWNER).team == lab
        assert ("sender" in client_of(ada).get(reverse("firings", args=[graph.pk])).text) is could_edit
        return [client_of(ada).get(reverse("review", args=[run["id"]])).status_code for run in (chat, triggered)]

    assert await in_database(inherit_and_read) == [status, status]


def test_a_schedule_that_loses_its_state_is_named_and_stops(lab, ada, bob):
    work_on(graph := helper(lab, bob, "Hello"), ada)
    graph.shares.update(role=MemberRole.VIEWER)
    cy = graph.shares.create(user=User.objects.create_user("cy"), role=MemberRole.EDITOR).user
    launches.publish(graph, bob)
    schedule = graph.triggers.create(maker=cy, kind="schedule", cron="0 0 * * *", zone="UTC")
    assert [trigger.id for trigger in departure.departure_of(bob).stopped_triggers] == [schedule.pk]
    departure.remove_account(bob)
    assert graph.triggers.get().paused
