"""An editor answers in the assistant's place, and hands back."""

from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.core import mail
from django.urls import reverse

from chat.bots import worker
from chat.models import Alert, Bot, Day, Run, Takeover, Trigger
from graphs.infra.database import in_database
from graphs.models import Graph, Publication
from tests.support.graphs import CHAT, node
from tests.support.messengers.waiting import heard, stored
from tests.support.provider import Pause, tool_call
from tests.support.sockets import Tab, eventually

WITH_HISTORY = f"{CHAT} past.data>reply.history"
AGENT = "start.output>agent.input model.llm>agent.llm notes.memory>agent.memory agent.output>out.input"
CALLING = "start.output>call.input call.output>out.input"


@pytest.fixture
def editor(signed_in):
    async def post(**fields):
        first = await Run.objects.aearliest("started_at")
        return await in_database(
            signed_in.post, f"/runs/{first.pk}/takeover/", {"stamp": uuid4()} | fields, follow=True
        )

    return post


@pytest.fixture
def visitor(program):
    async def publish(wires=WITH_HISTORY, **nodes):
        await program.deploy(wires, **nodes)
        await Publication.objects.aupdate(link="open")
        return Tab("/chat/open/")

    return publish


async def turn_after(tab, text, **more):
    run = await tab.say(text, **{"says_kept": True} | more)
    await stored(Run.objects.filter(pk=run).exclude(status=Run.RUNNING))
    return await Run.objects.aget(pk=run)


@pytest.mark.parametrize(("wires", "nodes"), [(WITH_HISTORY, {}), (AGENT, {"notes": node("buffer_memory")})])
async def test_the_model_is_silent_meanwhile_and_later_sees_what_was_said(visitor, editor, provider, wires, nodes):
    async with await visitor(wires, **nodes) as tab:
        await turn_after(tab, "one")
        await editor(take="")
        assert (await turn_after(tab, "anybody?")).kind == "held"
        for _twice in range(2):
            page = await editor(text="It is **refunded**.", stamp="same")
        shown = await tab.hear("run", "<strong>refunded</strong>")
        assert "ada" not in str(shown["updates"]) and tab.conversation not in page.text
        await turn_after(tab, "thanks")
        await editor(hand_back="")
        await turn_after(tab, "two")
    said = [(each["role"], each["content"]) for each in provider.requests[1]["messages"] if each["role"] != "system"]
    assert [role for role, _text in said] == ["user", "assistant"] * 3 + ["user"] and len(provider.requests) == 2
    assert said[2][1] == "anybody?" and said[3][1].count("It is **refunded**.") == 1 and said[4][1] == "thanks"
    assert (await Day.objects.aget()).runs == 2


async def test_a_stale_page_sends_nothing_and_keeps_its_text(visitor, editor):
    async with await visitor() as tab:
        await turn_after(tab, "one")
        await editor(take="")
        await editor(hand_back="")
        page = await editor(text="Too late")
        assert "It was not sent" in page.text and "Too late</textarea>" in page.text
        await tab.say("", retries=str((await Run.objects.alatest("number")).pk))
        assert "last answer" in (await tab.hear("refused"))["error"]


async def test_a_private_conversation_cannot_be_taken_over_and_one_that_turns_private_is_handed_back(visitor, editor):
    async with await visitor() as tab:
        await turn_after(tab, "one")
        await editor(take="")
        await Graph.objects.aupdate(keeps_for_review=False)
        assert (await editor(text="Hello")).status_code == 404
        assert (await turn_after(tab, "two")).remembered_answer == "echo: two"
    assert not await Takeover.objects.aexists()


async def test_a_tool_calls_the_editors_who_find_it_in_the_inbox(visitor, provider, signed_in, settings):
    settings.MAIL_CONFIGURED = True
    await User.objects.aupdate(email="ada@example.com")
    provider.script(tool_call("call_a_person", {"reason": "Wants a <refund>"}))
    nodes = {"notes": node("buffer_memory"), "call": node("tool_hand_over")}
    async with await visitor(f"{AGENT} call.extension>agent.extensions", **nodes) as tab:
        await turn_after(tab, "human!")
        await tab.hear("run", "The team has been called. The assistant is paused")
        assert (await turn_after(tab, "order 7")).kind == "held"
    page = (await in_database(signed_in.get, "/inbox/")).text
    assert "Wants a &lt;refund&gt;" in page and "order 7" in page and '<b class="count">1</b>' in page
    await eventually(lambda: mail.outbox)
    assert "waiting for a person" in mail.outbox[0].subject and "refund" not in mail.outbox[0].body


async def test_the_step_fails_where_nobody_could_come(visitor, program):
    async with await visitor(CALLING, call=node("hand_over")) as tab:
        assert "not kept for review" in (await turn_after(tab, "hi", says_kept=False)).error
    run = await program.do(f"/graphs/{(await Graph.objects.aget()).pk}/runs", message="hi", wait=True)
    assert "only on a chat page" in run["error"] and not await Takeover.objects.aexists()


async def test_in_a_messenger_it_stops_the_answer_and_holds_what_waited(bot, messenger, editor, provider):
    await bot(WITH_HISTORY, is_kept=True)
    provider.script("Half", Pause())
    messenger.say(1, "a")
    messenger.say(1, "b")
    await stored(Run.objects.filter(is_queued=True))
    await eventually(lambda: provider.requests)
    await editor(take="")
    await editor(text="I am here, @you")
    await heard(messenger, 1, "I am here")
    messenger.say(2, "other")
    await heard(messenger, 2, "echo: other")
    await editor(text="Bye", hand_back="")
    messenger.say(1, "c")
    await heard(messenger, 1, "echo: c")
    ending = ["A person from the team has joined.", "I am here, @you", "Bye", "The assistant is back.", "echo: c"]
    assert messenger.texts(1)[-5:] == ending
    assert [each["content"] for each in provider.requests[-1]["messages"] if each["role"] == "user"] == list("abc")


async def test_a_person_can_leave_a_paused_conversation_by_starting_anew(bot, messenger, editor):
    await bot(CALLING, is_kept=True, call=node("hand_over"))
    messenger.say(1, "help")
    await heard(messenger, 1, "has been called")
    messenger.say(1, f"{messenger.sign}new")
    await heard(messenger, 1, "new conversation")
    assert "has ended" in (await editor(take="")).text and not await Takeover.objects.aexists()


async def test_it_stays_with_a_colleague_until_another_writes_and_review_asks_before_it_ends(
    visitor, editor, signed_in
):
    async with await visitor() as tab:
        await turn_after(tab, "one")
    await editor(take="")
    await Takeover.objects.aupdate(user=await in_database(User.objects.create_user, "bob"))
    assert "bob has taken this conversation over" in (await editor(take="")).text
    assert "bob has taken" not in (await editor(text="Hello")).text
    address = await in_database(lambda: reverse("keep_for_review", args=[Graph.objects.get().pk]))
    assert "paused in 1 of them" in (await in_database(signed_in.post, address, {"ask": ""})).text
    assert (await Graph.objects.aget()).keeps_for_review


async def test_it_goes_on_while_the_bot_is_paused(bot, messenger, editor, monkeypatch):
    for name, seconds in {"LOST_SECONDS": 0, "LONGEST_PAUSE_SECONDS": 0.05}.items():
        monkeypatch.setattr(worker, name, seconds)
    await bot(is_kept=True)
    for sender in (1, 2):
        messenger.say(sender, "a")
        await heard(messenger, sender, "echo: a")
    await editor(take="")
    await Trigger.objects.aupdate(paused=True)
    messenger.is_down = True
    await stored(Bot.objects.exclude(fault=""))
    messenger.is_down = False
    await stored(Bot.objects.filter(fault=""))
    for sender in (1, 2):
        messenger.say(sender, "4711")
    await heard(messenger, 2, "not available just now")
    await stored(Run.objects.filter(question="4711", kind="held"))
    assert "lost its token" not in (await editor(take="")).text and not await Alert.objects.aexists()
    messenger.is_revoked = True
    await stored(Bot.objects.filter(identity=None))
    assert "lost its token" in (await editor(take="")).text


async def test_an_editor_is_shown_what_a_visitor_who_has_left_has_not_seen(visitor, editor):
    async with await visitor() as tab:
        await turn_after(tab, "one")
    await editor(take="")
    assert "Not seen yet" in (await editor(text="Still there?")).text
    async with Tab("/chat/open/", conversation=tab.conversation) as back:
        await back.hear("run", "Still there?")
        await stored(Run.objects.filter(kind="editor", writer={"name": "ada", "is_unseen": False}))
    assert "Not seen yet" not in (await editor(take="")).text


@pytest.mark.parametrize("messenger", ["telegram"], indirect=True)
@pytest.mark.parametrize("at_once", [{}, {"hand_back": ""}])
async def test_the_model_is_not_told_of_a_message_that_was_not_delivered(bot, messenger, editor, provider, at_once):
    await bot(WITH_HISTORY, is_kept=True)
    messenger.say(1, "a")
    await heard(messenger, 1, "echo: a")
    await editor(take="")
    await editor(text="It is on its way.")
    await heard(messenger, 1, "on its way")
    messenger.blocked.add("1")
    await editor(text="It is refunded.", **at_once)
    await stored(Run.objects.filter(kind="editor").exclude(error=""))
    messenger.blocked.clear()
    await editor(hand_back="")
    messenger.say(1, "b")
    await heard(messenger, 1, "echo: b")
    assert "on its way" in str(provider.requests[-1]) and "refunded" not in str(provider.requests[-1])
