"""Files that an earlier release read, vectors that are kept, and labels on the base's page."""

import io
from contextlib import asynccontextmanager

import pytest
from django.urls import reverse

from graphs.documents.reading import FilePassages
from graphs.engine.phrases import Failure
from graphs.infra import jobs
from graphs.knowledge import indexing, ingest, outdated
from graphs.models import Document, Passage, own_team
from graphs.services import TeamServices
from provod.lifecycle import JOBS
from tests.support.provider import Refuse
from tests.support.sockets import eventually
from tests.views.test_knowledge import finish, read_uploads, search

pytestmark = pytest.mark.django_db(transaction=True)


class Reader:
    """In this process: a passage for each word."""

    def __init__(self):
        self.seen, self.adds, self.fails = [], [], False

    @asynccontextmanager
    async def __call__(self, suffix, file, size, address):
        self.seen.append(text := file.read().decode())
        if self.fails:
            raise Failure("It is damaged.")
        passages = [(None, word) for word in text.split() + self.adds]
        yield FilePassages(iter(passages), len(passages), is_recognised=bool(self.adds))


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(outdated, "PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(indexing, "read_passages", made := Reader())
    return made


@pytest.fixture
def base(ada, provider, reader):
    """It has read `a.txt`."""
    made = own_team(ada).knowledge_bases.create(name="Documents", connection="default", model="scripted-embedding")
    ingest.add(made, "a.txt", io.BytesIO(b"tea milk"))
    finish(read_uploads())
    provider.reset()
    reader.seen.clear()
    return made


async def start_the_server():
    worker = await jobs.start_worker([job for job in JOBS if job in (outdated.READ_OUTDATED, ingest.READ_UPLOAD)])
    await eventually(lambda: not worker.tasks, seconds=60)
    await worker.stop()


def texts(base):
    return sorted(text for _source, _page, text in search(base, "tea"))


def embedded(provider):
    return [text for seen in provider.seen for text in seen.body["input"]]


def test_an_outdated_file_is_read_once_after_uploads_and_only_its_new_text_is_paid_for(base, reader, provider):
    Document.objects.update(is_outdated=True)
    for name in "bc":
        ingest.add(base, f"{name}.txt", io.BytesIO(name.encode()))
    reader.adds = ["sugar"]
    for _start in range(2):
        finish(start_the_server())
    assert (reader.seen, embedded(provider)) == (["b", "c", "tea milk"], ["b", "sugar", "c", "sugar", "sugar"])
    assert sorted(base.documents.get(name="a.txt").passages.values_list("text", flat=True)) == ["milk", "sugar", "tea"]


@pytest.mark.parametrize("cause", ["It is damaged", "no credit"])
def test_the_old_passages_stay_if_the_new_reading_fails(base, reader, provider, signed_in, cause):
    Document.objects.update(is_outdated=True)
    reader.adds, reader.fails = ["sugar"], cause == "It is damaged"
    provider.script(Refuse(400, "no credit"))
    for _start in range(2):
        finish(start_the_server())
    provider.reset()
    row = signed_in.get(base.get_absolute_url()).text
    assert (cause in row, "still answers" in row, texts(base), len(reader.seen)) == (True, True, ["milk", "tea"], 1)


def test_a_replaced_file_keeps_the_vectors_of_its_unchanged_passages(base, provider):
    before = bytes(Passage.objects.get(text="tea").vector)
    ingest.add(base, "a.txt", io.BytesIO(b"lemon tea"))
    finish(read_uploads())
    assert (embedded(provider), bytes(Passage.objects.get(text="tea").vector)) == (["lemon"], before)


def test_a_citation_marks_its_passage_for_as_long_as_the_text_is_read_the_same(base, ada, signed_in):
    url = finish(TeamServices(base.team_id, ada).search(base.name, "milk", 1, print))[0]["url"]
    for words in (b"milk tea", b"lemon " * 60 + b"milk milk"):
        ingest.add(base, "a.txt", io.BytesIO(words))
        finish(read_uploads())
        shown = signed_in.get(url, follow=True).text
        _before, marked = shown.split(f'id="{url.partition("#")[2]}"')
        assert "milk" in marked.partition("</div>")[0] and "cannot be marked" not in shown


def test_vectors_of_another_width_are_not_kept(base):
    Passage.objects.update(vector=bytes(8))
    ingest.add(base, "a.txt", io.BytesIO(b"lemon tea"))
    finish(read_uploads())
    assert texts(base) == ["lemon", "tea"]


def test_a_ready_file_is_read_again_unless_it_has_no_original(base, reader, signed_in):
    bare = base.documents.create(name="old.txt", state=Document.State.READY)
    reader.adds = ["sugar"]
    signed_in.post(reverse("knowledge_files", args=[base.pk]), {"names": ["a.txt", "old.txt"], "action": "read"})
    assert (texts(base), base.unread().get() != bare) == (["milk", "tea"], True)
    finish(read_uploads())
    assert "sugar" in texts(base) and "Text was recognised" in signed_in.get(base.get_absolute_url()).text


def test_labels_are_added_and_taken_off_with_no_new_reading(base, signed_in):
    base.documents.create(name="b.txt", state=Document.State.READY, labels=["old"])

    def post(action, labels):
        posted = {"names": ["a.txt", "b.txt"], "action": action, "labels": labels}
        page = signed_in.post(reverse("knowledge_files", args=[base.pk]), posted, follow=True).text
        return page, list(base.documents.filter(state="ready").order_by("name").values_list("labels", flat=True))

    def is_found(**asked):
        return "milk" in signed_in.get(reverse("knowledge_search", args=[base.pk]), {"q": "tea", **asked}).text

    assert post("label", " Ромашка,hr, hr")[1] == [["Ромашка", "hr"], ["old", "Ромашка", "hr"]]
    assert post("unlabel", "hr")[1] == [["Ромашка"], ["old", "Ромашка"]]
    assert "Type a label first" in post("label", " , ")[0] and "one line of up to" in post("label", "x" * 201)[0]
    assert [is_found(labels=each) for each in ("", "Ромашка, hr", "hr", ",")] == [True, True, False, False]
    assert not is_found(labels="Ромашка, hr", labels_match="all")


def test_new_labels_do_not_open_the_file_that_is_still_to_be_replaced(base):
    for _sending in range(2):
        ingest.add(base, "a.txt", io.BytesIO(b"coffee"), ["globex"])
        assert base.searchable().get().labels == []
