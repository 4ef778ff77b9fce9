"""Chats, programs and each public link fill rooms of their own, and each room can be emptied."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from chat import runs
from chat.attachments.store import StoredFiles
from chat.models import Attachment, AttachmentPiece, Conversation, Run
from graphs.documents.reading import Whole
from graphs.engine.phrases import Failure
from graphs.infra import disk, pieces
from graphs.infra.database import in_database
from graphs.infra.outages import DiskNearlyFull
from graphs.models import Graph, MemberRole, Publication

PAGE = "/attachments/"
OriginKey = Conversation.OriginKey


@pytest.fixture
async def graph(program, settings):
    settings.ATTACHMENT_MEGABYTES = 1
    await program.deploy()
    return await Graph.objects.aget()


@pytest.fixture
def attach(graph, ada):
    """Stores a file of 0.4 MB. Two fit in a room."""

    async def store(origin, name="notes.txt", sent=True):
        user_id = None if origin == OriginKey.PUBLIC else ada.pk
        conversation = await graph.conversations.acreate(origin=origin, user_id=user_id) if sent else None
        files = StoredFiles(graph.pk, origin, user_id, None, conversation and conversation.pk)
        await files.keep(name, bytes(400_000), Whole("Tea"))
        return conversation

    return store


async def names():
    return {file.name async for file in Attachment.objects.all()}


@pytest.mark.parametrize("origin", [OriginKey.PROGRAM, OriginKey.API, OriginKey.WEBHOOK, OriginKey.TEST])
async def test_programs_do_not_fill_the_room_of_chats(attach, origin):
    await attach(origin), await attach(origin)
    with pytest.raises(Failure, match="Attachments from programs have filled their quota of 1 MB"):
        await attach(origin)
    await attach(OriginKey.TEAM, "mine.txt")
    assert "mine.txt" in await names()


async def test_a_room_is_shown_and_emptied_but_for_what_a_run_still_needs(attach, signed_in, graph):
    await attach(OriginKey.DRAFT, "mine.txt"), await attach(OriginKey.PROGRAM, "old.txt")
    busy, version = await attach(OriginKey.PROGRAM, "needed.txt"), (await Publication.objects.aget()).version_id
    await Run.objects.acreate(conversation=busy, version_id=version, status=Run.WAITING)
    assert "0.8 of 1 MB" in (await in_database(signed_in.get, PAGE)).text

    asked = await in_database(signed_in.post, PAGE, {"quota": "programs", "ask": ""})
    assert "cannot be undone" in asked.text and len(await names()) == 3
    await in_database(signed_in.post, PAGE, {"quota": "programs"})
    assert (await names(), await AttachmentPiece.objects.acount()) == ({"mine.txt", "needed.txt"}, 2)


async def test_visitors_unsent_files_give_way_oldest_first_and_sent_ones_never(attach):
    await attach(OriginKey.PUBLIC, "first", sent=False), await attach(OriginKey.PUBLIC, "second", sent=False)
    await attach(OriginKey.PUBLIC, "third")
    assert await names() == {"second", "third"}
    await attach(OriginKey.PUBLIC, "fourth")
    with pytest.raises(Failure, match="quota is full"):
        await attach(OriginKey.PUBLIC, "fifth")
    assert await names() == {"third", "fourth"}


async def test_a_users_unsent_files_give_way_only_after_an_hour(attach):
    await attach(OriginKey.DRAFT, "first", sent=False), await attach(OriginKey.DRAFT, "second", sent=False)
    with pytest.raises(Failure, match="Your attachments have filled"):
        await attach(OriginKey.DRAFT, "third")
    await Attachment.objects.filter(name="second").aupdate(used_at=timezone.now() - timedelta(hours=2))
    await attach(OriginKey.DRAFT, "third")
    assert await names() == {"first", "third"}


async def test_only_a_graphs_owner_empties_its_visitors_room(attach, graph, ada, client):
    await attach(OriginKey.PUBLIC)
    bob = await User.objects.acreate(username="bob")
    await graph.shares.acreate(user=bob, role=MemberRole.EDITOR)
    for user, left in ((bob, 1), (ada, 0)):
        await client.aforce_login(user)
        await in_database(client.post, PAGE, {"quota": str(graph.pk)})
        assert await Attachment.objects.acount() == left


async def test_an_author_who_only_edits_in_the_team_empties_their_graphs_room(attach, graph, ada, client):
    await attach(OriginKey.PUBLIC)
    await ada.memberships.aupdate(role=MemberRole.EDITOR)
    await client.aforce_login(ada)
    await in_database(client.post, PAGE, {"quota": str(graph.pk)})
    assert not await Attachment.objects.aexists()


async def test_a_file_that_the_disk_refuses_midway_gives_its_room_back(graph, ada, monkeypatch):
    database, free = Path(connection.settings_dict["NAME"]), iter([10**9, 0])
    monkeypatch.setattr(disk, "free_bytes", lambda: next(free))
    with pytest.raises(DiskNearlyFull):
        await StoredFiles(graph.pk, OriginKey.DRAFT, ada.pk, None, None).keep("big.txt", bytes(900_000), Whole("Tea"))
    assert sum(log.stat().st_size for log in database.parent.glob(f"{database.name}-wal")) < pieces.PIECE_BYTES


async def test_an_attachment_that_would_fill_the_disk_leaves_nothing(attach, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda: 0)
    with pytest.raises(DiskNearlyFull):
        await attach(OriginKey.DRAFT, sent=False)
    with pytest.raises(Failure, match="disk is nearly full"):  # a step that fetched it fails with the sentence
        await attach(OriginKey.DRAFT)
    assert not await names()


async def test_visitors_who_left_at_a_question_do_not_keep_the_room_full(attach, graph, signed_in):
    left, version = await attach(OriginKey.PUBLIC), (await Publication.objects.aget()).version_id
    await Run.objects.acreate(conversation=left, version_id=version, status=Run.WAITING)
    asked = await in_database(signed_in.post, PAGE, {"quota": str(graph.pk), "ask": ""})
    assert "answer are stopped: 1." in asked.text and not (await Run.objects.aget()).stop_requested
    await in_database(signed_in.post, PAGE, {"quota": str(graph.pk)})
    assert (await names(), (await Run.objects.aget()).stop_requested) == (set(), True)
    await runs.settled((await Run.objects.aget()).pk)
