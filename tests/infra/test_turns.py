import asyncio
import threading
from contextvars import copy_context

import pytest
from django.utils import translation

from graphs.engine.sharing import Places, whose
from graphs.infra import turns
from graphs.infra.database import in_database, in_shared_commit


def as_person(name, work, *arguments):
    def act():
        whose.set(name)
        return work(*arguments)

    return copy_context().run(act)


def test_people_take_turns_and_each_keeps_their_order():
    line = turns.Turns()
    for item in ("a1", "a2", "a3", "b1", "c1", "b2"):
        as_person(item[0], line.put, item)
    assert [item for _person, item in iter(line.take, None)] == ["a1", "b1", "c1", "a2", "b2", "a3"]


def test_one_person_cannot_hold_every_thread():
    release = threading.Event()
    with turns.FairThreads("test", size=2, most_for_one=1) as threads:
        held = [as_person("ada", threads.submit, release.wait, 30) for _task in range(3)]
        assert as_person("bob", threads.submit, str.upper, "quick").result(30) == "QUICK"
        assert not any(each.done() for each in held)
        release.set()
        assert all(each.result(30) for each in held)


async def test_one_person_cannot_take_every_place():
    places, release, inside = Places(3, most_for_one=2), asyncio.Event(), []

    async def stay(name):
        async with places.taken():
            inside.append(name)
            await release.wait()

    tasks = [as_person(name, asyncio.create_task, stay(name)) for name in [*["ada"] * 5, "bob", "eve"]]
    await asyncio.sleep(0)
    assert inside == ["ada", "ada", "bob"]
    release.set()
    await asyncio.gather(*tasks)
    assert inside[3] == "eve"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("queue", [in_database, in_shared_commit])
async def test_a_message_does_not_wait_behind_another_persons_hundred(queue):
    release, done = threading.Event(), []

    def work(name):
        if name == "ada":
            release.wait(30)
        done.append(name)

    tasks = [as_person(name, asyncio.create_task, queue(work, name)) for name in [*["ada"] * 100, "bob"]]
    await asyncio.sleep(0.1)
    release.set()
    await asyncio.gather(*tasks)
    assert done.index("bob") < 10


async def test_work_off_the_loop_keeps_its_language():
    with translation.override("ru"):
        assert await turns.off_the_loop(translation.get_language) == "ru"
