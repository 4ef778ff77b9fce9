import asyncio

import pytest

from chat.bots.keeping import keep_bots
from chat.evaluations import cases
from chat.runs.executor import Executor
from graphs.costs import ledger
from graphs.infra import database, jobs
from graphs.infra.database import in_database
from graphs.models import Graph
from tests.support.graphs import CHAT
from tests.support.messengers import STAND_INS
from tests.support.programs import Program
from tests.support.sockets import cookie_of, eventually
from tests.support.suites import Suite


@pytest.fixture(autouse=True)
def _other_threads_see_the_database(transactional_db, settings):
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]


def has_stopped_writing():
    """A write outlasts the run that was cancelled, and on PostgreSQL can deadlock with the emptying of the tables."""
    tasks = ledger._writes
    if any(task.get_loop() is asyncio.get_running_loop() and not task.done() for task in tasks):
        return False
    return not (database._readers._semaphores or database._writers._semaphores)


@pytest.fixture
async def worker(outbound_closed):
    """Executes the runs and does the jobs that the test queues, as the server would."""
    executor, started = Executor(), await jobs.start_worker([])
    yield started
    await executor.stop()
    await started.stop()
    await eventually(has_stopped_writing)


@pytest.fixture
def cookie(ada):
    return cookie_of(ada)


@pytest.fixture
async def program(ada, worker, provider):
    return await Program.of(ada)


@pytest.fixture
def suite(stored, ada, worker, provider):
    async def make(specs, wires=CHAT, **nodes):
        graph = await in_database(stored, wires, **nodes)
        await in_database(cases.add, graph, specs)
        return Suite(graph, ada)

    return make


@pytest.fixture(params=STAND_INS)
def messenger(request, settings, monkeypatch):
    """With no pauses between calls. The tests of real processes keep those, and their stand-ins count."""
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    for name in ("CHAT_SECONDS", "GROUP_SECONDS", "CHANNEL_SECONDS", "GROWTH_SECONDS"):
        for module in ("telegram", "slack"):
            monkeypatch.setattr(f"graphs.messengers.{module}.{name}", 0.01, raising=False)
    with STAND_INS[request.param]() as stand_in:
        stand_in.checks_rates = False
        yield stand_in
    assert stand_in.violations == []


@pytest.fixture
async def bot(program, messenger):
    """Publishes a graph and gives it a bot, to which the senders 1 and 2 may write. Its conversations are private."""

    async def make(wires=CHAT, allow=None, is_kept=False, **nodes):
        connection = {"provider": messenger.kind, "address": messenger.address, **messenger.tokens}
        assert (reply := await program.put("/connections/bot", json=connection)).status_code == 200, reply.text
        route = await program.deploy(wires, **nodes)
        await Graph.objects.aupdate(keeps_for_review=is_kept)
        allowed = [messenger.id_of(1), messenger.id_of(2)] if allow is None else allow
        return await program.do(f"{route}/triggers", kind=messenger.kind, connection="bot", allow=allowed)

    keeping = asyncio.create_task(keep_bots())
    yield make
    keeping.cancel()
    await asyncio.wait([keeping])
