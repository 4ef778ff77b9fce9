"""Who a run is for, and the state that is kept for that person."""

import asyncio
from datetime import timedelta
from hashlib import md5

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from chat.journal import stored_state
from chat.models import Conversation, Firing, Run, Trigger, UserState
from chat.triggers.schedules import fire_if_due
from graphs.accounts import merging
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole, Membership, Team
from graphs.teams import membership
from graphs.teams.moving import move_graph
from tests.support.graphs import node
from tests.support.programs import Program
from tests.support.running import text
from tests.support.sockets import Tab

NOTING = "start.output>keep.input keep.output>show.input show.output>out.input"
HELD = "start.output>keep.input keep.output>hold.input hold.approved>show.input show.output>out.input"
V1 = "http://localhost/v1/chat/completions"


def noting(*rows, default=()):
    """A graph that adds each message to the person's list, and answers with their name and that list."""
    rows = rows or [("said", "state.said + [message]")]
    state = [{"name": "said", "default": list(default), "scope": "user"}, {"name": "next", "scope": "run"}]
    return {
        "start": node("entry", state=state),
        "keep": node("set_state", values=[{"name": name, "expression": expression} for name, expression in rows]),
        "show": text("{{ user }}: {{ state.said | join(' ') }}"),
    }


async def say(program, route, message, **more):
    return await program.do(f"{route}/runs", message=message, wait=True, **more)


async def approve(program, run):
    return await program.do(f"/runs/{run['id']}/answers", ask=run["asks"][0]["id"], wait=True)


async def stored_list():
    return (await UserState.objects.alatest("pk")).record["value"]


async def test_customers_behind_one_token_each_have_their_own_state(program):
    route = await program.deploy(NOTING, **noting())
    runs = [await say(program, route, message, user=user) for user, message in ("ax", "by", "az")]
    assert [(run["user"], run["answer"]) for run in runs] == [("a", "a: x"), ("b", "b: y"), ("a", "a: x z")]


async def test_with_no_person_state_lasts_for_the_conversation(program):
    route = await program.deploy(NOTING, **noting())
    first = await say(program, route, "x")
    assert (first["user"], (await say(program, route, "y"))["answer"]) == (None, ": y")
    assert (await say(program, route, "z", conversation=first["conversation"]))["answer"] == ": x z"


async def test_only_at_me_is_the_account_that_chats(program, cookie):
    route = await program.deploy(NOTING, **noting())
    async with Tab(f"{route}/chat/", cookie) as tab:
        await tab.say("x")
        await tab.ended()
    assert (await say(program, route, "y", user="ada"))["answer"] == "ada: y"
    assert (await say(program, route, "z", user="@me"))["answer"] == "ada: x z"


async def test_no_caller_can_name_anothers_people(program, ada):
    route = await program.deploy(NOTING, **noting())
    bob = await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=ada.home_team, user=bob, role=MemberRole.CHAT)
    await say(program, route, "x", user="17")
    assert (await say(await Program.of(bob), route, "y", user="17"))["answer"] == "17: y"


async def test_only_an_editor_may_pass_for_another_account(program, ada):
    route = await program.deploy(
        "start.data>show.data show.output>out.input", show=text("{{ data.account }}/{{ user }}")
    )
    bob = await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=ada.home_team, user=bob, role=MemberRole.VIEWER)
    refused = await (await Program.of(bob)).post(f"{route}/runs", json={"message": "x", "user": "Ada"})
    assert (refused.status_code, await Run.objects.acount()) == (422, 0)
    assert (await say(program, route, "x", user="bob"))["answer"] == "ada/bob"


async def test_a_person_who_is_named_in_mid_conversation_keeps_its_state(program):
    route = await program.deploy(NOTING, **noting())
    conversation = (await say(program, route, "x"))["conversation"]
    await say(program, route, "y", conversation=conversation, user="a")
    assert (await say(program, route, "z", user="a"))["answer"] == "a: x y z"


async def test_a_conversation_stays_with_its_person(program):
    route = await program.deploy(NOTING, **noting())
    conversation = (await say(program, route, "x", user="a"))["conversation"]
    assert (await say(program, route, "y", conversation=conversation))["answer"] == "a: x y"
    refused = await program.post(f"{route}/runs", json={"message": "z", "conversation": conversation, "user": "b"})
    assert refused.status_code == 404


async def test_a_repeated_key_gives_no_person_anothers_run(program):
    route = await program.deploy(NOTING, **noting())
    key = {"Idempotency-Key": "1"}
    sent = [await program.post(f"{route}/runs", json={"message": "x", "user": user}, headers=key) for user in "aab"]
    assert [response.status_code for response in sent] == [200, 200, 422]


@pytest.mark.parametrize(
    ("naming", "second_answer"),
    [
        (lambda key: {"json": {"user": key}}, "a: x z"),
        (lambda key: {"json": {"safety_identifier": key}}, "a: x z"),
        (lambda key: {"json": {"user": {"id": key, "name": "Same"}}}, "a: x z"),
        (lambda key: {"headers": {"X-OpenWebUI-User-Id": key}}, "a: x z"),
        (lambda key: {}, ": z"),
    ],
    ids=["user", "safety_identifier", "an object", "forwarded", "nobody"],
)
async def test_the_compatible_endpoint_keeps_people_apart(program, naming, second_answer):
    model = (await program.deploy(NOTING, **noting())).rpartition("/")[2]
    for user, message in ("ax", "by", "az"):
        body = {"model": model, "messages": [{"role": "user", "content": message}]} | naming(user).get("json", {})
        reply = await program.post(V1, json=body, headers=naming(user).get("headers"))
    assert reply.json()["choices"][0]["message"]["content"] == second_answer


@pytest.mark.parametrize("user", ["x" * 501, "a\0b", ["a"]], ids=["long", "NUL", "a list"])
async def test_a_key_that_cannot_be_kept_exactly_is_refused(program, user):
    route = await program.deploy(NOTING, **noting())
    body = {"model": route.rpartition("/")[2], "messages": [{"role": "user", "content": "x"}], "user": user}
    refusals = [
        await program.post(V1, json=body),
        await program.post(f"{route}/runs", json={"message": "x", "user": user}),
    ]
    assert [response.json()["error"]["param"] for response in refusals] == ["user", "user"]
    assert not await Run.objects.aexists()


async def test_a_schedule_is_a_person_of_its_own_whoever_runs_it(program, ada):
    route = await program.deploy(NOTING, **noting())
    one, other = [
        (await program.do(f"{route}/triggers", kind="schedule", cron="0 9 * * *", message=m))["id"] for m in "xy"
    ]
    bob = await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=ada.home_team, user=bob, role=MemberRole.EDITOR)

    async def fired(schedule):
        await in_database(fire_if_due, schedule, (await Trigger.objects.aget(pk=schedule)).due_at)
        run = (await Firing.objects.alatest("pk")).run_id
        return (await program.ended(run))["answer"].partition(": ")[2]

    assert [await fired(one), await fired(other), await fired(one)] == ["x", "y", "x x"]
    await Trigger.objects.aupdate(maker=bob)
    assert await fired(one) == "x x x"
    assert (await say(program, route, "z", user=f"schedule-{one}"))["answer"].endswith(": z")

    team = await Team.objects.acreate(name="Other")
    await Membership.objects.acreate(team=team, user=ada, role=MemberRole.OWNER)
    await in_database(move_graph, await Graph.objects.aget(name="Test"), team)
    await program.do(f"{route}/publish")
    await Trigger.objects.aupdate(maker=ada, paused=False)
    assert await fired(one) == "x"


async def test_runs_that_overlap_lose_none_of_each_others_changes(program):
    route = await program.deploy(HELD, **noting(), hold=node("approval"))
    waiting = [await say(program, route, message, user="a") for message in "vwxyz"]
    ended = await asyncio.gather(*(approve(program, run) for run in waiting))
    assert ({run["status"] for run in ended}, sorted(await stored_list())) == ({"ok"}, list("vwxyz"))


async def test_changes_are_made_again_in_their_order_through_other_values(program):
    nodes = noting(("next", "state.said + [input]"), ("said", "state.next + ['.']"))
    route = await program.deploy(HELD, **nodes, hold=node("approval"))
    first, second = [await say(program, route, message, user="a") for message in "xy"]
    await approve(program, second)
    await approve(program, first)
    assert await stored_list() == ["y", ".", "x", "."]


@pytest.mark.parametrize(("expression", "remarks"), [("[input]", 1), ("state.said + [input]", 0)])
async def test_a_run_that_replaces_anothers_change_says_so(program, expression, remarks):
    route = await program.deploy(HELD, **noting(("said", expression)), hold=node("approval"))
    first, second = [await say(program, route, message, user="a") for message in "xy"]
    assert (await approve(program, first))["remarks"] == []
    assert ["state.said" in remark for remark in (await approve(program, second))["remarks"]] == [True] * remarks


async def test_a_change_that_another_process_stores_at_the_last_moment_is_kept(program, monkeypatch):
    route = await program.deploy(NOTING, **noting())
    await say(program, route, "x", user="a")
    read = stored_state.snapshot

    def overtaken(run, keys):
        monkeypatch.setattr(stored_state, "snapshot", read)
        seen = read(run, keys)
        UserState.objects.update(record={"value": ["x", "y"]})
        return seen

    monkeypatch.setattr(stored_state, "snapshot", overtaken)
    await say(program, route, "z", user="a")
    assert await stored_list() == ["x", "y", "z"]


async def test_a_change_that_no_longer_applies_fails_the_run_and_harms_nothing(program):
    route = await program.deploy(HELD, **noting(("said", "[state.said[0] + 1]"), default=[0]), hold=node("approval"))
    await approve(program, await say(program, route, "x", user="a"))
    waiting = await say(program, route, "y", user="a")
    await UserState.objects.aupdate(record={"value": [{}]})
    ended = await approve(program, waiting)
    assert (ended["status"], await stored_list()) == ("failed", [{}])
    assert ended["error"].startswith("Another run changed the state")


async def test_turns_keep_their_order_when_the_clock_has_jumped(program, provider):
    route = await program.deploy(
        "start.output>reply.input model.llm>reply.llm reply.output>out.input past.data>reply.history"
    )
    conversation = (await say(program, route, "one"))["conversation"]
    await say(program, route, "two", conversation=conversation)
    await Run.objects.filter(question="two").aupdate(started_at=timezone.now() + timedelta(days=365))
    for message in ("three", "four"):
        await say(program, route, message, conversation=conversation)
    assert [each["content"] for each in provider.requests[-1]["messages"][::2]] == ["one", "two", "three", "four"]


async def test_the_editor_does_not_go_on_reopening_the_conversation_of_a_clock_jump(program, ada, signed_in):
    await program.deploy(NOTING, **noting())
    graph, now = await Graph.objects.aget(), timezone.now()
    await Conversation.objects.acreate(graph=graph, user=ada, used_at=now + timedelta(days=365))
    latest = await Conversation.objects.acreate(graph=graph, user=ada, used_at=now)
    assert str(latest.pk) in (await in_database(signed_in.get, f"/graphs/{graph.pk}/")).text


async def test_two_accounts_that_become_one_keep_their_customers_apart(program, ada):
    route, bob = await program.deploy(NOTING, **noting()), await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=ada.home_team, user=bob, role=MemberRole.EDITOR)
    bobs = await Program.of(bob)
    await say(program, route, "shop", user="17")
    await say(bobs, route, "clinic", user="17")
    await in_database(merging.merge, bob, ada)
    assert (await say(program, route, "next", user="17"))["answer"] == "17: shop next"
    assert (await say(program, route, "next", user="bob:17"))["answer"] == "bob:17: clinic next"
    assert (await bobs.post(f"{route}/runs", json={"message": "hi", "user": "17"})).status_code == 401


def test_a_merge_gives_a_new_key_to_each_customer_and_to_no_schedule(stored, ada):
    graph, bob, long_keys = stored(NOTING, **noting()), User.objects.create_user("bob"), ["k" * 500, "k" * 499 + "2"]
    graph.conversations.create(user=ada, origin="program", person="17")  # who has no state yet
    for key in ("17", *long_keys):
        UserState.objects.create(graph=graph, user=bob, person=key, in_editor=False, key="said", record={})
    fired = graph.conversations.create(user=bob, origin="schedule", person="schedule-1")
    merging.merge(bob, ada)
    digests = {f"bob:{md5(key.encode()).hexdigest()}" for key in long_keys}
    assert set(UserState.objects.values_list("person", flat=True)) == {"bob:17", *digests}
    assert graph.conversations.get(pk=fired.pk).person == "schedule-1"


def test_a_schedule_keeps_its_state_when_its_author_takes_the_graph_along(stored, ada):
    team = membership.create_team("Lab", User.objects.create_user("owner"))
    member = team.memberships.create(user=ada, role=MemberRole.EDITOR)
    (graph := stored(NOTING, **noting())).revise(team=team, shared=False)
    trigger = graph.triggers.create(maker=ada, kind="schedule", cron="0 0 * * *", zone="UTC")
    conversation = graph.conversations.create(
        team=team, user=ada, origin="schedule", trigger=trigger, person="schedule"
    )
    UserState.objects.create(**stored_state.owner_of(conversation), key="sent", record={"value": 1})
    membership.remove(member)
    conversation.refresh_from_db()
    assert conversation.team == ada.home_team
    assert UserState.objects.filter(**stored_state.owner_of(conversation)).count() == 1
