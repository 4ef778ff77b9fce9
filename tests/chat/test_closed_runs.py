"""What a graph's editors and visitors must not read of its runs."""

import zlib
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.core import signing
from django.utils import timezone

from chat.models import Run
from chat.traces.rerun import Trial
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole, Membership, Publication, Share, Team
from graphs.teams.moving import move_graph
from tests.support.graphs import document, node
from tests.support.programs import Program
from tests.support.provider import tool_call
from tests.support.sockets import Tab, cookie_of

AGENT = "start.output>agent.input model.llm>agent.llm tool.extension>agent.extensions agent.output>out.input"
CALLING = "start.output>sub.input sub.output>out.input"
SECRETS = ("SECRET PROMPT", "123456789012+1", "123456789013")


@pytest.fixture
async def bob(ada):
    user = await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=ada.home_team, user=user, role=MemberRole.EDITOR)
    return user


@pytest.fixture
def read_as(client):
    def read(user, *urls):
        client.force_login(user)
        return "".join(client.get(url).text for url in urls)

    return lambda user, *urls: in_database(read, user, *urls)


@pytest.fixture
async def callee(program):
    inner = node("ai_agent", instructions="SECRET PROMPT")
    return (await program.do("/graphs", **document(AGENT, "inner", agent=inner, tool=node("tool_calculator"))))["id"]


def calculate(provider):
    provider.script(tool_call("calculator", {"expression": "123456789012+1"}))
    provider.script("done")


def secrets_in(text):
    return [secret for secret in SECRETS if secret in text]


@pytest.mark.parametrize("as_a_tool", [False, True], ids=["subgraph", "tool"])
async def test_a_called_graphs_steps_are_closed_to_who_cannot_open_it(
    program, provider, ada, bob, callee, read_as, as_a_tool
):
    await Graph.objects.filter(pk=callee).aupdate(shared=False)
    if as_a_tool:
        route, caller, at = (
            await program.deploy(AGENT, tool=node("tool_graph", graph="inner")),
            "agent",
            "agent/tool[2.1]",
        )
        provider.script(tool_call("inner", {"message": "hi"}))
    else:
        route, caller, at = await program.deploy(CALLING, sub=node("subgraph", graph="inner")), "sub", "sub"
    calculate(provider)
    provider.script("done")
    bobs = await Program.of(bob)
    run = await bobs.do(f"{route}/runs", message="hi", wait=True)
    assert run["answer"] == "done"
    url = f"/runs/{run['id']}"
    pages = (f"{url}/", f"{url}/review/", f"{url}/step/?at={caller}", f"{url}/step/?at={at}/agent")

    assert secrets_in(await read_as(ada, *pages)) == list(SECRETS)
    assert secrets_in(seen := await read_as(bob, *pages)) == []
    assert "You cannot open the graph that it calls" in seen
    assert secrets_in((await bobs.get(f"{url}/events")).text) == []
    await Share.objects.acreate(graph_id=callee, user=bob, role=MemberRole.VIEWER)
    assert secrets_in((await bobs.get(f"{url}/events")).text) == list(SECRETS)


async def test_the_editors_chat_shows_no_tool_call_of_a_closed_graph(program, provider, callee, read_as):
    route = await program.deploy(CALLING, sub=node("subgraph", graph="inner"))
    outsider = await User.objects.acreate(username="eve")
    await Share.objects.acreate(graph_id=route.rpartition("/")[2], user=outsider, role=MemberRole.VIEWER)
    calculate(provider)
    async with Tab(f"{route}/", await in_database(cookie_of, outsider)) as tab:
        await tab.say("hi")
        assert "done" in await tab.ended()
    assert secrets_in(str(tab.heard) + await read_as(outsider, f"{route}/")) == []


async def test_a_step_that_is_run_again_hands_the_page_no_readable_journal():
    trial = Trial(events=[{"event": "note", "text": "SECRET PROMPT " * 9}], question={"ask": "a#1"})
    sealed = trial.seal(run := Run(), "sub")
    signed = sealed.lstrip(".").partition(":")[0]
    with pytest.raises(zlib.error):
        zlib.decompress(signing.b64_decode(signed.encode()))
    assert b"SECRET" not in signing.b64_decode(signed.encode())
    assert (await in_database(Trial.answered, sealed, run, "sub", True)).events == trial.events


async def test_triggered_runs_are_not_opened_to_a_graphs_new_team(program, ada, read_as):
    route = await program.deploy("start.output>a.input a.approved>out.input", a=node("approval"))
    hook = (await program.do(f"{route}/triggers", kind="webhook"))["url"]
    run = (await Program().post(f"{hook}?wait=1", content="old secret")).json()["id"]
    pages = (
        f"/runs/{run}/triggered/",
        f"/runs/{run}/step/?at=a",
        f"{route}/activity/",
        f"{route}/triggers/firings/",
        "/inbox/",
    )
    assert all(["old secret" in await read_as(ada, page) for page in pages])

    team, eve = await Team.objects.acreate(name="Other"), await User.objects.acreate(username="eve")
    await Membership.objects.acreate(team=team, user=eve, role=MemberRole.OWNER)
    await in_database(move_graph, await Graph.objects.aget(), team)
    eves = await Program.of(eve)
    assert "old secret" not in await read_as(eve, *pages) + (await eves.get(f"{route}/runs")).text
    assert (await eves.get(f"/runs/{run}")).status_code == 404

    await in_database(move_graph, await Graph.objects.aget(), ada.home_team)
    assert (await program.ended(run))["status"] == "stopped"


@pytest.mark.parametrize(("keeps", "says_private"), [(False, False), (True, True)], ids=["off", "a page from then"])
async def test_a_comment_written_while_review_is_off_stays_private(program, keeps, says_private):
    route = await program.deploy()
    await Publication.objects.aupdate(link="open")
    async with Tab("/chat/open/") as tab:
        run = await tab.say("hi", says_kept=True)
        assert "data-private" not in await tab.ended()
        await Graph.objects.aupdate(keeps_for_review=keeps)
        rating = {"good": False, "comment": "my phone", "says_private": says_private}
        await tab.send_json_to({"type": "rate", "run": run, "receipt": str(uuid4()), **rating})
        await tab.hear("receipt")
    async with Tab("/chat/open/", conversation=tab.conversation) as again:
        page = await again.ended()
    assert ("my phone" in page, "data-private" in page) == (True, not keeps)

    await Graph.objects.aupdate(keeps_for_review=True)
    [listed] = (await program.get(f"{route}/runs")).json()["runs"]
    assert (listed["message"], listed["feedback"]) == ("hi", {"good": False, "comment": ""})
    assert (await program.get(f"{route}/runs", params={"search": "phone"})).json()["runs"] == []


async def test_a_new_public_link_opens_no_conversation_of_an_old_one(program):
    await program.deploy()
    await Publication.objects.aupdate(link="old", linked_at=timezone.now())
    async with Tab("/chat/old/") as tab:
        await tab.say("old secret")
        await tab.ended()
    await Publication.objects.aupdate(link="new", linked_at=timezone.now())
    async with Tab("/chat/new/", conversation=tab.conversation) as later:
        await later.say("What did I say?")
        await later.hear("deleted")
    assert "old secret" not in str(later.heard) and await Run.objects.acount() == 1
