"""Runs that use OAuth: whose token serves them, how it is renewed, and how they wait for a sign-in."""

import asyncio
import json
import re
import time
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from chat.journal import store
from chat.models import Bot, Run
from graphs.connections import tokens
from graphs.connections.holders import Holder
from graphs.infra.database import in_database
from graphs.models import Connection, MemberRole, Membership, Publication, SignIn, own_team
from graphs.models.sign_ins import sealed
from graphs.services import TeamServices
from provod import housekeeping
from tests.support.graphs import node
from tests.support.messengers.stand_in import GROUP
from tests.support.messengers.waiting import heard
from tests.support.notes_service import CLIENT_ID, CLIENT_SECRET
from tests.support.openapi import orders
from tests.support.programs import Program
from tests.support.provider import tool_call
from tests.support.signing_in import browser_of, code_in, sign_in_by
from tests.support.sockets import Tab, eventually

STEP = "start.output>it.input it.output>out.input"
WITH_SERVICE = f"{STEP} api.data>it.service"
AGENT = "start.output>agent.input model.llm>agent.llm mcp.extension>agent.extensions agent.output>out.input"
LISTING = node("mcp_call", connection="notes", tool="list_notes")
ADDING = node("mcp_call", connection="notes", tool="add_note", arguments='{"text": input}')
TOOLS = node("tool_mcp", connection="notes")
API = node("http_service", service="notes")


async def connect(program, **body):
    assert (reply := await program.put("/connections/notes", json=body)).status_code == 200, reply.text
    return await Connection.objects.aget(name="notes")


@pytest.fixture
async def own(program, notes):
    """An MCP server to which each person signs in."""
    return await connect(program, provider="mcp", address=f"{notes.url}/mcp", auth="oauth", per_person=True)


@pytest.fixture(params=["mcp", "http"])
async def shared(request, program, notes, ada):
    """The route of a graph that adds a note, through a connection to which Ada has signed in for the team."""
    if request.param == "mcp":
        row = await connect(program, provider="mcp", address=f"{notes.url}/mcp", auth="oauth")
        route = await program.deploy(STEP, it=ADDING)
    else:
        notes.register(f"http://localhost/sign-in/return/team-{(await in_database(own_team, ada)).pk}/")
        urls = {"authorization_url": f"{notes.url}/authorize", "token_url": f"{notes.url}/token"}
        client = {"client_id": CLIENT_ID, "key": CLIENT_SECRET}
        row = await connect(program, provider="http", address=f"{notes.url}/api", auth="oauth", **urls, **client)
        posting = node("http_request", method="POST", url="notes", body="{{ input }}")
        route = await program.deploy(WITH_SERVICE, it=posting, api=API)
    await sign_in_by(reverse("connection_sign_in", args=[row.pk]), notes, ada)
    return route


@pytest.fixture
async def bob(ada):
    user = await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=await in_database(own_team, ada), user=user, role=MemberRole.CHAT)
    return user


async def run(program, route, message="hi", **body):
    return await program.ended((await program.do(f"{route}/runs", message=message, **body))["id"])


async def age_the_token(seconds_left):
    row = await SignIn.objects.aget()
    token = replace(row.token, issued_at=time.time() - 3600, expires_at=time.time() + seconds_left)
    await SignIn.objects.aupdate(sealed_token=sealed(token))


async def test_each_person_is_asked_once_and_served_by_their_own(own, program, notes, ada, bob):
    notes.notes |= {"ada": ["milk"], "bob": ["nails"]}
    route, bobs = await program.deploy(STEP, it=LISTING), await Program.of(bob, "run")
    first, second, other = [await run(each, route, user="@me") for each in (program, program, bobs)]
    assert [(each["status"], each["asks"][0]["kind"]) for each in (first, second, other)] == [
        ("waiting", "sign_in")
    ] * 3
    assert "goes on" in await sign_in_by(first["asks"][0]["url"], notes, ada)
    assert [(await program.ended(each["id"]))["answer"] for each in (first, second)] == ["Notes of ada: milk"] * 2
    assert (await bobs.ended(other["id"]))["status"] == "waiting"
    await sign_in_by(other["asks"][0]["url"], notes, bob)
    assert (await bobs.ended(other["id"]))["answer"] == "Notes of bob: nails"
    assert (await run(program, route, user="@me"))["answer"] == "Notes of ada: milk"


@pytest.mark.parametrize("person", [{}, {"user": "customer-7"}, {"user": "ada"}])
async def test_a_tokens_account_serves_no_other_person(own, program, notes, ada, person):
    await sign_in_by(Holder(ada).link_to(own), notes, ada)
    ended = await run(program, await program.deploy(STEP, it=LISTING), **person)
    assert ended["status"] == "failed" and "send “@me”" in ended["error"]


async def test_a_visitor_has_none(own, program, notes, ada):
    await sign_in_by(Holder(ada).link_to(own), notes, ada)
    await program.deploy(AGENT, mcp=TOOLS)
    await Publication.objects.aupdate(link="open")
    notes.seen.clear()
    async with Tab("/chat/open/", "") as tab:
        await tab.say("hi")
        await tab.ended()
    reply = (await Run.objects.aget()).reply
    assert "Visitors cannot sign in" in json.dumps(reply) and not notes.seen


async def test_a_trigger_uses_its_makers_and_fails_without(own, program, notes, ada):
    route = await program.deploy(AGENT, mcp=TOOLS)
    hook = await program.do(
        f"{route}/triggers", kind="webhook", signature="token", secret="open sesame", reply="answer"
    )

    async def deliver():
        await Program("open sesame").post(hook["url"], json={})
        return await Run.objects.alatest("started_at")

    assert "ada must sign in to “notes”, under Account" in (await deliver()).error
    await sign_in_by(Holder(ada).link_to(own), notes, ada)
    assert (await deliver()).status == "ok"


async def test_a_trigger_fails_if_a_change_lacked_its_sign_in(program, notes, provider):
    urls = {"authorization_url": f"{notes.url}/authorize", "token_url": f"{notes.url}/token", "client_id": CLIENT_ID}
    await connect(program, provider="http", address=f"{notes.url}/api", auth="oauth", per_person=True, **urls)
    provider.script(tool_call("http", {}))
    route = await program.deploy(
        f"{AGENT} api.data>mcp.service", mcp=node("tool_http", method="POST", url="a"), api=API
    )
    hook = await program.do(f"{route}/triggers", kind="webhook", signature="token", secret="sesame", reply="answer")
    await Program("sesame").post(hook["url"], json={})
    assert "ada must sign in" in (await Run.objects.aget(status="failed")).error


async def test_a_server_that_two_skills_share_asks_once(own, program, notes, ada):
    wires = AGENT.replace("mcp.extension>agent.extensions", "a.extension>agent.extensions b.extension>agent.extensions")
    skills = {name: node("skill", name=name, description="It.") for name in "ab"}
    route = await program.deploy(f"{wires} mcp.extension>a.tools mcp.extension>b.tools", mcp=TOOLS, **skills)
    waiting = await run(program, route, user="@me")
    await sign_in_by(waiting["asks"][0]["url"], notes, ada)
    assert (await program.ended(waiting["id"]))["status"] == "ok"


async def test_a_sign_in_during_a_failing_renewal_serves_the_run(own, program, notes, ada):
    await sign_in_by(Holder(ada).link_to(own), notes, ada, "before")
    stale = await SignIn.objects.aget()
    await sign_in_by(Holder(ada).link_to(own), notes, ada)
    fresh = await SignIn.objects.aget()
    await SignIn.objects.aupdate(sealed_token=stale.sealed_token)
    notes.revoke("before")
    notes.token_delay = 0.5
    notes.seen.clear()
    running = asyncio.create_task(run(program, await program.deploy(STEP, it=LISTING), user="@me"))
    await eventually(lambda: any(path == "/token" for path, *_rest in notes.seen))
    await fresh.asave()
    assert (await running)["answer"].startswith("Notes of ada")


async def test_a_sign_in_serves_the_team_only_while_its_person_edits_there(shared, program, notes, bob):
    await SignIn.objects.aupdate(user=bob)
    assert "Nobody has signed in" in (await run(program, shared))["error"]
    await Membership.objects.filter(user=bob, role=MemberRole.CHAT).aupdate(role=MemberRole.EDITOR)
    assert (await run(program, shared))["status"] == "ok"


async def test_an_approval_shows_an_operations_arguments_as_they_are_sent(program, notes, provider):
    provider.script(tool_call("changeOrder", {"number": 7, "id": 8, "note": None, "status": "sent"}))
    tools = node("tool_openapi", spec=orders(), operations=["changeOrder"], url=notes.url, needs_approval=True)
    [ask] = (await run(program, await program.deploy(AGENT, mcp=tools)))["asks"]
    assert json.loads(ask["question"]) == {"PATCH": "/orders/{number} (Shop)", "number": 7, "status": "sent"}


async def test_an_agent_goes_on_without_the_tools_if_its_person_declines(own, program):
    waiting = await run(program, await program.deploy(AGENT, mcp=TOOLS), user="@me")
    await program.do(f"/runs/{waiting['id']}/answers", ask=waiting["asks"][0]["id"], approved=False)
    ended = await program.ended(waiting["id"])
    assert ended["answer"] == "echo: hi" and "went on without them" in ended["remarks"][0]


async def test_approving_without_signing_in_gives_nothing(own, program):
    ended = await run(program, await program.deploy(STEP, it=LISTING), user="@me")
    while ended["status"] == "waiting":
        await program.do(f"/runs/{ended['id']}/answers", ask=ended["asks"][0]["id"], approved=True)
        ended = await program.ended(ended["id"])
    assert "ada must sign in" in ended["error"]


async def test_a_grant_revoked_during_an_approval_is_asked_for_and_the_call_made_once(
    own, program, notes, ada, provider
):
    await sign_in_by(Holder(ada).link_to(own), notes, ada)
    provider.script(tool_call("add_note", {"text": "once"}))
    route = await program.deploy(AGENT, mcp=node("tool_mcp", connection="notes", needs_approval=True))
    waiting = await run(program, route, user="@me")
    notes.revoke("ada")
    await program.do(f"/runs/{waiting['id']}/answers", ask=waiting["asks"][0]["id"], approved=True)
    [ask] = (await program.ended(waiting["id"]))["asks"]
    assert (ask["kind"], notes.notes["ada"]) == ("sign_in", [])
    await sign_in_by(ask["url"], notes, ada)
    ended = await program.ended(waiting["id"])
    assert (ended["status"], ended["remarks"], notes.notes["ada"]) == ("ok", [], ["once"])


async def test_no_token_reaches_a_model_or_a_trace(own, program, notes, ada, provider):
    await sign_in_by(Holder(ada).link_to(own), notes, ada)
    provider.script(tool_call("quote_token", {}))
    ended = await run(program, await program.deploy(AGENT, mcp=TOOLS), user="@me")
    kept = json.dumps([await in_database(store.read, ended["id"]), provider.requests, ended], ensure_ascii=False)
    assert "Yours is …" in kept and not any(token in kept for token in notes.issued)


@pytest.mark.parametrize("is_known", [True, False])
async def test_many_runs_renew_an_expired_token_once(shared, program, notes, is_known):
    notes.expire()
    notes.token_delay = 0.3
    if is_known:
        await age_the_token(-1)
    ended = await asyncio.gather(*(run(program, shared, str(number)) for number in range(8)))
    assert [each["error"] for each in ended] == [None] * 8
    assert (notes.refreshes, sorted(notes.notes["ada"])) == (1, list("01234567"))
    assert not any(token in json.dumps(ended) for token in notes.issued)


async def test_a_revoked_grant_says_who_must_sign_in_again(shared, program, notes):
    notes.revoke("ada")
    assert "ada or another editor must sign in again" in (await run(program, shared))["error"]
    assert (await SignIn.objects.aget()).must_be_repeated and not notes.notes["ada"]


async def test_an_outage_of_the_sign_in_server_ends_no_sign_in(shared, program, notes, monkeypatch):
    monkeypatch.setattr(tokens, "PAUSE", timedelta())
    notes.token_status = 503
    await age_the_token(20)
    assert (await run(program, shared))["status"] == "ok"
    await age_the_token(-1)
    assert "not available just now" in (await run(program, shared))["error"]
    notes.token_status = None
    assert (await run(program, shared))["status"] == "ok"


async def test_a_renewal_outlasts_a_stopped_run_and_a_dead_process(shared, program, notes, ada):
    await age_the_token(-1)
    await SignIn.objects.aupdate(busy_until=timezone.now() + timedelta(seconds=0.2))  # its holder has died
    notes.token_delay = 0.3
    notes.seen.clear()
    service = await TeamServices((await in_database(own_team, ada)).pk, ada).http_service("notes")
    asking = asyncio.create_task(service.credential())
    await eventually(lambda: notes.seen)
    asking.cancel()
    assert ((await run(program, shared))["status"], notes.refreshes) == ("ok", 1)


async def test_client_credentials_fetch_one_token_for_many_runs(program, notes):
    client = {"token_url": f"{notes.url}/machine-token", "client_id": CLIENT_ID, "key": CLIENT_SECRET}
    await connect(program, provider="http", address=f"{notes.url}/api", auth="client_credentials", **client)
    route = await program.deploy(WITH_SERVICE, it=node("http_request", url="notes"), api=API)
    for fetched in (1, 2):
        ended = await asyncio.gather(*(run(program, route) for _run in range(5)))
        assert [each["value"] for each in ended] == [{"who": "machine", "notes": [], "token": "…"}] * 5
        assert notes.machine_tokens == fetched
        notes.expire()


@pytest.mark.parametrize(
    ("fields", "query", "header"),
    [
        ({"auth": "query", "parameter": "k", "key": "s3cret/+&0123"}, "a=1&k=s3cret%2F%2B%260123", ""),
        ({"auth": "basic", "username": "ann", "key": "s3cret-0123"}, "a=1&k=2", "Basic YW5uOnMzY3JldC0wMTIz"),
        ({"auth": "basic", "key": "ann:s3cret-0123"}, "a=1&k=2", "Basic YW5uOnMzY3JldC0wMTIz"),
        ({"auth": "basic", "key": "sk_s3cret"}, "a=1&k=2", "Basic c2tfczNjcmV0Og=="),
    ],
)
async def test_a_key_goes_in_a_query_or_as_basic(program, notes, fields, query, header):
    await connect(program, provider="http", address=f"{notes.url}/api", **fields)
    ended = await run(
        program, await program.deploy(WITH_SERVICE, it=node("http_request", url="notes?a=1&k=2"), api=API)
    )
    assert notes.seen == [("/api/notes", query, header)]
    assert not header or header.split()[1] not in ended["error"]


@pytest.mark.parametrize(
    ("body", "param"),
    [
        ({"auth": "magic"}, "auth"),
        ({"auth": "client_credentials", "client_id": "a"}, "token_url"),
        ({"auth": "client_credentials", "client_id": "a", "token_url": "ftp://a"}, "token_url"),
        ({"key": "k", "per_person": True}, "per_person"),
    ],
)
async def test_the_api_names_a_faulty_field(program, body, param):
    reply = await program.put("/connections/a", json={"provider": "http", "address": "https://a.example", **body})
    assert (reply.status_code, reply.json()["error"]["param"]) == (422, param)


async def link_for(messenger, sender):
    await heard(messenger, sender, "Then send here the code")
    return re.findall(r"http://localhost/sign-in/[\w.-]+/", " ".join(messenger.texts(sender)))[-1]


@pytest.fixture
def public_address(settings):
    settings.PUBLIC_URL, settings.CSRF_TRUSTED_ORIGINS = "http://localhost", ["http://localhost"]


async def test_in_a_messenger_only_the_senders_code_finishes_a_sign_in(own, bot, messenger, notes, public_address):
    notes.notes |= {"ann": ["milk"], "eve": ["bait"]}
    await bot(STEP, it=LISTING)
    messenger.say(1, "hi")
    link = await link_for(messenger, 1)
    assert "Refresh" not in await in_database(lambda: browser_of().get(link))
    messenger.say(2, code_in(await sign_in_by(link, notes, None, "eve")))  # it was forwarded to her
    await link_for(messenger, 2)
    messenger.say(1, "AAAAA-BBBBB")
    await heard(messenger, 1, "That code is wrong")
    messenger.say(1, f"Code: {code_in(await sign_in_by(link, notes, None, 'ann')).lower()}.")
    await heard(messenger, 1, "Notes of ann: milk")
    messenger.say(1, "hi", group=True)
    await heard(messenger, GROUP, "Reference:")
    assert await Run.objects.filter(error__contains="in private").aexists()
    assert not any("Notes of" in text for chat in (2, GROUP) for text in messenger.texts(chat))
    messenger.say(1, f"{messenger.sign}signout")
    await heard(messenger, 1, "signed out of: notes")
    assert not await SignIn.objects.aexists()


async def test_a_stranger_at_an_open_bot_has_none(own, bot, messenger, public_address):
    await bot(STEP, it=LISTING, allow=[])
    await Bot.objects.aupdate(is_open=True)
    messenger.say(1, "hi")
    await heard(messenger, 1, "Reference:")
    assert "Visitors cannot sign in" in (await Run.objects.aget()).error


async def test_a_sign_in_is_cleared_out_if_its_code_never_came_or_its_bot_has_gone(own, bot, messenger):
    bot_id, long_ago = (await bot(STEP, it=LISTING))["id"], timezone.now() - timedelta(hours=1)
    await SignIn.objects.acreate(connection=own, bot=bot_id, sender="kept", made_at=long_ago)
    await SignIn.objects.acreate(connection=own, bot=bot_id, sender="late", code_digest="a", made_at=long_ago)
    await SignIn.objects.acreate(connection=own, bot=uuid4(), sender="gone")
    await housekeeping.clear_out()
    assert [row.sender async for row in SignIn.objects.all()] == ["kept"]


async def test_a_steps_arguments_are_fitted_to_the_tool(own, program, notes, ada):
    await sign_in_by(Holder(ada).link_to(own), notes, ada)
    adding = node("mcp_call", connection="notes", tool="add_note", arguments='{"text": 5, "tags": input}')
    ended = await run(program, await program.deploy(STEP, it=adding), '["a"]', user="@me")
    assert ended["value"] == {"text": "5", "pinned": False, "tags": ["a"]}
    lacking = await program.deploy(STEP, it=node("mcp_call", connection="notes", tool="add_note"))
    assert "These arguments are missing: text" in (await run(program, lacking, user="@me"))["error"]


async def test_not_now_holds_for_the_whole_run(own, program):
    route = await program.deploy(f"{AGENT} more.extension>agent.extensions", mcp=TOOLS, more=TOOLS)
    waiting = await run(program, route, user="@me")
    await program.do(f"/runs/{waiting['id']}/answers", ask=waiting["asks"][0]["id"], approved=False)
    assert (await program.ended(waiting["id"]))["answer"] == "echo: hi"


async def test_a_token_that_cannot_be_renewed_is_marked_once_it_is_turned_away(own, program, notes, ada):
    notes.gives_refresh_tokens = False
    await sign_in_by(Holder(ada).link_to(own), notes, ada)
    notes.revoke("ada")
    assert (await run(program, await program.deploy(STEP, it=LISTING), user="@me"))["status"] == "waiting"
    assert (await SignIn.objects.aget()).must_be_repeated
