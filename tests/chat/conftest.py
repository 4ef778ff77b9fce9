import asyncio

import pytest

from chat.evaluations import cases
from chat.runs.executor import Executor
from graphs.costs import ledger
from graphs.infra import database, jobs
from graphs.infra.database import in_database
from tests.support.graphs import CHAT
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
