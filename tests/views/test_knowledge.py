import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from graphs.documents import reading
from graphs.engine.phrases import Failure
from graphs.infra import jobs, pieces
from graphs.infra.database import in_database
from graphs.knowledge import indexing, ingest
from graphs.models import Document, MemberRole, Membership, Passage, own_team
from graphs.providers import outbound
from graphs.services import TeamServices
from graphs.web.pages import FetchedPage
from tests.knowledge.files import pdf, sheet, word
from tests.support.provider import Refuse
from tests.support.sockets import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@async_to_sync
async def finish(work):
    try:
        return await work
    finally:
        await outbound.close()


async def read_uploads():
    """As a server that starts with files waiting."""
    worker = await jobs.start_worker([ingest.READ_UPLOAD])
    await eventually(lambda: not worker.tasks, seconds=60)
    await worker.stop()


@pytest.fixture
def base(ada, provider):
    return own_team(ada).knowledge_bases.create(name="Documents", connection="default")


@pytest.fixture
def upload(signed_in, base):
    """Returns the page's text once the files have been read."""

    def send(files):
        sent = [SimpleUploadedFile(name, content) for name, content in files.items()]
        signed_in.post(reverse("knowledge_upload", args=[base.pk]), {"files": sent})
        finish(read_uploads())
        return signed_in.get(base.get_absolute_url()).text

    return send


def search(base, query):
    found = finish(TeamServices(base.team_id, None).search(base.name, query, 9, print))
    return [(passage["source"], passage["page"], passage["text"]) for passage in found]


def test_each_kind_of_file_keeps_its_name_and_page(upload, base):
    upload(
        {
            "Заметки.TXT": "\ufeffКот спит\r\n".encode(),
            "read me.md": b"# Tea time",
            "Handbook.PDF": pdf("Doors open", "Invoices wait"),
            "<b>plan.docx": word("Ship Friday"),
        }
    )
    assert search(base, "кот спит")[0] == ("Заметки.TXT", None, "Кот спит")
    assert search(base, "tea time")[0] == ("read me.md", None, "# Tea time")
    assert search(base, "invoices wait")[0] == ("Handbook.PDF", 2, "Invoices wait")
    assert search(base, "ship friday")[0] == ("<b>plan.docx", None, "Ship Friday")


def test_each_bad_file_is_told_why_and_the_good_one_is_kept(upload, base, monkeypatch):
    monkeypatch.setattr(ingest, "FILE_BYTES", 10_000)
    bad = {
        "empty.txt": (b"", "is empty"),
        "song.mp3": (b"ID3", "Only these kinds"),
        "huge.txt": (b"a" * 10_001, "larger than the limit"),
        "odd.txt": (bytes(range(256)), "not text"),
        "locked.pdf": (pdf("Secret", password="word"), "password"),
        "cut.pdf": (pdf("Text")[:500], "cut off"),
        "blank.pdf": (pdf(""), "holds no text"),
    }
    page = upload({name: content for name, (content, _cause) in bad.items()} | {"good.txt": b"Fine"})
    assert [name for name, (_content, cause) in bad.items() if name not in page or cause not in page] == []
    assert search(base, "fine") == [("good.txt", None, "Fine")]


def test_a_ready_files_row_says_what_was_not_read(upload):
    page = upload({"a.html": b"<p>Tea</p><iframe src=map></iframe>"})
    assert 'data-state="ready"' in page and "embedded content were not read" in page


def test_a_file_deleted_while_it_is_read_leaves_nothing(upload, base, monkeypatch, caplog):
    async def delete_and_embed(self, passages, embed=indexing.Indexing._embed):
        await base.documents.all().adelete()
        await embed(self, passages)

    monkeypatch.setattr(indexing.Indexing, "_embed", delete_and_embed)
    assert "No files yet" in upload({"a.txt": b"Text"})
    assert not Passage.objects.exists() and not caplog.records


def test_a_file_that_takes_too_long_is_given_up(upload, monkeypatch):
    monkeypatch.setattr(reading, "SECONDS", 0)
    assert "longer than the limit of 0 seconds. Split the file." in upload({"slow.txt": b"Text"})


def test_a_file_replaces_one_of_the_same_name_only_once_it_is_read(upload, base, signed_in, provider):
    upload({"a.txt": b"Old"})
    provider.script(Refuse(400, "no credit"))
    page = upload({"a.txt": b"New"})
    assert "no credit" in page and "still answers" in page
    assert search(base, "new") == [("a.txt", None, "Old")]

    signed_in.post(reverse("document_retry", args=[base.pk, base.documents.get(state="failed").pk]))
    finish(read_uploads())
    assert search(base, "new") == [("a.txt", None, "New")]

    signed_in.post(reverse("document_delete", args=[base.pk, base.documents.get().pk]))
    assert search(base, "new") == []
    assert not Passage.objects.exists()


def test_a_file_left_half_read_by_a_dead_server_is_read_afresh(base):
    document = base.documents.create(name="a.txt", state=Document.State.READING)
    document.pieces.create(content=b"Whole")
    document.passages.create(text="Half", vector=b"")
    finish(read_uploads())
    assert search(base, "whole") == [("a.txt", None, "Whole")]


def test_the_model_that_read_the_first_file_is_kept(upload, base):
    upload({"a.txt": b"Text"})
    base.refresh_from_db()
    assert base.model == "scripted-embedding"


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"name": "Documents"}, "name is taken"),
        ({"model": "other"}, "only its own"),
        ({"connection": "x"}, "valid choice"),
    ],
)
def test_a_faulty_base_is_not_made(signed_in, base, fields, error):
    posted = {"name": "New", "connection": "builtin"} | fields
    assert error in signed_in.post(reverse("knowledge_bases", args=[base.team_id]), posted).text


def test_an_outsider_sees_nothing_and_a_viewer_changes_nothing(client, base):
    client.force_login(bob := User.objects.create_user("bob"))
    document = base.documents.create(name="a.txt")
    reads = [reverse(name, args=[base.pk]) for name in ("knowledge", "knowledge_search")]
    writes = [reverse(name, args=[base.pk]) for name in ("knowledge_upload", "knowledge_delete")]
    writes += [reverse(name, args=[base.pk, document.pk]) for name in ("document_retry", "document_delete")]
    assert {client.get(url).status_code for url in reads} | {client.post(url).status_code for url in writes} == {404}
    Membership.objects.create(team=base.team, user=bob, role=MemberRole.VIEWER)
    assert {client.get(url).status_code for url in reads} == {200}
    assert {client.post(url).status_code for url in writes} == {403}


def test_a_reader_that_was_taken_over_writes_nothing(upload, base, monkeypatch):
    async def be_taken_over(self, passages, embed=indexing.Indexing._embed):
        await in_database(ingest._claim, self.document.pk)
        await embed(self, passages)

    monkeypatch.setattr(indexing.Indexing, "_embed", be_taken_over)
    upload({"a.txt": b"Text"})
    assert (base.documents.get().state, Passage.objects.count()) == (Document.State.READING, 0)


def downloaded(client, url):
    async def gathered(response):
        return b"".join([piece async for piece in response.streaming_content])

    response = client.get(url)
    return response["Content-Type"], response["Content-Disposition"].partition(";")[0], finish(gathered(response))


def test_a_file_in_many_pieces_is_read_whole_and_given_back_only_to_save(upload, base, monkeypatch, signed_in):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 3)
    content = "<p>Кот спит весь день<script>run()</script>".encode()
    assert "HTML, UTF-8" in upload({"a.html": content})
    assert search(base, "кот") == [("a.html", None, "Кот спит весь день")]
    url = reverse("document_original", args=[base.pk, base.documents.get().pk])
    assert downloaded(signed_in, url) == ("application/octet-stream", "attachment", content)


def test_a_source_opens_at_its_page_or_its_passage(upload, base, signed_in, ada):
    content = pdf("Doors open", "Invoices wait")
    upload(
        {"Счёт & (1).pdf": content, "parts.xlsx": sheet(["Part", "Note"], *([f"PN-{n}", "x" * 400] for n in range(70)))}
    )
    services = TeamServices(base.team_id, ada)
    [paged], [row] = (finish(services.search(base.name, query, 1, print)) for query in ("invoices", "PN-63"))
    assert paged["url"].endswith("#page=2")
    assert downloaded(signed_in, paged["url"]) == ("application/pdf", "inline", content)
    shown = signed_in.get(row["url"], follow=True).text.partition(f'id="{row["url"].partition("#")[2]}"')[2]
    assert "<td>PN-63</td>" in shown.partition("</div>")[0]

    upload({"parts.xlsx": sheet(["Part"], ["Bolt"])})
    assert "has been read again" in signed_in.get(row["url"], follow=True).text


@pytest.mark.parametrize(("role", "has_link"), [(MemberRole.VIEWER, True), (MemberRole.CHAT, False), (None, False)])
def test_a_file_is_linked_only_for_those_who_can_open_it(upload, base, role, has_link):
    upload({"a.txt": b"Tea"})
    if reader := role is not None and User.objects.create_user("bob"):
        Membership.objects.create(team=base.team, user=reader, role=role)
    [found] = finish(TeamServices(base.team_id, reader or None).search(base.name, "tea", 1, print))
    assert bool(found["url"]) is has_link


@pytest.mark.parametrize(
    ("path", "source", "url"),
    [
        ("%D0%A7%D0%B0%D0%B9_(1)", "Чай_(1)", "%D0%A7%D0%B0%D0%B9_%281%29"),
        ("%D7%E0%E9%0A", "%D7%E0%E9%0A", "%D7%E0%E9%0A"),
        ("tea?signature=secret", "tea", None),
    ],
)
def test_a_page_is_cited_by_its_own_address(base, path, source, url):
    site = "http://wiki.example/"
    base.documents.create(name=site + path, address=site + path, suffix=".html").pieces.create(content=b"<p>Tea")
    finish(read_uploads())
    [found] = finish(TeamServices(base.team_id, None).search(base.name, "tea", 1, print))
    assert (found["source"], found["url"]) == (site + source, site + url if url else "")


@pytest.mark.parametrize(("is_up", "text"), [(True, "Fresh"), (False, "Stored")])
def test_retry_fetches_a_page_again_if_it_can(base, signed_in, monkeypatch, is_up, text):
    async def fetch(address, reach):
        if not is_up:
            raise Failure("down")
        return FetchedPage(address, address, ".html", b"<p>Fresh")

    monkeypatch.setattr(ingest, "fetch", fetch)
    address = "http://wiki.example/tea"
    page = base.documents.create(name=address, address=address, suffix=".html", state="failed")
    page.pieces.create(content=b"<p>Stored")
    signed_in.post(reverse("document_retry", args=[base.pk, page.pk]))
    finish(read_uploads())
    assert search(base, "tea") == [(address, None, text)]


def test_the_old_index_answers_until_a_base_has_been_read_again(upload, base, signed_in, provider):
    upload({"a.txt": b"Tea is hot. " * 40})
    kept = base.documents.create(name="old.txt", state=Document.State.READY, passage_count=1)
    kept.passages.create(text="Milk", vector=base.documents.first().passages.get().vector)

    def models_asked():
        provider.reset()
        return len(search(base, "tea")), sorted(seen.body["model"] for seen in provider.seen)

    settings = {"name": base.name, "connection": "default", "model": "other", "passage_chars": 200}
    signed_in.post(base.get_absolute_url(), settings)
    assert models_asked() == (2, ["scripted-embedding"])
    provider.script(Refuse(400, "no credit"))
    finish(read_uploads())
    assert models_asked() == (2, ["other", "scripted-embedding"])
    signed_in.post(reverse("document_retry", args=[base.pk, base.documents.get(state="failed").pk]))
    finish(read_uploads())
    assert (models_asked(), Passage.objects.count()) == ((4, ["other"]), 4)
