"""The server's clock jumps a year ahead, and comes back."""

from contextlib import contextmanager
from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from graphs.infra.rate_limits import Quota
from graphs.models import Tally
from provod import housekeeping

YEAR = timedelta(days=365)


@contextmanager
def clock_ahead(by):
    with mock.patch.object(timezone, "now", return_value=timezone.now() + by):
        yield


def test_a_limit_that_was_reached_in_the_future_starts_anew(db):
    quota = Quota(("visitor",), 1, timedelta(minutes=1))
    with clock_ahead(YEAR):
        assert (quota.take(), quota.take()) == (True, False)
    assert (quota.take(), quota.take()) == (True, False)


def test_a_limit_holds_between_machines_whose_clocks_differ_a_little(db):
    quota = Quota(("visitor",), 1, timedelta(minutes=1))
    with clock_ahead(timedelta(seconds=20)):
        assert quota.take()
    assert not quota.take()


@pytest.mark.django_db(transaction=True)
async def test_nothing_is_cleared_out_until_a_jump_has_lasted_a_day(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    await Tally.objects.acreate(key="kept", expires_at=timezone.now() + timedelta(days=7))

    async def left_after_a_round(ahead):
        with clock_ahead(ahead):
            await housekeeping.do_a_round()
        return await Tally.objects.acount()

    today, hour = timedelta(), timedelta(hours=1)
    moments = (today, YEAR, YEAR, YEAR + hour, today, YEAR, YEAR + 25 * hour)
    assert [await left_after_a_round(ahead) for ahead in moments] == [1, 1, 1, 1, 1, 1, 0]


@pytest.mark.django_db(transaction=True)
async def test_a_server_that_runs_for_an_hour_a_week_is_still_cleared_out(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    await Tally.objects.acreate(key="old", expires_at=timezone.now() + timedelta(days=1))
    for week in range(3):
        with clock_ahead(timedelta(weeks=week)):
            await housekeeping.do_a_round()
    assert not await Tally.objects.aexists()


@pytest.mark.django_db(transaction=True)
async def test_a_wrong_clock_after_a_long_weekend_clears_out_only_what_had_expired_by_then(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    for key, days in (("old", 2), ("kept", 30)):
        await Tally.objects.acreate(key=key, expires_at=timezone.now() + timedelta(days=days))
    for ahead in (timedelta(), timedelta(days=4), YEAR, YEAR + timedelta(hours=1)):
        with clock_ahead(ahead):
            await housekeeping.do_a_round()
    assert [tally.key async for tally in Tally.objects.all()] == ["kept"]
