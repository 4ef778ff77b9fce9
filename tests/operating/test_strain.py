"""The real server, when its disk, its database or its descriptors give out."""

import resource
import sqlite3
import sys
from contextlib import closing, contextmanager

import psycopg
import pytest

from tests.support.graphs import document
from tests.support.remote import Account
from tests.support.server import unavailable


@pytest.fixture
def site(new_site, provider):
    started = new_site(PROVOD_LOCK_SECONDS="1")
    yield started
    started.close()


def limit(process, kind, soft):
    if sys.platform != "linux":
        unavailable("Only Linux lets one process change another's limits.")
    return resource.prlimit(process.pid, kind, (soft, resource.getrlimit(kind)[1]))[0]


@contextmanager
def locked(site):
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            database.execute("LOCK chat_conversation IN EXCLUSIVE MODE")
            yield
    else:
        with closing(sqlite3.connect(site.folder / "provod.sqlite3")) as database:
            database.execute("BEGIN IMMEDIATE")
            yield


@contextmanager
def full(site):
    before = limit(site.server, resource.RLIMIT_FSIZE, 1)
    yield
    limit(site.server, resource.RLIMIT_FSIZE, before)


async def answer_of(request):
    async with request as response:
        return response.status, await response.text()


async def is_told_and_recovers(site, fault, cause):
    graph, token = site.publish(document()), site.command("token", "ada").stdout.strip()
    async with Account(site.server.url) as ada:
        chat = await ada.chat(graph)
        await chat.say("before")
        await chat.ended()
        asked = {"model": graph, "messages": [{"role": "user", "content": "hi"}]}
        headers = {"Authorization": f"Bearer {token}", "X-CSRFToken": ada.csrf_token}
        with fault(site):
            await chat.say("during")
            assert cause in (await chat.hear('"refused"'))["error"]
            for request in (
                ada.http.get(f"{ada.url}/healthz"),
                ada.http.post(f"{ada.url}/v1/chat/completions", json=asked, headers=headers),
                ada.http.post(f"{ada.url}/api/graphs/{graph}/runs", json={"message": "hi"}, headers=headers),
                ada.http.post(f"{ada.url}/graphs/{graph}/conversations/new/", headers=headers),
            ):
                status, text = await answer_of(request)
                assert (status, cause in text) == (503, True), text
            as_a_form = headers | {"Accept": "text/html"}
            _status, page = await answer_of(
                ada.http.post(f"{ada.url}/graphs/{graph}/conversations/new/", headers=as_a_form)
            )
            assert cause in page and 'href="/"' in page
        await chat.say("after")
        assert ((await chat.ended())[0], await ada.get("/healthz")) == ("ok", "ok")


async def test_a_long_lock_is_told(site):
    await is_told_and_recovers(site, locked, "has locked")
    assert "Traceback" not in site.server.log.read_text()


async def test_a_full_disk_is_told(installation, provider):
    installation.environment.pop("DATABASE_URL", None)
    installation.environment |= provider.environment
    installation.server = installation.serve()
    installation.add_users("ada")
    await is_told_and_recovers(installation, full, "disk is full")


def test_the_limit_on_descriptors_is_raised(migrated):
    migrated.provod = ["sh", "-c", 'ulimit -Sn 256; exec "$@"', "sh", *migrated.provod]
    assert limit(migrated.serve(), resource.RLIMIT_NOFILE, 256) > 256


async def test_a_body_past_its_limit_gets_a_sentence(site):
    async with Account(site.server.url) as ada:
        body = {"data": b"name=" + b"x" * 31_000_000}
        headers = {"X-CSRFToken": ada.csrf_token, "Content-Type": "application/x-www-form-urlencoded"}
        status, text = await answer_of(ada.http.post(f"{ada.url}/teams/new/", headers=headers, **body))
    assert (status, text) == (413, "That is more than the limit of 30 MB for one request.")


def test_a_second_server_on_the_same_data_refuses_to_start(site):
    second = site.command("serve", "--port", "0")
    assert (second.returncode, "Another server is using" in second.stderr) == (1, True)
