"""A site in a base: reading it again, its schedule, and its removal."""

from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from lxml import html

from graphs import removing
from graphs.documents.reading import FilePassages
from graphs.engine.phrases import Failure
from graphs.infra import jobs
from graphs.infra.database import in_database
from graphs.knowledge import bases, indexing, ingest, site_reading, sites
from graphs.models import Document, Passage, Site, own_team
from graphs.retrieval.labels import label_filter
from graphs.services import TeamServices
from tests.support.sockets import eventually
from tests.support.website import Reply, page, plain
from tests.views.test_knowledge import finish

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _quick_reader(monkeypatch):
    """In this process: a passage for each paragraph. `test_knowledge_by_api` has a site read by the real one."""

    @asynccontextmanager
    async def read_passages(suffix, file, size, address):
        text = file.read().decode()
        if not (texts := [(None, each.partition("</p>")[0]) for each in text.split("<p>")[1:]]):
            raise Failure("It holds no text.")
        yield FilePassages(iter(texts), len(texts), title=text.partition("<title>")[2].partition("<")[0])

    monkeypatch.setattr(indexing, "read_passages", read_passages)


@pytest.fixture
def base(ada, provider, settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1/32"]
    return own_team(ada).knowledge_bases.create(name="Documents", connection="default", model="scripted-embedding")


async def work():
    """As a server that starts with sites waiting."""
    worker = await jobs.start_worker([sites.READ_SITE, ingest.READ_UPLOAD, removing.REMOVE])
    await eventually(lambda: not worker.tasks, seconds=60)
    await worker.stop()


def read(site, **how):
    sites.read_again(site, **how)
    finish(work())
    site.refresh_from_db()


@pytest.fixture
def site(base, website):
    """It has been read, and has a first page and four more."""
    website.pages = {"/": page("Home", *"abcd")} | {f"/{name}": page(name, title=f"Why {name}?") for name in "abcd"}
    read(added := sites.add(base, f"{website.url}/", labels=["help"]))
    return added


def found(base, labels=None):
    return finish(TeamServices(base.team_id, None).search(base.name, "a", 99, print, labels and label_filter(labels)))


def texts(base, labels=None):
    return sorted(passage["text"] for passage in found(base, labels))


def test_pages_are_named_by_their_titles_or_else_their_addresses(site, base, website):
    named = {passage["url"]: passage["source"] for passage in found(base)}
    assert (named[f"{website.url}/a"], named[f"{website.url}/"]) == ("Why a?", f"{website.url}/")


@pytest.mark.parametrize(("title", "shown"), [("Why? Because", "Why? Because"), ("See /e?key=secret", "See /e")])
def test_an_outsider_gets_a_pages_title_but_not_its_query(base, website, title, shown):
    website.pages = {"/e?key=secret": page("e", title=title)}
    read(sites.add(base, f"{website.url}/e?key=secret"))
    assert [(passage["source"], passage["url"]) for passage in found(base)] == [(shown, "")]


def test_a_new_reading_pays_only_for_new_text_and_removes_what_is_gone(site, base, website, provider):
    website.pages |= {
        "/a": page("a</p><p>more", "e"),
        "/e": page("e"),
        "/b": Reply(status=410),
        "/c": Reply(status=500),
    }
    provider.reset()
    read(site)
    assert [seen.body["input"] for seen in provider.seen] == [["more"], ["e"]]
    assert texts(base) == ["Home", "a", "c", "d", "e", "more"]
    assert (site.state, [(each["reason"], each["count"]) for each in site.omissions]) == (
        "ready",
        [("error", 1), ("missing", 1)],
    )


@pytest.mark.parametrize(
    ("pages", "otherwise"),
    [
        ({}, Reply(status=503)),
        ({}, Reply(status=404)),
        ({"/robots.txt": plain("User-agent: *\nDisallow: /")}, page("Hello")),
        ({"/robots.txt": plain(""), "/": page("Home")}, Reply(status=502)),
        ({"/": page("Home")}, Reply(status=404)),
        ({}, Reply(b"<script>draw()</script>")),
        ({}, Reply(b"")),
        ({}, page("We will be back soon")),
        ({f"/{name}": page("Back soon", head=f"<script>id='{name}'</script>") for name in ("", *"abcd")}, page("")),
    ],
)
def test_a_broken_site_loses_no_page(site, base, website, pages, otherwise):
    website.pages, website.otherwise = pages, otherwise
    read(site)
    assert texts(base) == ["Home", *"abcd"]
    assert site.remark or site.left_out


@pytest.mark.parametrize("how", ["lasts", "is accepted"])
def test_a_loss_of_most_pages_counts_once_it(site, base, website, how):
    website.pages = {"/": page("Home")}
    read(site)
    read(site)
    assert len(texts(base)) == 5 and "seem to be gone" in site.remark
    if how == "lasts":
        Site.objects.update(shrunk_at=timezone.now() - timedelta(days=7))
    read(site, accepts_losses=how == "is accepted")
    assert (texts(base), site.remark) == (["Home"], "")


def test_a_lower_limit_or_another_address_applies_at_once(site, base, website):
    sites.change(site, page_limit=2)
    finish(work())
    assert texts(base) == ["Home", "a"]
    sites.change(site, page_limit=99)
    finish(work())
    sites.change(site, address=f"{website.url}/d")
    finish(work())
    assert texts(base) == ["d"]


def test_pages_carry_the_sites_labels_with_no_new_reading(site, base, website):
    website.seen.clear()
    sites.change(site, labels=["shop"])
    finish(work())
    assert (texts(base, "help"), found(base, "shop")[0]["labels"], website.seen) == ([], ["shop"], [])


def test_an_outsider_is_told_only_the_labels_that_were_asked_for(site, base):
    sites.change(site, labels=["acme", "globex"])
    assert (found(base, "acme")[0]["labels"], found(base)[0]["labels"]) == (["acme"], [])


def test_a_page_of_two_sites_is_found_once_and_outlasts_either(site, base, website):
    read(second := sites.add(base, f"{website.url}/a", labels=["other"]))
    assert (texts(base), texts(base, "help"), texts(base, "other")) == (["Home", *"abcd"], ["Home", *"abcd"], ["a"])
    sites.remove(site)
    assert texts(base) == ["a"]
    sites.remove(second)
    finish(work())
    assert (Document.objects.count(), Passage.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("schedule", "state", "hours", "is_due"),
    [
        ("daily", "ready", 23, False),
        ("daily", "ready", 25, True),
        ("weekly", "ready", 25, False),
        ("weekly", "failed", 25, True),
        ("weekly", "ready", 169, True),
        ("weekly", "ready", -48, True),
        ("never", "failed", 999, False),
        ("daily", "reading", 25, False),
    ],
)
def test_a_site_is_queued_once_when_it_is_due(base, monkeypatch, schedule, state, hours, is_due):
    queued, now = [], timezone.now()
    monkeypatch.setattr(jobs, "enqueue", lambda job, arguments, key: queued.append(job))
    base.sites.create(
        address="http://a.example/", schedule=schedule, state=state, touched_at=now - timedelta(hours=hours)
    )
    for _worker in range(2):
        sites.queue_what_is_due(now)
    assert queued == [sites.READ_SITE] * is_due


def test_a_reading_that_a_restart_broke_off_is_done_once_however_often_it_is_queued(site, base, website):
    Site.objects.update(state=Site.State.READING)
    website.seen.clear()

    async def recover_twice():
        worker = await jobs.start_worker([sites.READ_SITE, sites.READ_SITE])
        await eventually(lambda: not worker.tasks)
        await worker.stop()

    finish(recover_twice())
    assert (website.seen.count("/"), Site.objects.get().state) == (1, "ready")


@pytest.mark.parametrize("removed", ["site", "base"])
def test_removal_ends_a_reading_and_leaves_nothing(base, website, monkeypatch, caplog, removed):
    monkeypatch.setattr(site_reading, "PROGRESS_SECONDS", 0.01)
    website.pages = {"/robots.txt": plain("User-agent: *\nCrawl-delay: 600")}
    site = sites.add(base, f"{website.url}/")
    base.documents.create(site=site, name="old", state="ready")

    async def remove_meanwhile():
        worker = await jobs.start_worker([sites.READ_SITE, removing.REMOVE])
        await eventually(lambda: website.seen)
        await (in_database(sites.remove, site) if removed == "site" else in_database(removing.remove_from_team, base))
        await eventually(lambda: not worker.tasks)
        await worker.stop()

    finish(remove_meanwhile())
    assert (Site.objects.count(), Document.objects.count(), caplog.records) == (0, 0, [])


def test_a_question_waits_for_a_new_site_only_if_it_could_find_its_pages(base, monkeypatch):
    monkeypatch.setattr(bases, "FIRST_FILES_SECONDS", 0)
    base.sites.create(address="http://a.example/", labels=["acme"])
    finish(bases.wait_for_first_files(base, print, label_filter("globex")))
    with pytest.raises(Failure, match="still being read"):
        finish(bases.wait_for_first_files(base, print, label_filter("acme")))


def test_a_site_is_added_changed_and_deleted_on_the_pages(signed_in, base, website):
    website.pages = {"/": page("Home", "a", "b", title="<i>Start"), "/a": Reply(status=500), "/b": page("b")}
    fields = {"address": website.url, "page_limit": 9, "schedule": "daily", "labels": "help, <b>"}
    signed_in.post(reverse("site_new", args=[base.pk]), fields)
    assert "has that site already" in signed_in.post(reverse("site_new", args=[base.pk]), fields).text
    finish(work())
    site, row = base.sites.get(), " ".join(signed_in.get(base.get_absolute_url()).text.split())
    assert all(each in row for each in ("Pages: 2", "Last read", "could not be fetched: 1", "&lt;b&gt;"))
    assert "The server answered 500" in signed_in.get(site.get_absolute_url()).text
    with_password = fields | {"address": website.url.replace("//", "//a:b@")}
    assert "cannot hold a user name" in signed_in.post(site.get_absolute_url(), with_password).text
    signed_in.post(site.get_absolute_url(), fields | {"schedule": "never"})
    assert base.sites.get().schedule == "never"
    for route in ("site_delete", "site_delete", "site_read"):
        assert "No files yet" in signed_in.post(reverse(route, args=[base.pk, site.pk]), follow=True).text


def test_a_stale_form_saves_only_what_was_changed_in_it(signed_in, base):
    site = base.sites.create(address="http://a.example/", labels=["public"], state="ready")
    [form] = html.fromstring(signed_in.get(site.get_absolute_url()).text).find_class("site-form")
    sites.change(site, labels=["staff"])
    signed_in.post(site.get_absolute_url(), dict(form.form_values()) | {"schedule": "never"})
    assert base.sites.values_list("labels", "schedule").get() == (["staff"], "never")


def test_a_sites_pages_are_listed_by_address_after_those_that_failed(signed_in, base):
    site = base.sites.create(address="http://a.example/", state="ready")
    for name, state, count in [("b", "ready", 1), ("a", "ready", 2), ("c", "failed", 3)]:
        base.documents.create(site=site, name=name, state=state, passage_count=count)
    assert [each.name for each in signed_in.get(site.get_absolute_url()).context["page"]] == ["c", "a", "b"]
