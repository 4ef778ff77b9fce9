"""A write is tried again while the database is away, and never when the write itself is wrong."""

import asyncio

import pytest
from django.db import DataError, IntegrityError, InterfaceError, InternalError, OperationalError, ProgrammingError

from graphs.infra import database, erasing
from graphs.infra.database import in_database
from graphs.infra.jobs.clustered import RetryUnlessRejected
from graphs.models import Team, Version
from graphs.publishing.launches import publish


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(database, "RETRY_SECONDS", 0)
    monkeypatch.setattr(erasing, "RETRY_SECONDS", 0)


def failing_once(error):
    errors = [error]

    async def write():
        if errors:
            raise errors.pop()
        return "stored"

    return write


@pytest.mark.parametrize("error", [OperationalError, InterfaceError, InternalError])
async def test_a_write_outlasts_an_outage(error):
    assert await database.retrying(failing_once(error)) == "stored"


@pytest.mark.parametrize("error", [IntegrityError, DataError, ProgrammingError])
async def test_a_write_that_the_database_rejects_fails(error):
    with pytest.raises(error):
        await database.retrying(failing_once(error))


@pytest.mark.parametrize(
    ("error", "is_retried"),
    [(IntegrityError, False), (OperationalError, True), (asyncio.CancelledError, True)],
)
def test_a_cluster_queues_a_job_again_unless_its_write_was_rejected(error, is_retried):
    assert bool(RetryUnlessRejected().get_retry_decision(exception=error(), job=None)) is is_retried


@pytest.mark.django_db(transaction=True)
async def test_deleting_rows_that_stay_protected_fails(stored, ada):
    await in_database(lambda: publish(stored(), ada))
    with pytest.raises(IntegrityError):
        await asyncio.wait_for(erasing.erase_in_turns(Version.objects.all()), 10)


def test_text_that_no_database_takes_is_replaced_in_every_statement(db):
    Team.objects.create(name="a\0")
    Team.objects.bulk_create([Team(name="b\0"), Team(name="c\ud800")])
    assert sorted(Team.objects.values_list("name", flat=True)) == ["a\ufffd", "b\ufffd", "c?"]
    assert Team.objects.filter(name__in=["a\0"]).count() == 1
