import asyncio

import pytest
from django.contrib.auth.models import User

from chat.models import Run
from chat.runs import one_at_a_time
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole
from tests.support.graphs import node
from tests.support.messengers.waiting import stored
from tests.support.programs import Program
from tests.support.sockets import Tab
from tests.support.website import Reply, Website

WIRES = "start.output>pause.input pause.output>count.input count.output>show.input show.output>out.input"
NODES = {
    "start": node("entry", state=[{"name": "n", "default": 0, "scope": "graph"}]),
    "pause": node("delay", seconds=0.05),
    "count": node("set_state", values=[{"name": "n", "expression": "state.n + 1"}]),
    "show": node("template", template="n={{ state.n }}"),
}


@pytest.fixture
async def route(program):
    return await program.deploy(WIRES, **NODES)


async def answer(program, route, **body):
    return (await program.do(f"{route}/runs", message="hi", wait=True, **body))["answer"]


async def test_every_way_into_the_published_graph_shares_it_and_the_editor_has_its_own(program, route, cookie):
    assert [await answer(program, route), await answer(program, route, user="7")] == ["n=1", "n=2"]
    hook = (await program.do(f"{route}/triggers", kind="webhook"))["url"]
    assert (await Program().post(f"{hook}?wait=1", content="hi")).json()["answer"] == "n=3"
    for expected in ("n=1", "n=2"):
        async with Tab(f"{route}/", cookie) as tab:
            await tab.say("hi")
            assert expected in await tab.ended()
    assert await answer(program, route) == "n=4"


async def test_runs_that_overlap_lose_no_change(program, route):
    await asyncio.gather(*(answer(program, route, user=str(number)) for number in range(12)))
    assert await answer(program, route) == "n=13"


async def test_it_outlasts_the_account_whose_run_set_it(program, route):
    graph = await Graph.objects.aget()
    bob = await in_database(User.objects.create_user, "bob")
    await graph.shares.acreate(user=bob, role=MemberRole.CHAT)
    await answer(await Program.of(bob), route)
    await bob.adelete()
    assert await answer(program, route) == "n=2"


async def test_a_value_from_a_private_conversation_does_not_close_a_kept_one(program, route):
    await Graph.objects.aupdate(keeps_for_review=False)
    await answer(program, route)
    await Graph.objects.aupdate(keeps_for_review=True)
    assert await answer(program, route) == "n=2"
    assert await Run.objects.filter(reviewable=True).acount() == 1


@pytest.fixture
async def in_line(program):
    """The route of a graph whose runs go one at a time, and each wait for a person."""
    wires = WIRES.replace("start.output>pause.input pause.output", "start.output>ok.input ok.approved")
    nodes = {name: each for name, each in NODES.items() if name != "pause"}
    nodes["start"] = node("entry", state=[{"name": "n", "default": 0, "scope": "graph"}], one_at_a_time=True)
    return await program.deploy(wires, ok=node("approval"), **nodes)


@pytest.mark.parametrize("end", ["stopped", "deleted"])
async def test_runs_that_go_one_at_a_time_keep_their_order_however_one_ends(program, in_line, end):
    runs = []
    for ticket in (1, 2, 3, 4):
        runs.append((await program.do(f"{in_line}/runs", message="hi"))["id"])
        await stored(Run.objects.filter(pk=runs[-1], ticket=ticket))
    await stored(Run.objects.filter(pk=runs[0], status="waiting"))
    await program.do(f"/runs/{runs[1]}/stop")
    assert (await program.ended(runs[1]))["status"] == "stopped"
    assert await Run.objects.filter(status="waiting").acount() == 1
    await (program.do(f"/runs/{runs[0]}/stop") if end == "stopped" else Run.objects.filter(pk=runs[0]).adelete())
    await stored(Run.objects.filter(pk=runs[2], status="waiting"))
    assert await Run.objects.filter(pk=runs[3], status="running").aexists()


@pytest.mark.parametrize(("way", "status"), [("runs", "stopped"), ("webhook", "waiting")])
async def test_a_question_that_no_editor_can_answer_does_not_hold_the_line(program, in_line, monkeypatch, way, status):
    monkeypatch.setattr(one_at_a_time, "PATIENCE_SECONDS", 0)
    hook = (await program.do(f"{in_line}/triggers", kind="webhook"))["url"]
    await (program.do(f"{in_line}/runs", message="hi") if way == "runs" else Program().post(hook, content="hi"))
    await stored(Run.objects.filter(status="waiting"))
    await program.do(f"{in_line}/runs", message="hi")
    await asyncio.sleep(0.5)
    await stored(Run.objects.filter(ticket=1, status=status))
    await stored(Run.objects.filter(ticket=2, status="waiting" if way == "runs" else "running"))


async def test_the_editors_runs_wait_only_for_each_other(program, in_line, cookie):
    await program.do(f"{in_line}/runs", message="hi", wait=True)
    async with Tab(f"{in_line}/", cookie) as one, Tab(f"{in_line}/", cookie) as other:
        await stored(Run.objects.filter(pk=await one.say("hi"), status="waiting"))
        await other.say("hi")
        await other.hear("run", "Waiting for earlier runs to end: 1")


@pytest.mark.parametrize(("method", "expected"), [("GET", "n=1"), ("POST", "n=2")])
async def test_retry_does_not_take_back_the_note_of_an_outside_effect(program, cookie, settings, method, expected):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with Website() as site:
        site.pages["/"] = Reply(b"done", "text/plain")
        nodes = NODES | {
            "pause": node("http_request", url=f"{site.url}/", method=method),
            "count": node("set_state", values=[{"name": "n", "expression": "state.n + 1"}], follows_effects=True),
        }
        async with Tab(f"{await program.deploy(WIRES, **nodes)}/", cookie) as tab:
            first = await tab.say("hi")
            await tab.ended()
            await tab.say("", retries=first)
            assert expected in await tab.ended()


async def test_an_editor_resets_the_published_graphs_after_a_question(program, route, signed_in):
    await answer(program, route)
    assert "shared-state" in (await in_database(signed_in.get, f"{route}/publication/")).text
    await in_database(signed_in.post, f"{route}/publication/reset/", {"ask": ""})
    assert await answer(program, route) == "n=2"
    await in_database(signed_in.post, f"{route}/publication/reset/")
    assert await answer(program, route) == "n=1"
