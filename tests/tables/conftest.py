import pytest


@pytest.fixture(autouse=True)
def _own_pools(outbound_closed):
    pass
