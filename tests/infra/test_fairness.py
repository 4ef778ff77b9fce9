import asyncio
import threading
from contextvars import copy_context

import pytest
from django.utils import translation

from graphs.engine.fairness import Limiter, current_client, in_thread
from graphs.infra.database import in_database, in_transaction


def as_person(name, work, *arguments):
    def act():
        current_client.set(name)
        return work(*arguments)

    return copy_context().run(act)


async def test_one_client_cannot_hold_every_thread():
    limiter, release = Limiter("test", total=2, per_client=1), threading.Event()
    held = [as_person("ada", asyncio.create_task, limiter.run(lambda: release.wait(30))) for _task in range(3)]
    assert await as_person("bob", asyncio.create_task, limiter.run("quick".upper)) == "QUICK"
    assert not any(each.done() for each in held)
    release.set()
    assert all(await asyncio.gather(*held))


async def test_one_person_cannot_take_every_slot():
    limiter, release, inside = Limiter("test", total=3, per_client=2), asyncio.Event(), []

    async def stay(name):
        async with limiter.slot():
            inside.append(name)
            await release.wait()

    tasks = [as_person(name, asyncio.create_task, stay(name)) for name in [*["ada"] * 5, "bob", "eve"]]
    await asyncio.sleep(0)
    assert inside == ["ada", "ada", "bob"]
    release.set()
    await asyncio.gather(*tasks)
    assert inside[3] == "eve"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("queue", [in_database, in_transaction])
async def test_a_message_does_not_wait_behind_another_persons_hundred(queue):
    release, done = threading.Event(), []

    def work(name):
        if name == "ada":
            release.wait(30)
        done.append(name)

    tasks = [as_person(name, asyncio.create_task, queue(work, name)) for name in [*["ada"] * 100, "bob"]]
    await asyncio.sleep(0)
    release.set()
    await asyncio.gather(*tasks)
    assert done.index("bob") < 10


@pytest.mark.parametrize("run", [in_thread, in_database, in_transaction])
async def test_work_on_a_thread_keeps_its_language(run, transactional_db):
    with translation.override("ru"):
        assert await run(translation.get_language) == "ru"
