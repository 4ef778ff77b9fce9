import pytest

from tests.support.website import Website


@pytest.fixture
def website():
    with Website() as started:
        yield started
