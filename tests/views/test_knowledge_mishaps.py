"""A knowledge base when the disk fills, a reader speaks another language, or a cited file has gone."""

import io
import shutil
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.urls import reverse

from graphs import removing
from graphs.documents import reading
from graphs.infra import disk, jobs, pieces
from graphs.infra.database import in_database
from graphs.knowledge import indexing, ingest
from graphs.models import Document, UploadPiece, own_team
from tests.support.sockets import eventually
from tests.views.test_knowledge import finish, read_uploads

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def base(ada, provider):
    return own_team(ada).knowledge_bases.create(name="Documents", connection="default")


@pytest.fixture
def space(monkeypatch):
    """The disk's free bytes, as a function that the test replaces."""
    space = SimpleNamespace(free=lambda: 10**12)
    monkeypatch.setattr(disk, "free_bytes", lambda: space.free())
    return space


def send(client, base, content):
    files = {"files": SimpleUploadedFile("notes.txt", content)}
    return client.post(
        reverse("knowledge_upload", args=[base.pk]), files, headers={"Accept": "application/json"}
    ).json()


def test_an_upload_that_would_fill_the_disk_is_refused_and_leaves_nothing(signed_in, base, space):
    space.free = lambda: disk.RESERVE_BYTES + (1 - UploadPiece.objects.count()) * pieces.PIECE_BYTES
    assert "disk is nearly full" in send(signed_in, base, b"tea " * pieces.PIECE_BYTES)["refusals"][0]
    assert (Document.objects.count(), UploadPiece.objects.count()) == (0, 0)


def test_an_upload_that_breaks_off_leaves_nothing(base, monkeypatch):
    def store_half(rows, file):
        rows.create(content=b"half")
        raise OperationalError

    monkeypatch.setattr(pieces, "store", store_half)
    with pytest.raises(OperationalError):
        ingest.add(base, "notes.txt", io.BytesIO(b"Buy tea"))
    assert (Document.objects.count(), UploadPiece.objects.count()) == (0, 0)


def test_with_little_room_a_file_is_deleted_in_small_transactions(base, space):
    ingest.add(base, "notes.txt", io.BytesIO(b"Buy tea"))
    space.free = lambda: disk.RESERVE_BYTES
    removing.remove_documents(base.documents.all())
    assert (base.documents.count(), UploadPiece.objects.count()) == (0, 1)

    async def remove_the_rest():
        worker = await jobs.start_worker([removing.REMOVE])
        await eventually(lambda: not worker.tasks)
        await worker.stop()

    finish(remove_the_rest())
    assert not UploadPiece.objects.exists()


@pytest.mark.parametrize("full", ["database", "temporary folder"])
def test_reading_a_file_waits_for_free_disk_space(full, base, space, provider, monkeypatch):
    document = ingest.add(base, "notes.txt", io.BytesIO(b"Buy tea"))
    base.model = "scripted-embedding"
    base.save()
    monkeypatch.setattr(indexing, "ROOM_SECONDS", 0.05)
    monkeypatch.setattr(indexing, "PROGRESS_SECONDS", 0.01)

    async def read_once_there_is_room():
        with monkeypatch.context() as shortage:
            if full == "database":
                shortage.setattr(space, "free", lambda: 0)
            else:
                # It outlasts the shortage, for a try that is under way when that ends.
                monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=0))
                shortage.setattr(reading, "Helper", lambda *_, real=reading.Helper, **files: real("no.such", **files))
            worker = await jobs.start_worker([ingest.READ_UPLOAD])
            while worker.tasks and "once there is free space" not in document.remark:
                await in_database(document.refresh_from_db)
            assert document.state == Document.State.READING
        await eventually(lambda: not worker.tasks, seconds=60)
        await worker.stop()

    finish(read_once_there_is_room())
    document.refresh_from_db()
    assert (document.state, document.remark, len(provider.seen)) == (Document.State.READY, "", 1)


def test_a_files_error_is_in_the_language_of_whoever_reads_it(signed_in, base):
    signed_in.cookies["django_language"] = "ru"
    send(signed_in, base, bytes(range(256)))
    finish(read_uploads())
    assert "в файле не текст" in signed_in.get(base.get_absolute_url()).text
    signed_in.cookies["django_language"] = "en"
    assert "The file is not text" in signed_in.get(base.get_absolute_url()).text


def test_a_citation_of_a_deleted_file_says_so_and_leads_to_its_base(signed_in, base):
    response = signed_in.get(reverse("knowledge_source", args=[base.pk]), {"name": "<b>gone.txt"})
    assert response.status_code == 404
    assert "“&lt;b&gt;gone.txt” is no longer in" in response.text and base.get_absolute_url() in response.text
