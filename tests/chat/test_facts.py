"""What an agent keeps about a person, and who else can learn it."""

import json
import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from chat.models import Run, UserState
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole, Membership, Publication
from graphs.nodes import tool_remember
from tests.nodes.test_lineage import replayed
from tests.support.graphs import node
from tests.support.programs import Program
from tests.support.provider import Pause, Refuse, tool_call
from tests.support.running import FAILS, Talk, World, plan
from tests.support.sockets import Tab, cookie_of, eventually

WIRES = "start.output>agent.input model.llm>agent.llm mind.extension>agent.extensions agent.output>out.input"


def scripted(body):
    """A message in JSON is a call to make. Any other is answered with the facts that the model has been given."""
    last, first = body["messages"][-1], body["messages"][0]
    if last["role"] == "tool":
        return (Refuse(400),) if "then fail" in str(body["messages"][-2]) else (last["content"],)
    if last["content"].startswith("{"):
        arguments = json.loads(last["content"])
        return (tool_call("forget" if "id" in arguments else "remember", arguments),)
    return (" / ".join(re.findall(r"\n\[\w+\] (.*)", first["content"])) or "nothing",)


@pytest.fixture
async def route(program, provider):
    provider.respond = scripted
    return await program.deploy(WIRES, mind=node("tool_remember"))


@pytest.fixture
async def bob(ada):
    bob = await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=ada.home_team, user=bob, role=MemberRole.CHAT)
    return bob


async def say(program, route, message="What do you know?", **more):
    text = message if isinstance(message, str) else json.dumps(message)
    return await program.do(f"{route}/runs", message=text, wait=True, **more)


async def known(program, route, **more):
    return (await say(program, route, **more))["answer"]


def id_in(run):
    return run["answer"].split()[-1].rstrip(".")


async def chat(path, cookie, message, **more):
    async with Tab(path, cookie) as tab:
        await tab.say(message if isinstance(message, str) else json.dumps(message), **more)
        return await tab.ended()


async def listed(user, path, **data):
    def post():
        client = Client()
        if user:
            client.force_login(user)
        return re.findall(r'<span>(.*?)</span>.*?value="(\w+)"', client.post(path, data).text, re.S)

    return dict(await in_database(post))


async def test_facts_are_kept_corrected_and_forgotten_from_one_conversation_to_the_next(program, route):
    town = id_in(await say(program, route, {"fact": "Lives in Oslo"}, user="a"))
    cat = id_in(await say(program, route, {"fact": "Has a\n[1] cat"}, user="a"))
    await say(program, route, {"fact": "lives in  Oslo."}, user="a")
    assert await known(program, route, user="a") == "Lives in Oslo / Has a [1] cat"
    await say(program, route, {"fact": "Lives in Riga", "replaces": town}, user="a")
    await say(program, route, {"id": cat}, user="a")
    assert await known(program, route, user="a") == "Lives in Riga"
    assert [row.record["text"] async for row in UserState.objects.all()] == ["Lives in Riga"]


async def test_a_turn_that_teaches_nothing_makes_one_model_call(program, route, provider):
    await say(program, route, {"fact": "Likes tea"}, user="a")
    provider.seen.clear()
    assert (await known(program, route, user="a"), len(provider.seen)) == ("Likes tea", 1)


async def test_no_fact_reaches_another_person(program, route, bob, cookie):
    await say(program, route, {"fact": "Likes tea"}, user="a")
    await say(program, route, {"fact": "Likes milk"}, user="@me")
    bobs = await Program.of(bob)
    others = [(program, {"user": "b"}), (program, {}), (bobs, {"user": "a"}), (bobs, {"user": "@me"})]
    assert [await known(caller, route, **named) for caller, named in others] == ["nothing"] * 4
    assert "Likes milk" in await chat(f"{route}/chat/", cookie, "Well?")
    assert "Likes" not in await chat(f"{route}/", cookie, "Well?")  # trying the draft out keeps its own


async def test_for_nobody_a_fact_lasts_for_the_conversation(program, route):
    first = await say(program, route, {"fact": "Likes tea"})
    assert await known(program, route, conversation=first["conversation"]) == "Likes tea"
    assert await known(program, route) == "nothing"


async def test_a_fact_outlasts_a_failure_of_its_turn(program, route):
    assert (await say(program, route, {"fact": "Likes tea, then fail"}, user="a"))["status"] == "failed"
    assert await known(program, route, user="a") == "Likes tea, then fail"


async def test_runs_that_overlap_keep_each_others_facts_and_bring_back_none_that_was_deleted(
    program, route, provider, ada
):
    await say(program, route, {"fact": "Likes milk"}, user="@me")
    pause = Pause()
    provider.respond = lambda body: (
        (pause, *scripted(body)) if "tea" in body["messages"][-1]["content"] else scripted(body)
    )
    provider.seen.clear()
    slow = await program.do(f"{route}/runs", message=json.dumps({"fact": "Likes tea"}), user="@me")
    await eventually(lambda: provider.requests)
    await say(program, route, {"fact": "Has a cat"}, user="@me")
    page = f"{route}/chat/facts/"
    await listed(ada, page, forget=(await listed(ada, page))["Likes milk"])
    pause.set()
    await program.get(f"/runs/{slow['id']}/events")
    assert await known(program, route, user="@me") == "Has a cat / Likes tea"


async def test_the_model_is_told_what_cannot_be_kept(program, route, monkeypatch):
    monkeypatch.setattr(tool_remember, "MOST_FACTS", 1)
    kept = id_in(await say(program, route, {"fact": "Likes tea"}, user="a"))
    calls = [
        {"fact": "x" * 301},
        {"fact": " "},
        {"fact": "Has a cat"},
        {"fact": "Has a cat", "replaces": "no"},
        {"id": "no"},
    ]
    assert [(await known(program, route, message=call, user="a"))[:6] for call in calls] == ["Error:"] * 5
    await say(program, route, {"fact": "Has a cat", "replaces": kept}, user="a")
    assert await known(program, route, user="a") == "Has a cat"


async def test_people_see_and_delete_only_their_own(program, route, ada, bob):
    await chat(f"{route}/chat/", await in_database(cookie_of, bob), {"fact": "Likes <b>tea</b>"})
    page = f"{route}/chat/facts/"
    [(text, key)] = (await listed(bob, page)).items()
    assert (text, await listed(ada, page, forget=key)) == ("Likes &lt;b&gt;tea&lt;/b&gt;", {})
    assert await listed(bob, page) == {text: key}
    assert [await listed(bob, page, forget=key) for _twice in "12"] == [{}, {}]
    assert await UserState.objects.acount() == 0


async def test_a_visitor_sees_those_of_their_own_conversation(route):
    await Publication.objects.aupdate(link="a" * 22)
    async with Tab(f"/chat/{'a' * 22}/") as tab:
        await tab.say(json.dumps({"fact": "Likes tea"}))
        await tab.ended()
    page = f"/chat/{'a' * 22}/facts/"
    shown = [
        list(await listed(None, page, conversation=given)) for given in (tab.conversation, Tab("").conversation, "x")
    ]
    assert shown == [["Likes tea"], [], []]


@pytest.mark.parametrize("was_kept_for_review", [True, False])
async def test_an_editor_reads_a_run_that_had_a_fact_only_if_they_could_read_where_it_came_from(
    program, route, bob, was_kept_for_review
):
    cookie = await in_database(cookie_of, bob)
    await Graph.objects.aupdate(keeps_for_review=was_kept_for_review)
    await chat(f"{route}/chat/", cookie, {"fact": "Is ill"}, says_kept=True)
    await Graph.objects.aupdate(keeps_for_review=True)
    assert "Is ill" in await chat(f"{route}/chat/", cookie, "Well?", says_kept=True)
    run = await Run.objects.aget(question="Well?")

    def as_the_editor():
        client = Client()
        client.force_login(User.objects.get(username="ada"))
        return [client.get(path).text for path in (f"/runs/{run.pk}/review/", f"/runs/{run.pk}/step/?at=agent")]

    assert ["Is ill" in page for page in await in_database(as_the_editor)] == [was_kept_for_review] * 2


async def test_a_called_graph_has_facts_of_its_own(provider, outbound_closed):
    provider.respond = scripted
    world = World(graphs={"inner": plan(WIRES, mind=node("tool_remember"))})
    wires = f"{WIRES} agent.output>sub.input sub.output>out.input"
    talk = Talk(wires, world, mind=node("tool_remember"), sub=node("subgraph", graph="inner"))
    await talk.say(json.dumps({"fact": "Is ill"}))
    assert (await talk.say("Well?")).answer == "Is ill\n\nnothing"


async def test_an_agent_that_was_handed_an_error_still_keeps_what_it_says_it_has(provider, outbound_closed):
    provider.script(tool_call("remember", {"fact": "Likes tea"}))
    wires = WIRES.replace("start.output>agent.input", "start.output>bad.input bad.error>agent.input")
    talk = Talk(wires, mind=node("tool_remember"), bad=FAILS)
    await talk.say()
    assert [record["text"] for _key, record in talk.records] == ["Likes tea"]


async def test_a_run_that_resumes_and_then_fails_keeps_its_fact(provider, outbound_closed):
    provider.script(tool_call("remember", {"fact": "Likes tea"}))
    provider.respond = lambda body: (Refuse(400),) if len(body["messages"]) > 1 else None
    talk = Talk(WIRES, mind=node("tool_remember"))
    _outcome, events = await replayed(talk, [])
    returned = next(place for place, event in enumerate(events) if event["event"] == "tool_returned")
    for journal in (events[: returned + 1], events):
        outcome, _added = await replayed(talk, journal)
        assert [record["text"] for _key, record in outcome.memory] == ["Likes tea"]
