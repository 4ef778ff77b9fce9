import asyncio

import pytest

from chat import dispatch
from tests.support.sockets import cookie_of


@pytest.fixture(autouse=True)
def _other_threads_see_the_database(transactional_db, settings):
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]


@pytest.fixture
async def runs_ended(outbound_closed):
    yield
    tasks = list(dispatch.carried)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@pytest.fixture
def cookie(ada):
    return cookie_of(ada)
