"""What journals share, and what becomes of it when something is deleted or expires."""

import asyncio
import zlib
from datetime import timedelta
from uuid import UUID

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from chat.journal import store
from chat.models import Conversation, JournalPage, JournalValue, MemoryRecord, Run
from chat.runs import claiming
from graphs import access, removing
from graphs.accounts import departure
from graphs.infra import erasing
from graphs.infra.database import in_database, in_transaction
from graphs.knowledge.indexing import Indexing
from graphs.models import Graph, Removal, Team
from graphs.teams import membership
from provod import housekeeping
from tests.support.graphs import CHAT, node
from tests.support.sockets import Tab

pytestmark = pytest.mark.usefixtures("provider", "worker")

RUNS = 3 * removing.ROWS_AT_ONCE
LONG = "A sentence that is long enough to be stored apart." * 10


@pytest.fixture
def tab(stored, cookie):
    async def open_tab(wires, **nodes):
        return Tab((await in_database(stored, wires, **nodes)).get_absolute_url(), cookie)

    return open_tab


async def turn(one, text):
    run = await one.say(text)
    await one.ended()
    return UUID(run)


def outputs(events, step):
    return [each["output"] for each in events if each["event"] == "node_finished" and each["node"] == step]


async def test_a_large_value_is_stored_once_however_many_steps_pass_it_on(tab):
    steps = ["make", *(f"m{number}" for number in range(15)), "done"]
    wires = " ".join(f"{a}.output>{b}.input" for a, b in zip(["start", *steps], [*steps, "out"], strict=True))
    nodes = {name: node("merge", mode="first") for name in steps}
    nodes |= {"make": node("code", code="'-'.join([str(n) * 16 for n in range(100_000, 200_000)])")}
    async with await tab(wires, **nodes | {"done": node("template", template="Done")}) as one:
        events = await in_database(store.read, await turn(one, "go"))
    [made] = outputs(events, "make")
    assert (len(made), outputs(events, "m14") == [made]) == (9_699_999, True)
    assert await in_database(JournalValue.objects.count) < 120  # its pieces, and the lists of them


async def test_a_long_journal_keeps_its_pages_and_reads_whole(tab):
    wires = "items.data>each.input each.item>m.input m.output>each.next each.output>out.input start.output>each.event"
    nodes = {"items": node("constant", value=[*range(900)]), "each": node("for_each"), "m": node("merge", mode="first")}
    async with await tab(wires, **nodes) as one:
        reading = await in_database(store.read_from, await turn(one, "go"), 0)
    assert (outputs(reading.events, "m"), reading.events[-1]["status"]) == ([*range(900)], "ok")


async def test_a_value_expires_with_the_last_trace_that_holds_it(tab, settings):
    settings.TRACE_DAYS, long_ago = 7, timezone.now() - timedelta(days=9)
    async with await tab(CHAT) as one:
        for text in (f"Old. {LONG}", LONG):
            await turn(one, text)
        await in_database(Run.objects.update, started_at=long_ago)
        await in_database(JournalValue.objects.update, used_on=long_ago.date())
        fresh = await turn(one, LONG)
    await housekeeping.clear_out()
    assert outputs(await in_database(store.read, fresh), "reply") == [f"echo: {LONG}"]
    kept = [zlib.decompress(each.content) for each in await in_database(list, JournalValue.objects.all())]
    assert kept and not any(b"Old." in each for each in kept)


async def test_a_conversation_keeps_only_the_latest_values_of_its_state(tab):
    start = node("entry", state=[{"name": "count", "default": 0}])
    add = node("set_state", values=[{"name": "count", "expression": "state.count + 1"}])
    async with await tab("start.output>add.input add.output>out.input", start=start, add=add) as one:
        for _turn in range(13):
            await turn(one, "go")
    records = await in_database(list, MemoryRecord.objects.order_by("pk").values_list("record", flat=True))
    assert [record["value"] for record in records] == [*range(4, 14)]


async def removed():
    async with asyncio.timeout(60):
        while await in_database(Removal.objects.exists):
            await asyncio.sleep(0.05)


def used_team(owner, graph):
    team = membership.create_team("Old", owner)
    Graph.objects.filter(pk=graph.pk).update(team=team)
    use(graph, owner)
    return team


def use(graph, user, origin="draft"):
    version = graph.versions.first() or graph.versions.create(revision=1, document={})
    for _run in range(RUNS):
        run = graph.conversations.create(user=user, origin=origin).runs.create(version=version, status="ok")
        run.journal.create(first=0)


async def test_a_large_team_is_out_of_reach_at_once_and_then_goes_whole(ada, stored, monkeypatch):
    graph = await in_database(stored)
    team = await in_database(used_team, ada, graph)
    with monkeypatch.context() as crashed:
        crashed.setattr(removing, "_enqueue", lambda removal: None)
        await in_database(membership.delete_team, team)
    assert await in_database(Run.objects.exists) and not await in_database(access.role_of, ada, graph.pk)
    await in_database(removing.REMOVE.recover)
    await removed()
    left = (Team.objects.filter(name="Old"), Graph.objects, Conversation.objects, Run.objects, JournalPage.objects)
    assert [await in_database(rows.count) for rows in left] == [0] * 5


async def test_a_removed_account_frees_its_name_at_once_and_leaves_what_its_triggers_started(stored):
    graph, bob = await in_database(stored), await in_database(User.objects.create_user, "bob")
    for origin in ("api", "webhook"):
        await in_database(use, graph, bob, origin)

    def remove_and_return():
        departure.remove_account(bob)
        return User.objects.create_user("bob")

    await in_database(remove_and_return)
    await removed()
    assert await in_database(set, Conversation.objects.values_list("origin", "user")) == {("webhook", None)}
    assert await in_database(Run.objects.count) == RUNS


async def test_no_batch_is_large(ada, stored):
    team = await in_database(used_team, ada, await in_database(stored))
    counts = await in_database(list, erasing.batches(Team.objects.filter(pk=team.pk)))
    assert max(counts) <= erasing.ROWS < sum(counts) / 3


async def test_the_runs_of_a_deleted_team_are_never_taken_up_again(ada, stored, monkeypatch):
    team = await in_database(used_team, ada, await in_database(stored))
    await in_database(Run.objects.update, status=Run.RUNNING)
    monkeypatch.setattr(removing, "_enqueue", lambda removal: None)
    await in_database(membership.delete_team, team)
    await in_transaction(claiming.release_all)
    assert await Run.objects.aexists() and await in_transaction(claiming.claim_some) == ([], False)


def test_a_file_that_is_deleted_while_it_is_read_can_write_no_more(ada, monkeypatch, signed_in):
    monkeypatch.setattr(removing, "ROWS_AT_ONCE", -1)
    monkeypatch.setattr(removing, "_enqueue", lambda removal: None)
    base = ada.home_team.knowledge_bases.create(name="Ours", connection="default")
    document = base.documents.create(name="a.txt", state="reading")
    document.pieces.create(content=b"x")
    removing.remove_documents(base.documents.all())
    assert not Indexing(document).row.exists()
    gone = signed_in.post(f"/knowledge/{base.pk}/delete/")
    assert gone.url == f"/teams/{ada.home_team.pk}/knowledge/"


@pytest.mark.parametrize(("passes", "status"), [(450, "ok"), (600, "failed")])
async def test_a_deeply_nested_value_is_stored_or_refused(tab, passes, status):
    wires = "start.output>loop.input loop.value>wrap.input wrap.output>loop.next loop.output>out.input"
    loop = node("while_loop", condition=f"index < {passes}", max_iterations=1_000)
    async with await tab(wires, loop=loop, wrap=node("merge")) as one:
        run = await one.say("go")
        await one.ended(status)
    assert (await in_database(store.read, UUID(run)))[-1]["status"] == status
