import asyncio

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from chat.models import Run, Trigger
from chat.runs import claiming, threads
from graphs.costs import budgets
from graphs.infra.database import in_database, in_transaction
from graphs.models import Graph, MemberRole, Publication, Spending, Team
from tests.support.graphs import CHAT, node
from tests.support.messengers.waiting import stored
from tests.support.programs import Program
from tests.support.provider import Pause, Refuse
from tests.support.sockets import eventually


@pytest.fixture
async def send(program):
    route = await program.deploy(f"{CHAT} past.data>reply.history")

    async def post(message, by=program, **body):
        return await by.do(f"{route}/runs", message=message, **{"thread": "t"} | body)

    post.route = route
    return post


def asked(request):
    return [message["content"] for message in request["messages"] if message["role"] == "user"]


async def test_only_the_same_caller_user_and_thread_go_on_with_one_conversation(send):
    bob = await in_database(User.objects.create_user, "bob")
    await (await Graph.objects.aget()).shares.acreate(user=bob, role=MemberRole.CHAT)
    ways = [{"user": "7"}, {"user": "7"}, {"user": "8"}, {}, {"user": "7", "thread": "u"}]
    runs = [await send("hi", wait=True, **way) for way in (*ways, {"user": "7", "by": await Program.of(bob)})]
    conversations = [run["conversation"] for run in runs]
    assert conversations[0] == conversations[1] and len(set(conversations)) == 5


async def test_messages_to_a_busy_thread_wait_their_turn_and_see_the_earlier_answers(send, program, provider):
    provider.script(pause := Pause(), "first")
    provider.script(Refuse(400))
    runs = [await send(text) for text in "abcd"]
    await eventually(lambda: provider.requests)
    await in_transaction(claiming.announce_due_run)
    await asyncio.sleep(0.2)
    assert len(provider.requests) == 1
    pause.set()
    assert [(await program.ended(run["id"]))["status"] for run in runs] == ["ok", "failed", "ok", "ok"]
    assert asked(provider.requests[-1]) == list("abcd")


async def test_messages_that_open_a_thread_at_once_all_run_one_after_another(send, provider):
    runs = await asyncio.gather(*(send(str(number), wait=True) for number in range(8)))
    assert {run["status"] for run in runs} == {"ok"} and provider.most_open == 1
    assert [len(asked(request)) for request in provider.requests] == list(range(1, 9))


async def test_one_that_is_stopped_as_it_waits_lets_none_overtake(send, program, provider):
    provider.script(pause := Pause(), "first")
    _first, second = await send("a"), await send("b")
    assert (await program.do(f"/runs/{second['id']}/stop"))["status"] == "stopped"
    third = await send("c")
    assert await Run.objects.filter(pk=third["id"], is_queued=True).aexists()
    pause.set()
    assert (await program.ended(third["id"]))["answer"] == "echo: c"


async def test_what_cannot_wait_is_refused(send, program, provider, monkeypatch):
    monkeypatch.setattr(threads, "MOST_QUEUED", 1)
    provider.script(Pause())
    conversation = (await send("a"))["conversation"]
    await send("b")
    bodies = [{"thread": "t"}, {"conversation": conversation}, {"thread": "t", "conversation": conversation}]
    replies = [await program.post(f"{send.route}/runs", json={"message": "c"} | body) for body in bodies]
    assert [reply.status_code for reply in replies] == [429, 409, 422]


async def test_the_budget_is_checked_again_at_a_messages_turn(send, program, provider):
    provider.script(pause := Pause(), "first")
    _first, second = await send("a"), await send("b")
    await Team.objects.aupdate(budget="0.01")
    await Spending.objects.acreate(team=await Team.objects.aget(), day=timezone.now().date(), cost=10**9)
    await in_database(budgets.review_team, (await Team.objects.aget()).pk)
    pause.set()
    assert "budget" in (await program.ended(second["id"]))["error"] and len(provider.requests) == 1


async def test_a_message_is_not_run_if_the_graph_is_unpublished_before_its_turn(send, provider):
    provider.script(pause := Pause(), "first")
    _first, second = await send("a"), await send("b")
    await Publication.objects.all().adelete()
    pause.set()
    await stored(Run.objects.filter(pk=second["id"], status="failed", error__contains="not published"))
    assert len(provider.requests) == 1


async def test_a_caller_does_not_wait_behind_a_question_to_a_person(program):
    route = await program.deploy("start.output>ok.input ok.approved>out.input", ok=node("approval"))
    runs = [await program.do(f"{route}/runs", message=text, thread="t", wait=True) for text in "ab"]
    assert [run["status"] for run in runs] == ["waiting", "running"]


async def test_a_message_of_an_account_that_is_disabled_before_its_turn_is_not_run(send, provider):
    provider.script(pause := Pause(), "first")
    _first, second = await send("a"), await send("b")
    await User.objects.aupdate(is_active=False)
    pause.set()
    await stored(Run.objects.filter(pk=second["id"], status="failed"))
    assert len(provider.requests) == 1


@pytest.mark.parametrize("change", ["paused", "unpublished"])
async def test_an_accepted_delivery_outlasts_a_pause_and_one_that_is_refused_can_come_again(
    send, program, provider, change
):
    hook = (await program.do(f"{send.route}/triggers", kind="webhook", thread="'t'", repeat_key="input"))["url"]
    provider.script(pause := Pause(), "first")
    for text in "ab":
        await Program().post(hook, content=text)
    await (Trigger.objects.aupdate(paused=True) if change == "paused" else Publication.objects.all().adelete())
    pause.set()
    await stored(Run.objects.filter(question="b", status="ok" if change == "paused" else "failed"))
    await Trigger.objects.aupdate(paused=False)
    await program.do(f"{send.route}/publish")
    assert (await Program().post(f"{hook}?wait=1", content="b")).json()["answer"] == "echo: b"
    assert len(provider.requests) == 2
