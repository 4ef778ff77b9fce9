import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import translation

from chat.models import Firing, Run, Trigger
from chat.triggers import cron
from chat.triggers.schedules import fire_what_is_due, keep_schedules
from tests.support.graphs import node
from tests.support.running import text

THROUGH = "start.output>a.input a.output>out.input"
MINUTE = timedelta(minutes=1)


def at(*moment):
    return datetime(2031, *moment, tzinfo=UTC)


@pytest.fixture
def schedule(program):
    async def make(line, since, zone="UTC", step=None):
        route = await program.deploy(THROUGH, a=step or text("{{ input }}"))
        await program.do(f"{route}/triggers", kind="schedule", cron=line, timezone=zone, message="Report")
        await Trigger.objects.aupdate(due_at=cron.next_time(line, zone, since))

    return make


async def look(program, *moments):
    """Those at which a run began. Three workers look at once, each time."""
    fired = []
    for moment in moments:
        before = await Run.objects.acount()
        await asyncio.gather(*(fire_what_is_due(moment) for _worker in range(3)))
        fired += [moment] * (await Run.objects.acount() - before)
        async for run in Run.objects.filter(status=Run.RUNNING):
            await program.ended(run.pk)
    return fired


@pytest.mark.parametrize(
    ("midnight", "expected"),
    [(at(3, 30, 0), at(3, 30, 1)), (at(10, 26, 0), at(10, 26, 0, 30))],
    ids=["the hour is skipped", "the hour is repeated"],
)
async def test_it_fires_once_on_a_night_when_the_clocks_change(program, schedule, midnight, expected):
    await schedule("30 2 * * *", midnight, "Europe/Berlin")
    assert await look(program, *(midnight + 30 * MINUTE * step for step in range(7))) == [expected]


async def test_catching_up_within_the_repeated_hour_does_not_fire_it_again(program, schedule):
    await schedule("30 2 * * *", at(10, 26, 0), "Europe/Berlin")
    assert await look(program, at(10, 26, 1, 10), at(10, 26, 1, 11), at(10, 26, 1, 30)) == [at(10, 26, 1, 10)]


async def test_it_catches_up_once_and_a_clock_that_is_set_back_repeats_nothing(program, schedule):
    await schedule("0 * * * *", at(1, 1, 0))
    moments = (at(1, 3, 5, 10), at(1, 3, 5, 11), at(1, 3, 4, 59), at(1, 3, 5), at(1, 3, 6))
    assert await look(program, *moments) == [at(1, 3, 5, 10), at(1, 3, 6)]


async def test_it_never_overlaps_itself(program, schedule):
    await schedule("* * * * *", at(1, 1, 0), step=node("ask"))
    assert await look(program, at(1, 1, 0, 1), at(1, 1, 0, 2)) == [at(1, 1, 0, 1)]
    assert (await Firing.objects.alatest("pk")).remark == "No run was started, because its last one had not ended."
    await program.do(f"/runs/{(await Run.objects.aget()).pk}/stop")
    assert await look(program, at(1, 1, 0, 3)) == [at(1, 1, 0, 3)]


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"cron": "every day"}, "“cron”"),
        ({"cron": "0 0 30 2 *"}, "“cron”"),
        ({"cron": "* * * * * *"}, "“cron”"),
        ({"cron": "61 * * * *"}, "bad minute"),
        ({"timezone": "../etc/passwd"}, "“timezone”"),
        ({"message": " "}, "message is empty"),
        ({"secret": "x"}, "“secret”"),
    ],
)
async def test_a_bad_schedule_is_refused_by_its_field(program, wrong, named):
    body = {"kind": "schedule", "cron": "0 9 * * *", "message": "Go"} | wrong
    response = await program.post(f"{await program.deploy()}/triggers", json=body)
    assert response.status_code == 422 and named in response.json()["error"]["message"]
    assert not await Trigger.objects.aexists()


@pytest.mark.parametrize(
    ("language", "words"), [("en", "At 09:00, Monday through Friday"), ("ru", "В 09:00, понедельник — пятница")]
)
def test_a_line_is_told_in_words(language, words):
    with translation.override(language):
        assert cron.in_words("0 9 * * 1-5") == words


async def test_it_goes_on_after_a_clock_that_ran_ahead_is_put_right(program, schedule):
    await schedule("* * * * *", at(1, 1, 0))
    await look(program, at(12, 1, 0))
    await Firing.objects.aupdate(at=at(12, 1, 0))
    assert await look(program, at(1, 1, 1), at(1, 1, 1, 1)) == [at(1, 1, 1, 1)]


async def test_one_that_was_made_while_the_clock_was_ahead_does_not_wait_for_that_time(program, schedule):
    now = datetime.now(UTC)
    await schedule("0 9 * * *", now + timedelta(days=365))
    keeper = asyncio.create_task(keep_schedules())
    try:
        async with asyncio.timeout(15):
            while (await Trigger.objects.aget()).due_at > now + timedelta(days=2):
                await asyncio.sleep(0.01)
    finally:
        keeper.cancel()
