"""A published graph in Telegram and in Slack: what people write, and what they see."""

import asyncio
import io

import pytest
import telegram as tg
from PIL import Image

from chat.bots import intake
from chat.models import Bot, Outgoing, Run, Trigger, UserState
from graphs.infra.database import in_database
from graphs.models import Publication
from tests.support.graphs import CHAT, node
from tests.support.messengers.stand_in import GROUP
from tests.support.messengers.telegram import BOT
from tests.support.messengers.waiting import heard, stored
from tests.support.provider import DROP, Pause, Refuse, tool_call
from tests.support.running import constant, text
from tests.support.sockets import eventually

WITH_HISTORY = f"{CHAT} past.data>reply.history"
THROUGH = "start.output>a.input a.output>out.input"
REMEMBERING = "start.output>agent.input model.llm>agent.llm facts.extension>agent.extensions agent.output>out.input"


def asked(request):
    return [message["content"] for message in request["messages"] if message["role"] == "user"]


async def test_a_streamed_answer_grows_and_sections_stay_out(bot, messenger, provider):
    await bot(f"{CHAT} reply.thinking>aside.input", aside=node("extra_section"))
    provider.script({"reasoning_content": "secret"}, "One", pause := Pause(), " two")
    messenger.say(1, "hi")
    await eventually(lambda: any(each.startswith("One") for each in messenger.glimpses["1"]))
    pause.set()
    await heard(messenger, 1, "One two")
    assert messenger.texts(1) == ["One two"] and "secret" not in str(messenger.glimpses)


async def test_with_its_switch_off_it_arrives_whole(bot, messenger, provider):
    await bot(f"{CHAT}=off")
    provider.script("One", pause := Pause(), " two")
    messenger.say(1, "hi")
    await eventually(lambda: provider.requests)
    await asyncio.sleep(0.5)
    pause.set()
    await heard(messenger, 1, "One two")
    assert messenger.glimpses["1"] == ["One two"]


async def test_each_chat_and_thread_has_its_history_until_it_starts_anew(bot, messenger, provider):
    await bot(WITH_HISTORY)
    for sender, said, thread in [(1, "a", None), (2, "b", None), (1, "c", 7), (1, "d", None)]:
        messenger.say(sender, said, thread=thread)
        assert bool((await heard(messenger, sender, f"echo: {said}")).thread) == bool(thread)
    messenger.say(1, f"{messenger.sign}new")
    messenger.say(1, "e")
    await heard(messenger, 1, "echo: e")
    assert list(map(asked, provider.requests)) == [["a"], ["b"], ["c"], ["a", "d"], ["e"]]


async def test_messages_keep_their_order_through_repeats_and_refusals(bot, messenger, provider):
    await bot(WITH_HISTORY)
    messenger.trouble("send", 429, 502)
    for said in "abc":
        messenger.say(1, said)
        messenger.repeat()
    await heard(messenger, 1, "echo: c")
    messenger.repeat()
    messenger.say(1, "d")
    await heard(messenger, 1, "echo: d")
    assert messenger.texts(1) == [f"echo: {said}" for said in "abcd"]
    assert (asked(provider.requests[-1]), await Run.objects.acount()) == (list("abcd"), 4)


async def test_stop_ends_the_answer_and_what_waits_behind_it(bot, messenger, provider):
    await bot()
    provider.script("Half", Pause())
    messenger.say(1, "a")
    messenger.say(1, "b")
    await eventually(lambda: messenger.glimpses["1"])
    messenger.say(1, f"{messenger.sign}stop")
    await heard(messenger, 1, "Stopped.", times=2)
    assert messenger.texts(1)[0] == "Half\n\nCut short" and len(provider.requests) == 1


async def test_text_that_is_taken_back_does_not_stay(bot, messenger, provider):
    await bot()
    provider.script("Wrong", pause := Pause(), DROP)
    provider.script(Refuse(400, "the key is sk-1"))
    messenger.say(1, "a")
    await eventually(lambda: messenger.glimpses["1"])
    pause.set()
    ending = await heard(messenger, 1, "Something went wrong")
    assert (await Run.objects.aget()).reference in ending.text and "sk-1" not in str(messenger.texts(1))
    assert not any(each.endswith("…") for each in messenger.texts(1))


async def test_in_a_group_it_answers_when_addressed_and_uses_nothing_kept_for_a_person(bot, messenger):
    start = node("entry", state=[{"name": "n", "default": 0, "scope": "user"}])
    count = node("set_state", values=[{"name": "n", "expression": "state.n + 1"}])
    wires = "start.output>count.input count.output>a.input a.output>out.input"
    await bot(wires, start=start, count=count, a=text("{{ user }} {{ message }} {{ state.n }}"))
    one, two = messenger.id_of(1), messenger.id_of(2)
    messenger.say(1, "a")
    await heard(messenger, 1, f"{one} a 1")
    messenger.say(1, "chatter", group=True, addressed=False)
    messenger.say(1, "b", group=True)
    messenger.say(2, "c", group=True)
    await heard(messenger, GROUP, " c ")
    messenger.say(1, "d")
    await heard(messenger, 1, f"{one} d 2")
    assert messenger.texts(GROUP) == [f"{one} b 1", f"{two} c 1"]


async def test_facts_are_a_persons_own_who_can_read_and_delete_them(bot, messenger, provider):
    await bot(REMEMBERING, facts=node("tool_remember"))
    provider.script(tool_call("remember", {"fact": "Is a vegetarian."}))
    messenger.say(1, "remember")
    await heard(messenger, 1, "tool said")
    messenger.say(1, f"{messenger.sign}new")
    for sender, said, group in [(1, "own", False), (2, "other", False), (1, "public", True)]:
        messenger.say(sender, said, group=group)
        await heard(messenger, GROUP if group else sender, f"echo: {said}")
    assert ["vegetarian" in str(request) for request in provider.requests[2:]] == [True, False, False]
    assert "tools" not in provider.requests[-1]
    messenger.say(1, f"{messenger.sign}memory")
    await heard(messenger, 1, "• Is a vegetarian.")
    messenger.say(1, f"{messenger.sign}forget")
    await heard(messenger, 1, "No facts")
    assert not await UserState.objects.aexists()


async def test_files_and_pictures_come_in_as_one_message(bot, messenger, monkeypatch):
    monkeypatch.setattr(intake, "DOWNLOAD_PAUSES", (0,))
    await bot(THROUGH, a=text("{{ message }}: {{ files[0].text }} {{ files[1].type }}"))
    Image.new("RGB", (40, 40)).save(picture := io.BytesIO(), "JPEG")
    messenger.trouble("download", 502)
    messenger.say(1, "look", files={"notes.txt": "Привет".encode(), "cat.jpg": picture.getvalue()})
    await heard(messenger, 1, "look: Привет image/jpeg")
    messenger.trouble("download", 502, 502)
    messenger.say(1, "again", files={"lost.txt": b"1"})
    await heard(messenger, 1, "“lost.txt” could not be fetched")
    assert await Run.objects.acount() == 1


async def test_files_and_pictures_go_out(bot, messenger):
    wires = " ".join(f"start.output>{it}.event rows.data>{it}.input {it}.output>out.input" for it in "ab")
    rows = constant([{"town": "Riga", "sum": 2}])
    await bot(wires, rows=rows, a=node("write_file", name="Итог.csv"), b=node("chart", x="town", y="sum"))
    messenger.say(1, "hi")
    picture, sheet = await heard(messenger, 1, ".png"), await heard(messenger, 1, "Итог.csv")
    assert b"Riga" in sheet.file and picture.file.startswith(b"\x89PNG") and len(messenger.shown) == 2


async def test_a_long_answer_full_of_mentions_is_split_and_mentions_nobody(bot, messenger, provider):
    await bot()
    paragraphs = [
        f"{number} **@durov** <!channel> <@U1> [me](tg://user?id=1) @**all** 😀" + " word" * 30 for number in range(60)
    ]
    provider.script("\n\n".join(paragraphs))
    messenger.say(1, "hi")
    await heard(messenger, 1, "59 @durov")
    shown = [paragraph for each in messenger.texts(1) for paragraph in each.split("\n\n")]
    assert len(messenger.shown) > 2 and [each.split()[0] for each in shown] == list(map(str, range(60)))
    assert all(each.count("word") == 30 for each in shown)


async def test_a_link_that_the_messenger_refuses_does_not_lose_the_answer(bot, messenger, provider):
    await bot()
    provider.script("See [the wiki](http://wiki/page).")
    messenger.say(1, "hi")
    await heard(messenger, 1, "See the wiki (http://wiki/page).")


async def test_a_person_who_has_blocked_the_bot_holds_nobody_up(bot, messenger):
    await bot()
    messenger.blocked.add("1")
    messenger.say(1, "a")
    await stored(Trigger.objects.exclude(refusal=""))
    messenger.blocked.clear()
    messenger.say(1, "b")
    await heard(messenger, 1, "echo: b")
    await stored(Trigger.objects.exclude(pk__in=Outgoing.objects.values("bot")))


async def test_a_kept_conversation_says_so_and_an_unpublished_graph_too(bot, messenger, signed_in):
    await bot(is_kept=True, start=node("entry", greeting="Welcome!"))
    messenger.say(1, f"{messenger.sign}start")
    await heard(messenger, 1, "Welcome!")
    messenger.say(1, "a")
    await heard(messenger, 1, "echo: a")
    assert "kept" in messenger.texts(1)[1]
    published = await Publication.objects.aget()
    activity = await in_database(signed_in.get, f"/graphs/{published.graph_id}/activity/?origin={messenger.kind}")
    assert f"Person 1 · {messenger.id_of(1)}" in activity.text
    await published.adelete()
    messenger.say(1, "b")
    await heard(messenger, 1, "not available")


async def test_an_album_in_a_group_comes_whole_if_its_caption_is_addressed(bot, messenger):
    await bot(THROUGH, a=text("{{ message }} {{ files | length }}"))
    for said, addressed in [("chatter", False), ("look", True)]:
        messenger.say(1, said, group=True, addressed=addressed, files={"a.txt": b"1", "b.txt": b"2"})
    await heard(messenger, GROUP, "look 2")
    assert await Run.objects.acount() == 1


@pytest.mark.parametrize("messenger", ["telegram"], indirect=True)
async def test_with_group_privacy_the_page_says_how_to_address_it(bot, messenger, signed_in):
    messenger.has_group_privacy = True
    await bot()
    page = await in_database(signed_in.get, f"/graphs/{(await Publication.objects.aget()).graph_id}/bots/")
    assert "/ask@helper_bot" in page.text
    messenger.say(1, "/ask@helper_bot what is it", group=True, addressed=False)
    assert (await heard(messenger, GROUP, "echo")).text == "echo: what is it"


@pytest.mark.parametrize("messenger", ["slack"], indirect=True)
async def test_slack_may_renew_or_end_the_connection_and_send_other_events(bot, messenger):
    await bot()
    await eventually(lambda: messenger.listeners)
    messenger.refreshes = "refresh_requested"
    messenger.push("events_api", {"event": {"type": "channel_created", "channel": {"id": "C2"}}})
    messenger.say(1, "a")
    await heard(messenger, 1, "echo: a")
    await eventually(lambda: messenger.calls.count("apps.connections.open") > 3 and messenger.listeners)
    messenger.refreshes = "link_disabled"
    await stored(Bot.objects.filter(fault__contains="link_disabled"))


async def test_a_file_that_cannot_be_read_is_remarked_on_once(bot, messenger):
    await bot(WITH_HISTORY)
    messenger.say(1, "a", files={"a.exe": b"MZ\0\1"})
    for said in "bcd":
        messenger.say(1, said)
    await heard(messenger, 1, "echo: d")
    assert sum(each.startswith("“a.exe”") for each in messenger.texts(1)) == 1


@pytest.mark.parametrize("messenger", ["telegram"], indirect=True)
async def test_a_reply_brings_the_message_that_it_is_about(bot, messenger):
    await bot()
    messenger.files["key"] = b"the plan"
    colleagues = messenger.message(
        2, GROUP, caption="Ship\n\non Monday", document=tg.Document("key", "key", "plan.txt")
    )
    own = messenger.message(BOT, GROUP, text="One. Two.")
    replies = [
        {"text": "/ask is it wise?", "reply_to_message": colleagues},
        {"text": "go on", "reply_to_message": own},
        {"text": "why?", "reply_to_message": own, "quote": tg.TextQuote("Two.", 5)},
    ]
    for reply in replies:
        messenger.push(message=messenger.message(1, GROUP, **reply))
    await stored(Run.objects.filter(number=3, status="ok"))
    assert [(run.question, [file["name"] for file in run.files]) async for run in Run.objects.all()] == [
        ("> Ship\n> \n> on Monday\n\nis it wise?", ["plan.txt"]),
        ("go on", []),
        ("> Two.\n\nwhy?", []),
    ]
    messenger.push(message=messenger.message(1, GROUP, text="/new", reply_to_message=colleagues))
    await heard(messenger, GROUP, "This is a new conversation")


@pytest.mark.parametrize("messenger", ["telegram"], indirect=True)
async def test_a_reply_is_answered_though_the_file_that_it_is_about_cannot_be_taken_in(bot, messenger):
    await bot()
    video = tg.Video("v", "v", 1, 1, 1, file_name="talk.mp4", file_size=90_000_000)
    earlier = messenger.message(2, GROUP, caption="At five", video=video)
    messenger.push(message=messenger.message(1, GROUP, text="/ask translate", reply_to_message=earlier))
    await heard(messenger, GROUP, "“talk.mp4”, to which you replied")
    await stored(Run.objects.filter(question="> At five\n\ntranslate", status="ok"))


async def test_no_answer_of_the_old_conversation_comes_after_the_start_of_the_new(bot, messenger):
    await bot()
    messenger.say(1, "a")
    await heard(messenger, 1, "echo: a")
    messenger.trouble("send", 429)
    messenger.say(1, "b")
    await stored(Run.objects.filter(question="b", status="ok"))
    messenger.say(1, "/new" if messenger.kind == "telegram" else "!new")
    messenger.say(1, "c")
    await heard(messenger, 1, "echo: c")
    assert messenger.texts(1) == ["echo: a", "echo: b", "This is a new conversation.", "echo: c"]
