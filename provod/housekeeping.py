"""Clears out what has expired, once an hour."""

import asyncio
import logging
import os
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import DatabaseError
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from chat.models import Attachment, Bot, Conversation, Firing, Incoming, JournalPage, JournalValue, OAuthSecret, Run
from chat.oauth import clients
from chat.origins import EDITOR, ORIGINS, TEAM_PAGE, WEBHOOK
from graphs.connections import sign_ins
from graphs.infra import erasing
from graphs.infra.database import in_database
from graphs.models import ApiToken, Document, Invitation, Passage, SignIn, Tally

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 3_600
CLOCK_JUMP_SECONDS = 3 * 86_400
PAUSE_AFTER_A_JUMP_SECONDS = 86_400
FOUND_TOGETHER = 500
ARRIVAL = timedelta(minutes=30)  # a file that is still not whole after this was broken off
FILE_DAYS = 30
FIRING_DAYS = 30  # for so long a delivery is known again
ARRIVAL_DAYS = 3  # and for so long a message to a bot, which no messenger repeats after a day


async def keep_house() -> None:
    while True:
        await do_a_round()
        await asyncio.sleep(PAUSE_SECONDS)


async def do_a_round() -> None:
    try:
        if now := _trusted_time():
            await clear_out(now)
    except (DatabaseError, OSError) as error:
        logger.warning("Old records were not cleared out: %s", error)


def _trusted_time() -> datetime | None:
    """What has expired by this time may go. By a clock that is wrongly ahead, everything would seem to have expired.

    So a time that is days ahead is trusted only once the clock has gone on from it for a day. A server that was
    off for days looks the same. Both times are kept as the times of files, which outlast a restart and need no room.
    """
    last_sweep, jump = settings.DATA_DIR / "last_sweep", settings.DATA_DIR / "clock_jump"
    now = timezone.now().timestamp()
    if not last_sweep.exists() or now - last_sweep.stat().st_mtime <= CLOCK_JUMP_SECONDS:
        trusted = now
        jump.unlink(missing_ok=True)
    elif not jump.exists() or (jumped_to := jump.stat().st_mtime) > now + PAUSE_SECONDS:
        logger.warning("The clock is days ahead of the last sweep. In case it is wrong, the next is in a day.")
        _set_time(jump, now)
        return None
    elif now - jumped_to < PAUSE_AFTER_A_JUMP_SECONDS:
        return None
    else:
        trusted = jumped_to  # and not the present time, to which the clock may have jumped again
        _set_time(jump, now)
    _set_time(last_sweep, trusted)
    return datetime.fromtimestamp(trusted, UTC)


def _set_time(file: Path, moment: float) -> None:
    file.touch()
    os.utime(file, (moment, moment))


async def clear_out(now: datetime | None = None) -> None:
    for rows in _expired(now or timezone.now()):
        # Finding them may read a whole table, which is no work for the thread at which messages wait.
        while keys := await in_database(list, rows.order_by().values_list("pk", flat=True)[:FOUND_TOGETHER]):
            await erasing.erase_in_turns(rows.filter(pk__in=keys))


def _expired(now: datetime) -> Iterator[QuerySet[Any]]:
    yield Tally.objects.filter(expires_at__lt=now)
    yield Invitation.objects.filter(expires_at__lt=now)
    yield Session.objects.filter(expire_date__lt=now)
    yield OAuthSecret.objects.filter(expires_at__lt=now)
    yield ApiToken.objects.filter(expires_at__lt=now, oauth_grant__isnull=False)
    yield clients.unused(now)
    yield sign_ins.never_confirmed(now)
    yield SignIn.objects.exclude(bot=None).exclude(bot__in=Bot.objects.values("pk"))
    yield Document.objects.filter(state=Document.State.ARRIVING, touched_at__lt=now - ARRIVAL)
    yield Attachment.objects.filter(digest="", used_at__lt=now - ARRIVAL)
    yield Passage.objects.filter(edition__lt=F("document__edition"))  # a crash has left them
    yield Attachment.objects.filter(conversation=None, used_at__lt=now - timedelta(days=1))
    # Nobody can delete these conversations to make room.
    ownerless = [key for key, origin in ORIGINS.items() if origin not in (EDITOR, TEAM_PAGE)]
    yield Attachment.objects.filter(origin__in=ownerless, used_at__lt=now - timedelta(days=FILE_DAYS))
    yield Firing.objects.filter(at__lt=now - timedelta(days=FIRING_DAYS)).exclude(run__status__in=Run.UNFINISHED)
    yield Incoming.objects.filter(at__lt=now - timedelta(days=ARRIVAL_DAYS), is_done=True)
    if settings.TRACE_DAYS:
        limit = now - timedelta(days=settings.TRACE_DAYS)
        old = Run.objects.exclude(status__in=Run.UNFINISHED).filter(started_at__lt=limit)
        # Nobody can come back to these conversations, so they go whole.
        passing = Q(origin__in=[key for key, origin in ORIGINS.items() if not origin.keeps_history])
        passing |= Q(origin=WEBHOOK.key, thread="")
        yield Conversation.objects.filter(Exists(old.filter(conversation=OuterRef("pk"))), passing)
        yield JournalPage.objects.filter(Exists(old.filter(pk=OuterRef("run"))))
        under_way = Run.objects.filter(status__in=Run.UNFINISHED).values("conversation")
        yield JournalValue.objects.filter(used_on__lt=limit.date()).exclude(conversation__in=under_way)
