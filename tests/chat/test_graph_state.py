import asyncio

import pytest
from django.contrib.auth.models import User

from chat.models import Run
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole
from tests.support.graphs import node
from tests.support.programs import Program
from tests.support.sockets import Tab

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
