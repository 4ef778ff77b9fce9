"""A real server and a real worker, on PostgreSQL and Redis."""

import asyncio

import pytest

from tests.support.graphs import CHAT, document, node
from tests.support.messengers import STAND_INS
from tests.support.provider import Pause
from tests.support.remote import Account, answers_in
from tests.support.server import until
from tests.support.website import Website, page


@pytest.mark.slow
async def test_an_approval_wakes_a_run_in_a_worker_which_sigterm_lets_end(installation, services, provider):
    installation.environment |= services.cluster() | provider.environment
    server, worker = installation.serve("--no-worker"), installation.worker()
    installation.add_users("ada")
    wires = CHAT.replace("start.output>", "start.output>ask.input ask.approved>")
    graph = installation.publish(document(wires, ask=node("approval")))
    provider.script("one", rest := Pause(), " two")
    async with Account(server.url) as ada:
        chat = await ada.chat(graph)
        run = await chat.say("go")
        await chat.hear('aria-busy=\\"false\\"')  # it waits, and the worker has let it go
        await chat.socket.send_json({"type": "decide", "run": run, "ask": "ask#1", "approved": True})
        await chat.hear('"one"')
        worker.terminate()
        await asyncio.sleep(0.5)  # for a worker that did not wait, to be gone
        rest.set()
        assert answers_in((await chat.ended())[1]) == ["one two"]
    assert (worker.wait(30), len(provider.requests)) == (0, 1)


@pytest.mark.slow
async def test_a_worker_that_drains_keeps_its_runs_from_its_successor(installation, services, provider):
    installation.environment |= services.cluster() | provider.environment | {"PROVOD_TAKEOVER_SECONDS": "4"}
    server, old = installation.serve("--no-worker"), installation.worker()
    installation.add_users("ada")
    graph = installation.publish(document())
    provider.script("one", rest := Pause(), " two")
    async with Account(server.url) as ada:
        chat = await ada.chat(graph)
        await chat.say("go")
        await chat.hear('"one"')
        await asyncio.to_thread(installation.worker)
        old.terminate()
        await asyncio.sleep(8)  # twice the silence after which its runs would be taken over
        rest.set()
        assert answers_in((await chat.ended())[1]) == ["one two"]
    assert (old.wait(30), len(provider.requests)) == (0, 1)


@pytest.mark.slow
async def test_a_late_watcher_and_a_value_too_large_for_a_notice_miss_nothing(installation, services, provider):
    installation.environment |= services.cluster() | provider.environment
    server, _worker = installation.serve("--no-worker"), installation.worker()
    installation.add_users("ada")
    wires = CHAT.replace("start.output>", "start.output>large.input large.output>small.input small.output>")
    nodes = {"large": node("code", code="'x' * 2_000_000"), "small": node("template", template="go")}
    graph = installation.publish(document(wires, **nodes))
    provider.script("one", second := Pause(), " two", third := Pause(), " three")
    async with Account(server.url) as ada:
        chat = await ada.chat(graph)
        await chat.say("go")
        await chat.hear('"one"')
        second.set()
        await chat.hear(" two")
        await (late := await ada.chat(graph, chat.conversation)).hear("two")
        third.set()
        assert [answers_in((await each.ended())[1]) for each in (chat, late)] == [["one two three"]] * 2


UPLOADS = """
from io import BytesIO
from django.contrib.auth.models import User
from graphs.knowledge import ingest
base, _made = User.objects.get().home_team.knowledge_bases.get_or_create(name="Documents", connection="default")
"""


@pytest.mark.slow
def test_a_worker_reads_uploads_whether_or_not_they_were_queued(installation, services, provider):
    def shell(code):
        return installation.command("shell", "--no-imports", "--command", UPLOADS + code).stdout.split()

    installation.environment |= services.cluster() | provider.environment
    installation.command("migrate")
    installation.add_users("ada")
    shell("base.documents.create(name='restored.txt').pieces.create(content=b'From a backup')")
    shell("ingest.add(base, 'early.txt', BytesIO(b'Queued, and recovered as well'))")
    worker = installation.worker()
    shell("ingest.add(base, 'late.txt', BytesIO(b'Queued'))")
    states = "print(*(f'{each.state}:{each.passages.count()}' for each in base.documents.all()))"
    until(lambda: shell(states) == ["ready:1"] * 3, 90)
    worker.terminate()
    assert worker.wait(30) == 0 and "Traceback" not in worker.log.read_text()


@pytest.mark.slow
def test_two_workers_read_a_due_site_and_an_outdated_file_once(installation, services, provider):
    def shell(code):
        return installation.command("shell", "--no-imports", "--command", UPLOADS + code).stdout.split()

    installation.environment |= services.cluster() | provider.environment | {"PROVOD_ALLOWED_NETWORKS": "127.0.0.1/32"}
    installation.command("migrate")
    installation.add_users("ada")
    with Website() as website:
        website.pages = {"/": page("Home", "a"), "/a": page("Tea")}
        shell(f"""
base.sites.create(address="{website.url}/", state="ready", touched_at="2020-01-01T00:00Z")
base.documents.create(name="old.txt", state="ready", is_outdated=True).pieces.create(content=b"Milk")
""")
        workers = [installation.worker() for _each in range(2)]
        told = "print(base.sites.get().state, *(f'{each.state}:{each.edition}' for each in base.documents.all()))"
        until(lambda: shell(told) == ["ready", *["ready:1"] * 3], 90)
        for worker in workers:
            worker.terminate()
            assert worker.wait(30) == 0 and "Traceback" not in worker.log.read_text()
    assert website.seen == ["/robots.txt", "/", "/a"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", STAND_INS)
async def test_one_worker_listens_for_a_bot_and_another_takes_over(installation, services, provider, kind):
    installation.environment |= services.cluster() | provider.environment | {"PROVOD_TAKEOVER_SECONDS": "4"}
    server, first = installation.serve("--no-worker"), installation.worker()
    installation.add_users("ada")
    graph = installation.publish(document(f"{CHAT} past.data>reply.history"))
    token = installation.command("token", "ada", "--scope", "manage").stdout.split()[-1]
    provider.script("one", Pause())
    with STAND_INS[kind]() as messenger:
        await messenger.connect(server.url, token, graph, senders=[1])
        messenger.say(1, "a")
        messenger.say(1, "b")
        until(lambda: any(each.startswith("one") for each in messenger.glimpses["1"]))
        installation.worker()
        await asyncio.sleep(2)  # four looks at the lease, which it must leave alone
        assert messenger.most_listeners == 1
        first.kill()
        messenger.say(1, "c")
        until(lambda: "echo: c" in messenger.texts(1), 60)
        assert [each for each in messenger.texts(1) if "echo" in each] == ["echo: a", "echo: b", "echo: c"]
        assert (messenger.most_listeners, messenger.violations) == (1, [])
