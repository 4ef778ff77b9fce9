"""Connecting a bot, who may write to it, and what its editors are told when it is cut off."""

import asyncio
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.core import mail

from chat.bots import worker
from chat.bots.making import listening
from chat.models import Alert, Bot, BotPerson, Conversation, Run, Trigger
from graphs.infra.database import in_database
from graphs.models import Call, Connection, Graph, MemberRole, Membership, Publication, Team
from graphs.models.budgets import this_month
from graphs.teams.moving import move_graph
from tests.support import live
from tests.support.messengers.stand_in import GROUP
from tests.support.messengers.waiting import heard, stored
from tests.support.programs import Program
from tests.support.provider import Pause
from tests.support.sockets import eventually


async def test_a_strangers_message_starts_no_run_and_one_click_lets_them_in(bot, messenger, signed_in):
    made, graph = await bot(allow=[]), await Graph.objects.aget()
    messenger.say(5, "first")
    messenger.say(5, "<b>may I?</b>")
    await heard(messenger, 5, f"Your id: {messenger.id_of(5)}")
    await stored(BotPerson.objects.filter(message__contains="may I"))
    page = (await in_database(signed_in.get, f"/graphs/{graph.pk}/bots/")).text
    assert "Person 5" in page and "&lt;b&gt;may I?" in page and not await Run.objects.aexists()
    for _twice in range(2):
        await in_database(signed_in.post, f"/bots/{made['id']}/people/", {"person": messenger.id_of(5)})
    await heard(messenger, 5, "You have been let in")
    messenger.say(5, "hi")
    await heard(messenger, 5, "echo: hi")
    assert len(messenger.texts(5)) == 3


async def test_strangers_have_the_public_links_limits_and_budget(bot, messenger):
    made = await bot(allow="anyone")
    await Publication.objects.aupdate(per_minute=1)
    messenger.say(5, "a")
    messenger.say(5, "b")
    messenger.say(6, "c", files={"a.txt": b"1"})
    for chat, text in [(5, "echo: a"), (5, "too many messages"), (6, "takes no files")]:
        await heard(messenger, chat, text)
    await stored(Call.objects.filter(origin="public"))
    await Publication.objects.aupdate(budget=1, budget_month=this_month(), budget_percent=100)
    await BotPerson.objects.acreate(bot_id=made["id"], key=messenger.id_of(1), is_let_in=True)
    messenger.say(7, "d")
    messenger.say(1, "e")
    await heard(messenger, 7, "limit for this month")
    await heard(messenger, 1, "echo: e")
    await Team.objects.aupdate(budget=1, budget_month=this_month(), budget_percent=100)
    messenger.say(1, "f")
    await heard(messenger, 1, "budget for this month is used up")


async def test_only_an_owner_opens_it_and_a_bot_answers_for_one_graph(bot, messenger, program, ada, client):
    made, graph = await bot(), await Graph.objects.aget()
    bob = await in_database(User.objects.create_user, "bob")
    await Membership.objects.acreate(team_id=graph.team_id, user=bob, role=MemberRole.EDITOR)
    await Graph.objects.aupdate(shared=True)
    body = {"kind": messenger.kind, "connection": "bot"}
    by_bob = await (await Program.of(bob)).post(f"/graphs/{graph.pk}/triggers", json=body | {"allow": "anyone"})
    await in_database(client.force_login, bob)
    on_the_page = await in_database(client.post, f"/bots/{made['id']}/open/", {"open": "on"})
    assert (by_bob.status_code, on_the_page.status_code) == (403, 403)
    route = await program.deploy()
    assert "already answers" in (await program.post(f"{route}/triggers", json=body)).text
    await Trigger.objects.aupdate(paused=True)
    assert "is not an id" in (await program.post(f"{route}/triggers", json=body | {"allow": ["@ann"]})).text
    assert (await program.do(f"{route}/triggers", **body))["allow"] == []


@pytest.mark.parametrize("wrong", ["key", "app_token", "address", "port"])
async def test_a_wrong_token_or_address_gets_a_sentence_and_saves_nothing(program, messenger, provider, wrong):
    body = {"provider": messenger.kind, "address": messenger.address, **messenger.tokens}
    changed, cause = {
        "key": ({"key": "1:wrong"}, "does not know this token"),
        "app_token": ({"app_token": "xapp-wrong"}, "xapp-" if messenger.kind == "slack" else "has none"),
        "address": ({"address": provider.origin}, "does not answer as"),
        "port": ({"address": messenger.address.replace("http", "https")}, "does not speak HTTPS"),
    }[wrong]
    reply = await program.put("/connections/bot", json=body | changed)
    assert reply.status_code == 422 and cause in reply.text and "marker" not in reply.text
    assert not await Connection.objects.aexists()


async def test_a_bot_that_could_not_listen_is_refused(program, messenger):
    messenger.webhook, messenger.scopes = "https://elsewhere.test/", ["chat:write"]
    body = {"provider": messenger.kind, "address": messenger.address, **messenger.tokens}
    cause = {"telegram": "by a webhook", "slack": "im:history"}[messenger.kind]
    assert cause in (await program.put("/connections/bot", json=body)).text


@pytest.mark.parametrize("fault", ["is_down", "is_revoked"])
async def test_editors_are_told_once_of_a_lost_connection_and_once_that_it_is_back(
    bot, messenger, ada, settings, monkeypatch, fault
):
    for name, seconds in {"LOST_SECONDS": 0.3, "STEADY_SECONDS": 0.1, "LONGEST_PAUSE_SECONDS": 0.05}.items():
        monkeypatch.setattr(worker, name, seconds)
    settings.MAIL_CONFIGURED = True
    await User.objects.aupdate(email="ada@example.com")
    await bot()
    await stored(Bot.objects.filter(is_connected=True))
    setattr(messenger, fault, True)
    await eventually(lambda: mail.outbox)
    calls = len(messenger.calls)
    messenger.say(1, "meanwhile")
    await eventually(lambda: len(messenger.calls) > calls + 3)
    setattr(messenger, fault, False)
    await heard(messenger, 1, "echo: meanwhile")
    await eventually(lambda: len(mail.outbox) > 1)
    assert [each.kind async for each in Alert.objects.order_by("pk")] == ["lost", "back"]
    assert ["lost its connection" in mail.outbox[0].subject, "again" in mail.outbox[1].subject] == [True, True]


async def test_it_does_not_follow_its_graph_to_another_team(bot, messenger, ada):
    await bot(allow="anyone")
    messenger.say(1, "hi")
    await heard(messenger, 1, "echo: hi")
    team, bob = await Team.objects.acreate(name="Other"), await in_database(User.objects.create_user, "bob")
    for user in (ada, bob):
        await Membership.objects.acreate(team=team, user=user, role=MemberRole.OWNER)
    await in_database(lambda: move_graph(Graph.objects.get(), team, ada))
    await eventually(lambda: not messenger.listeners)
    assert await Bot.objects.filter(is_open=False, connection=None).aexists()
    assert await Conversation.objects.filter(thread="").aexists()


async def test_the_live_test_passes_against_the_stand_in(messenger, outbound_closed):
    given = {"BOT_TOKEN": messenger.tokens["key"], "APP_TOKEN": messenger.tokens.get("app_token", "")}
    given |= {"BASE_URL": messenger.address, "CHAT": "D1" if messenger.kind == "slack" else "1"}
    testing = asyncio.create_task(live.main({f"{messenger.kind.upper()}_{name}": it for name, it in given.items()}))
    await eventually(lambda: messenger.with_buttons(1))
    messenger.press(1, messenger.with_buttons(1), "Press me")
    assert await testing and messenger.alerts == ["It works."]


async def test_a_page_that_repeats_the_address_puts_no_token_into_the_log(program, messenger, caplog):
    body = {"provider": messenger.kind, "address": f"{messenger.origin}/wrong", **messenger.tokens}
    assert "does not answer as" in (await program.put("/connections/bot", json=body)).text
    assert "marker" not in caplog.text


async def test_unpublishing_closes_it_to_strangers_and_editors_learn_that_people_go_unanswered(bot, messenger):
    made = await bot(allow="anyone")
    await BotPerson.objects.acreate(bot_id=made["id"], key=messenger.id_of(1), is_let_in=True)
    await in_database(Publication.end, (await Graph.objects.aget()).pk)
    messenger.say(1, "hi")
    await heard(messenger, 1, "not available")
    assert not (await Bot.objects.aget()).is_open and "not published" in (await Alert.objects.aget()).cause


async def test_in_a_group_a_stranger_cannot_end_the_answer_to_somebody_who_is_let_in(bot, messenger, provider):
    made = await bot(allow="anyone")
    await BotPerson.objects.acreate(bot_id=made["id"], key=messenger.id_of(1), is_let_in=True)
    provider.script(Pause())
    messenger.say(1, "hi", group=True)
    messenger.say(5, f"{messenger.sign}new", group=True)
    await heard(messenger, GROUP, "only somebody who has been let in")
    assert not (await Run.objects.aget()).stop_requested


async def test_a_stale_page_dismisses_nobody_who_is_let_in_and_whoever_is_removed_is_told(bot, messenger, signed_in):
    made, key = await bot(allow=[]), messenger.id_of(5)
    messenger.say(5, "a")
    await heard(messenger, 5, "closed")
    for action in ("person", "dismiss"):
        await in_database(signed_in.post, f"/bots/{made['id']}/people/", {action: key})
    messenger.say(5, "b")
    await heard(messenger, 5, "echo: b")
    await in_database(signed_in.post, f"/bots/{made['id']}/people/", {"remove": key})
    messenger.say(5, "c")
    await heard(messenger, 5, "closed", times=2)


async def test_a_token_that_is_pasted_again_replaces_the_stored_one_and_keeps_its_address(bot, messenger, signed_in):
    made, graph = await bot(), await Graph.objects.aget()
    assert messenger.address in (await in_database(signed_in.get, f"/bots/{made['id']}/")).text
    posted = {"base_url": messenger.address, **messenger.tokens}
    assert (await in_database(signed_in.post, f"/bots/{made['id']}/", posted)).status_code == 302
    assert await Connection.objects.acount() == 1
    for _twice in range(2):
        await Trigger.objects.all().adelete()
        await in_database(signed_in.post, f"/graphs/{graph.pk}/bots/{messenger.kind}/", posted)
    assert (await Connection.objects.acount(), await Bot.objects.acount()) == (2, 1)


@pytest.mark.parametrize("change", ["paused", "removed"])
async def test_a_message_that_waits_its_turn_is_not_run_once_its_sender_may_not_write(bot, messenger, provider, change):
    await bot()
    provider.script(pause := Pause(), "first")
    messenger.say(1, "a")
    messenger.say(1, "b")
    await stored(Run.objects.filter(is_queued=True))
    await (Trigger.objects.aupdate(paused=True) if change == "paused" else BotPerson.objects.all().adelete())
    messenger.trouble("send", 429)
    pause.set()
    await heard(messenger, 1, "not available just now" if change == "paused" else "This bot is closed")
    await stored(Run.objects.filter(question="b", status="stopped", error__contains="waited its turn"))
    assert messenger.texts(1)[0] == "first"
    assert len(provider.requests) == 1 and not await Alert.objects.aexists()


async def test_a_paused_bot_says_so_until_another_graph_takes_its_token(bot, messenger, program, signed_in):
    made = await bot()
    await in_database(signed_in.post, f"/triggers/{made['id']}/pause/")
    messenger.say(1, "a")
    await heard(messenger, 1, "not available just now")
    assert not await Run.objects.aexists() and not await Alert.objects.aexists()
    body = {"kind": messenger.kind, "connection": "bot", "allow": [messenger.id_of(1)]}
    other = await program.do(f"{await program.deploy()}/triggers", **body)
    assert [str(each.pk) async for each in listening()] == [other["id"]]
    await stored(Bot.objects.filter(pk=other["id"], is_connected=True))
    messenger.say(1, "b")
    await heard(messenger, 1, "echo: b")
    resume = partial(signed_in.post, f"/triggers/{made['id']}/pause/", {"resume": ""}, follow=True)
    assert "already answers for a graph" in (await asyncio.to_thread(resume)).text
    assert (await Trigger.objects.aget(pk=made["id"])).paused
    await Trigger.objects.aupdate(paused=True)
    await asyncio.to_thread(resume)
    assert [str(each.pk) async for each in listening()] == [made["id"]] and not await Alert.objects.aexists()


async def test_a_paused_bot_whose_token_is_revoked_stops_listening_and_alarms_nobody(bot, messenger):
    await bot()
    await stored(Bot.objects.filter(is_connected=True))
    await Trigger.objects.aupdate(paused=True)
    messenger.is_revoked = True
    await stored(Bot.objects.filter(identity=None))
    assert not await listening().aexists() and not await Alert.objects.aexists()
