"""Clears out what has expired, once an hour."""

import asyncio
import logging
import os
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import DatabaseError
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from chat.models import Attachment, Conversation, Firing, JournalPage, JournalValue, Run
from chat.origins import EDITOR, ORIGINS, TEAM_PAGE
from graphs.infra import erasing
from graphs.infra.database import in_database_slowly
from graphs.models import Document, Invitation, Passage, Tally

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 3_600
CLOCK_JUMP_SECONDS = 3 * 86_400
PAUSE_AFTER_A_JUMP_SECONDS = 86_400
FOUND_TOGETHER = 500
ARRIVAL = timedelta(minutes=30)  # a file that is still not whole after this was broken off
FILE_DAYS = 30
FIRING_DAYS = 30  # for so long a delivery is known again


async def keep_house() -> None:
    while True:
        await do_a_round()
        await asyncio.sleep(PAUSE_SECONDS)


async def do_a_round() -> None:
    try:
        if _is_the_clock_trusted():
            await clear_out()
    except (DatabaseError, OSError) as error:
        logger.warning("Old records were not cleared out: %s", error)


def _is_the_clock_trusted() -> bool:
    """By a clock that is wrongly ahead, everything would seem to have expired, so after a jump nothing goes for a day.

    A server that was switched off for days looks the same, and has its sweep a day later or at any start after that.
    Both times are kept as the times of files, which outlast a restart and need no room on disk.
    """
    last_sweep, jump, now = (
        settings.DATA_DIR / "last_sweep",
        settings.DATA_DIR / "clock_jump",
        timezone.now().timestamp(),
    )
    if last_sweep.exists() and now - last_sweep.stat().st_mtime > CLOCK_JUMP_SECONDS:
        if not jump.exists() or jump.stat().st_mtime > now + PAUSE_SECONDS:
            logger.warning("The clock is days ahead of the last sweep. In case it is wrong, the next is in a day.")
            _set_time(jump, now)
        if now - jump.stat().st_mtime < PAUSE_AFTER_A_JUMP_SECONDS:
            return False
    _set_time(last_sweep, now)
    jump.unlink(missing_ok=True)
    return True


def _set_time(file: Path, moment: float) -> None:
    file.touch()
    os.utime(file, (moment, moment))


async def clear_out() -> None:
    for rows in _expired():
        # Finding them may read a whole table, which is no work for the thread at which messages wait.
        while keys := await in_database_slowly(list, rows.order_by().values_list("pk", flat=True)[:FOUND_TOGETHER]):
            await erasing.erase_in_turns(rows.filter(pk__in=keys))


def _expired() -> Iterator[QuerySet[Any]]:
    now = timezone.now()
    yield Tally.objects.filter(expires_at__lt=now)
    yield Invitation.objects.filter(expires_at__lt=now)
    yield Session.objects.filter(expire_date__lt=now)
    yield Document.objects.filter(state=Document.State.ARRIVING, touched_at__lt=now - ARRIVAL)
    yield Attachment.objects.filter(digest="", used_at__lt=now - ARRIVAL)
    yield Passage.objects.filter(edition__lt=F("document__edition"))  # a crash has left them
    yield Attachment.objects.filter(conversation=None, used_at__lt=now - timedelta(days=1))
    # Nobody can delete these conversations to make room.
    ownerless = [way for way, origin in ORIGINS.items() if origin not in (EDITOR, TEAM_PAGE)]
    yield Attachment.objects.filter(way__in=ownerless, used_at__lt=now - timedelta(days=FILE_DAYS))
    yield Firing.objects.filter(at__lt=now - timedelta(days=FIRING_DAYS)).exclude(run__status__in=Run.UNFINISHED)
    if settings.TRACE_DAYS:
        limit = now - timedelta(days=settings.TRACE_DAYS)
        old = Run.objects.exclude(status__in=Run.UNFINISHED).filter(started_at__lt=limit)
        # Nobody can come back to these conversations, so they go whole.
        passing = [way for way, origin in ORIGINS.items() if not origin.keeps_history]
        yield Conversation.objects.filter(Exists(old.filter(conversation=OuterRef("pk"))), way__in=passing)
        yield JournalPage.objects.filter(Exists(old.filter(pk=OuterRef("run"))))
        under_way = Run.objects.filter(status__in=Run.UNFINISHED).values("conversation")
        yield JournalValue.objects.filter(used_on__lt=limit.date()).exclude(conversation__in=under_way)
