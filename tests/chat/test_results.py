"""Every way in gives the same result for a run, with the remarks that the chat shows."""

import json

import pytest
from django.contrib.auth.models import User

from graphs.models import MemberRole, Membership, Publication
from tests.support.graphs import CHAT, node
from tests.support.programs import Program, events_in
from tests.support.provider import finish
from tests.support.sockets import Tab

SKIPPING = "k.data>loop.input loop.item>a.input a.output>loop.next loop.output>out.input"
MCP_HEADERS = {"Accept": "application/json, text/event-stream"}


async def by_mcp(program, method, **params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    response = await program.post("http://localhost/mcp", json=body, headers=MCP_HEADERS)
    return [json.loads(line[5:]) for line in response.text.splitlines() if line.startswith("data:")][-1]["result"]


async def remarks_by_every_way(program, route):
    run = await program.do(f"{route}/runs", message="hi", wait=True)
    body = {"model": route.rpartition("/")[2], "messages": [{"role": "user", "content": "hi"}]}
    streamed = await program.post("http://localhost/v1/chat/completions", json=body | {"stream": True})
    [tool] = (await by_mcp(program, "tools/list"))["tools"]
    called = await by_mcp(program, "tools/call", name=tool["name"], arguments={"message": "hi"})
    assert [block["text"] for block in called["content"][1:]] == [f"Remark: {each}" for each in run["remarks"]]
    return [
        run["remarks"],
        events_in((await program.get(f"/runs/{run['id']}/events")).text)[-1]["remarks"],
        (await program.post("http://localhost/v1/chat/completions", json=body)).json()["remarks"],
        json.loads(streamed.text.split("data: ")[-2])["remarks"],
        called["_meta"]["remarks"],
    ]


async def test_a_cut_reply_says_so_by_every_way(program, provider, cookie):
    route = await program.deploy(CHAT)
    provider.respond = lambda body: ["Half", finish("length")]
    [remark], *others = await remarks_by_every_way(program, route)
    assert "incomplete" in remark and others == [[remark]] * 4
    assert [run["remarks"] for run in (await program.get(f"{route}/runs")).json()["runs"]] == [[remark]] * 4
    async with Tab(f"{route}/chat/", cookie) as tab:
        await tab.say("hi")
        assert remark in await tab.ended()


async def test_a_run_with_no_answer_says_so_by_every_way(program):
    route = await program.deploy("start.output>a.input a.true>out.input", a=node("condition", expression="false"))
    assert await remarks_by_every_way(program, route) == [["The run reached no exit, so there is no answer."]] * 5


@pytest.mark.parametrize(("role", "sees_the_cause"), [(MemberRole.VIEWER, True), (MemberRole.CHAT, False)])
async def test_a_remarks_cause_is_only_for_those_who_are_shown_errors(program, ada, role, sees_the_cause):
    nodes = {"k": node("constant", value=[1, 0]), "loop": node("for_each", on_error="skip"), "start": node("entry")}
    route = await program.deploy(SKIPPING, **nodes, a=node("code", code="4 // input"))
    bob = await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=ada.home_team, user=bob, role=role)
    remarks = await remarks_by_every_way(await Program.of(bob, "run"), route)
    assert ["ZeroDivisionError" in remark for [remark] in remarks] == [sees_the_cause] * 5
    await Publication.objects.aupdate(link="open")
    async with Tab("/chat/open/") as visitor:
        await visitor.say("hi")
        page = await visitor.ended()
    assert "remark caution" in page and "ZeroDivisionError" not in page
