"""How a cluster uses PostgreSQL's connections: directly, through PgBouncer, and across a restart."""

import asyncio
from collections import Counter

import aiohttp
import psycopg
import pytest

from tests.support.graphs import document
from tests.support.remote import Account, answers_in
from tests.support.server import until

pytestmark = pytest.mark.slow

UPLOAD = """
from io import BytesIO
from django.contrib.auth.models import User
from graphs.knowledge import ingest
base = User.objects.get().home_team.knowledge_bases.create(name="Documents", connection="default")
ingest.add(base, "a.txt", BytesIO(b"Some text"))
"""


@pytest.fixture
def cluster(installation, services, provider):
    installation.environment |= services.cluster() | provider.environment
    return installation


def rows_of(url, query):
    with psycopg.connect(url) as database:
        return database.execute(query).fetchall()


async def chat_and_browse(server, graph, people):
    """That many chats and page loads at once, which must all succeed."""

    async def one_person(ada, number):
        chat = await ada.chat(graph)
        await chat.say(f"message {number}")
        assert graph in await ada.get(f"/graphs/{graph}/")
        assert answers_in((await chat.ended())[1]) == [f"echo: message {number}"]

    async with Account(server.url) as ada:
        await asyncio.gather(*(one_person(ada, number) for number in range(people)))


async def test_a_server_and_four_workers_each_keep_to_ten_connections(cluster):
    names, url, most = ["server", "one", "two", "three", "four"], cluster.environment["DATABASE_URL"], Counter()
    cluster.environment["PGAPPNAME"] = names[0]
    server = cluster.serve()
    for cluster.environment["PGAPPNAME"] in names[1:]:
        cluster.worker()
    del cluster.environment["PGAPPNAME"]
    cluster.add_users("ada")
    load = asyncio.create_task(chat_and_browse(server, cluster.publish(document()), 60))
    query = "SELECT application_name, count(*) FROM pg_stat_activity WHERE datname = current_database() GROUP BY 1"
    while not load.done():
        most |= Counter(dict(await asyncio.to_thread(rows_of, url, query)))
    load.result()
    assert all(1 <= most[name] <= 10 for name in names) and most["server"] > 3, most


async def test_a_cluster_works_behind_pgbouncer_in_transaction_mode(cluster, services):
    direct = cluster.environment["DATABASE_URL"]
    with services.pgbouncer(direct) as pooled:
        cluster.environment |= {"DATABASE_URL": pooled, "DATABASE_DIRECT_URL": direct, "PROVOD_LOCK_SECONDS": "2"}
        worker, server = cluster.start("worker"), cluster.serve("--no-worker")  # both find a database to migrate
        cluster.add_users("ada")
        graph = cluster.publish(document())
        await chat_and_browse(server, graph, 20)
        assert cluster.command("shell", "--command", UPLOAD).returncode == 0
        until(lambda: rows_of(direct, "SELECT state FROM graphs_document") == [("ready",)], 60)
        assert cluster.command("backup", cluster.folder / "backup.zip").returncode == 0
        async with Account(server.url) as ada:
            chat = await ada.chat(graph)
            with psycopg.connect(direct) as database:
                database.execute("LOCK chat_conversation IN EXCLUSIVE MODE")
                await chat.say("during")
                assert "has locked" in (await chat.hear('"refused"'))["error"]
        assert rows_of(direct, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'") == []
        assert all("Traceback" not in process.log.read_text() for process in (worker, server))


async def test_pages_chats_and_jobs_go_on_after_postgresql_has_restarted(cluster, services):
    server, url = cluster.serve(), cluster.environment["DATABASE_URL"]
    cluster.add_users("ada")
    graph = cluster.publish(document())
    await chat_and_browse(server, graph, 20)  # so that the pool is full of connections
    async with aiohttp.ClientSession() as http:
        services.stop_postgres()
        try:
            async with http.get(f"{server.url}/healthz") as health:
                assert (health.status, "database does not answer" in await health.text()) == (503, True)
        finally:
            services.start_postgres()
    await chat_and_browse(server, graph, 20)
    assert cluster.command("shell", "--command", UPLOAD).returncode == 0
    until(lambda: rows_of(url, "SELECT state FROM graphs_document") == [("ready",)], 60)
