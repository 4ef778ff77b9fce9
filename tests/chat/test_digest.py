"""The example Morning digest, on a schedule, with a real mail server; and what its editors are told when it fails."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core import mail
from django.utils import timezone

from chat.models import Alert, Run, Trigger, UserState
from chat.pages.conversations import delete_conversation
from chat.runs import claiming, executor, stop_run
from chat.triggers.schedules import fire_what_is_due
from graphs.infra.database import in_database, in_transaction
from graphs.models import Connection, Graph, MemberRole, Membership
from graphs.models.fields import seal
from tests.support.graphs import node
from tests.support.mail import PASSWORD, SENDER, Postbox
from tests.support.messengers.waiting import stored
from tests.support.provider import Pause, Refuse, tool_call
from tests.support.sockets import eventually
from tests.support.website import Reply, Website

EXAMPLE = json.loads((Path(__file__).parents[2] / "examples/digest.json").read_text())


@pytest.fixture
def postbox(settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with Postbox(needs_password=True) as started:
        started.connection = {"provider": "smtp", "address": started.address, "key": PASSWORD, "from": SENDER}
        yield started


@pytest.fixture
async def morning(program, postbox):
    """Fires the schedule while the feed has these stories, and gives the run."""
    assert (await program.put("/connections/mail", json=postbox.connection)).status_code == 200
    route = f"/graphs/{(await program.do('/graphs', **EXAMPLE))['id']}"
    await program.do(f"{route}/publish")
    with Website() as site:
        variables = {"feed": f"{site.url}/feed", "to": "ann@example.com"}
        await program.do(f"{route}/triggers", kind="schedule", cron="0 7 * * *", variables=variables)

        async def fire(*titles):
            site.pages["/feed"] = feed_of(*titles)
            await Trigger.objects.aupdate(due_at=timezone.now() - timedelta(seconds=1))
            await fire_what_is_due(timezone.now())
            return await program.ended((await Run.objects.alatest("started_at")).pk)

        fire.route, fire.variables, fire.site = route, variables, site
        yield fire


def feed_of(*titles):
    items = "".join(f"<item><title>{each}</title><link>https://news.test/{each}</link></item>" for each in titles)
    return Reply(f'<rss version="2.0"><channel>{items}</channel></rss>'.encode(), "text/xml")


def stories_in(postbox):
    texts = [each.get_body("plain").get_content() for each in postbox.mails]
    return [[line[3] for line in text.splitlines() if line.startswith("- [")] for text in texts]


async def test_it_sends_each_story_once_and_none_is_lost_to_a_failure(morning, postbox, provider):
    assert (await morning("b", "a"))["answer"].endswith("Mailed to ann@example.com.")
    assert (await morning("b", "a"))["answer"] == "Nothing is new."
    provider.script(Refuse(400))
    assert (await morning("c", "b"))["status"] == "failed"
    await morning("d", "c", "b")
    await morning("a", "d")
    assert stories_in(postbox) == [["b", "a"], ["d", "c"]]


async def test_runs_that_overlap_send_no_story_twice(morning, program, postbox, provider):
    await morning()
    morning.site.pages["/feed"] = feed_of("a")
    provider.script(pause := Pause(), "summary")
    addresses = ["ann@example.com", "bob@example.com", "ann@example.com", "bob@example.com"]
    runs = [await program.do(f"{morning.route}/runs", variables=morning.variables | {"to": to}) for to in addresses]
    await stored(Run.objects.filter(ticket=4))
    pause.set()
    assert {(await program.ended(run["id"]))["status"] for run in runs} == {"ok"}
    assert sorted(each["To"] for each in postbox.mails) == addresses[:2]


async def test_editors_get_one_notice_of_failures_and_one_of_the_recovery(morning, provider, settings, signed_in):
    settings.MAIL_CONFIGURED = True
    await User.objects.aupdate(email="ada@example.com")
    viewer = await in_database(User.objects.create_user, "bob", "bob@example.com")
    await Membership.objects.acreate(team_id=(await Graph.objects.aget()).team_id, user=viewer, role=MemberRole.VIEWER)
    provider.respond = lambda body: [Refuse(400, "private words")]
    failed = [await morning(title) for title in "ab"]
    provider.respond = None
    for title in "cd":
        await morning(title)
    await eventually(lambda: len(mail.outbox) >= 2)
    assert [(each.to, "has failed" in each.subject) for each in mail.outbox] == [
        (["ada@example.com"], it) for it in (True, False)
    ]
    assert "private words" not in mail.outbox[0].body
    page = (await in_database(signed_in.get, "/inbox/")).text
    assert page.count("data-alert=") == 2 and f"search={failed[0]['id'][:8]}" in page
    await in_database(signed_in.post, f"/inbox/alerts/{(await Alert.objects.afirst()).pk}/dismiss/")
    assert (await in_database(signed_in.get, "/inbox/count/")).text == "1"


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"key": "wrong"}, "refused the user name or the password"),
        ({"address": "smtps://127.0.0.1"}, "smtp+ssl://"),
        ({"address": "smtp://user:secret@127.0.0.1"}, "Leave passwords"),
        ({"from": "a@example.com, b@example.com"}, "“from”"),
    ],
)
async def test_a_wrong_mail_server_gets_a_sentence_on_saving(program, postbox, changed, cause):
    reply = await program.put("/connections/mail", json=postbox.connection | changed)
    assert reply.status_code == 422 and cause in reply.json()["error"]["message"]
    assert not await Connection.objects.aexists()


async def test_a_mail_that_may_have_gone_is_not_sent_again_and_one_that_has_not_is(morning, postbox):
    postbox.drops = True
    assert "may or may not" in (await morning("a"))["error"]
    postbox.drops = False
    await Connection.objects.aupdate(sealed_key=seal("wrong"))
    assert "password" in (await morning("b", "a"))["error"]
    await Connection.objects.aupdate(sealed_key=seal(PASSWORD))
    await morning("c", "b", "a")
    assert stories_in(postbox) == [["a"], ["c", "b"]]


@pytest.mark.parametrize(("answer", "is_sent_again"), [("OK queued", False), ("451 Try later", True)])
async def test_only_a_clear_refusal_counts_as_not_sent(morning, postbox, answer, is_sent_again):
    postbox.answer = answer
    assert (await morning("a"))["status"] == "failed"
    postbox.answer = "250 OK"
    await morning("a")
    assert stories_in(postbox) == [["a"]] * (1 + is_sent_again)


@pytest.mark.parametrize("end", ["resumed", "stopped before it resumes", "given up", "deleted"])
async def test_a_mail_on_its_way_is_not_sent_again_however_its_run_ends(morning, program, postbox, end):
    morning.site.pages["/feed"] = feed_of("a")
    postbox.may_answer.clear()
    await program.do(f"{morning.route}/runs", variables=morning.variables)
    await eventually(lambda: postbox.mails)
    run = await Run.objects.select_related("conversation").aget()
    executor.current.abandon(run.pk)
    await eventually(lambda: not executor.current.attempts)
    postbox.may_answer.set()
    if end == "deleted":
        await in_database(delete_conversation, run.conversation)
    elif end == "given up":
        await Run.objects.aupdate(stalls=claiming.MOST_STALLS, progress=1000)
    elif end != "resumed":
        await in_transaction(stop_run, run.pk)
    await in_transaction(claiming.release, [run])
    await morning("b", "a")
    assert stories_in(postbox) == [["a"], ["b"]]


async def test_a_story_that_stays_in_the_feed_is_never_forgotten(morning, postbox):
    await morning("a")
    row = await UserState.objects.aget()
    [ids] = row.record["value"].values()
    ids[:0] = map(str, range(4999))
    await row.asave()
    await morning("b", "a")
    await morning("c", "b", "a")
    [ids] = (await UserState.objects.alatest("pk")).record["value"].values()
    assert stories_in(postbox) == [["a"], ["b"], ["c"]] and len(ids) == 5000


async def test_an_address_is_the_same_in_capitals_and_with_spaces(morning, program, postbox):
    await morning("a")
    variables = morning.variables | {"to": " Ann@Example.com "}
    assert (await program.do(f"{morning.route}/runs", variables=variables, wait=True))["answer"] == "Nothing is new."


async def test_whoever_permits_the_mail_tool_sees_who_gets_the_mail(program, postbox, provider):
    await program.put("/connections/mail", json=postbox.connection)
    wires = "start.output>agent.input model.llm>agent.llm mail.extension>agent.extensions agent.output>out.input"
    tool = node("tool_send_mail", connection="mail", to="all@example.com", subject="News", needs_approval=True)
    provider.script(tool_call("send_mail", {"to": "me@example.com", "body": "Hello"}))
    run = await program.do(f"{await program.deploy(wires, mail=tool)}/runs", message="hi", wait=True)
    assert run["status"] == "waiting"
    assert all(text in str(run) for text in ("all@example.com", "News", "Hello"))


async def test_a_story_is_known_in_another_feed_but_a_mere_number_is_not(morning, program, postbox):
    for name in "xy":
        items = "<item><title>a</title><link>https://news.test/a</link></item>"
        items += f"<item><title>{name}</title><guid isPermaLink='false'>1</guid></item>"
        morning.site.pages[f"/{name}"] = Reply(
            f'<rss version="2.0"><channel>{items}</channel></rss>'.encode(), "text/xml"
        )
        variables = morning.variables | {"feed": f"{morning.site.url}/{name}"}
        await program.do(f"{morning.route}/runs", variables=variables, wait=True)
    assert stories_in(postbox) == [["a", "x"], ["y"]]
