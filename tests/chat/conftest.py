import pytest

from graphs.infra import jobs
from tests.support.programs import Program
from tests.support.sockets import cookie_of


@pytest.fixture(autouse=True)
def _other_threads_see_the_database(transactional_db, settings):
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]


@pytest.fixture
async def worker(outbound_closed):
    """Does the jobs that the test queues, as the server would."""
    started = await jobs.start_worker([])
    yield started
    await started.stop()


@pytest.fixture
def cookie(ada):
    return cookie_of(ada)


@pytest.fixture
async def program(ada, worker, provider):
    return await Program.of(ada)
