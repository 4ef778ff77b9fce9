"""Cron lines: when they are due, and what they say in words."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from django.utils.translation import get_language

from graphs.engine.phrases import Failure, _

FIELDS = 5
_LOCALES = {"en": "en_US", "ru": "ru_RU"}


@cache
def zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def check(line: str, now: datetime) -> None:
    """Raises Failure."""
    if len(line.split()) != FIELDS:
        raise Failure(_("It needs five fields: minute, hour, day, month and weekday, as in 0 9 * * 1-5."))
    try:
        if not next_time(line, "UTC", now):
            raise Failure(_("This schedule would never fire."))
    except (CronSimError, ValueError) as error:
        if "day-of-month" in str(error):
            raise Failure(_("That day of the month is not valid, or never comes in that month.")) from None
        raise Failure(_("It is not a cron expression (%(cause)s).", cause=str(error).lower())) from None


def times_after(line: str, zone: str, moment: datetime) -> Iterator[datetime]:
    """In UTC. A time of day that the clocks skip comes just after, and one that they repeat comes once."""
    times = (time.astimezone(UTC) for time in CronSim(line, moment.astimezone(ZoneInfo(zone))))
    return (time for time in times if time > moment)  # within a repeated hour, it offers the first pass again


def next_time(line: str, zone: str, moment: datetime) -> datetime | None:
    return next(times_after(line, zone, moment), None)


def in_words(line: str) -> str:
    from cron_descriptor import FormatError, Options, get_description  # only a page needs it

    options = Options(locale_code=_LOCALES.get(get_language(), "en_US"), use_24hour_time_format=True)
    try:
        words = get_description(line, options)
    except FormatError:
        return line
    return re.sub(r"(?<=[а-я]) по (?=[а-я]+(?:,|$))", " — ", words)  # its Russian declines no weekday or month
