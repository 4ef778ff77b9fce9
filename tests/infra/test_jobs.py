import asyncio
from datetime import timedelta

import pytest
from django.db import OperationalError, transaction
from django.utils import timezone, translation

from graphs.infra import jobs
from graphs.infra.database import in_database
from graphs.infra.jobs import local
from tests.support.sockets import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
async def worker():
    started = await jobs.start_worker([])
    yield started
    await started.stop()


class Work:
    """A job that lasts until its name is released."""

    def __init__(self, **options):
        self.begun, self.released = [], set()
        self.job = jobs.Job(name="test", queue="test", work=self.do, recover=lambda: None, **options)

    async def do(self, name):
        self.begun.append(name)
        await eventually(lambda: name in self.released)

    async def enqueue(self, name, **options):
        await in_database(jobs.enqueue, self.job, {"name": name}, **options)


async def test_a_job_is_done_only_if_its_transaction_commits(worker):
    work = Work()

    def enqueue_and_fail():
        with transaction.atomic():
            jobs.enqueue(work.job, {"name": "rolled back"})
            transaction.set_rollback(True)

    await in_database(enqueue_and_fail)
    await work.enqueue("committed")
    await eventually(lambda: work.begun)
    assert work.begun == ["committed"]


async def test_jobs_wait_for_a_place_and_for_their_key(worker):
    work = Work(at_once=2)
    for name, key in (("a", "same"), ("b", "same"), ("c", None), ("d", None)):
        await work.enqueue(name, key=key)
    await eventually(lambda: len(work.begun) == 2)
    work.released.add("c")
    await eventually(lambda: len(work.begun) == 3)
    assert work.begun == ["a", "c", "d"]
    work.released.add("a")
    await eventually(lambda: "b" in work.begun)


async def test_a_job_for_later_waits_for_its_time(worker):
    work = Work()
    await work.enqueue("tomorrow", not_before=timezone.now() + timedelta(days=1))
    await work.enqueue("soon", not_before=timezone.now() + timedelta(milliseconds=20))
    await eventually(lambda: work.begun)
    assert work.begun == ["soon"]


async def test_a_job_is_tried_again_after_the_database_but_not_after_a_bug(worker, monkeypatch, caplog):
    monkeypatch.setattr(local, "RETRY_SECONDS", 0)
    errors, languages = [TypeError("a bug"), OperationalError("away")], []

    async def fail():
        languages.append(translation.get_language())
        raise errors.pop()

    with translation.override("ru"):
        await in_database(jobs.enqueue, jobs.Job(name="test", queue="test", work=fail, recover=print), {})
    await eventually(lambda: "TypeError: a bug" in caplog.text)
    await asyncio.sleep(0)
    assert (languages, worker.tasks) == (["en", "en"], set())
